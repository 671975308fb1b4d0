"""A loopback Tavily. Its pages are works: `work(1, title, snippet, url=..., text=...)`, where both are optional."""

import json

from litdeck.services.text import stems
from litdeck.tests.standins.openalex import WEB_PAGE, Reply, json_reply
from litdeck.tests.standins.openalex_search import abstract_of
from litdeck.tests.standins.searchable import SearchStandIn, number_of

KEY = "tvly-example"


class TavilyStandIn(SearchStandIn):
    def __init__(self, works=(), key=KEY):
        super().__init__(works)
        self.key = key

    @property
    def searches(self):
        return [json.loads(request.body)["query"] for request in self.requests if request.body]

    def reply_to(self, request, target):
        if request.path != "/search" or not request.body:
            return Reply(WEB_PAGE, 404)
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            return self.error(401, "Unauthorized: missing or invalid API key.")
        return self.scripted_search(request)

    def error(self, status, reason):
        return json_reply(status, {"detail": {"error": reason}})

    def refusal(self, status):
        return self.error(status, "The request was refused.")

    def search(self, request):
        asked = json.loads(request.body)
        text, size = asked.get("query", ""), asked.get("max_results", 5)
        if not 0 < len(text) <= 400 or not 0 <= size <= 20:
            return self.error(400, "The query or max_results is out of range.")
        low, high, wanted = asked.get("start_date", ""), asked.get("end_date", "9"), set(stems(text))
        found = self.ranked(lambda texts: len(wanted.intersection(stems(" ".join(texts)))))
        results = [
            {
                "title": work["title"],
                "url": work.get("url", f"{self.url}/pages/{number_of(work)}"),
                "content": abstract_of(work),
                "score": 1 / rank,
                "raw_content": work.get("text", abstract_of(work)) if asked.get("include_raw_content") else None,
            }
            for rank, work in enumerate(found, 1)
            if low <= (work["publication_date"] or "") <= high
        ]
        return json_reply(200, {"query": text, "answer": None, "images": [], "results": results[:size]})
