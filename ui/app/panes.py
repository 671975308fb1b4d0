"""The parts of a finished review, as HTML."""

import csv
from html import escape
from io import StringIO

from ...services.deck.doubts import worth_checking
from ...services.decoding import decoded
from ...services.text import counted
from ...services.writing.citations import SAMPLE_NOTICE
from ...services.writing.models import Review
from . import progress
from .activity import activity
from .desk import Desk
from .markup import badge, download, link, notice, table

_DOWNLOADS = {"final.pptx": "Download the deck", "final.pdf": "Deck as PDF", "report.docx": "Report for Word"}
_COMPARED = ("Design", "Data or population", "Method", "Main result")
_VIEWER = (
    '<dialog id="viewer" aria-label="Slide"><img alt=""><div class="line"><span></span>'
    '<button class="button" data-step="-1">Previous</button><button class="button" data-step="1">Next</button>'
    '<button class="button" data-close>Close</button></div></dialog>'
)


def _missing(what: str) -> str:
    return notice(f"This review's folder holds no {what}. It was removed, or an older litdeck made the review.")


def _cautions(review: Review) -> str:
    said = notice("", "warning", SAMPLE_NOTICE) if review.sample else ""
    unread, abstracts = review.account.skipped, sum(paper.read_from == "abstract" for paper in review.papers)
    gaps = [f"{counted(len(unread), 'paper')} could not be read."] if unread else []
    gaps += [f"Of {counted(abstracts, 'paper')} only the abstract was read."] if abstracts else []
    return said + (notice("The tab “Left out” says which, and why.", "warning", " ".join(gaps)) if gaps else "")


def summary(desk: Desk, name: str) -> str:
    folder = desk.folder(name)
    review, slides = folder.review.load(), folder.outline.load().slides
    flagged = {paper.id for paper in review.papers if paper.off_topic}
    claims = [claim for claim in review.claims if claim.paper not in flagged]
    papers = counted(len({claim.paper for claim in claims}), "paper")
    kind = "A synthesis" if review.synthesis else "A briefing of what each paper says, not a synthesis"
    buttons = "".join(
        download(text, desk.url(name, file, download=True), "button primary" if file == folder.pptx.name else "button")
        for file, text in _DOWNLOADS.items()
        if (folder.path / file).is_file()
    )
    return (
        f'<div class="stack">{_cautions(review)}'
        f'<div class="card line summary"><p><b>{counted(len(claims), "checked claim")} from {papers}, '
        f'on {counted(len(slides), "slide")}</b><br><span class="muted">{kind}.</span></p>'
        f"{buttons}{download('Everything as a zip', desk.zip_url(name))}</div></div>"
    )


def slides(desk: Desk, name: str) -> str:
    outline, urls = desk.folder(name).outline.load(), desk.slide_urls(name)
    doubts = worth_checking(outline)
    doubted = {doubt.slide for doubt in doubts}
    if urls:
        titles = {number: slide.title for number, slide in enumerate(outline.slides, 1)}
        pictures = "".join(
            f'<button data-slide="{number}"><img src="{escape(url)}" alt="{escape(titles.get(number, ""))}" '
            f'loading="lazy">{number} {badge("worth checking", "warning") * (number in doubted)}</button>'
            for number, url in enumerate(urls, 1)
        )
        deck = f'<div class="slides">{pictures}</div>'
    else:
        rows = [[str(number), escape(slide.title)] for number, slide in enumerate(outline.slides, 1)]
        why = "There is no PDF of this deck to show pictures from: that needs LibreOffice. The deck itself is complete."
        deck = f'<div class="stack">{notice(why)}{table(["Slide", "Title"], rows)}</div>'
    listed = "".join(
        f'<button class="doubt" data-slide="{doubt.slide}"><span><b>Slide {doubt.slide}</b> '
        f"{escape(doubt.title)}</span>{escape(doubt.reason)}</button>"
        for doubt in doubts
    )
    aside = listed and f'<aside class="card"><h2>Check these first</h2>{listed}</aside>'
    return f'<div class="showing">{deck}{aside}</div>{_VIEWER}'


def report(desk: Desk, name: str) -> str:
    if not (desk.folder(name).path / "report.html").is_file():
        return _missing("report as a web page")
    url = desk.url(name, "report.html")
    return (
        f'<div class="stack"><p class="muted">Click a citation to see the quote on its page. '
        f"{link('Open the report in its own tab', url)}</p>"
        f'<iframe class="report" title="The report" src="{escape(url)}" loading="lazy"></iframe></div>'
    )


def _compared(row: dict[str, str]) -> list[str]:
    def cell(text: str, *asides: str) -> str:
        return text + "".join(f"<small>{escape(row[aside])}</small>" for aside in asides if row.get(aside))

    paper = cell(f"<b>{link(row.get('Paper', ''), row.get('Link', ''))}</b>", "Title", "Notes")
    return [paper, *(cell(escape(row.get(column, "")), f"{column}: where") for column in _COMPARED)]


def comparison(desk: Desk, name: str) -> str:
    if not (file := desk.folder(name).path / "comparison.csv").is_file():
        return _missing("comparison table")
    rows = csv.DictReader(StringIO(decoded(file.read_bytes())), restval="")
    saved = download("Download the table", desk.url(name, file.name, download=True), "")
    return (
        f'<div class="stack"><p class="muted">What litdeck did not find, a paper may still report. {saved}</p>'
        f"{table(['Paper', *_COMPARED], map(_compared, rows), 'comparison')}</div>"
    )


def flow(desk: Desk, name: str) -> str:
    if not (desk.folder(name).path / "prisma.png").is_file():
        return _missing("flow diagram")
    described = "Flow diagram of the records found, screened and included. The report gives the same counts in words."
    return f'<img class="flow" src="{escape(desk.url(name, "prisma.png"))}" alt="{described}">'


def how_it_ran(desk: Desk, name: str) -> str:
    return f'<div class="stack">{progress.stages(desk.status(name))}{activity(desk.folder(name).trace)}</div>'
