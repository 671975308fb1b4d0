"""Having a language model turn feedback into the edits that the user could have made."""

from pydantic import BaseModel, Field

from ..language.models import LanguageModel, ModelFailed, Prompt
from ..text import squeezed
from ..writing.citations import Citations
from .edits import Change, Drop, Move, NameTheme, Remove, SetTakeaway, Swap, Write
from .models import Draft, Interpretation

_MOST_EDITS = 12
_MOST_SLIDES_IN_FULL = 20  # beyond this only titles are sent, so that the prompt fits a small context
_INSTRUCTIONS = """A researcher has read the outline of a slide deck, and gives feedback on it. Turn the feedback into \
the fewest edits that do what it asks, and nothing else. Use the numbers as they are given; they do not shift between \
edits. When you write a title or a sentence, say only what that slide already says, with the same numbers and the same \
certainty. A takeaway must be copied from the feedback. If no edit can do what is asked, give an empty list."""


class ShownSlide(BaseModel):
    number: int
    kind: str
    title: str
    sentences: list[str]


class ShownTheme(BaseModel):
    number: int
    name: str
    papers: dict[str, str]  # authors and year, by id


class Shown(BaseModel):
    slides: list[ShownSlide]
    themes: list[ShownTheme]
    feedback: str


class OutlineEdits(BaseModel):
    edits: list[Change] = Field(max_length=_MOST_EDITS)


def _require_grounds(edit: Change, shown: Shown) -> None:
    slides = edit.slides if isinstance(edit, Drop) else []
    if isinstance(edit, Move | Write | Swap | Remove):
        slides = [edit.slide, edit.other] if isinstance(edit, Move) else [edit.slide]
    if any(not 1 <= number <= len(shown.slides) for number in slides):
        raise ValueError(f"slides run from 1 to {len(shown.slides)}")
    if isinstance(edit, NameTheme) and not 1 <= edit.theme <= len(shown.themes):
        raise ValueError(f"themes run from 1 to {len(shown.themes)}")
    if isinstance(edit, SetTakeaway) and squeezed(edit.text) not in squeezed(shown.feedback):
        raise ValueError("a takeaway must be copied from the feedback")


async def interpret(feedback: str, draft: Draft, citations: Citations, model: LanguageModel) -> Interpretation:
    in_full = len(draft.outline.slides) <= _MOST_SLIDES_IN_FULL
    shown = Shown(
        slides=[
            ShownSlide(
                number=number,
                kind=slide.kind,
                title=slide.title,
                sentences=[point.text for point in slide.points if in_full and slide.kind != "references"],
            )
            for number, slide in enumerate(draft.outline.slides, 1)
        ],
        themes=[
            ShownTheme(number=number, name=theme.name, papers={paper: citations.label(paper) for paper in theme.papers})
            for number, theme in enumerate(draft.themes, 1)
        ],
        feedback=feedback,
    )

    def check(reply: OutlineEdits) -> None:
        for edit in reply.edits:
            _require_grounds(edit, shown)

    try:
        reply = await model.ask(
            Prompt(task="feedback", instructions=_INSTRUCTIONS, material=shown), OutlineEdits, check
        )
    except ModelFailed as failure:
        return Interpretation(failure=str(failure))
    return Interpretation(edits=reply.edits)
