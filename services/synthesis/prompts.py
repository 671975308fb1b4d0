"""What the model is told at each step, and the shape of its reply. Kept short, as 2,048 tokens must hold it all."""

from dataclasses import dataclass
from typing import Generic, Literal

from pydantic import BaseModel

from ..language.budget import room_for_material
from ..language.models import LanguageModel, Prompt, Reply
from .models import MOST_CITED, most_words


@dataclass(frozen=True)
class Step(Generic[Reply]):
    task: str
    instructions: str
    reply: type[Reply]
    reply_tokens: int

    def room(self, context: int) -> int:
        return room_for_material(context, self.instructions, self.reply, self._tokens(context))

    async def ask(self, model: LanguageModel, context: int, material: BaseModel) -> Reply:
        tokens = self._tokens(context)
        prompt = Prompt(task=self.task, instructions=self.instructions, material=material, max_tokens=tokens)
        return await model.ask(prompt, self.reply)

    def _tokens(self, context: int) -> int:
        return min(self.reply_tokens, context * 3 // 10)


class Said(BaseModel):
    ids: list[str]
    text: str


class SaidTheme(BaseModel):
    name: str
    headline: Said
    points: list[Said]
    papers: list[str]


class Themes(BaseModel):
    themes: list[SaidTheme]


class Answer(BaseModel):
    answer: Said | None
    conclusions: list[Said]


class SaidConflict(BaseModel):
    headline: str
    one_side: Said
    other_side: Said


class Contrasts(BaseModel):
    agreements: list[Said]
    conflicts: list[SaidConflict]


class OpenMatters(BaseModel):
    problem: Said | None
    limits: list[Said]
    gaps: list[Said]


class Shortlist(BaseModel):
    ids: list[str]


class Place(BaseModel):
    paper: str
    theme: int


class Places(BaseModel):
    places: list[Place]


class Objection(BaseModel):
    sentence: int
    aspect: Literal["relevance", "substance", "structure"]
    reason: str


class Objections(BaseModel):
    objections: list[Objection]


class Fix(Said):
    sentence: int


class Fixes(BaseModel):
    fixes: list[Fix]


_WRITER = "You write part of a literature review for slides, from checked claims of papers.\n"
_RULES = f"""
Each `text` is one plain sentence that can be read alone. `ids` are the 1 to {MOST_CITED} claims that state all of it, \
most telling first. It is deleted if it says more than they do: keep their numbers, units, conditions and hedges; \
add no name or number. Name methods, never "we". Write no author, year, page, id or count of papers: code adds those."""

THEMES = Step(
    "synthesis_themes",
    f"""{_WRITER}Group the claims that bear on the question into themes, each an idea that spans papers: about one \
theme for 2 papers, at most `most_themes`. Order them as an argument.
- name: a label of 2 to {most_words("name")} words, in sentence case
- headline: the theme's finding as a slide title, at most {most_words("headline")} words
- points: 2 or 3 specific results behind it, from different papers if possible, each at most {most_words("point")} \
words and 40 in all; do not repeat the headline
- papers: those that belong here most; each paper goes in one theme{_RULES}""",
    Themes,
    1800,
)
ANSWER = Step(
    "synthesis_answer",
    f"""{_WRITER}- answer: the direct answer to the question, across papers, with amounts if it asks how much. It is a \
slide title: at most {most_words("answer")} words. null if the claims give none
- conclusions: 3 things to remember, each at most {most_words("conclusion")} words and from several papers if \
possible: first the answer again in plainer words, then what it depends on, then the main caveat. Give no advice that \
no paper gives.{_RULES}""",
    Answer,
    600,
)
CONTRASTS = Step(
    "synthesis_contrasts",
    f"""{_WRITER}Compare the papers on the question. A remark is what a paper says `about` another. Leave a list empty \
rather than force it.
- agreements: up to 3 findings that two or more papers each state in full; cite each paper
- conflicts: up to 2 matters on which results clash. Measuring different things, or improving on a method, is no \
conflict. The headline is a statement of both results ("X helped in one trial but not in another"), never a question \
or topic, in at most {most_words("conflict")} words. Each side gives one paper's result and cites only that paper.
Other sentences have at most {most_words("side")} words.{_RULES}""",
    Contrasts,
    800,
)
OPEN_MATTERS = Step(
    "synthesis_open",
    f"""{_WRITER}- problem: the difficulty that makes the question worth asking, at most {most_words("problem")} \
words; null if no claim states one
- limits: up to 3 weaknesses of the evidence that matter most to the question; name the kind of study or method
- gaps: up to 3 things that authors say still need study, worded as their call. Leave out any that another of these \
papers has since studied. Never say that nobody has studied something.
Limits and gaps have at most {most_words("limit")} words each.
Leave a list empty rather than force it.{_RULES}""",
    OpenMatters,
    700,
)
SHORTLIST = Step(
    "synthesis_shortlist",
    """You choose claims for a literature review. Give the ids of the `keep` claims that matter most to the question, \
best first. Prefer specific statements and different papers. Keep both sides where claims clash.""",
    Shortlist,
    400,
)
PLACES = Step(
    "synthesis_places",
    "For each paper give the number of the theme that fits it best, or 0 if none fits.",
    Places,
    900,
)
OBJECTIONS = Step(
    "synthesis_critique",
    """You criticise the draft of a literature review for slides. Its facts are checked elsewhere, and citations are \
added later. Object to at most 3 sentences, the worst first, and only where a researcher would not present it:
- relevance: it does not bear on the question, or an answer does not answer it
- substance: it is vague or empty, cannot be understood alone, is a conflict whose sides do not clash, or is a gap \
that another sentence fills
- structure: a point does not belong under its headline, or repeats another in its group; a name misleads
Answers, agreements and conclusions may restate themes, and should be broad. Object only to sentences marked `new`. \
Say in `reason`, in at most 25 words, how to mend it. A sentence that is not mended is deleted. No objection is a fine \
reply.""",
    Objections,
    400,
)
FIXES = Step(
    "synthesis_fixes",
    f"""{_WRITER}Mend each faulty sentence so that it loses its `fault`, keeps its role and has at most `most_words` \
words. Stay close to the claims. Give an empty `text` to withdraw one that cannot be mended. A side cites one paper; \
an agreement cites several, each of which states all of it.{_RULES}""",
    Fixes,
    400,
)
