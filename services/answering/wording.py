"""An answer worded by a model from numbered passages, and held to the rules and the judge of a synthesis."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel, Field

from ..checking.judge import Judge
from ..checking.models import Pair
from ..claims.models import Claim, Profile
from ..language.budget import room_for_material, size_of
from ..language.models import LanguageModel, Prompt
from ..questions.models import Understanding
from ..synthesis.material import Material
from ..synthesis.models import Sentence
from ..synthesis.rules import fault_of, without_padding
from ..text import one_line
from ..writing.models import Review
from .catalogue import Names
from .models import Citation

_REPLY_TOKENS = 600
_INSTRUCTIONS = """Answer the question from the numbered passages alone, never from what you know.
Write one to five plain sentences of at most 20 words each. With each, list the ids of the passages that state it.
Keep the passages' own terms, numbers, conditions and certainty. Name no author, year or page, and do not write "we".
If the passages do not answer the question, give no sentence."""


class _Passage(BaseModel):
    id: str
    paper: str
    text: str


class _Shown(BaseModel):
    question: str
    passages: list[_Passage] = []


class AnswerSentence(BaseModel):
    text: str
    passages: list[str] = Field(max_length=4)


class WordedAnswer(BaseModel):
    sentences: list[AnswerSentence] = Field(max_length=6)


class Wording:
    def __init__(self, question: str, quotes: Sequence[Citation], names: Names) -> None:
        self._question, self._names = question, names
        self._material = _as_material(quotes, names)
        self.sentences: list[Sentence] = []

    async def draft(self, model: LanguageModel, context: int) -> None:
        """Raises ModelFailed."""
        shown = _Shown(question=self._question)
        room = room_for_material(context, _INSTRUCTIONS, WordedAnswer, _REPLY_TOKENS) - size_of(shown)
        for alias, claim in self._material.claims.items():
            passage = _Passage(id=alias, paper=self._about(claim.paper), text=claim.quote)
            if size_of(passage) <= room:
                shown.passages.append(passage)
                room -= size_of(passage)
        prompt = Prompt(task="answer", instructions=_INSTRUCTIONS, material=shown, max_tokens=_REPLY_TOKENS)
        reply = await model.ask(prompt, WordedAnswer)
        self.sentences = [Sentence(role="point", text=one_line(it.text), claims=it.passages) for it in reply.sentences]

    async def check(self, judge: Judge) -> None:
        """Mark the sentences that stand. Raises a LitdeckError if the judge cannot judge."""
        for sentence in self.sentences:
            sentence.claims = without_padding(sentence, self._material)
            sentence.fault = fault_of(sentence, self._material)
        sound = [sentence for sentence in self.sentences if not sentence.fault]
        pairs = [Pair(claim=sentence.text, evidence=self._evidence(sentence)) for sentence in sound]
        for sentence, verdict in zip(sound, await judge.judge(pairs), strict=True):
            sentence.supported = verdict == "supported"

    def quotes_of(self, sentence: Sentence) -> list[Citation]:
        return [Citation(paper=it.paper, page=it.page, quote=it.quote) for it in self._material.cited(sentence.claims)]

    def _evidence(self, sentence: Sentence) -> str:
        return " ".join(f"From the study {self._about(it.paper)}: {it.quote}" for it in self.quotes_of(sentence))

    def _about(self, paper: str) -> str:
        method = self._names.methods.get(paper)
        return f"“{self._material.title(paper)}”" + (f", whose method is {method}" if method else "")


def _as_material(quotes: Sequence[Citation], names: Names) -> Material:
    """With no question, whose words would pass for the papers'. A retracted paper may be asked: its label says so."""
    claims = [
        Claim(id=str(number), paper=it.paper, kind="finding", text=it.quote, quote=it.quote, page=it.page, section="")
        for number, it in enumerate(quotes)
    ]
    review = Review(
        understanding=Understanding(question="", topic="", keywords=[]),
        date=date.today(),
        papers=[paper.model_copy(update={"retracted": False, "off_topic": False}) for paper in names.papers.values()],
        claims=claims,
        profiles=[Profile(paper=paper, method_name=name) for paper, name in names.methods.items()],
    )
    return Material(review)
