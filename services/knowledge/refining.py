"""What a language model adds. It chooses among numbered sentences and papers, and never writes a quote."""

import asyncio
from collections.abc import Collection, Iterable

from pydantic import BaseModel, Field

from ..language.models import LanguageModel, ModelFailed, Prompt
from ..runs.folder import RunFolder
from ..text import one_line
from .concepts import Concept
from .corpus import Corpus
from .gaps import problem_of, ranked
from .likeness import Wording
from .models import ConceptTrace, Excerpt, Gaps, ReadingPlan, Result, Statement, Use
from .planning import reading_plan
from .tracing import most_telling, use_in

MOST_SHOWN = 60  # statements or papers; any others stay as the rules left them

_CHOICES = 3
_KNOWN = (
    "A reader says what they know. For each of the numbered `phrases` that is plainly another name for one of the "
    "numbered `papers`, give both numbers. A broader subject or a related method is not that paper: leave it out."
)
_TRACE = (
    "For each `source` among the numbered sentences, pick the one sentence that best shows what that paper does with "
    "the concept, and say which it is: proposes, uses, reports (a result), faults (names a difficulty) or mentions."
)
_GAPS = (
    "Group the numbered `statements` of limits and future work into open problems. Join only those that state the same "
    "problem, and use each once. Name each problem in at most twelve words, adding no fact. In `taken_up`, give the "
    "numbers of any of the `later_work` sentences that plainly work on that problem."
)


class Numbered(BaseModel):
    number: int
    source: str = ""
    text: str


class KnownMaterial(BaseModel):
    phrases: list[Numbered]
    papers: list[Numbered]


class Recognised(BaseModel):
    phrase: int
    paper: int


class KnownReply(BaseModel):
    matches: list[Recognised]


class TraceMaterial(BaseModel):
    concept: str
    sentences: list[Numbered]


class Pick(BaseModel):
    sentence: int
    how: Use


class TraceReply(BaseModel):
    picks: list[Pick]


class GapsMaterial(BaseModel):
    statements: list[Numbered]
    later_work: list[Numbered]


class Group(BaseModel):
    name: str = Field(min_length=1, max_length=120)
    statements: list[int] = Field(min_length=1)
    taken_up: list[int] = []


class GapsReply(BaseModel):
    problems: list[Group]


async def refined(result: Result, folder: RunFolder, model: LanguageModel) -> Result:
    try:
        if isinstance(result, ReadingPlan):
            return await _plan(result, folder, model)
        if isinstance(result, ConceptTrace):
            return await _trace(result, Corpus(folder), model)
        return await _gaps(result, Corpus(folder), model)
    except ModelFailed as failure:
        return result.model_copy(update={"notes": [*result.notes, f"Made without the language model: {failure}"]})


def _numbered(excerpts: Iterable[Excerpt]) -> list[Numbered]:
    return [Numbered(number=number, source=it.paper, text=it.quote) for number, it in enumerate(excerpts)]


def _must_be_among(numbers: Iterable[int], shown: Collection[object]) -> None:
    if unknown := [number for number in numbers if not 0 <= number < len(shown)]:
        raise ValueError(f"these numbers were not given: {unknown}")


async def _plan(plan: ReadingPlan, folder: RunFolder, model: LanguageModel) -> ReadingPlan:
    """The order rests on citations. A model only helps to understand what the user knows."""
    steps = plan.steps[:-1]
    if not plan.unmatched or not steps:
        return plan

    def check(reply: KnownReply) -> None:
        _must_be_among((match.phrase for match in reply.matches), plan.unmatched)
        _must_be_among((match.paper for match in reply.matches), steps)

    material = KnownMaterial(
        phrases=[Numbered(number=number, text=said) for number, said in enumerate(plan.unmatched)],
        papers=[Numbered(number=number, source=it.name or it.label, text=it.title) for number, it in enumerate(steps)],
    )
    reply = await model.ask(Prompt(task="known", instructions=_KNOWN, material=material), KnownReply, check)
    known = {steps[match.paper].paper: plan.unmatched[match.phrase] for match in reply.matches}
    if not known:
        return plan
    shorter = await asyncio.to_thread(reading_plan, folder, plan.target, plan.known, known)
    shorter.notes.append(f"A language model matched these words to papers: {', '.join(known.values())}.")
    return shorter


def _choices(trace: ConceptTrace, corpus: Corpus) -> list[Excerpt]:
    found = Concept(corpus, trace.concept).found
    return [
        excerpt
        for use in trace.uses[:MOST_SHOWN]
        for sentence in most_telling(found[use.paper])[:_CHOICES]
        if (excerpt := corpus.first_quotable(use.paper, [sentence]))
    ]


async def _trace(trace: ConceptTrace, corpus: Corpus, model: LanguageModel) -> ConceptTrace:
    choices = await asyncio.to_thread(_choices, trace, corpus)
    material = TraceMaterial(concept=trace.concept, sentences=_numbered(choices))
    reply = await model.ask(
        Prompt(task="trace", instructions=_TRACE, material=material),
        TraceReply,
        lambda reply: _must_be_among((pick.sentence for pick in reply.picks), choices),
    )
    picks = {choices[pick.sentence].paper: pick for pick in reply.picks}
    uses = [
        use_in(corpus, choices[pick.sentence], pick.how, use.mentions) if (pick := picks.get(use.paper)) else use
        for use in trace.uses
    ]
    return trace.model_copy(update={"uses": uses})


def _later_work(statements: Iterable[Statement], corpus: Corpus) -> list[Excerpt]:
    wording = Wording(corpus)
    near = {(paper, it.number): it for one in statements for _, paper, it in wording.candidates(one)[:_CHOICES]}
    quoted = (corpus.first_quotable(paper, [sentence]) for (paper, _), sentence in near.items())
    return list(filter(None, quoted))[:MOST_SHOWN]


async def _gaps(gaps: Gaps, corpus: Corpus, model: LanguageModel) -> Gaps:
    statements = [statement for problem in gaps.problems for statement in problem.statements][:MOST_SHOWN]
    if not statements:
        return gaps
    later = await asyncio.to_thread(_later_work, statements, corpus)

    def check(reply: GapsReply) -> None:
        used = [number for group in reply.problems for number in group.statements]
        _must_be_among(used, statements)
        _must_be_among((number for group in reply.problems for number in group.taken_up), later)
        if not used or len(set(used)) < len(used):
            raise ValueError("use each statement once")

    material = GapsMaterial(statements=_numbered(statements), later_work=_numbered(later))
    prompt = Prompt(task="gaps", instructions=_GAPS, material=material, max_tokens=3000)
    problems = []
    for group in (await model.ask(prompt, GapsReply, check)).problems:
        members = sorted((statements[number] for number in group.statements), key=lambda it: corpus.date(it.paper))
        leads = [
            later[n]
            for n in dict.fromkeys(group.taken_up)
            if corpus.date(later[n].paper) > corpus.date(members[0].paper)
        ]
        problems.append(problem_of(members, one_line(group.name), leads))
    grouped = [statement for problem in problems for statement in problem.statements]
    for problem in gaps.problems:  # nothing that the model passed over is lost
        if rest := [statement for statement in problem.statements if statement not in grouped]:
            problems.append(problem_of(rest, None, problem.taken_up))
    return gaps.model_copy(update={"problems": ranked(problems), "grouped_by": "model"})
