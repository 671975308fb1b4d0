"""A paper as litdeck has read it."""

from pydantic import BaseModel

from ..errors import BadInput


class UnreadablePaper(BadInput):
    """The message is the reason, worded to follow the file's name: "it is encrypted; save a copy without ..."."""


class Paragraph(BaseModel):
    text: str
    page: int | None = None  # where it starts, from 1; None if the source has no pages
    page_breaks: list[int] = []  # the offsets in `text` at which each following page begins

    def page_at(self, offset: int) -> int | None:
        return None if self.page is None else self.page + sum(start <= offset for start in self.page_breaks)


class Section(BaseModel):
    heading: str  # "Abstract" for the abstract; empty for text before any heading
    level: int = 1
    paragraphs: list[Paragraph] = []


class Figure(BaseModel):
    label: str  # "Figure 2"
    caption: str  # as printed, with its label
    page: int | None = None
    image: str | None = None  # the name of a PNG in the paper's figure folder
    width: float | None = None  # of the picture as printed, in points
    height: float | None = None
    text_size: float | None = None  # typical of the text inside it as printed, in points; None if it has no text layer


class Table(BaseModel):
    label: str
    caption: str
    page: int | None = None
    rows: list[list[str]] = []


class Document(BaseModel):
    title: str | None = None
    authors: list[str] = []
    year: int | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    sections: list[Section] = []
    figures: list[Figure] = []
    tables: list[Table] = []
    references: list[str] = []
    page_texts: list[str] = []  # each PDF page's raw text, untouched by layout analysis: what quotes are checked on

    @property
    def abstract(self) -> str:
        return " ".join(
            p.text for section in self.sections if section.heading == "Abstract" for p in section.paragraphs
        )

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for section in self.sections for paragraph in section.paragraphs)
