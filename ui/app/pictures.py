"""Pictures of slides and of quoted pages, drawn on demand."""

from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from ...services.errors import BadInput, LitdeckError
from ...services.reading.pdf.highlights import highlight
from ...services.runs.folder import RunFolder

_SLIDE_WIDTH = 1280  # pixels
_MARKER = (255, 232, 120)
_AROUND = 0.07  # of a page's height, above and below a quote that is shown close up


@dataclass(frozen=True)
class Quoted:
    pdf: Path
    page: int
    quote: str


def pdf_of(folder: RunFolder, paper: str) -> Path | None:
    """None for a paper that was not read from a PDF, and for what is no paper of the run."""
    if paper not in {reading.stem for reading in (folder.work / "readings").glob("*.json")}:
        return None
    return _pdf_read(folder, paper)


def _pdf_read(folder: RunFolder, paper: str) -> Path | None:
    pdf = folder.path / (folder.reading(paper).load().file or "")
    return pdf if pdf.suffix.lower() == ".pdf" and pdf.resolve().is_relative_to(folder.path) and pdf.is_file() else None


def quotes_of(folder: RunFolder) -> dict[str, Quoted]:
    """By claim id, for the claims and runners-up that stand on a page of a PDF."""
    quotes = {}
    for reading in (folder.work / "readings").glob("*.json"):
        paper = reading.stem
        if pdf := _pdf_read(folder, paper):
            checked = folder.checked(paper).load().passed if folder.checked(paper).exists() else []
            extras = folder.extras(paper).load()
            for claim in (*extras.remarks, *extras.alternatives, *checked):
                if claim.page:
                    quotes[claim.id] = Quoted(pdf, claim.page, claim.quote)
    return quotes


# The rest uses pdfium, and so runs in a worker.


def draw_quote(quoted: Quoted, close_up: bool) -> bytes:
    """A PNG of the page, with the next below it if the quote runs on."""
    from PIL import Image, ImageChops, ImageDraw

    pages = []
    for found in highlight(quoted.pdf, quoted.page, quoted.quote):
        page = Image.open(BytesIO(found.picture.content)).convert("RGB")
        width, height = page.size
        marks = Image.new("RGB", page.size, "white")
        for box in found.rectangles:
            corners = box.left * width, box.top * height, box.right * width, box.bottom * height
            ImageDraw.Draw(marks).rectangle(corners, fill=_MARKER)
        page = ImageChops.multiply(page, marks)
        if close_up and found.rectangles:
            top = max(min(box.top for box in found.rectangles) - _AROUND, 0)
            bottom = min(max(box.bottom for box in found.rectangles) + _AROUND, 1)
            page = page.crop((0, round(top * height), width, round(bottom * height)))
        pages.append(page)
    if not pages:
        raise BadInput("The paper has no such page.")
    sheet = Image.new("RGB", (max(page.width for page in pages), sum(page.height for page in pages)), "white")
    for number, page in enumerate(pages):
        sheet.paste(page, (0, sum(above.height for above in pages[:number])))
    stream = BytesIO()
    sheet.save(stream, "PNG", compress_level=2)
    return stream.getvalue()


def count_slides(pdf: Path) -> int:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            return len(document)
    except pypdfium2.PdfiumError:
        return 0


def draw_slide(pdf: Path, number: int) -> bytes:
    import pypdfium2

    stream = BytesIO()
    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            page = document[number - 1]
            page.render(scale=_SLIDE_WIDTH / page.get_width()).to_pil().save(stream, "PNG", compress_level=2)
    except pypdfium2.PdfiumError:
        raise LitdeckError("The deck has no such slide.") from None
    return stream.getvalue()
