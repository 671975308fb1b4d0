"""Taking in the web pages that the user names."""

import re
from pathlib import Path

from ..acquisition.download import Downloader, DownloadFailed
from ..acquisition.web_page import read_web_page
from ..decoding import decoded
from ..reading.models import Document, UnreadablePaper
from ..reading.parsing import parse_paper
from ..runs.models import Reading
from ..sources.http import open_session
from ..sources.identifiers import bare_doi
from ..sources.models import SEED_SOURCE, Paper
from ..sources.tavily import paper_from
from ..stages.gathering import add_papers
from ..stages.run import Run
from ..steering.taking_in import candidates_for, insist_on, intake_in_hand, mark_of, reply
from ..text import one_line
from ..workers import WorkerLost

_OPENING_WORDS = 200  # stand in for the abstract that a page lacks
_LONGEST_TITLE, _LONGEST_NAME, _MOST_AUTHORS = 300, 80, 20


def read_page(path: Path, fallback_title: str) -> Document:
    """With the title, authors and year that it declares; a paper's own page gives its DOI alone. Needs a worker."""
    from lxml import etree, html

    try:
        data = decoded(path.read_bytes()).encode()
        page = html.document_fromstring(data, html.HTMLParser(encoding="utf-8", no_network=True))
    except (etree.LxmlError, ValueError):
        raise UnreadablePaper("the site sent no web page") from None
    tags = [((it.get("name") or it.get("property") or "").lower(), it.get("content") or "") for it in page.iter("meta")]

    def declared(*names: str) -> list[str]:
        return [one_line(content) for name in names for tag, content in tags if tag == name and content.strip()]

    if doi := next(filter(None, map(bare_doi, declared("citation_doi"))), None):
        return Document(doi=doi, sections=[])
    titles = [*declared("citation_title", "og:title"), one_line(page.findtext(".//title") or ""), fallback_title]
    title = next(filter(None, titles))[:_LONGEST_TITLE]
    authors = [name for name in declared("citation_author") or declared("author") if len(name) <= _LONGEST_NAME]
    dates = declared("citation_publication_date", "article:published_time", "date", "dc.date")
    year = re.search(r"\b(?:19|20)[0-9]{2}", " ".join(dates))
    about = {"title": title, "authors": authors[:_MOST_AUTHORS], "year": year and int(year[0]), "doi": None}
    return read_web_page(path, title, is_html=True).model_copy(update=about)


async def _fetch(run: Run, downloader: Downloader, paper: Paper, url: str) -> Paper | str:
    """The page's record, with its text in the folder; or the DOI of the paper whose page it is."""
    folder, seconds = run.folder, run.settings.parse_timeout
    path = folder.work / "page.download"
    try:
        await downloader.fetch_markup(url, path, "text/html")
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
        if is_pdf:
            path = path.replace(path.with_suffix(".pdf"))
            document = await parse_paper(run.workers, run.settings, path, folder.figures(paper.id))
        else:
            document = await run.workers.run(seconds, read_page, path, paper.title)
            if document.doi:
                return document.doi
        kept = f"papers/{paper.id}{'.pdf' if is_pdf else '.md'}"
        (folder.path / kept).parent.mkdir(exist_ok=True)
        path.replace(folder.path / kept)
    except (UnreadablePaper, WorkerLost):
        downloader.forget(url)
        raise
    finally:
        path.unlink(missing_ok=True)
    folder.document(paper.id).save(document)
    folder.reading(paper.id).save(Reading(outcome="full_text", file=kept, route="open_access"))
    about = document.model_dump(include={"title", "authors", "year"}, exclude_defaults=True)
    about["abstract"] = document.abstract or " ".join(document.text.split()[:_OPENING_WORDS])
    if is_pdf and (document.doi or document.arxiv_id):  # a paper, and no tutorial
        about |= {"source": SEED_SOURCE, "doi": document.doi, "arxiv_id": document.arxiv_id, "venue": None}
    return paper.model_copy(update=about)


async def add_pages(run: Run) -> None:
    intake, ledger = intake_in_hand(run), run.folder.ledger.load()
    replies, failures = [], []
    async with open_session() as session:
        downloader = Downloader(session, run.settings)
        for url, paper in ((url, paper) for url in intake.pages if (paper := paper_from({"url": url}))):
            known = next((it for it in ledger.candidates if it.paper.id == paper.id), None)
            if known is None:
                run.progress(f"fetching {paper.venue}")
                try:
                    page = await _fetch(run, downloader, paper, url)
                except (DownloadFailed, UnreadablePaper, WorkerLost) as error:
                    failures.append(f"{url} could not be added: {error}. Save it as a PDF, and add the file.")
                    continue
                if isinstance(page, str):
                    intake.identifiers = list(dict.fromkeys([*intake.identifiers, page]))
                    continue
                if (known := candidates_for(ledger, [page])[0]) is None:
                    await add_papers(ledger, [page], intake.round)
                    insist_on(run, ledger.candidates[-1], named=True)
                    replies.append(f"Added “{page.title}”.")
                    continue
            insist_on(run, known, named=True)
            replies.append(f"“{known.paper.title}” was in the list already. It is kept.")
    reply(run, "pages", replies, failures)
    ledger.sent.append(mark_of("pages", intake))
    run.folder.ledger.save(ledger)
