"""Citations and references, always built from records."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase

from ..claims.models import Claim
from ..sources.models import Paper
from ..text import STOPWORDS, squeezed
from .names import name_of
from .records import locator_of

SAMPLE_NOTICE = "Demo: the papers, their authors and all their results are invented."

RETRACTED, NOT_PEER_REVIEWED = "retracted", "not peer reviewed"

_AUTHORS_LISTED = 6


def cautions(paper: Paper) -> list[str]:
    """What every citation of the paper must say."""
    return [RETRACTED] * paper.retracted + [NOT_PEER_REVIEWED] * paper.web_page


def family_name(author: str) -> str:
    return name_of(author).surname or author


def short_authors(paper: Paper) -> str:
    """'Mnih et al.'; a paper with no known author goes by the start of its title."""
    names = [family_name(author) for author in paper.authors[:3]]
    if not names:
        opening = paper.title.lstrip("[").split()[:5]
        while len(opening) > 1 and opening[-1] in STOPWORDS | {"using"}:
            opening.pop()
        return "“" + " ".join(opening).rstrip(",:;.]") + "”"
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


class Citations:
    """Author-year labels that tell apart all the papers of one review."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = {paper.id: paper for paper in papers}
        alike: dict[tuple[str, int | None], list[Paper]] = defaultdict(list)
        for paper in sorted(papers, key=lambda paper: paper.title):
            alike[short_authors(paper), paper.year].append(paper)
        self._years = {
            paper.id: f"{paper.year or 'n.d.'}{_letters(place) if len(group) > 1 else ''}"
            for group in alike.values()
            for place, paper in enumerate(group)
        }

    def label(self, paper: str) -> str:
        """'Mnih et al., 2013'"""
        return f"{short_authors(self._papers[paper])}, {self._years[paper]}"

    def name(self, paper: str) -> str:
        """'Mnih et al. (2013)'"""
        return f"{short_authors(self._papers[paper])} ({self._years[paper]})"

    def cite(self, claim: Claim) -> str:
        """'Mnih et al., 2013, p. 4'"""
        return f"{self.label(claim.paper)}, {self.place(claim)}"

    def marked(self, paper: str, text: str) -> str:
        return ", ".join([text, *cautions(self._papers[paper])])

    def place(self, claim: Claim) -> str:
        """'p. 4', or 'p. 4, retracted'."""
        return self.marked(claim.paper, self.bare_place(claim))

    def bare_place(self, claim: Claim) -> str:
        """'p. 4'; the section stands in where there are no pages."""
        if self._papers[claim.paper].read_from == "abstract":
            return "abstract only"
        if claim.page:
            return f"p. {claim.page}"
        return f"section “{claim.section}”" if claim.section else "opening text"

    def year_letter(self, paper: str) -> str:
        """The 'b' of '2013b'; empty for a paper that needs none."""
        return self._years[paper].removeprefix(str(self._papers[paper].year or "n.d."))

    def reference(self, paper: str) -> str:
        record = self._papers[paper]
        authors = ", ".join(record.authors[:_AUTHORS_LISTED])
        if len(record.authors) > _AUTHORS_LISTED:
            authors += " et al."
        year, title = f"({self._years[paper]}).", record.title.rstrip(".")
        title += "" if title.endswith(("?", "!")) else "."
        arxiv = record.arxiv_id and f"arXiv:{record.arxiv_id}"
        link = f"https://doi.org/{record.doi}" if record.doi else arxiv or record.url
        opening = [authors, year, title] if authors else [title, year]
        return " ".join(filter(None, [*opening, record.venue and f"{locator_of(record)}.", link]))

    def in_order(self) -> list[str]:
        """The papers' ids, in the order of a reference list."""
        return sorted(self._papers, key=lambda paper: [squeezed(word) for word in self.label(paper).split()])


def _letters(place: int) -> str:
    rounds, letter = divmod(place, len(ascii_lowercase))
    return ascii_lowercase[letter] * (rounds + 1)
