"""The slides of a briefing that gather quotes from several papers. They draw no conclusion from them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from ..claims.models import Claim, ClaimKind
from ..text import counted, one_line, stems
from .composing import suits_title
from .drafting import bare, filled, fits, leans, papers_of, quote_row, source_doubts, spares
from .framing import caution
from .material import Material, in_turn
from .models import Point, Slide, Table

TAKEAWAY = "The presenter’s own takeaway"

_SETTINGS = "The papers may have tested different settings."
_LAST_WORD = "The talk ends on these findings: check that they are fair to the rest."
_MOST_CARDS, _MOST_ROWS, _MOST_REMARKS = 3, 4, 2
_BRIEF, _LONG = 175, 210  # characters
_WORDS_ON_CARDS, _FEWEST_WORDS = 85, 10
_TROUBLE = re.compile(
    r"\b(?:difficult|hard to|lack|challeng|problem|unstable|unsolved|unclear|unknown|known to|little is|no stud|limit"
    r"|fail|suffer|poor|costly|expensive|burden|risk|remains?|rarely|only a few|handful|scarce|neglect|however)",
    re.IGNORECASE,
)
_OWN_AIM = re.compile(r"\b(?:we|our|aims?|goal|objective|purpose|this (?:paper|study|work|article))\b", re.IGNORECASE)
_WEIGHS = re.compile(
    r"\b(?:contra|unlike|outperform|suffer|less|more|worse|worst|better|faster|slower|improv|compar|confirm|consistent"
    r"|agree|cannot|fail|increas|reduc|simpler)",
    re.IGNORECASE,
)
_CHALLENGES = re.compile(
    r"\b(?:contradict|contrary|unlike|suffer|less|worse|worst|fail|cannot|could not)", re.IGNORECASE
)
_BY_SECTION = re.compile(r"\bSections? \d")
_SUMS_UP = re.compile("conclu|abstract|summary", re.IGNORECASE)
_OPEN_TITLES: dict[tuple[str, ...], str] = {
    ("limit",): "Limits that the authors name",
    ("future_work",): "Future work that the authors name",
    ("limit", "future_work"): "Limits and future work that the authors name",
}


def _unsaid(material: Material, kinds: Sequence[ClaimKind], said: Collection[str]) -> list[Claim]:
    """The papers take turns."""
    return list(in_turn([c for c in material.claims(p, *kinds) if c.id not in said] for p in material.by_priority()))


def problem(material: Material, said: Collection[str]) -> Slide | None:
    def names_trouble(claim: Claim) -> bool:
        return bool(_TROUBLE.search(claim.text)) and not _OWN_AIM.search(claim.text)

    aims = [claim for claim in _unsaid(material, ["aim"], said) if claim.on_question or names_trouble(claim)]
    aims = [claim for claim in aims if len(claim.text) <= _LONG]
    aims.sort(key=lambda claim: (len(claim.text) > _BRIEF, not names_trouble(claim), not claim.on_question))

    def draft(claims: list[Claim]) -> Slide:
        kinds = {names_trouble(claim) for claim in claims}
        what = "The problem and the aims" if len(kinds) > 1 else "The problem" if True in kinds else "The aims"
        return Slide(
            kind="problem",
            title=f"{what}, as the papers put {'it' if kinds == {True} else 'them'}",
            kicker="Background",
            claims=[claim.id for claim in claims],
            papers=papers_of(claims),
            points=[material.point(claim) for claim in claims],
            notes=material.notes("This is where the authors say that they started from.", claims),
            choices=spares(material, aims[: _MOST_CARDS * 3], claims),
            doubts=source_doubts(material, papers_of(claims)),
        )

    chosen = _as_cards(draft, aims, _MOST_CARDS if all(map(names_trouble, aims[:_MOST_CARDS])) else 2)
    return draft(chosen) if chosen else None


def _as_cards(draft: Callable[[list[Claim]], Slide], claims: Sequence[Claim], most: int) -> list[Claim]:
    """One claim a paper, and no more words than an audience will read."""
    chosen: list[Claim] = []
    for claim in claims[: most * 4]:
        more = [*chosen, claim]
        brief = not chosen or sum(len(it.text.split()) for it in more) <= _WORDS_ON_CARDS
        if len(chosen) < most and claim.paper not in papers_of(chosen) and brief and fits(draft(more)):
            chosen = more
    return chosen


def remarks(material: Material) -> Iterator[Slide]:
    """A slide for each paper that later ones weigh up, the most discussed first."""
    about: dict[str, list[Claim]] = defaultdict(list)
    for remark in sorted(material.review.remarks, key=lambda remark: not remark.on_question):
        known = remark.paper in material.theme_of and remark.about in material.theme_of
        if (
            known
            and remark.about
            and not _BY_SECTION.search(remark.text)
            and (remark.on_question or _WEIGHS.search(remark.text))
        ):
            about[remark.about].append(remark)

    def interest(paper: str) -> float:
        weights = (1 + bool(_WEIGHS.search(it.text)) + bool(_CHALLENGES.search(it.text)) for it in about[paper][:3])
        return sum(weight if it.on_question else 0.25 for weight, it in zip(weights, about[paper], strict=False))

    for paper in sorted(about, key=interest, reverse=True):
        own = material.claims(paper, "finding") or material.claims(paper, "method", "aim")
        if not own:
            continue
        draft = partial(_remarks, material, _counterpart(about[paper][0], own))
        if chosen := filled(draft, about[paper], _MOST_REMARKS, 16) or filled(draft, about[paper], 1):
            yield draft(chosen).model_copy(update={"choices": spares(material, about[paper], chosen)})


def _counterpart(remark: Claim, own: Sequence[Claim]) -> Claim:
    """The paper's own statement that is nearest the remark, and not too long."""
    terms = set(stems(remark.text))

    def nearness(claim: Claim) -> float:
        both = claim.on_question and remark.on_question
        return len(terms & set(stems(claim.text))) + 3 * both - len(claim.text) / 80

    return max(own, key=nearness)


def _remarks(material: Material, own: Claim, later: list[Claim]) -> Slide:
    name = material.method_names.get(own.paper) or material.citations.name(own.paper)
    year, others = material.papers[own.paper].year, [material.papers[paper].year for paper in papers_of(later)]
    when = "later" if year and all(other and other >= year for other in others) else "other"
    who = f"{when} papers say" if len(others) > 1 else "a later paper says" if when == "later" else "another paper says"
    first = Point(lead="The paper itself", source=material.citations.cite(own))
    rows = [[first, bare(material, own)], *(quote_row(material, remark) for remark in later)]
    claims = [own, *later]
    return Slide(
        kind="remarks",
        key=f"remarks:{own.paper}",
        title=f"What {who} about {name}",
        kicker="Between the papers",
        claims=[claim.id for claim in claims],
        papers=papers_of(claims),
        visual=Table(header=["Source", "What it says"], rows=rows, description=f"Table of statements about {name}."),
        source=_SETTINGS,
        notes=material.notes(f"First, what {name} reports; then what {who} about it. {_SETTINGS}", claims),
        doubts=["Check that its quotes are about the same thing.", *source_doubts(material, papers_of(claims))],
    )


def _open_slide(material: Material, total: int, claims: list[Claim]) -> Slide:
    claims = sorted(claims, key=lambda claim: claim.kind != "limit")
    kinds = tuple(dict.fromkeys(claim.kind for claim in claims))
    title, rows = _OPEN_TITLES[kinds], [quote_row(material, claim) for claim in claims]
    if len(kinds) > 1:
        for row, claim in zip(rows, claims, strict=True):
            row[0].source = f"{'Limit' if claim.kind == 'limit' else 'Future work'}, {material.citations.place(claim)}"
    table = Table(
        header=["Source", "What it says"], rows=rows, large=len(rows) < 3, description=f"Table: {title.lower()}."
    )
    caveat = "Later work may have settled what a paper left open."
    return Slide(
        kind="limits" if "limit" in kinds else "future_work",
        title=title,
        kicker="What remains open",
        claims=[claim.id for claim in claims],
        papers=papers_of(claims),
        points=[material.point(claims[0])] if len(claims) == 1 else [],
        visual=table if len(claims) > 1 else None,
        source=(f"{len(claims)} of {total:,} such statements. " if total > len(claims) else "") + caveat,
        notes=material.notes(f"These points are the authors’ own, not a judgement of the field. {caveat}", claims),
        doubts=source_doubts(material, papers_of(claims)),
    )


def open_points(material: Material, kinds: Sequence[ClaimKind], said: Collection[str]) -> Slide | None:
    """Limits, future work or both, from as many different papers as there is room for."""
    offered = list(in_turn(_unsaid(material, [kind], said) for kind in kinds))
    draft = partial(_open_slide, material, len(offered))
    # "Future work will improve X" tells nothing.
    telling = [it for it in offered if len(it.text.split()) >= _FEWEST_WORDS and len(it.text) <= _LONG]
    offered = sorted(telling, key=leans) if len(telling) > 1 else offered
    chosen = filled(draft, offered, _MOST_ROWS, 16) or filled(draft, offered, 1)
    return draft(chosen).model_copy(update={"choices": spares(material, offered[:12], chosen)}) if chosen else None


def _nearest(material: Material) -> list[Claim]:
    """The findings fit to end on: on the question, brief, clear alone, and written to sum up."""
    topic = set(stems(material.review.understanding.question))
    findings = [claim for claim in _unsaid(material, ["finding"], ()) if not material.papers[claim.paper].retracted]

    def standing(claim: Claim) -> float:
        excess = max(len(claim.text) / _BRIEF - 1, 0)
        outcome = bool(_WEIGHS.search(claim.text) or re.search(r"\d", claim.text))
        main = claim == material.claims(claim.paper, "finding")[0]
        shared = len(topic & set(stems(claim.text))) / max(len(topic), 1)
        return bool(_SUMS_UP.search(claim.section)) + outcome + main / 2 + shared - 3 * excess - leans(claim)

    near = [claim for claim in findings if claim.on_question] or findings
    # A finding that a later paper questions would mislead here, without that paper beside it.
    questioned = {it.about for it in material.review.remarks if it.on_question and _CHALLENGES.search(it.text)}
    near = [claim for claim in near if claim.paper not in questioned] or near
    by_theme: dict[str, list[Claim]] = defaultdict(list)
    for claim in sorted(near, key=standing, reverse=True):
        by_theme[material.theme_of[claim.paper]].append(claim)
    leading = {claims[0].id for claims in by_theme.values()}  # a finding from another group is worth a little more
    return sorted(near, key=lambda claim: standing(claim) + (claim.id in leading) / 2, reverse=True)


def closing(material: Material) -> Slide | None:
    """What the papers report nearest the question, under the user's takeaway if there is one."""
    offered, warning = _nearest(material), caution(material)
    takeaway = one_line(material.review.takeaway.text) if material.review.takeaway else ""
    heads = bool(takeaway and offered) and suits_title(takeaway, squeezed=True)
    own = [Point(lead=TAKEAWAY, text=takeaway, by_user=True)] if takeaway and not heads else []

    def draft(claims: list[Claim]) -> Slide:
        claims = sorted(claims, key=lambda claim: material.papers[claim.paper].year or 0)
        near = any(claim.on_question for claim in claims)
        label = "What the papers report nearest the question" if near else "What the papers report"
        share = f"From {len(claims)} of {counted(len(material.theme_of), 'paper')}; the report has every finding."
        say = (
            f"To close, back to the question: {one_line(material.review.understanding.question)} {label} is shown here."
        )
        return Slide(
            kind="closing",
            title=takeaway if heads else label if claims else TAKEAWAY,
            title_by_user=heads,
            kicker="Takeaway" if heads else "In closing",
            claims=[claim.id for claim in claims],
            papers=papers_of(claims),
            points=[*(material.point(claim) for claim in claims), *own],
            source=warning or (share if claims else ""),
            notes=material.notes(say + (f" My own takeaway: {takeaway}" if takeaway else ""), claims, [warning]),
            choices=spares(material, offered[: _MOST_CARDS * 3], claims),
            doubts=[*filter(None, [warning]), *source_doubts(material, papers_of(claims)), _LAST_WORD],
        )

    chosen = _as_cards(draft, offered, _MOST_CARDS - len(own))
    if not chosen:
        own = [Point(lead=TAKEAWAY, text=takeaway, by_user=True)] if takeaway else []
        heads = False
    return draft(chosen) if chosen or own else None
