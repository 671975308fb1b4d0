"""From a paper to its claims, with no language model."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..checking.context import acronyms_in
from ..checking.edits import spell_out, tidy
from ..evidence.embedding import EmbeddingModel
from ..questions.models import Understanding
from ..reading.models import Document
from ..sources.models import Paper
from ..text import stems, words
from . import cues, fitness
from .candidates import Candidate, PaperEvidence
from .captions import CAPTION
from .models import Claim, ClaimKind, PaperClaims
from .profiling import profile_of
from .scoring import SURE
from .standing import bare, is_brief

MOST_CLAIMS: dict[ClaimKind, int] = {"aim": 1, "method": 2, "finding": 3, "limit": 2, "future_work": 2}
MOST_ALTERNATIVES: dict[ClaimKind, int] = {"aim": 3, "method": 4, "finding": 5, "limit": 2, "future_work": 2}

# A sentence serves once, and the findings need theirs more than a second method does.
_CHOOSING_ORDER: list[ClaimKind] = ["finding", "aim", "method", "future_work", "limit"]
_MOST_SPELT_OUT = 2  # in one claim; more would bury it
_REPEATED_SHARE = 0.55
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def gather_evidence(
    paper: Paper, document: Document, understanding: Understanding, model: EmbeddingModel | None, index_folder: Path
) -> PaperEvidence:
    """Rank the paper's sentences for each kind of claim, indexing it first if need be. Runs in a worker."""
    from ..evidence.indexing import index_paper, is_indexed
    from ..evidence.search import PassageIndex
    from .ranking import rank_candidates

    if not is_indexed(paper.id, index_folder, model):
        index_paper(paper.id, document, model, index_folder)
    acronyms, asked = acronyms_in(document.text), set(words(understanding.question))
    with PassageIndex([paper.id], index_folder, model) as index:
        sentences, candidates = rank_candidates(document, paper.title, understanding.topic, index, model, acronyms)
    return PaperEvidence(
        paper=paper.id,
        title=paper.title,
        question=understanding.question,
        sentences=sentences,
        candidates=candidates,
        acronyms={short: long for short, long in acronyms.items() if short.casefold() not in asked},
        profile=profile_of(paper, document),
    )


def extract_claims(evidence: PaperEvidence, method_name: str | None = None) -> PaperClaims:
    """The best sure candidates of each kind. No sentence is used twice, and no point is made twice."""
    chosen: list[Candidate] = []
    _choose("method", 1, evidence, chosen)
    for kind in _CHOOSING_ORDER:
        _choose(kind, MOST_CLAIMS[kind], evidence, chosen)
    _swap_in_figure(evidence, chosen)
    _add_headline(evidence, chosen)
    _add_caption(evidence, chosen)
    claims: list[Claim] = []
    for kind in MOST_CLAIMS:
        for candidate in (candidate for candidate in chosen if candidate.kind == kind):
            claims.append(evidence.claim(candidate, len(claims) + 1, _text(candidate, evidence, method_name)))
    return PaperClaims(paper=evidence.paper, claims=claims)


def runners_up(evidence: PaperEvidence, claims: Sequence[Claim], method_name: str | None = None) -> list[Claim]:
    """The next best of each kind, and a finding for each figure that has none yet. None repeats a claim's sentence."""
    alternatives: list[Claim] = []
    for kind, most in MOST_ALTERNATIVES.items():
        taken = [claim for claim in claims if claim.kind == kind]
        claimed = len(taken)
        for candidate in evidence.ranked(kind):
            said = [sentence.text for sentence in evidence.cited(candidate.sentences)]
            shows_more = kind == "finding" and candidate.figure not in {None, *(claim.figure for claim in taken)}
            if (len(taken) - claimed < most or shows_more) and not any(
                text in claim.quote for claim in (*claims, *taken) for text in said
            ):
                claim = evidence.claim(candidate, 0, _text(candidate, evidence, method_name))
                taken.append(claim)
                alternatives.append(claim.model_copy(update={"id": f"{evidence.paper}-a{len(alternatives) + 1}"}))
    return alternatives


def readable(quote: str, acronyms: Mapping[str, str], method_name: str | None) -> str:
    """The quote, tidied, with its first acronyms spelt out. The method's name is a name, and stays one."""
    text = tidy(quote)
    used = dict.fromkeys(form for word in re.findall(r"[\w-]+", text) for form in (word, word.removesuffix("s")))
    known = [
        short for short in used if short in acronyms and short not in (method_name or "").split() and short in text
    ]
    needed = [
        short
        for at, short in enumerate(known)
        if short.removesuffix("s") not in {s.removesuffix("s") for s in known[:at]}
    ][:_MOST_SPELT_OUT]
    return spell_out(text, {short: acronyms[short] for short in needed})


def _text(candidate: Candidate, evidence: PaperEvidence, method_name: str | None) -> str:
    return readable(evidence.quote(candidate.sentences), evidence.acronyms, method_name)


def _choose(kind: ClaimKind, most: int, evidence: PaperEvidence, chosen: list[Candidate]) -> None:
    """After the best, one on the question and, among findings, one with a figure go before the next best."""
    sure = [candidate for candidate in evidence.ranked(kind) if candidate.sure]
    while len(picks := [candidate for candidate in chosen if candidate.kind == kind]) < most:
        fresh = [candidate for candidate in sure if not _repeats(candidate, chosen, evidence)]
        if not fresh:
            break
        wanted: list[Candidate] = []
        if picks and kind in ("method", "finding") and not any(pick.on_question for pick in picks):
            wanted = [candidate for candidate in fresh if candidate.on_question]
        if not wanted and len(picks) == most - 1 and kind == "finding" and not any(pick.figure for pick in picks):
            wanted = [candidate for candidate in fresh if candidate.figure]
        chosen.append((wanted or fresh)[0])


def _swap_in_figure(evidence: PaperEvidence, chosen: list[Candidate]) -> None:
    """If no finding points to a figure, one gives way to a sentence that says the same and does."""
    picks = [candidate for candidate in chosen if candidate.kind == "finding"]
    if any(pick.figure for pick in picks):
        return
    for candidate in (found for found in evidence.ranked("finding") if found.sure and found.figure):
        same = [other for other in chosen if _repeats(candidate, [other], evidence)]
        if not same or any(other.kind != "finding" for other in same):
            continue
        # Like words may tell of another result; like words with the same numbers do not.
        numbers = set(_NUMBER.findall(tidy(evidence.quote(same[0].sentences))))
        if numbers and numbers <= set(_NUMBER.findall(tidy(evidence.quote(candidate.sentences)))):
            on_question = candidate.on_question or same[0].on_question
            chosen[chosen.index(same[0])] = candidate.model_copy(update={"on_question": on_question})
            for other in same[1:]:
                chosen.remove(other)
            return


def _add_headline(evidence: PaperEvidence, chosen: list[Candidate]) -> None:
    """If no finding is brief enough for a slide's title, one that is joins them, though it may restate another."""

    def brief(candidate: Candidate) -> bool:
        return is_brief(bare(evidence.quote(candidate.sentences)))

    picks = [candidate for candidate in chosen if candidate.kind == "finding"]
    if picks and not any(map(brief, picks)):
        used = {number for candidate in chosen for number in candidate.sentences}
        fresh = (found for found in evidence.ranked("finding") if used.isdisjoint(found.sentences))
        chosen += [found for found in fresh if brief(found) and _tells_outcome(found, evidence)][:1]


def _add_caption(evidence: PaperEvidence, chosen: list[Candidate]) -> None:
    """One finding from the caption of a figure that no other finding points to."""
    shown = {candidate.figure for candidate in chosen}
    captioned = [c for c in evidence.ranked("finding") if evidence.cited(c.sentences)[0].section.startswith(CAPTION)]
    fresh = [found for found in captioned if found.figure not in shown]
    chosen += sorted(fresh, key=lambda found: not found.on_question)[:1]


def _tells_outcome(candidate: Candidate, evidence: PaperEvidence) -> bool:
    """Short sentences tend to be trivial, so more is asked of their wording, or of their place."""
    text = bare(evidence.quote(candidate.sentences))
    outcome, compares = cues.OUTCOME.search(text), cues.COMPARES.search(text)
    names_subject = fitness.names_subject(text, evidence.title)
    return bool(names_subject and outcome and (candidate.score >= SURE or (compares and candidate.score >= SURE - 1)))


def _repeats(candidate: Candidate, others: Sequence[Candidate], evidence: PaperEvidence) -> bool:
    """Conclusions restate abstracts, so wording counts as well as sentences."""
    mine = set(stems(evidence.quote(candidate.sentences)))
    for other in others:
        if set(candidate.sentences) & set(other.sentences):
            return True
        theirs = set(stems(evidence.quote(other.sentences)))
        size = min(len(mine), len(theirs)) if other.kind == candidate.kind else max(len(mine), len(theirs))
        if len(mine & theirs) >= _REPEATED_SHARE * size:
            return True
    return False
