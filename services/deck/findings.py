"""The slides about one paper."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..claims.models import AnyKind, Claim, ClaimKind
from ..claims.showing import spelt_out
from ..claims.standing import leans
from ..text import one_line, squeezed, words
from .composing import compose, suits, suits_title
from .drafting import name_of
from .drafts import MOST_WORDS, Draft, drafts_for
from .exhibits import SMALLEST_PRINT, exhibit_of, print_size
from .material import Material
from .models import Choices, Headline, Slide, Visual
from .ties import Link, Tie, ties_of
from .titles import adds_numbers, title_from

_MOST_CHOICES = 4
_SMALL_PRINT = 8.0
_LONG_TITLE = 16  # words; a paper's longer title is no label
_LEADS: dict[AnyKind, str] = {
    "aim": "The problem",
    "method": "The approach",
    "finding": "The finding",
    "limit": "A limit",
    "future_work": "Future work",
}
_SUBJECTS: dict[AnyKind, str] = {
    "aim": "the problem",
    "method": "the approach",
    "finding": "what was found",
    "limit": "a limit that the authors name",
    "future_work": "the work that remains",
}
_AGAIN: dict[AnyKind, list[str]] = {
    "method": ["more on the approach"],
    "finding": ["a further finding", "one more finding"],
}
_TIES: dict[Link, str] = {
    "mention": "The paper points to it for this statement.",
    "restatement": "The paper points to it where it says the same in other words.",
    "caption": "Its caption speaks of the same thing.",
    "sort": "The quotes do not point to it: present it by its caption.",
}
_STORY = list(_LEADS)


class PaperSlides:
    """Makes one paper's slides, each with one point, and shows no claim or figure twice."""

    def __init__(self, material: Material, paper: str) -> None:
        self._material, self._paper = material, material.papers[paper]
        self._name = material.citations.name(paper)
        self._said: set[str] = set()
        self._shown: set[str] = set()
        self._titles: set[str] = set()

    def briefing(self) -> Iterator[Slide]:
        """The paper's best point, then further ones."""
        main: list[ClaimKind] = ["finding", "method"]
        slide = self._next(main, main) or self._next(["aim"]) or self._next(["limit", "future_work"])
        while slide:
            yield slide
            slide = self._next(main, main)

    def journal_club(self, count: int) -> list[Slide]:
        """Problem, approach, results and limits, as far as `count` and the paper's claims reach."""
        if count == 1:
            return list(islice(self.briefing(), 1))
        parts: list[list[ClaimKind]] = [["aim"], ["method"], ["finding"], ["limit", "future_work"]]
        wanted = [place for place in (2, 1, 0, 3) if self._unused(parts[place])][:count]
        beside: dict[int, list[ClaimKind]] = {2: ["finding", "method"]}
        slides = [slide for place in sorted(wanted) if (slide := self._next(parts[place], beside.get(place, [])))]
        end = len(slides) - (3 in wanted and bool(slides))
        while len(slides) < count and (
            slide := self._next(["finding"], ["finding", "method"]) or self._next(["method"])
        ):
            slides.insert(end, slide)
            end += 1
        return slides

    def _unused(self, kinds: Sequence[ClaimKind]) -> list[Claim]:
        return [c for c in self._material.claims(self._paper.id, *kinds) if squeezed(c.text) not in self._said]

    def _next(self, main: Sequence[ClaimKind], beside: Sequence[ClaimKind] = ()) -> Slide | None:
        for draft in drafts_for(self._material, self._unused(main), self._unused(beside)):
            if slide := self._slide(draft):
                slide.choices, slide.doubts = self._choices(draft, slide), self._doubts(draft, slide)
                self._said.update(squeezed(claim.text) for claim in draft.claims)
                self._shown.add(draft.tie.figure.label if draft.tie else "")
                self._titles.add(slide.title)
                return slide
        return None

    def _slide(self, draft: Draft) -> Slide | None:
        """None if it does not fit, or its figure has been shown or would not be legible."""
        material, tie = self._material, draft.tie
        exhibit = exhibit_of(material, tie) if tie else None
        if tie and (exhibit is None or tie.figure.label in self._shown):
            return None
        headline = (draft.head and self._stated(draft.head)) or self._labels(draft.claims)[0]
        theme = material.theme_of[self._paper.id] if len(material.themes) > 1 else ""
        name = name_of(material, self._paper.id)
        kickers = [f"{theme}  ·  {name}" if theme else name, name]
        lead = _LEADS[draft.quote.kind] if draft.head and draft.quote and draft.quote.kind != draft.head.kind else ""
        slide = Slide(
            kind="finding",
            title=headline.text,
            claims=[claim.id for claim in draft.claims],
            papers=[self._paper.id],
            kicker=next((text for text in kickers if suits("kicker", text)), ""),
            points=[material.point(draft.quote, lead)] if draft.quote else [],
            visual=exhibit,
            source=headline.source,
            notes=self._notes(draft, exhibit),
        )
        fits = print_size(slide, tie.figure) >= SMALLEST_PRINT if tie else compose(slide).body_fits
        return slide if fits else None

    def _stated(self, claim: Claim) -> Headline | None:
        if not (text := title_from(self._material, claim)):
            return None
        origin = f"Title: {self._material.citations.cite(claim)}."
        glossary = "".join(f" {short}: {long}." for short, long in spelt_out(claim).items() if short in text)
        return Headline(text=text, claims=[claim.id], source=self._foot(origin + glossary))

    def _labels(self, claims: Sequence[Claim]) -> list[Headline]:
        """The paper's own title opens its slides, if it is short."""
        title, subject = one_line(self._paper.title), _SUBJECTS[claims[0].kind]
        method = self._material.method_names.get(self._paper.id)
        subjects = [subject, *_AGAIN.get(claims[0].kind, [])]
        plain = [f"{name}: {each}" for name in (method, self._name) if name for each in subjects]
        plain.sort(key=lambda text: text in self._titles)
        texts = [title, *plain] if not self._said and len(words(title)) <= _LONG_TITLE else [*plain, title]
        usable = [text for text in texts if text and suits_title(text) and not adds_numbers(text, claims)]
        return [
            Headline(text=text, source="" if text == title else self._foot(""))
            for text in usable or [f"From one paper: {subject}"]
        ]

    def _foot(self, opening: str) -> str:
        lines = [f"{opening} Paper: {one_line(self._paper.title)}".strip(), opening]
        return next((text for text in lines if suits("source", text)), "")

    def _choices(self, draft: Draft, slide: Slide) -> Choices:
        material, kind = self._material, draft.claims[-1].kind
        own = material.claims(self._paper.id, "finding", "method", "aim", "limit", "future_work")
        own.sort(key=lambda claim: claim.kind != kind)
        stated = [headline for claim in own if (headline := self._stated(claim)) and headline.text != slide.title]
        labels = [label for label in self._labels(draft.claims) if label.text != slide.title][:1]
        points = (material.point(claim) for claim in own if claim not in draft.claims)
        fitting = (p for p in points if compose(slide.model_copy(update={"points": [p], "visual": None})).body_fits)
        return Choices(
            titles=[*stated[: _MOST_CHOICES - len(labels)], *labels],
            points=list(islice(fitting, _MOST_CHOICES)),
            visuals=list(islice(self._other_visuals([*draft.claims, *own], slide), _MOST_CHOICES)),
        )

    def _other_visuals(self, claims: Sequence[Claim], slide: Slide) -> Iterator[Visual]:
        """Those tied to any of the paper's claims, then its first others. Each has its own caption."""
        material, seen = self._material, set()
        ties = [tie for claim in claims for tie in ties_of(material, claim)]
        for figure in [*(tie.figure for tie in ties), *material.figures[self._paper.id]]:
            exhibit = None if figure.label in seen else exhibit_of(material, Tie(figure, "sort", 0))
            seen.add(figure.label)
            swapped = slide.model_copy(update={"visual": exhibit})
            if exhibit and exhibit != slide.visual and print_size(swapped, figure) >= SMALLEST_PRINT:
                yield exhibit

    def _doubts(self, draft: Draft, slide: Slide) -> list[str]:
        tie, length = draft.tie, sum(len(text.split()) for text in (slide.title, *(p.text for p in slide.points)))
        label = one_line(tie.figure.label) if tie else ""
        doubts = {
            "the paper has been retracted": self._paper.retracted,
            "it rests on a web page, which is not peer reviewed": self._paper.web_page,
            f"the paper does not tie {label} to this statement": tie and not tie.tight,
            "the quote refers to something outside it": any(leans(claim.text) for claim in draft.claims),
            "only the abstract was read": self._paper.read_from == "abstract",
            f"{label} was matched by its caption's words alone": tie and tie.link == "caption",
            f"the print in {label} is small": tie and print_size(slide, tie.figure) < _SMALL_PRINT,
            "no statement of this paper uses the question's terms": not self._material.on_question(self._paper.id),
            f"it has {length} words": length > MOST_WORDS * 1.25,
        }
        return [doubt for doubt, holds in doubts.items() if holds]

    def _notes(self, draft: Draft, exhibit: Visual | None) -> str:
        ordered = sorted(draft.claims, key=lambda claim: _STORY.index(claim.kind))
        say = [
            f"This is {self._material.citations.marked(self._paper.id, self._name)}, “{one_line(self._paper.title)}”."
        ]
        if not self._said and all(claim.kind == "finding" for claim in ordered):  # what they did, to say and not show
            ordered = [*self._material.claims(self._paper.id, "method")[:1], *ordered]
        for claim in ordered:
            whose = "" if claim.written_by != "extraction" else ", in the authors’ words"
            say.append(f"{_LEADS[claim.kind]}{whose}: {one_line(claim.text)}")
        asides = [f"Shown: {exhibit.description} {_TIES[draft.tie.link]}"] if exhibit and draft.tie else []
        if self._paper.read_from == "abstract":
            asides.append("Only this paper’s abstract was read.")
        return self._material.notes(" ".join(say), ordered, asides)
