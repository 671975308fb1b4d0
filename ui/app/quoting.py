"""A quote with its citation, which opens to show the quote marked on its page."""

from html import escape

from ...services.writing.citations import Citations
from .desk import Desk
from .markup import link
from .pictures import pdf_of


class Quoting:
    def __init__(self, desk: Desk, name: str) -> None:
        self._desk, self._name, self._folder = desk, name, desk.folder(name)
        papers = self._folder.review.load().papers
        self._papers, self._citations = {paper.id: paper for paper in papers}, Citations(papers)
        self._has_pdf: dict[str, bool] = {}

    def label(self, paper: str, page: int | None = None) -> str:
        """Plain text, with the marks that every citation carries."""
        if paper not in self._papers:
            return paper + f", p. {page}" * bool(page)
        place = ", abstract only" if self._papers[paper].read_from == "abstract" else f", p. {page}" * bool(page)
        return self._citations.marked(paper, self._citations.label(paper) + place)

    def quote(self, paper: str, page: int | None, words: str, label: str = "", lead: str = "") -> str:
        label, title = label or self.label(paper, page), self._papers[paper].title if paper in self._papers else ""
        cited = f'<cite>{escape(label)}</cite> <span class="muted">{escape(title)}</span>'
        said = f'<p class="muted">{escape(lead)}</p>' * bool(lead) + f"<blockquote>{escape(words)}</blockquote>"
        if paper not in self._has_pdf:
            self._has_pdf[paper] = bool(pdf_of(self._folder, paper))
        if not page or not self._has_pdf[paper]:
            return f'<div class="quoted">{said}<p>{cited}</p></div>'
        url = self._desk.cited_url(self._name, paper, page, words)
        return (
            f'<div class="quoted">{said}<details><summary>{cited}</summary>'
            f'<img src="{escape(url)}&amp;close_up=1" loading="lazy" alt="Page {page}, with the quote highlighted">'
            f"{link('Open the whole page', url)}</details></div>"
        )


def folded(summary: str, html: str) -> str:
    return html and f'<details class="folded"><summary>{escape(summary)}</summary>{html}</details>'
