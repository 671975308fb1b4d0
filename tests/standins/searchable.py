"""What the stand-ins for arXiv, Europe PMC and Tavily share: works made by `work()`, and faults on demand."""

from collections import deque

from litdeck.tests.standins.openalex import WEB_PAGE, Reply, StandIn
from litdeck.tests.standins.openalex_search import abstract_of


class SearchStandIn(StandIn):
    """A subclass gives `search(request)`, `error(status, reason)` and the text of each search in `searches`."""

    def __init__(self, works=()):
        super().__init__()
        self.works = list(works)
        self._script = deque()

    def fail(self, kind, times=1, retry_after=0):
        """Answer the next searches with a fault: an HTTP status, stall, html, or error_as_200."""
        if kind == "stall":
            reply = Reply(delay=None)
        elif kind == "html":
            reply = Reply(WEB_PAGE, headers={"Content-Type": "text/html"})
        elif kind == "error_as_200":
            reply = self.error(200, "Something went wrong.")
        else:
            reply = self.refusal(int(kind))
            reply.headers["Retry-After"] = retry_after
        self.script(*[reply] * times)

    def script(self, *replies):
        """Answer the next searches with these Replies. None stands for the ordinary answer."""
        self._script.extend(replies)

    def refusal(self, status):
        return Reply(b"Rate exceeded." if status == 429 else WEB_PAGE, status)

    def scripted_search(self, request):
        return (self._script and self._script.popleft()) or self.search(request)

    def ranked(self, score):
        scored = [(score([work["title"] or "", abstract_of(work)]), work) for work in self.works]
        return [work for points, work in sorted(scored, key=lambda pair: -pair[0]) if points]


def number_of(work):
    return int(work["id"].rpartition("W")[2])


def doi_of(work):
    return (work.get("doi") or "").removeprefix("https://doi.org/")


def authors_of(work):
    return [entry["author"]["display_name"] for entry in work.get("authorships") or []]


def is_retracted(work):
    return bool(work.get("is_retracted") or work.get("is_pulled"))
