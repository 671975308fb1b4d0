"""The limits and future work that a run's papers state, as open problems."""

from collections.abc import Sequence

from ..claims import cues, fitness
from ..claims.models import Claim
from ..evidence.sentences import Sentence
from ..runs.folder import RunFolder
from .corpus import Corpus
from .likeness import Wording
from .models import Excerpt, Gaps, OpenProblem, Statement

_CLOSING = ("discussion", "conclusion")
_NAMES_FUTURE = cues.cue(r"\bfuture\b|\b(?:further|more) (?:research|work|stud)|\b(?:direction|avenue|next step is)\b")
_NOT_A_GAP = cues.cue(
    r"\bwe (?:did|do) not (?:need|detect|observe|find)\b|\bwe (?:studied|conducted|report|show)\b"
    r"|\b(?:this|that) direction\b|\breasons for that\b"
)
_CALLS_FOR_WORK = cues.cue(
    r"\bfuture (?:work|research|stud(?:y|ies))s?,? (?:it |we )?"
    r"(?:should|may|might|could|will|would|must|requires?|needs?)"
    r"|\b(?:left|leave) .{0,60}(?:for|to) future (?:work|research)|\bdirection is to\b"
)
_ADMITS_COST = cues.cue(r"\b(?:limit\w*|overstates?|understates?|assumes?|only|not|cannot|nothing|expensive|cost\w*)\b")


def open_problems(folder: RunFolder) -> Gaps:
    corpus = Corpus(folder)
    statements = _statements(corpus)
    wording = Wording(corpus)
    groups: list[list[Statement]] = []
    for statement in statements:
        # Every member must be alike, or a chain of near misses would join unrelated problems.
        group = next((it for it in groups if all(wording.same(statement, other) for other in it)), None)
        if group is None:
            groups.append([statement])
        else:
            group.append(statement)
    problems = [problem_of(group, wording.name(group), wording.leads(group)) for group in groups]
    raising = {statement.paper for statement in statements}
    return Gaps(
        problems=ranked(problems),
        none_found_in=[paper for paper in corpus.on_topic() if paper not in raising],
        notes=corpus.notices,
    )


def problem_of(statements: Sequence[Statement], name: str | None, leads: Sequence[Excerpt]) -> OpenProblem:
    papers = list(dict.fromkeys(statement.paper for statement in statements))
    return OpenProblem(name=name, papers=papers, statements=list(statements), taken_up=list(leads))


def ranked(problems: Sequence[OpenProblem]) -> list[OpenProblem]:
    return sorted(problems, key=lambda problem: -len(problem.papers))


def _statements(corpus: Corpus) -> list[Statement]:
    found: list[Statement] = []
    for paper in corpus.on_topic():
        claims = [it for it in corpus.claims(paper) if it.kind in ("limit", "future_work")]
        for claim in corpus.alternatives(paper):
            if _is_gap(claim, corpus.sentences(paper)):
                claims += [claim] * (not any(claim.quote in it.quote or it.quote in claim.quote for it in claims))
        found += [_statement(corpus, paper, it.quote, it.page, it.section, it.kind == "limit") for it in claims]
        # A drafted claim that is not in the review failed its check, or was dropped by the user.
        seen = [claim.quote for claim in claims + corpus.drafted(paper)]
        found += [
            _statement(corpus, paper, it.text, it.page, it.section, is_limit=False)
            for it in corpus.sentences(paper)
            if _calls_for_work(it) and not any(it.text in quote for quote in seen)
        ]
    return list(filter(corpus.holds, found))


def _statement(corpus: Corpus, paper: str, quote: str, page: int | None, section: str, is_limit: bool) -> Statement:
    excerpt = corpus.excerpt(paper, quote, page, section)
    return Statement(**dict(excerpt), kind="limit" if is_limit else "future_work", year=corpus.papers[paper].year)


def _calls_for_work(sentence: Sentence) -> bool:
    text = sentence.text
    plain = fitness.is_statement(text) and not fitness.points_back(text) and not cues.EMPTY_PLAN.search(text)
    return bool(_CALLS_FOR_WORK.search(text)) and plain and sentence.part != "related_work"


def _is_gap(claim: Claim, sentences: Sequence[Sentence]) -> bool:
    """A runner-up must say plainly that it is one: most limits outside the closing sections are design choices."""
    if claim.kind not in ("limit", "future_work") or _NOT_A_GAP.search(claim.quote):
        return False
    if claim.kind == "future_work":
        return bool(_NAMES_FUTURE.search(claim.quote))
    closing = any(it.part in _CLOSING and it.text in claim.quote for it in sentences)
    own = cues.ADMITS.search(claim.quote) or cues.NAMES_LIMIT.search(claim.quote)
    return bool(closing and own and _ADMITS_COST.search(claim.quote))
