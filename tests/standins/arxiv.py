"""A loopback arXiv: its query API and its files."""

import re
from html import escape

from litdeck.tests.standins.openalex import WEB_PAGE, Reply
from litdeck.tests.standins.openalex_search import BadQuery, abstract_of, compile_search
from litdeck.tests.standins.searchable import SearchStandIn, authors_of, doi_of, is_retracted, number_of

_ID = r"\d\d(0[1-9]|1[0-2]|00)\.\d{4,5}(v\d+)?|[a-z-]+/\d{7}(v\d+)?"
_DATES = re.compile(r" AND submittedDate:\[(\d{12}) TO (\d{12})\]$")
_TERM = re.compile(r'all:("[^"]*"|\w+)')


def arxiv_id_of(work):
    """`work(..., arxiv_id=...)`, or the id in its DOI, or one made of its year and number."""
    in_doi = doi_of(work).lower().partition("10.48550/arxiv.")[2]
    return work.get("arxiv_id") or in_doi or f"{_year(work) % 100:02}06.{number_of(work) % 100_000:05}"


class ArxivStandIn(SearchStandIn):
    """`files` maps a path such as /pdf/2401.00001 to bytes or a Reply. A retracted work gets a withdrawal notice."""

    def __init__(self, works=()):
        super().__init__(works)
        self.files = {}

    @property
    def searches(self):
        return [request.params["search_query"] for request in self.requests if request.params.get("search_query")]

    def reply_to(self, request, target):
        if request.path == "/api/query":
            return self.scripted_search(request)
        found = self.files.get(request.path, Reply(WEB_PAGE, 404))
        return found if isinstance(found, Reply) else Reply(found)

    def error(self, status, reason):
        entry = (
            f"<entry><id>https://arxiv.org/api/errors#bad_request</id><title>Error</title><summary>{escape(reason)}"
            "</summary><author><name>arXiv api core</name></author></entry>"
        )
        return feed([entry], total=1, status=status)

    def search(self, request):
        params = request.params
        try:
            start, size = int(params.get("start", 0)), int(params.get("max_results", 10))
            if start < 0 or not 0 <= size <= 2000 or start + size > 10_000:
                raise BadQuery("start or max_results is out of range")
            found = self._listed(params["id_list"]) if params.get("id_list") else self._matching(params["search_query"])
        except (BadQuery, KeyError, ValueError) as error:
            return self.error(400, str(error))
        return feed(map(_entry, found[start : start + size]), len(found), start, size)

    def _listed(self, text):
        for name in text.split(","):
            if not re.fullmatch(_ID, name):
                raise BadQuery(f"incorrect id format for {name}")
        return [work for work in self.works if arxiv_id_of(work) in re.sub(r"v\d+", "", text).split(",")]

    def _matching(self, text):
        low, high = dates.groups() if (dates := _DATES.search(text)) else ("0", "9")
        text = _DATES.sub("", text)
        if re.sub(r"AND|OR|[() ]", "", _TERM.sub("", text)):
            raise BadQuery("a term has no field")  # arXiv would join it with OR
        found = self.ranked(compile_search(_TERM.sub(r"\1", text)))
        return [work for work in found if low <= f"{_year(work)}06151000" <= high]


def feed(entries, total, start=0, size=10, status=200):
    text = (
        "<?xml version='1.0' encoding='UTF-8'?>\n"
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom"><id>https://arxiv.org/</id><title>arXiv Query</title>'
        f"<opensearch:itemsPerPage>{size}</opensearch:itemsPerPage>"
        f"<opensearch:totalResults>{total}</opensearch:totalResults>"
        f"<opensearch:startIndex>{start}</opensearch:startIndex>{''.join(entries)}</feed>"
    )
    return Reply(text.encode(), status, {"Content-Type": "application/atom+xml; charset=utf-8"})


def _year(work):
    return work.get("publication_year") or 2022


def _entry(work):
    name, doi, day = f"{arxiv_id_of(work)}v1", doi_of(work), f"{_year(work)}-06-15T10:00:00Z"
    return (
        f"<entry><id>http://arxiv.org/abs/{name}</id><title>{escape(work['title'] or '')}</title>"
        f'<updated>{day}</updated><link href="https://arxiv.org/abs/{name}" rel="alternate" type="text/html"/>'
        f'<link href="https://arxiv.org/pdf/{name}" rel="related" type="application/pdf" title="pdf"/>'
        f"<summary>  {escape(abstract_of(work))}\n</summary><published>{day}</published>"
        '<category term="cs.CL" scheme="http://arxiv.org/schemas/atom"/><arxiv:primary_category term="cs.CL"/>'
        + "<arxiv:comment>This paper has been withdrawn by the author</arxiv:comment>" * is_retracted(work)
        + f"<arxiv:doi>{escape(doi)}</arxiv:doi>" * bool(doi and not doi.startswith("10.48550/"))
        + "".join(f"<author><name>{escape(author)}</name></author>" for author in authors_of(work))
        + "</entry>"
    )
