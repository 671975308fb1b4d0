"""The names by which a user may call a run's papers, and the labels by which an answer cites them."""

import re
from collections.abc import Mapping, Sequence

from ..claims.models import Claim
from ..sources.identifiers import arxiv_id_in
from ..sources.models import Paper
from ..text import squeezed, words
from ..writing.citations import Citations, family_name

NOT_IN_REVIEW = "fetched from arXiv, not part of the review"

_WRAPPING = re.compile(
    r"^(?:the )?(?:(?:paper|study|article) (?:by|on|called) )?|(?:'s)? (?:paper|study|article)$", re.I
)


class Names:
    def __init__(self, papers: Sequence[Paper], methods: Mapping[str, str], fetched: Sequence[Paper] = ()) -> None:
        self.papers = {paper.id: paper for paper in [*papers, *fetched]}
        self.methods = methods
        self.fetched = {paper.id for paper in fetched}
        self._reviewed, self._apart = Citations(papers), Citations(fetched)  # so that the review's labels stay

    def name(self, paper: str) -> str:
        """Its method's name, or else 'Mnih et al. (2013)'."""
        return self.methods.get(paper) or self._citations(paper).name(paper)

    def heading(self, paper: str) -> str:
        return f"{self.papers[paper].title}, by {self._citations(paper).name(paper)}"

    def cite(self, paper: str, page: int | None, section: str = "") -> str:
        place = Claim(id="", paper=paper, kind="finding", text="", quote="", page=page, section=section)
        return self._citations(paper).cite(place) + (f", {NOT_IN_REVIEW}" if paper in self.fetched else "")

    def find(self, text: str) -> str | None:
        """The one paper that the whole text names. A topic names none."""
        if text in self.papers:
            return text
        bare, arxiv_id = _WRAPPING.sub("", text.strip()), arxiv_id_in(text)
        key = squeezed(bare)
        found = [
            paper.id
            for paper in self.papers.values()
            if (arxiv_id and arxiv_id == paper.arxiv_id) or (key and key in self._aliases(paper))
        ]
        if not found and len(words(bare)) > 1:
            found = [paper.id for paper in self.papers.values() if squeezed(paper.title).startswith(key)]
        return found[0] if len(found) == 1 else None

    def mentioned(self, text: str) -> list[str]:
        """In the order of the text. "Double DQN" is no mention of DQN."""
        places = {}
        for name, paper in sorted(((self.name(paper), paper) for paper in self.papers), key=lambda it: -len(it[0])):
            if found := re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text, re.IGNORECASE):
                places[paper] = found.start()
                text = text.replace(found[0], " " * len(found[0]))
        return sorted(places, key=places.__getitem__)

    def _citations(self, paper: str) -> Citations:
        return self._apart if paper in self.fetched else self._reviewed

    def _aliases(self, paper: Paper) -> set[str]:
        citations = self._citations(paper.id)
        names = [paper.id, paper.title, paper.title.partition(":")[0], self.name(paper.id), citations.name(paper.id)]
        for author in map(family_name, paper.authors[:1]):
            names += [author, f"{author} et al", f"{author} {paper.year}"]
        return set(map(squeezed, names))
