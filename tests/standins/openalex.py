"""A loopback OpenAlex that also plays the sites which hold the papers.

with OpenAlexStandIn() as server:
    server.works.append(work("W1", "A title", "An abstract", pdf_urls=[server.publish("a.pdf", content)]))
    settings = Settings(openalex_url=server.url)
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from litdeck.tests.standins.openalex_search import BadQuery, abstract_of, compile_filter, compile_search

WEB_PAGE = b"<!DOCTYPE html><html><body>Sign in to read this article.</body></html>"
SEARCHES = {f"search{scope}{exact}" for scope in ("", ".title", ".title_and_abstract") for exact in ("", ".exact")}
PARAMETERS = SEARCHES | {"filter", "select", "sort", "page", "per_page", "per-page", "api_key", "mailto"}


def work(
    id,
    title,
    abstract="",
    authors=("Author One",),
    year=2022,
    pdf_urls=(),
    doi=None,
    cited_by=10,
    type="article",
    venue="Journal of Examples",
    references=(),
    retracted=False,
    pulled=False,
    **overrides,
):
    """A record in OpenAlex's shape. `id` is "W1" or 1; other keywords replace top-level fields."""
    url = f"https://openalex.org/W{str(id).removeprefix('W')}"
    doi_url = doi and f"https://doi.org/{doi}"
    index = {}
    for at, word in enumerate((abstract or "").split()):
        index.setdefault(word, []).append(at)
    locations = [
        {
            "is_oa": pdf_url is not None,
            "landing_page_url": doi_url,
            "pdf_url": pdf_url,
            "license": None,
            "version": "publishedVersion",
            "source": {"id": "https://openalex.org/S1", "display_name": venue, "type": "journal", "issn_l": None},
        }
        for pdf_url in pdf_urls or [None]
    ]
    return {
        "id": url,
        "doi": doi_url,
        "title": title,
        "display_name": title,
        "publication_year": year,
        "publication_date": year and f"{year}-06-15",
        "type": type,
        "language": "en",
        "cited_by_count": cited_by,
        "ids": {"openalex": url} | ({"doi": doi_url} if doi else {}),
        "authorships": [
            {
                "author_position": "first" if at == 0 else "last" if at == len(authors) - 1 else "middle",
                "author": {"id": f"https://openalex.org/A{at + 1}", "display_name": name, "orcid": None},
                "raw_author_name": name,
                "institutions": [],
            }
            for at, name in enumerate(authors)
        ],
        "biblio": {"volume": None, "issue": None, "first_page": None, "last_page": None},
        "abstract_inverted_index": index or None,
        "primary_location": locations[0],
        "best_oa_location": locations[0] if pdf_urls else None,
        "locations": locations,
        "open_access": {
            "is_oa": bool(pdf_urls),
            "oa_status": "gold" if pdf_urls else "closed",
            "oa_url": locations[0]["pdf_url"],
            "any_repository_has_fulltext": False,
        },
        "has_content": {"pdf": False, "grobid_xml": False},
        "content_urls": None,
        "referenced_works": [f"https://openalex.org/{cited}" for cited in references],
        "related_works": [],
        "is_retracted": retracted,
        "is_pulled": pulled,
    } | overrides


@dataclass
class Request:
    path: str
    params: dict
    headers: dict
    body: bytes = b""


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float | None = 0  # None: never answer
    sized: bool = True  # whether Content-Length is sent


def json_reply(status, body, headers=None):
    return Reply(json.dumps(body).encode(), status, {"Content-Type": "application/json"} | (headers or {}))


def _error(status, error, message="See the documentation.", retry_after=None, **more):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    waiting = {"retryAfter": retry_after} if status == 429 else {}
    return json_reply(status, {"error": error, "message": message} | waiting | more, headers)


def _fault(kind, retry_after):
    if kind == "daily_budget":
        return _error(429, "Rate limit exceeded", retry_after=40_000, reason=kind, creditsRemaining=0)
    if kind in ("requests_per_second", "broad_boolean_query", "wide_or_filter", "semantic_search", "first_dollar"):
        return _error(429, "Rate limit exceeded", retry_after=retry_after, reason=kind)
    return {
        "429": _error(429, "Rate limit exceeded", retry_after=retry_after),
        "503": _error(503, "Search temporarily unavailable", retry_after=retry_after),
        "504": _error(504, "Gateway timeout", reason="query_timeout"),
        "key_not_activated": _error(403, "Forbidden", code=kind),
        "stall": Reply(delay=None),
        "html": Reply(WEB_PAGE, headers={"Content-Type": "text/html"}),
    }[str(kind)]


class StandIn:
    """A loopback server that logs its requests and answers with `reply_to(request, target)`."""

    def __init__(self):
        self.requests = []
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    def _answer(self, target, headers, body):
        parts = urlsplit(target)
        params = dict(parse_qsl(parts.query, keep_blank_values=True))
        request = Request(unquote(parts.path), params, dict(headers), body)
        self.requests.append(request)
        return self.reply_to(request, target)


class OpenAlexStandIn(StandIn):
    """`key` is the one key it accepts. As with OpenAlex, a request may also carry none."""

    def __init__(self, works=(), key=None):
        super().__init__()
        self.works = list(works)
        self.key = key
        self.hosted = {}  # a work's id: its PDF
        self.hosting_spent = False
        self._files = {}
        self._script = deque()

    @property
    def searches(self):
        """The text of each search request so far."""
        return [text for request in self.requests for name, text in request.params.items() if name in SEARCHES]

    def fail(self, kind, times=1, retry_after=0):
        """Answer the next API requests with a fault: a 429's reason, 429, 503, 504, key_not_activated, stall, html."""
        self.script(*[_fault(kind, retry_after)] * times)

    def script(self, *replies):
        """Answer the next API requests with these Replies. None stands for the ordinary answer."""
        self._script.extend(replies)

    def publish(self, name, content, status=200, headers=None, **options):
        """Serve bytes, and return their URL. The options are Reply's."""
        path = f"/files/{name}"
        self._files[path] = Reply(content, status, {"Content-Type": "application/pdf"} | (headers or {}), **options)
        return self.url + path

    def paywall(self, name):
        return self.publish(name, WEB_PAGE, headers={"Content-Type": "text/html"})

    def forbidden(self, name):
        return self.publish(name, WEB_PAGE, 403, {"Content-Type": "text/html"})

    def redirect(self, name, target):
        return self.publish(name, b"", 302, {"Location": target})

    def _hosted(self, name, key):
        if not key:
            return _error(401, "API key required")
        if self.hosting_spent:
            return _fault("daily_budget", 0)
        if name not in self.hosted:
            return _error(404, "Work not found in content index", work_id=name)
        return Reply(self.hosted[name], headers={"Content-Type": "application/pdf"})

    def reply_to(self, request, target):
        path, params, headers = request.path, request.params, request.headers
        pairs = parse_qsl(urlsplit(target).query, keep_blank_values=True)
        if path != "/works" and not path.startswith("/works/"):
            return self._files.get(path) or Reply(WEB_PAGE, 404)
        key = headers.get("Authorization", "").removeprefix("Bearer ") or params.get("api_key")
        if key and key != self.key:
            return _error(401, "Invalid or missing API key")
        if path.startswith("/works/W") and path.endswith(".pdf"):
            return self._hosted(path.removeprefix("/works/").removesuffix(".pdf"), key)
        if self._script and (reply := self._script.popleft()):
            return reply
        if len(target) > 4000:
            return _error(400, "Request URL too long")
        try:
            if len(pairs) != len(params) or params.keys() - PARAMETERS or len(params.keys() & SEARCHES) > 1:
                raise BadQuery("A parameter is unknown or repeated.")
            return self._list(params) if path == "/works" else self._one(path.removeprefix("/works/"), params)
        except (BadQuery, ValueError) as error:
            return _error(400, "Invalid query parameters error.", str(error))

    def _one(self, name, params):
        matches = compile_filter(name if name.startswith("doi:") else f"openalex:{name}", self.works)
        found = self._selected(list(filter(matches, self.works)), params)
        return json_reply(200, found[0]) if found else Reply(WEB_PAGE, 404)

    def _list(self, params):
        page, per_page = int(params.get("page", 1)), int(params.get("per_page", params.get("per-page", 25)))
        if page < 1 or not 1 <= per_page <= 100 or page * per_page > 10_000:
            return _error(400, "Pagination error.")
        clauses = params["filter"].split(",") if "filter" in params else []
        tests = [compile_filter(clause, self.works) for clause in clauses]
        found = [record for record in self.works if all(test(record) for test in tests)]
        if not {clause.partition(":")[0] for clause in clauses} & {"is_retracted", "is_pulled", "openalex", "doi"}:
            found = [record for record in found if not (record.get("is_pulled") or record.get("is_retracted"))]
        for name in params.keys() & SEARCHES:
            if len(params[name]) > 1500:
                return _error(400, "Search query too long")
            found = _ranked(found, name, params[name])
        if "sort" in params:
            name, _, order = params["sort"].partition(":")
            if name not in ("cited_by_count", "publication_date", "relevance_score"):
                raise BadQuery(f"{name} is not a valid sort field.")
            found.sort(key=lambda record: (record.get(name) is not None, record.get(name)), reverse=order == "desc")
        meta = {"count": len(found), "db_response_time_ms": 1, "page": page, "per_page": per_page, "groups_count": None}
        results = self._selected(found[(page - 1) * per_page : page * per_page], params)
        return json_reply(200, {"meta": meta | {"cost_usd": 0.001}, "results": results})

    def _selected(self, records, params):
        if "select" not in params:
            return records
        names = params["select"].split(",")
        if unknown := set(names) - {"relevance_score", *work(1, "")}:
            raise BadQuery(f"{min(unknown)} is not a valid select field.")
        return [{name: record.get(name) for name in names} for record in records]


def _ranked(records, parameter, text):
    score = compile_search(text, exact=parameter.endswith(".exact"))
    title_only = parameter.removesuffix(".exact") == "search.title"
    scored = [
        record | {"relevance_score": score([record.get("title") or "", "" if title_only else abstract_of(record)])}
        for record in records
    ]
    matching = [record for record in scored if record["relevance_score"]]
    return sorted(matching, key=lambda record: (-record["relevance_score"], -(record.get("cited_by_count") or 0)))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in = self.server.stand_in
        reply = stand_in._answer(self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if stand_in._closing.wait(reply.delay):
            return
        try:
            self.send_response(reply.status)
            for name, value in (({"Content-Length": len(reply.body)} if reply.sized else {}) | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)
        except ConnectionError:
            pass  # the client has seen enough

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
