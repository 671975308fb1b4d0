"""Applying one decision's edits. One that cannot be followed is refused with its reason, and the others go on."""

from typing import assert_never

from ..deck.composing import compose
from ..deck.models import Slide
from ..errors import BadInput
from ..text import counted, squeezed
from ..writing.citations import Citations
from . import edits
from .drafting import Drafter
from .models import Draft, Placing, Reply, SlideWishes, Wishes, Wording
from .requests import LAST, Understood
from .rewording import MOST_CHECKED_AGAINST, chosen, require_words, reword
from .sizing import give_more_room, resize
from .themes import themes_of
from .topics import nearest_claims, paper_named, slides_on

_REFERENCES = "The references follow from what the other slides cite, and stay at the end."


class Revision:
    """Numbers mean what they meant in `shown`, whatever the edits before them did."""

    def __init__(self, drafter: Drafter, shown: Draft) -> None:
        self._drafter, self._shown = drafter, shown
        self._earlier = shown.history[:-1]
        self._start = self._wishes = shown.wishes
        self._replies: list[Reply] = []

    def apply(self, edit: Understood) -> None:
        kept = self._wishes
        self._wishes = kept.model_copy(deep=True)
        try:
            self._replies.append(Reply(kind="done", text=self._follow(edit)))
        except BadInput as refusal:
            self._wishes = kept
            self.refuse(str(refusal))

    def refuse(self, why: str) -> None:
        self._replies.append(Reply(kind="refused", text=why))

    def result(self) -> Draft:
        history = [*self._earlier, self._start, *([self._wishes] if self._wishes != self._start else [])]
        draft = self._drafter.draft(history, self._shown.answered + 1)
        draft.replies, draft.needs_look = self._replies, any(reply.kind == "refused" for reply in self._replies)
        draft.to_report = [it for it in self._wishes.wordings() if it not in self._start.wordings()]
        return draft

    def _follow(self, edit: Understood) -> str:
        match edit:
            case edits.Drop():
                return self._drop([self._slide(number, references=True) for number in edit.slides])
            case edits.Move():
                return self._move(edit)
            case edits.Write() | edits.Swap() | edits.Remove():
                return self._reword(edit)
            case edits.NameTheme():
                return self._name_theme(edit)
            case edits.AddTheme():
                return self._add_theme(edit.name)
            case edits.MovePaper():
                return self._move_paper(edit)
            case edits.SetTakeaway():
                return self._set_takeaway(edit.text)
            case edits.Resize():
                self._wishes, said = resize(edit, self._drafter, self._wishes)
                return said
            case edits.Weigh():
                return self._weigh(edit)
            case edits.Undo():
                return self._undo()
        assert_never(edit)

    def _slide(self, number: int, references: bool = False) -> Slide:
        slides = self._shown.outline.slides
        if not 1 <= number <= len(slides):
            raise BadInput(f"There is no slide {number}: the deck has {counted(len(slides), 'slide')}.")
        if slides[number - 1].kind == "references" and not references:
            raise BadInput(_REFERENCES)
        return slides[number - 1]

    def _content(self, wishes: Wishes) -> list[Slide]:
        return [slide for slide in self._drafter.outline(wishes).slides if slide.kind != "references"]

    def _drop(self, slides: list[Slide]) -> str:
        going = {slide.key: slide for slide in slides if slide.kind != "references"}
        if not going:
            raise BadInput(_REFERENCES if slides else "No slide was named.")
        if all(slide.key in going for slide in self._content(self._wishes)):
            raise BadInput("That would leave no slides. Keep at least one.")
        self._wishes.dropped += going
        titles = "; ".join(f"“{slide.title}”" for slide in going.values())
        return f"Dropped {titles if len(going) <= 3 else counted(len(going), 'slide')}."

    def _move(self, edit: edits.Move) -> str:
        slide = self._slide(edit.slide)
        last = len(self._shown.outline.slides)
        other = self._slide(last if edit.other == LAST else edit.other, references=True)
        keys = [it.key for it in self._content(self._wishes)]
        if slide.key not in keys or (other.key not in keys and other.kind != "references"):
            raise BadInput(f"Slide {edit.slide} cannot go there: an edit before this one took a slide out.")
        was = keys.index(slide.key)
        keys.remove(slide.key)
        after = edit.place == "after" or (edit.place == "at" and edit.other > edit.slide)
        place = was if other is slide else keys.index(other.key) + after if other.key in keys else len(keys)
        if place == was:
            return f"Slide {edit.slide} is there already."
        self._wishes.placings.append(Placing(slide=slide.key, before=keys[place:]))
        return f"Slide {edit.slide} is now slide {place + 1}."

    def _reword(self, edit: edits.Write | edits.Swap | edits.Remove) -> str:
        slide = self._slide(edit.slide)
        texts = {"title": [slide.title], "sentence": [p.text for p in slide.points[edit.sentence - 1 : edit.sentence]]}
        if self._shown.takeaway and self._shown.takeaway.text in texts.get(edit.part, []):
            raise BadInput("That is your takeaway, which the report has too. Write a new takeaway, or drop it.")
        before = self._shown.wishes.changed.get(slide.key, SlideWishes())
        wishes = self._wishes.changed.setdefault(slide.key, SlideWishes())
        said = reword(edit, slide, before, wishes, self._drafter.unedited)
        edited = next((it for it in self._content(self._wishes) if it.key == slide.key), None)
        if edited is None:
            raise BadInput(f"Slide {edit.slide} cannot be changed: an edit before this one took it out.")
        if not edited.points and not edited.visual and slide.kind not in ("title", "section"):
            raise BadInput(f"That would leave slide {edit.slide} empty. Drop the slide instead.")
        if edit.part in ("sentence", "figure") and not compose(edited).body_fits:
            return f"{said} It is now too full, and will be split in two."
        return said

    def _theme(self, theme: int | str) -> str:
        """Its first name."""
        themes = themes_of(self._drafter.unedited, self._wishes)
        for number, (first_name, it) in enumerate(themes.items(), 1):
            if theme == number or squeezed(str(theme)) == squeezed(it.name):
                return first_name
        listed = "; ".join(f"{number} {it.name}" for number, it in enumerate(themes.values(), 1))
        raise BadInput(f"There is no theme {theme}. " + (f"They are: {listed}." if themes else "Add one first."))

    def _free_name(self, name: str, for_theme: str | None = None) -> str:
        others = [t for first, t in themes_of(self._drafter.unedited, self._wishes).items() if first != for_theme]
        if squeezed(require_words(name, "theme name")) in [squeezed(theme.name) for theme in others]:
            raise BadInput(f"Another theme is called “{name}”. To join the two, move its papers.")
        return name

    def _name_theme(self, edit: edits.NameTheme) -> str:
        first_name, name = self._theme(edit.theme), edit.name
        if isinstance(name, int):
            offered = [theme.other_names for theme in self._shown.themes[edit.theme - 1 : edit.theme]]
            name = chosen(offered[0] if offered else [], name, f"Theme {edit.theme}", "name")
        self._wishes.theme_names[first_name] = self._free_name(name, first_name)
        return f"Theme {edit.theme} is now “{name}”."

    def _add_theme(self, name: str) -> str:
        themes = themes_of(self._drafter.unedited, self._wishes)
        if self._free_name(name) in themes:
            raise BadInput(f"“{name}” was the name of “{themes[name].name}”. Choose another, or name that one back.")
        self._wishes.added_themes.append(name)
        return f"Theme {len(themes) + 1} is “{name}”. It appears once a paper is moved to it."

    def _move_paper(self, edit: edits.MovePaper) -> str:
        review = self._drafter.unedited
        paper, theme = paper_named(edit.paper, review), self._theme(edit.theme)
        self._wishes.theme_of[paper] = theme
        return f"{Citations(review.papers).name(paper)} is now under “{self._wishes.theme_names.get(theme, theme)}”."

    def _set_takeaway(self, text: str) -> str:
        if not text:
            if not self._wishes.takeaway:
                raise BadInput("There is no takeaway of yours to drop.")
            self._wishes.takeaway = None
            return "Your takeaway is gone."
        review = self._drafter.unedited
        on_topic = {paper.id for paper in review.papers if not paper.off_topic}
        claims = [claim for claim in review.claims if claim.paper in on_topic]
        against = nearest_claims(require_words(text, "takeaway"), claims, MOST_CHECKED_AGAINST)
        self._wishes.takeaway = Wording(text=text, against=against)
        return "Your takeaway is in."

    def _weigh(self, edit: edits.Weigh) -> str:
        if edit.room == "more":
            self._wishes, said = give_more_room(edit.topic, self._drafter, self._wishes)
            return said
        slides = self._content(self._wishes)
        keys = slides_on(edit.topic, slides, self._drafter.review(self._wishes))
        if not keys:
            raise BadInput(f"No slide is about “{edit.topic}”. Try a theme's name, an author or a word from a title.")
        on_topic = [slide for slide in slides if slide.key in keys]
        # A paper's further slides go before any paper's first.
        on_topic.sort(key=lambda slide: sum(it.papers == slide.papers for it in slides[: slides.index(slide)]))
        return self._drop(on_topic if edit.room == "none" else on_topic[len(on_topic) // 2 :])

    def _undo(self) -> str:
        if self._wishes == self._start:
            if not self._earlier:
                raise BadInput("There is nothing to undo.")
            self._start = self._earlier.pop()
        self._wishes = self._start
        return "Undone."
