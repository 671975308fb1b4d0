"""Finding a draft's faults: rules, then a judge of fidelity and a critic of everything else."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic import BaseModel, Field

from ..checking.context import acronyms_in
from ..checking.judge import Judge, room_for_pairs
from ..checking.models import Pair, Verdict
from ..claims.models import Claim
from ..errors import BudgetSpent, LitdeckError
from ..language.budget import in_batches, size_of
from ..language.models import LanguageModel, ModelFailed
from ..text import one_line
from .material import Material, papers_of
from .models import Draft, Fault, Role, Sentence
from .prompts import OBJECTIONS
from .rules import counts_papers, fault_of, without_padding

MOST_OBJECTIONS = 3
_MOST_PAIRS = 20
_CONTEXT_PER_PAIR = 400  # tokens
_LONGEST_REASON = 200
_UNSUPPORTED: dict[Verdict, str] = {
    "refuted": "the claims that it cites contradict it",
    "not_enough_info": "it adds to the claims that it cites, or is wider or surer than they are",
}


class Line(BaseModel):
    sentence: int
    role: Role
    group: int = Field(exclude_if=lambda group: not group)
    text: str
    new: bool


class ToCriticize(BaseModel):
    question: str
    sentences: list[Line] = []


class Critic:
    def __init__(
        self, material: Material, model: LanguageModel, judge: Judge, context: int, warn: Callable[[str], None]
    ) -> None:
        self._material = material
        self._model = model
        self._judge = judge
        self._context = context
        self._warn = warn

    async def criticize(self, draft: Draft) -> None:
        """Mark each sentence. One that has been judged or read in this wording is not asked about again."""
        for sentence in draft.sentences:
            if not sentence.supported and not sentence.fault:
                sentence.claims = without_padding(sentence, self._material)
                sentence.fault = fault_of(sentence, self._material)
        sound = [sentence for sentence in draft.sentences if not sentence.fault]
        _, objections = await asyncio.gather(
            self._judge_all([sentence for sentence in sound if not sentence.supported]), self._read_all(sound)
        )
        for sentence, fault in objections:
            sentence.fault = sentence.fault or fault

    async def _judge_all(self, sentences: list[Sentence]) -> None:
        most = min(_MOST_PAIRS, self._context // _CONTEXT_PER_PAIR)
        room = room_for_pairs(self._context, most)
        cases = [(sentence, self._pairs(sentence)) for sentence in sentences]
        for sentence, pairs in cases:
            if any(size_of(pair) > room for pair in pairs):
                sentence.fault = Fault(aspect="fidelity", reason="it cites more than can be checked; cite fewer claims")
        verdicts: dict[tuple[str, str], Verdict] = {}

        async def judge(batch: list[Pair]) -> None:
            try:
                for pair, verdict in zip(batch, await self._judge.judge(batch), strict=True):
                    verdicts[pair.claim, pair.evidence] = verdict
            except BudgetSpent:
                raise
            except LitdeckError as error:
                self._warn(f"A check of the synthesis failed: {str(error).rstrip('.')}.")

        waiting = [pair for sentence, pairs in cases if not sentence.fault for pair in pairs]
        await asyncio.gather(*map(judge, in_batches(waiting, size_of, room, most)))
        for sentence, pairs in cases:
            found = [verdicts.get((pair.claim, pair.evidence)) for pair in pairs]
            sentence.supported = all(verdict == "supported" for verdict in found)
            if against := [verdict for verdict in found if verdict and verdict != "supported"]:
                each = ", taking each paper alone" if len(pairs) > 1 else ""
                sentence.fault = Fault(aspect="fidelity", reason=_UNSUPPORTED[against[0]] + each)

    def _pairs(self, sentence: Sentence) -> list[Pair]:
        """What the judge must confirm: nothing for a label or a checked claim, and each paper for an agreement."""
        claims = self._material.cited(sentence.claims)
        if sentence.role == "name" or all(sentence.text == claim.text for claim in claims):
            return []
        if sentence.role == "agreement" and not counts_papers(sentence.text):
            groups = [[claim for claim in claims if claim.paper == paper] for paper in papers_of(claims)]
        else:
            groups = [claims]
        opening = f"{len(self._material.papers)} studies were reviewed. " if counts_papers(sentence.text) else ""
        return [Pair(claim=sentence.text, evidence=opening + self._evidence(group)) for group in groups]

    def _evidence(self, claims: Sequence[Claim]) -> str:
        """The papers' own words, and never a rewording of them."""
        parts = []
        for paper in papers_of(claims):
            own = [claim for claim in claims if claim.paper == paper]
            method = self._material.methods.get(paper)
            short = acronyms_in(" ".join(claim.text for claim in own))
            parts += [
                f"From the study “{self._material.title(paper)}”{f', whose method is {method}' if method else ''}:",
                *dict.fromkeys(one_line(claim.quote) for claim in own),
                *(f"({name} stands for {long}.)" for name, long in short.items()),
            ]
        return " ".join(parts)

    async def _read_all(self, sentences: list[Sentence]) -> list[tuple[Sentence, Fault]]:
        frame = ToCriticize(question=self._material.question)
        lines = [
            Line(sentence=number, role=it.role, group=it.group, text=it.text, new=not it.read)
            for number, it in enumerate(sentences, 1)
        ]

        async def read(batch: list[Line]) -> list[tuple[Sentence, Fault]]:
            new = {line.sentence: sentences[line.sentence - 1] for line in batch if line.new}
            if not new:
                return []
            try:
                reply = await OBJECTIONS.ask(self._model, self._context, frame.model_copy(update={"sentences": batch}))
            except ModelFailed as error:
                self._warn(f"Some of the synthesis was checked for fidelity alone: {str(error).rstrip('.')}.")
                return []
            for sentence in new.values():
                sentence.read = True
            return [
                (new[it.sentence], Fault(aspect=it.aspect, reason=one_line(it.reason)[:_LONGEST_REASON]))
                for it in reply.objections
                if it.sentence in new
            ][:MOST_OBJECTIONS]

        batches = in_batches(lines, size_of, OBJECTIONS.room(self._context) - size_of(frame), len(lines))
        return [objection for found in await asyncio.gather(*map(read, batches)) for objection in found]
