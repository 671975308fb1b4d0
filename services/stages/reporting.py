"""Writing the report in each of its forms."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from ..caching.store import Cache
from ..claims.models import Claim
from ..errors import BadInput, LitdeckError
from ..files import write_atomically
from ..reading.models import Document, Paragraph, Section
from ..runs.folder import RunFolder
from ..sources.models import Paper
from ..writing.blocks import Block, Picture, cited_claims
from ..writing.comparison import comparison_csv
from ..writing.exhibits import Exhibit, Spot, in_section, on_pages, spot_of, to_picture
from ..writing.markdown import to_markdown
from ..writing.models import Review
from ..writing.report import report_of
from ..writing.styles import open_style
from ..writing.webpage import html_bytes
from .run import WORK_SECONDS, Run

_PICTURE_SECONDS = 120  # for one paper's pages
_EXHIBITS = TypeAdapter(
    list[tuple[Spot, Exhibit]], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)
)


async def write_reports(run: Run) -> None:
    review, path = run.folder.review.load(), run.folder.path
    try:
        blocks = await run.workers.run(WORK_SECONDS, _compose, review, run.options.citation_style, path)
    except BadInput as error:
        run.warn(warning := f"References are set in APA style instead of the one chosen. {error}")
        review = review.model_copy(update={"warnings": [*review.warnings, warning]})
        blocks = await run.workers.run(WORK_SECONDS, _compose, review, None, path)
    for picture in (block for block in blocks if isinstance(block, Picture)):
        write_atomically(path / picture.file, picture.png)
    write_atomically(run.folder.report, to_markdown(blocks))
    pdfs = {paper.id for paper in review.papers if (paper.file or "").casefold().endswith(".pdf")}
    paged = [claim for claim in cited_claims(blocks) if claim.paper in pdfs and claim.page]
    pictured = to_picture(paged)
    of_papers = [_pictures(run, paper, [spot for spot in pictured if spot[0] == paper.id]) for paper in review.papers]
    _, found = await asyncio.gather(
        run.workers.run(WORK_SECONDS, _write_documents, blocks, review, path), asyncio.gather(*of_papers)
    )
    exhibits = {spot: exhibit for of_paper in found for spot, exhibit in of_paper.items()}
    limited = any(spot_of(claim) not in pictured for claim in paged)
    await run.workers.run(WORK_SECONDS, _write_page, blocks, review, exhibits, limited, path)


async def _pictures(run: Run, paper: Paper, spots: Sequence[Spot]) -> dict[Spot, Exhibit]:
    if not spots or not paper.file:
        return {}
    pdf, spots = run.folder.path / paper.file, sorted(spots)
    try:
        async with run.workers.turn():
            draw = partial(run.workers.run, _PICTURE_SECONDS, _drawn, pdf, spots)
            drawn = await Cache(run.settings.cache_dir, "pictures").remembered(draw, pdf, ascii(spots))
        return dict(_EXHIBITS.validate_json(drawn))
    except (LitdeckError, FileNotFoundError) as error:
        why = error if isinstance(error, LitdeckError) else "it is missing"
        run.warn(f"report.html shows the quotes from {paper.file} as text, with no picture of the page: {why}.")
        return {}


def _drawn(pdf: Path, spots: Sequence[Spot]) -> bytes:
    return _EXHIBITS.dump_json(list(on_pages(pdf, spots).items()))


def _compose(review: Review, style: str | None, path: Path) -> list[Block]:
    return report_of(review, open_style(style, path))


def _write_documents(blocks: Sequence[Block], review: Review, path: Path) -> None:
    from ..writing.exchange import to_bibtex, to_ris
    from ..writing.word import to_docx

    write_atomically(path / "report.docx", to_docx(blocks))
    write_atomically(path / "references.bib", to_bibtex(review))
    write_atomically(path / "references.ris", to_ris(review))
    write_atomically(path / "comparison.csv", comparison_csv(review))


def _write_page(
    blocks: Sequence[Block], review: Review, exhibits: dict[Spot, Exhibit], limited: bool, path: Path
) -> None:
    unpictured: dict[str, list[Claim]] = defaultdict(list)
    for claim in cited_claims(blocks):
        if spot_of(claim) not in exhibits:
            unpictured[claim.paper].append(claim)
    for paper in review.papers:
        if claims := unpictured.get(paper.id):
            document = _text_of(RunFolder(path), paper)
            exhibits |= {spot_of(claim): in_section(document, claim) for claim in claims}
    write_atomically(path / "report.html", html_bytes(blocks, review, exhibits, limited))


def _text_of(folder: RunFolder, paper: Paper) -> Document:
    try:
        return folder.document(paper.id).load()
    except (LitdeckError, OSError):
        return Document(sections=[Section(heading="Abstract", paragraphs=[Paragraph(text=paper.abstract)])])
