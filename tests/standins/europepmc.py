"""A loopback Europe PMC: its search, its look-ups by id, and its full texts."""

import re

from litdeck.tests.standins.openalex import Reply, json_reply
from litdeck.tests.standins.openalex_search import BadQuery, abstract_of, compile_search
from litdeck.tests.standins.searchable import SearchStandIn, authors_of, doi_of, is_retracted, number_of

_LOOK_UP = re.compile(r'DOI:"(?P<doi>.+)"|EXT_ID:(?P<pmid>\d+) AND SRC:MED')
_QUERY = re.compile(r"(.*?)(?: AND PUB_YEAR:\[(\d+) TO (\d+)\])?( AND OPEN_ACCESS:y)?", re.DOTALL)
_TERM = re.compile(r'TITLE_ABS:("[^"]*"|\w+)')
_CURSOR = "AoII+/{}=="  # it only comes back whole if it is percent-encoded


class EuropePmcStandIn(SearchStandIn):
    """With `broken`, every search gets an error, which Europe PMC sends as HTTP 200.

    A work's PubMed id is in its `ids`, or is its number. `work(..., pmcid="PMC1")` and `add` give it a full text.
    """

    def __init__(self, works=()):
        super().__init__(works)
        self.broken = False
        self._records = []
        self._texts = {}

    @property
    def searches(self):
        return [text for request in self.requests if "TITLE_ABS:" in (text := request.params.get("query", ""))]

    def add(self, pmcid, text, **ids):
        self._records.append({"source": "MED", "pmcid": pmcid, "isOpenAccess": "Y" if text else "N", **ids})
        self._texts[f"/{pmcid}/fullTextXML"] = text

    def reply_to(self, request, target):
        if request.path == "/search":
            return self.scripted_search(request)
        text = self._texts.get(request.path)
        return Reply(text) if text else Reply(status=500 if request.path in self._texts else 404)

    def error(self, status, reason):
        return json_reply(status, {"errCode": 404, "errMsg": reason})

    def search(self, request):
        params = request.params
        text, size, cursor = params.get("query", ""), int(params.get("pageSize", 25)), params.get("cursorMark", "*")
        start = int(re.sub(r"\D", "", cursor) or 0)
        if self.broken or not 0 < len(text) < 1500:
            return self.error(200, "No search criteria provided.")
        if not 1 <= size <= 1000 or cursor not in ("*", _CURSOR.format(start)):
            return self.error(200, "Invalid page size or cursor provided.")
        if params.get("sort", "CITED desc") != "CITED desc":
            return Reply(status=503)
        found = self._matching(text)
        if "sort" in params:
            found.sort(key=lambda record: -record["citedByCount"])
        page = found[start : start + size]
        if params.get("resultType") != "core":
            page = [{name: value for name, value in record.items() if name != "abstractText"} for record in page]
        following = _CURSOR.format(start + len(page)) if page else cursor
        body = {"version": "6.9", "hitCount": len(found), "nextCursorMark": following}
        return json_reply(200, body | {"request": {"queryString": text}, "resultList": {"result": page}})

    def _matching(self, text):
        if asked := _LOOK_UP.fullmatch(text):
            records = [*self._records, *map(record_of, self.works)]
            return [record for record in records if record.get(asked.lastgroup) == asked[asked.lastgroup]]
        terms, low, high, only_open = _QUERY.fullmatch(text).groups()
        if re.sub(r"AND|OR|[() ]", "", _TERM.sub("", terms)):
            return []  # as for an unknown field
        try:
            found = map(record_of, self.ranked(compile_search(_TERM.sub(r"\1", terms))))
        except BadQuery:
            return []
        return [
            record
            for record in found
            if (not low or int(low) <= int(record.get("pubYear", 0)) <= int(high))
            and (not only_open or record["isOpenAccess"] == "Y")
        ]


def record_of(work):
    pmid = str(work["ids"].get("pmid") or number_of(work)).rpartition("/")[2]
    names = [name.rpartition(" ")[::2] for name in authors_of(work)]
    authors = [{"fullName": f"{last} {first[:1]}", "firstName": first, "lastName": last} for first, last in names]
    biblio, source = work.get("biblio") or {}, (work.get("primary_location") or {}).get("source") or {}
    links = [
        {"availability": "Open access", "availabilityCode": "OA", "documentStyle": "pdf", "url": place["pdf_url"]}
        for place in work.get("locations") or []
        if place.get("pdf_url")
    ]
    journal = {name: biblio[name] for name in ("volume", "issue") if biblio.get(name)}
    record = {
        "id": pmid,
        "source": "MED",
        "pmid": pmid,
        "pmcid": work.get("pmcid"),
        "doi": doi_of(work),
        "title": f"{work['title']}.",
        "abstractText": abstract_of(work),
        "authorString": ", ".join(author["fullName"] for author in authors),
        "authorList": authors and {"author": authors},
        "pubYear": str(work.get("publication_year") or ""),
        "journalInfo": journal | {"journal": {"title": source.get("display_name")}},
        "pageInfo": "-".join(filter(None, [biblio.get("first_page"), biblio.get("last_page")])),
        "pubTypeList": {"pubType": ["Journal Article"] + ["Retracted Publication"] * is_retracted(work)},
        "isOpenAccess": "Y" if links or work.get("pmcid") else "N",
        "fullTextUrlList": links and {"fullTextUrl": links},
    }
    return {name: value for name, value in record.items() if value} | {"citedByCount": work.get("cited_by_count") or 0}
