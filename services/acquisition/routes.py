"""The ways to a paper's full text. Which one is tried next is for the Acquisition agent's plans to say."""

import asyncio
import hashlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import aiohttp

from ...config import Settings
from ..files import full_disk_behind, write_atomically
from ..reading.models import Document
from ..runs.models import Route
from ..sources.identifiers import arxiv_id_in
from ..sources.models import Paper
from ..sources.openalex import key_of
from . import europepmc
from .download import Downloader, DownloadFailed

MAX_LOCATIONS = 20  # of one paper; a much-mirrored one has about ten
MOST_SILENCES = 3  # in a row, after which a service is not waited for again

_ARXIV = "https://arxiv.org"  # the Downloader sends its links to LITDECK_ARXIV_URL, if that is set
_OPENALEX_HOST = "api.openalex.org"
_OPENALEX_FILES = "https://content.openalex.org"
_NAMES: dict[Route, str] = {
    "arxiv_pdf": "arXiv's PDF",
    "arxiv_html": "arXiv's HTML",
    "europepmc": "Europe PMC",
    "openalex_copy": "OpenAlex's copy",
}
_PASSING_SIGNS = ("LITDECK_", "cut off", "empty file", "with an error")  # in a reason that has no status
_SUFFIXES: dict[Route, str] = {"arxiv_html": ".html", "europepmc": ".xml"}


class PassingFailure(DownloadFailed):
    """A later try may succeed: the site is busy, the network is down, or a setting can be raised."""


class Lead(NamedTuple):
    """One place where a paper may be."""

    route: Route
    link: str = ""  # Europe PMC's is known only after a look-up
    page: Literal["kept", "live"] | None = None  # of a web page: the search engine's copy, or the page itself

    @property
    def name(self) -> str:
        try:
            return _NAMES.get(self.route) or urlsplit(self.link).hostname or "a link"
        except ValueError:
            return "a link"

    @property
    def key(self) -> str:
        """Tells it from the paper's other leads, and gives away no login that a link may hold."""
        return hashlib.sha256(ascii(tuple(self)).encode()).hexdigest()[:16]

    @property
    def suffix(self) -> str:
        return ".md" if self.page else _SUFFIXES.get(self.route, ".pdf")


def leads_to(paper: Paper, settings: Settings) -> list[Lead]:
    leads = []
    if arxiv_id := next(filter(None, map(arxiv_id_in, [paper.arxiv_id, paper.doi, *paper.pdf_urls])), None):
        leads += [Lead("arxiv_pdf", f"{_ARXIV}/pdf/{arxiv_id}"), Lead("arxiv_html", f"{_ARXIV}/html/{arxiv_id}")]
    links = [link for link in paper.pdf_urls if not (arxiv_id and arxiv_id_in(link) == arxiv_id)]
    leads += [Lead("open_access", link) for link in links if not europepmc.is_challenge(link)][:MAX_LOCATIONS]
    if paper.web_page and paper.url:
        leads += [Lead("open_access", paper.url, "kept")] * bool(paper.page_text)
        leads += [Lead("open_access", paper.url, "live")] * (paper.url not in paper.pdf_urls)
    if europepmc.may_hold(paper):
        leads.append(Lead("europepmc"))
    if paper.hosted_pdf and paper.openalex_id:
        # Built here and not taken from the record, since the key goes with it.
        moved = urlsplit(settings.openalex_url).hostname != _OPENALEX_HOST
        base = settings.openalex_url.rstrip("/") if moved else _OPENALEX_FILES
        leads.append(Lead("openalex_copy", f"{base}/works/{paper.openalex_id}.pdf"))
    return leads


def read_markup(route: Route, path: Path) -> Document:
    """Read what a route that gives no PDF has fetched. Call it in a worker process."""
    if route == "arxiv_html":
        from ..reading.arxiv_html import read_arxiv_html

        return read_arxiv_html(path.read_bytes())
    return europepmc.read_full_text(path)


class Fetcher:
    """Follows leads for one run, and remembers which services it is no use asking again."""

    def __init__(self, downloader: Downloader, settings: Settings) -> None:
        self.closed: dict[Route, str] = {}  # with the reason
        self._downloader = downloader
        self._settings = settings
        self._silences: Counter[Route] = Counter()
        self._turns: defaultdict[Route, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def fetch(self, paper: Paper, lead: Lead, destination: Path) -> str:
        """Return the link that the file came from, or raise DownloadFailed."""
        try:
            return await self._fetch_in_turn(paper, lead, destination)
        except DownloadFailed as failure:
            if full_disk := full_disk_behind(failure):  # which says nothing about the paper
                raise full_disk from None
            raise

    async def _fetch_in_turn(self, paper: Paper, lead: Lead, destination: Path) -> str:
        if lead.route == "open_access":
            return await self._download(paper, lead, destination)
        async with self._turns[lead.route]:  # so that those in the queue learn of a closing
            if lead.route in self.closed:
                raise PassingFailure(self.closed[lead.route])
            silences = self._silences.pop(lead.route, 0)
            try:
                return await self._download(paper, lead, destination)
            except DownloadFailed as failure:
                self._silences[lead.route] = silences + 1 if failure.silent else 0
                if reason := self._why_to_close(lead.route, failure):
                    self.closed[lead.route] = reason
                kind = PassingFailure if reason or may_pass(lead.route, failure) else DownloadFailed
                raise kind(reason or _in_words(lead.route, failure)) from None

    def forget(self, link: str) -> None:
        self._downloader.forget(link)

    async def _download(self, paper: Paper, lead: Lead, destination: Path) -> str:
        link = lead.link
        if lead.route == "europepmc":
            link = await europepmc.full_text_link(paper, self._settings.europepmc_url.rstrip("/"), self._downloader)
            await self._downloader.fetch_markup(link, destination, "application/xml")
        elif lead.page == "kept":
            write_atomically(destination, paper.page_text)
        elif lead.route == "arxiv_html" or lead.page:
            await self._downloader.fetch_markup(link, destination, "text/html")
        else:
            key = key_of(self._settings) if lead.route == "openalex_copy" else ""
            await self._downloader.fetch_pdf(link, destination, key)
        return link

    def _why_to_close(self, route: Route, failure: DownloadFailed) -> str | None:
        if route == "openalex_copy" and failure.code == "daily_budget":
            return "the key's daily budget is spent until midnight UTC"
        if route == "openalex_copy" and failure.status in (401, 402, 403):
            return f"the key was refused (HTTP {failure.status}; check LITDECK_OPENALEX_KEY)"
        return str(failure) if self._silences[route] >= MOST_SILENCES else None


def may_pass(route: Route, failure: DownloadFailed) -> bool:
    if failure.status:
        return (failure.status in (408, 425, 429) or failure.status >= 500) and not _is_none(route, failure)
    broken = isinstance(failure, PassingFailure) or isinstance(failure.__context__, aiohttp.ClientError | OSError)
    return broken or any(sign in str(failure) for sign in _PASSING_SIGNS)


def _is_none(route: Route, failure: DownloadFailed) -> bool:
    return failure.status == 404 or (route == "europepmc" and failure.status == 500)  # its other way to say so


def _in_words(route: Route, failure: DownloadFailed) -> str:
    if _is_none(route, failure):
        return f"there is none for this paper (HTTP {failure.status})"
    return str(failure)
