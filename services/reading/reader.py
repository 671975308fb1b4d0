"""Reading a paper from a file of any supported kind."""

import re
from pathlib import Path
from typing import Literal

from ..workers import memory_cap
from .models import Document, UnreadablePaper

SUFFIXES = frozenset({".pdf", ".xml", ".nxml", ".md", ".markdown", ".txt"})  # compare with `path.suffix.lower()`
READER_VERSION = 4  # for programs that import it; our caches are keyed by the code itself
MAX_FILE_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 50 * 2**20  # of XML, Markdown or plain text
MAX_PDF_MEMORY_MB = 1500

PdfReader = Literal["geometry", "docling"]

_WEB_PAGE = re.compile(rb"<(!doctype\s+html|html|head|body|script|meta)[\s>]", re.I)


def read_paper(
    path: Path, figure_dir: Path | None = None, companion: Path | None = None, pdf_reader: PdfReader = "geometry"
) -> Document:
    """Read a paper, or raise UnreadablePaper. Call it in a worker process: pdfium is not thread-safe.

    A PDF's captioned figures are cropped into `figure_dir`. `companion` is a JATS file of the same paper, whose
    title, authors, year and identifiers are preferred.
    """
    try:
        document = _read(path, figure_dir, pdf_reader)
    except UnreadablePaper:
        raise
    except MemoryError:
        raise UnreadablePaper("it takes too much memory to read; print it to a new PDF, or split it") from None
    except Exception as error:  # one odd file must never end a run
        reason = f"it could not be read ({type(error).__name__}); save it again as a PDF or as plain text"
        raise UnreadablePaper(reason) from error
    return _with_metadata_of(companion, document) if companion else document


def _read(path: Path, figure_dir: Path | None, pdf_reader: PdfReader) -> Document:
    data, suffix = _contents(path), path.suffix.lower()
    if suffix == ".pdf":
        return _read_pdf(data, figure_dir, pdf_reader)
    if suffix in (".xml", ".nxml"):
        from .jats import read_jats

        return read_jats(data)
    from .plain import read_plain

    return read_plain(data)


def check_file(path: Path) -> None:
    """Raise UnreadablePaper for what can be told without reading it."""
    if path.suffix.lower() not in SUFFIXES:
        raise UnreadablePaper(f"it is not of a kind that can be read; use one of {', '.join(sorted(SUFFIXES))}")
    limit = MAX_FILE_BYTES if path.suffix.lower() == ".pdf" else MAX_TEXT_BYTES
    try:
        if not path.is_file():
            raise UnreadablePaper("it is missing or is not a file; check the path")
        if path.stat().st_size > limit:
            raise UnreadablePaper(f"it is larger than the limit of {limit // 2**20} MB; split or compress it")
        path.open("rb").close()
    except OSError as error:
        raise UnreadablePaper(f"it cannot be opened ({error.strerror}); check its permissions") from error


def _contents(path: Path) -> bytes:
    check_file(path)
    if not (data := path.read_bytes()).strip():
        raise UnreadablePaper("it is empty; download or save it again")
    return data


def _read_pdf(data: bytes, figure_dir: Path | None, pdf_reader: PdfReader) -> Document:
    if b"%PDF-" not in data[:1024]:
        if _WEB_PAGE.search(data[:4096]):
            raise UnreadablePaper("it is a web page (HTML), not a PDF; open it in a browser and save the PDF itself")
        raise UnreadablePaper("it is not a PDF, despite its name; download it again or give it its true suffix")
    if pdf_reader == "docling":
        from .docling_pipeline import read_with_docling

        return read_with_docling(data, figure_dir)
    from .pdf.document import read_pdf

    with memory_cap(MAX_PDF_MEMORY_MB):  # pdfium unpacks streams of any size
        return read_pdf(data, figure_dir)


def _with_metadata_of(companion: Path, document: Document) -> Document:
    try:
        from .jats import read_metadata

        known = read_metadata(_contents(companion))
    except UnreadablePaper:
        return document
    fields = ("title", "authors", "year", "doi", "arxiv_id")
    return document.model_copy(update={name: value for name in fields if (value := getattr(known, name))})
