"""The ways to make one point of a paper on a slide, and how good each is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..claims.captions import CAPTION
from ..claims.cues import MEANS, OWN_VOICE
from ..claims.models import Claim
from ..claims.standing import leans
from ..text import squeezed
from .material import Material
from .ties import Link, Tie, likeness, terms, ties_of
from .titles import title_from

MOST_WORDS = 40

_SAME_POINT, _REPEATS = 0.33, 0.8  # shares of words that two claims have in common
_TIES_TRIED = 4
_SUMMARY_SECTIONS = ("abstract", "conclu", "summary")  # their sentences are written to stand alone
_LABEL_WORDS = 7
_FOR_EVIDENCE: dict[Link, float] = {"mention": 1.0, "restatement": 1.0, "caption": 0.9, "sort": 0.55}


@dataclass(frozen=True)
class Draft:
    head: Claim | None  # it is the title; with none, a label is
    quote: Claim | None
    tie: Tie | None
    merit: float

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in (self.head, self.quote) if claim]


def drafts_for(material: Material, leading: Sequence[Claim], others: Sequence[Claim]) -> list[Draft]:
    """The best first. Each shows one of `leading`; one of `others` may join it, as its title or its evidence."""
    drafts = [draft for claim in leading for draft in _drafts(material, claim, others)]
    return sorted(drafts, key=lambda draft: -draft.merit)


def worth(material: Material, claim: Claim) -> float:
    """A paper's first claim of a kind is its main one, but one that speaks to the question counts for more."""
    place = material.place(claim)
    summary = _in_summary(claim)
    return (
        (1.0, 0.6, 0.5)[min(place, 2)]
        + (1.1 if summary else 0.85) * claim.on_question
        - 0.3 * (not summary)
        - 0.45 * (not summary and not claim.on_question)
        - 0.5 * (not summary and not claim.on_question and not terms(claim.text) & material.subject(claim.paper))
        - 0.6 * leans(claim.text)
        - 0.9 * (claim.kind == "method")
        - 0.5 * (claim.kind == "method" and not (summary and OWN_VOICE.search(claim.quote)))
    )


def _in_summary(claim: Claim) -> bool:
    section = claim.section
    return (
        claim.page == 1 or section.startswith(CAPTION) or any(word in section.casefold() for word in _SUMMARY_SECTIONS)
    )


def _drafts(material: Material, claim: Claim, others: Sequence[Claim]) -> Iterator[Draft]:
    def draft(head: Claim | None, quote: Claim | None, tie: Tie | None, bonus: float = 0) -> Draft:
        title = title_from(material, head) if head else None
        length = (len(title.split()) if title else _LABEL_WORDS) + (len(quote.text.split()) if quote else 0)
        merit = worth(material, claim) + bonus + (_FOR_EVIDENCE[tie.link] if tie else 0)
        merit += 0.0 if head is None else 0.7 if head.kind == claim.kind else 0.35
        merit -= 0.025 * max(0, length - MOST_WORDS) + 0.01 * bool(tie) * max(0, length - MOST_WORDS / 2)
        return Draft(head, quote, tie, merit + (tie.strength / 100 if tie else 0))

    ties: list[Tie | None] = [*ties_of(material, claim)[:_TIES_TRIED], None]
    stated = title_from(material, claim) is not None
    for tie in ties:
        yield draft(None, claim, tie)
        if stated and tie:
            yield draft(claim, None, tie)
    for other in others:
        shared = likeness(claim, other, material.subject(claim.paper))
        if squeezed(other.text) == squeezed(claim.text) or shared >= _REPEATS or leans(other.text):
            continue
        # How it was done explains any finding; another finding belongs only if it tells of the same thing.
        explains = other.kind != claim.kind and _in_summary(other)
        brief = max(len(claim.text.split()), len(other.text.split())) <= MOST_WORDS  # a long quote is enough alone
        if not brief or (not explains and (shared < _SAME_POINT or other.kind != claim.kind)):
            continue
        bonus = 0.1 * (shared + 2 * other.on_question + (material.place(other) == 0) - 2 * explains)
        bonus -= 0.15 * (explains and not other.on_question and not MEANS.search(other.text))  # it does not say how
        if stated:
            yield draft(claim, other, None, bonus)
        elif title_from(material, other):
            for tie in ties:
                if tie is None or (tie.tight and not explains and other.figure in (None, tie.figure.label)):
                    yield draft(other, claim, tie, bonus)
