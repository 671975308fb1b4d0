"""What the slides that span papers have in common: naming papers, setting out quotes, and choosing a draft."""

import re
from collections.abc import Callable, Iterable, Sequence

from ..claims.models import Claim
from ..text import counted
from .composing import compose
from .material import Material
from .models import Choices, Flow, Point, Slide, Table, ThemeMap
from .tables import Grid

MOST_WORDS = 40
BODY_SIZE = 18
_MOST_CHOICES = 4
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LEANS = re.compile(r"\b(?:this|these|those|both|Fig(?:ure)?|Table|Sections?)\b|^(?:It|They)\b", re.IGNORECASE)


def spelt(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"


def leans(claim: Claim) -> bool:
    """Whether it needs the text around it."""
    return bool(_LEANS.search(claim.text))


def marked(material: Material, paper: str, name: str) -> str:
    record = material.papers[paper]
    return material.citations.marked(paper, name + ", abstract only" * (record.read_from == "abstract"))


def name_of(material: Material, paper: str) -> str:
    """'Mnih et al. (2013)', with whatever an audience must know about the paper."""
    return marked(material, paper, material.citations.name(paper))


def papers_of(claims: Iterable[Claim]) -> list[str]:
    return list(dict.fromkeys(claim.paper for claim in claims))


def bare(material: Material, claim: Claim) -> Point:
    return material.point(claim).model_copy(update={"source": ""})


def quote_row(material: Material, claim: Claim) -> list[Point]:
    return [
        Point(lead=material.citations.name(claim.paper), source=material.citations.place(claim)),
        bare(material, claim),
    ]


def word_count(slide: Slide) -> int:
    """Citations and tables do not count."""
    texts = [slide.title, *(text for point in slide.points for text in (point.lead, point.text))]
    if isinstance(slide.visual, Flow):
        texts += [text for step in slide.visual.steps for text in (str(step.count), step.label, *step.losses)]
    if isinstance(slide.visual, ThemeMap):
        texts += [slide.visual.root, *(branch.name for branch in slide.visual.branches)]
        texts += [f"{member.lead} {member.text}" for branch in slide.visual.branches for member in branch.members]
    return len(" ".join(texts).split())


def fits(slide: Slide, size: int = 0) -> bool:
    """Whether all of it fits, with its own table, if it has one, at `size` or larger."""
    page = compose(slide)
    if isinstance(page.visual, Grid) and isinstance(slide.visual, Table) and not slide.visual.borrowed:
        return page.fits and max(text.size for row in page.visual.cells[1:] for text in row[-1]) >= size
    return page.fits


def first_that_fits(drafts: Iterable[Slide]) -> Slide | None:
    return next(filter(fits, drafts), None)


def filled(draft: Callable[[list[Claim]], Slide], claims: Sequence[Claim], most: int, size: int = 0) -> list[Claim]:
    """As many of the claims as the slide has room for, from different papers if possible."""
    chosen: list[Claim] = []
    for repeat in (False, True):
        for claim in claims[: most * 4]:
            fresh = claim not in chosen and (repeat or claim.paper not in papers_of(chosen))
            if fresh and len(chosen) < most and fits(draft([*chosen, claim]), size):
                chosen.append(claim)
    return chosen


def spares(material: Material, claims: Sequence[Claim], shown: Sequence[Claim]) -> Choices:
    return Choices(points=[material.point(claim) for claim in claims if claim not in shown][:_MOST_CHOICES])


def source_doubts(material: Material, papers: Iterable[str]) -> list[str]:
    records = [material.papers[paper] for paper in papers]
    retracted, abstracts = sum(it.retracted for it in records), sum(it.read_from == "abstract" for it in records)
    pages = sum(it.web_page for it in records)
    return [
        *([f"It cites {counted(retracted, 'retracted paper')}."] if retracted else []),
        *([f"It cites {counted(pages, 'web page')}, not peer reviewed."] if pages else []),
        *([f"It cites {counted(abstracts, 'paper')} of which only the abstract was read."] if abstracts else []),
    ]
