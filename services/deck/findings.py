"""The slides about one paper."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..claims.models import AnyKind, Claim, ClaimKind
from ..text import one_line, squeezed, stems
from ..writing.citations import short_authors
from .composing import compose, suits, suits_title
from .exhibits import exhibits_for
from .material import Material
from .models import Picture, Slide, Table
from .titles import adds_numbers, statement

_TITLE_CANDIDATES = 3  # further down, a short sentence tends to be a trivial one
_WORDS_ON_SUBJECT = 3
_SUMMARY = re.compile("abstract|conclu|summary", re.IGNORECASE)  # sections whose sentences are written to stand alone
_LEADS: dict[AnyKind, str] = {
    "aim": "The aim",
    "method": "The approach",
    "finding": "The finding",
    "limit": "A limit",
    "future_work": "Future work",
}
_SUBJECTS: dict[AnyKind, str] = {
    "aim": "the aim",
    "method": "the approach",
    "finding": "results",
    "limit": "limits",
    "future_work": "future work",
}
_STORY = list(_LEADS)


class PaperSlides:
    """Makes one paper's slides, and shows no claim or figure twice."""

    def __init__(self, material: Material, paper: str) -> None:
        self._material, self._paper = material, material.papers[paper]
        self._name = material.citations.name(paper)
        self._said: set[str] = set()
        self._shown: set[str] = set()

    def briefing(self) -> Iterator[Slide]:
        """The finding with the approach behind it, then further findings."""
        first = self._next(["finding"], ["method", "aim"]) or self._next(["method", "aim"], ["aim", "method"])
        slide = first or self._next(["limit", "future_work"], ["future_work", "limit"])
        while slide:
            yield slide
            slide = self._next(["finding"], ["finding"]) or self._next(["method"], ["method"])

    def journal_club(self, count: int) -> list[Slide]:
        """Aim, approach, results and limits, as far as `count` and the paper's claims reach."""
        if count == 1:
            return list(islice(self.briefing(), 1))
        parts: list[tuple[list[ClaimKind], list[ClaimKind]]] = [
            (["aim"], ["aim"]),
            (["method"], ["method"] if count > 2 else ["aim", "method"]),
            (["finding"], ["finding"]),
            (["limit", "future_work"], ["future_work", "limit"]),
        ]
        wanted = [place for place in (2, 1, 0, 3) if self._unused(parts[place][0])][:count]
        slides = [slide for place in sorted(wanted) if (slide := self._next(*parts[place]))]
        end = len(slides) - (3 in wanted and bool(slides))
        while len(slides) < count and (slide := self._next(["finding", "method"], ["finding"])):
            slides.insert(end, slide)
            end += 1
        return slides

    def _unused(self, kinds: Sequence[ClaimKind]) -> list[Claim]:
        return [c for c in self._material.claims(self._paper.id, *kinds) if squeezed(c.text) not in self._said]

    def _next(self, main: Sequence[ClaimKind], beside: Sequence[ClaimKind]) -> Slide | None:
        def showable(kinds: Sequence[ClaimKind]) -> list[Claim]:
            return [claim for claim in self._unused(kinds) if compose(self._slide(None, [claim], None)).body_fits]

        if not (leading := showable(main)):
            return None
        slide, claims = next(
            (slide, claims) for slide, claims in self._drafts(leading, showable(beside)) if compose(slide).body_fits
        )
        self._said.update(squeezed(claim.text) for claim in claims)
        self._shown.add(slide.visual.description if slide.visual else "")
        return slide

    def _drafts(self, leading: list[Claim], supporting: list[Claim]) -> Iterator[tuple[Slide, list[Claim]]]:
        """Ways to make the slide, the best first. The last is the best claim alone, which is known to fit."""
        best = leading[0]

        def besides(claim: Claim) -> list[Claim]:
            return [other for other in supporting if squeezed(other.text) != squeezed(claim.text)]

        stated = [(best, besides(best)[:1])] if self._statement(best) else []
        # The best claim is always on the slide: if it cannot be the title, it is the quote.
        runners_up = [c for c in leading[1:_TITLE_CANDIDATES] if c.kind == best.kind and _SUMMARY.search(c.section)]
        stated += [(head, [best]) for head in (*besides(best)[:2], *runners_up) if self._introduces(head)][:1]
        with_exhibit: list[tuple[Claim | None, list[Claim]]] = [*stated, (None, [best])]
        for head, body in with_exhibit:
            claims = [head, *body] if head else body
            unlinked = any(claim.kind in ("finding", "method") for claim in claims)
            for exhibit in exhibits_for(self._material, claims, unlinked):
                if exhibit.description not in self._shown:
                    yield self._slide(head, body, exhibit), claims
        for head, body in stated:
            if body:
                yield self._slide(head, body, None), [head, *body]
        pair = sorted([best, *besides(best)[:1]], key=lambda claim: _STORY.index(claim.kind))
        yield self._slide(None, pair, None), pair
        yield self._slide(None, [best], None), [best]

    def _statement(self, claim: Claim) -> str | None:
        subject = f"{self._paper.title} {self._material.review.understanding.topic}"
        text = statement(claim, short_authors(self._paper), subject)
        return None if text is None or adds_numbers(text, [claim]) else text

    def _introduces(self, claim: Claim) -> bool:
        """A lesser claim may be the title only if it plainly says whose work this is, or what the paper is about."""
        text = self._statement(claim) or ""
        shared = set(stems(text)) & set(stems(self._paper.title))
        return bool(text) and (short_authors(self._paper) in text or len(shared) >= _WORDS_ON_SUBJECT)

    def _label(self, claims: Sequence[Claim]) -> str:
        subject = " and ".join(dict.fromkeys(_SUBJECTS[claim.kind] for claim in claims))
        labels = [f"{self._name}: {subject}", f"From one paper: {subject}"]
        if not self._said:
            labels.insert(0, one_line(self._paper.title))
        return next(text for text in labels if text and suits_title(text) and not adds_numbers(text, claims))

    def _slide(self, head: Claim | None, body: list[Claim], exhibit: Picture | Table | None) -> Slide:
        material, paper = self._material, self._paper
        claims = [head, *body] if head else body
        title = (head and self._statement(head)) or self._label(body)
        theme = material.theme_of[paper.id] if len(material.themes) > 1 else ""
        name = f"{self._name}, abstract only" if paper.read_from == "abstract" else self._name
        kickers = [f"{theme}  ·  {name}" if theme else name, name]
        origin = f"Headline: {material.citations.cite(head)}." if head else ""
        named = "" if title == one_line(paper.title) else f"Paper: {one_line(paper.title)}"
        sources = [f"{origin} {named}".strip(), origin]
        return Slide(
            kind="finding",
            title=title,
            claims=[claim.id for claim in claims],
            papers=[paper.id],
            kicker=next((text for text in kickers if suits("kicker", text)), ""),
            points=[material.point(claim, _LEADS[claim.kind]) for claim in body],
            visual=exhibit,
            source=next((text for text in sources if suits("source", text)), ""),
            notes=self._notes(claims, exhibit),
        )

    def _notes(self, claims: list[Claim], exhibit: Picture | Table | None) -> str:
        ordered = sorted(claims, key=lambda claim: _STORY.index(claim.kind))
        say = [f"This is {self._name}, “{one_line(self._paper.title)}”."]
        for claim in ordered:
            whose = "" if claim.written_by == "model" else ", in the authors’ words"
            say.append(f"{_LEADS[claim.kind]}{whose}: {one_line(claim.text)}")
        asides = []
        if exhibit:
            linked = exhibit in exhibits_for(self._material, claims, unlinked=False)
            tie = "The quote points to it." if linked else "The quotes do not point to it: present it by its caption."
            asides.append(f"Shown: {exhibit.description} {tie}")
        if self._paper.read_from == "abstract":
            asides.append("Only this paper’s abstract was read.")
        return self._material.notes(" ".join(say), ordered, asides)
