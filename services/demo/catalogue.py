"""The demo's question and papers, and how to know one of them wherever it turns up."""

from pathlib import Path

from ..reading.models import Document
from ..text import squeezed

DEMO_QUESTION = "How much do street trees cool cities in summer?"
PAGE_NOTICE = "Invented sample paper for the litdeck demo. Its authors, data and references are not real."
SAMPLES = Path(__file__).with_name("samples")


def sample_papers() -> list[Path]:
    return sorted(SAMPLES.glob("*.pdf"))


def is_sample(document: Document) -> bool:
    """Goes by the notice on the pages, so a sample is known under any file name."""
    notice = squeezed(PAGE_NOTICE)
    return any(notice in squeezed(page) for page in document.page_texts)
