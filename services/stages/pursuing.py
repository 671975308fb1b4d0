"""The tools with which a sub-question is pursued."""

from collections.abc import Iterable
from functools import partial
from typing import Literal

from ..answering.conversation import Turn
from ..answering.fetching import fetch_paper
from ..answering.follow_ups import dangling, replaced
from ..answering.lookup import by_keyword, by_meaning, is_weak, passages_on
from ..answering.models import Answer, Citation
from ..answering.requests import Reply
from ..answering.splitting import Part, split_question, subject_of
from ..claims.models import Claim
from ..errors import LitdeckError
from ..evidence.sentences import split_document
from ..sources.identifiers import arxiv_id_in
from ..text import counted
from .consulting import Consulted
from .run import WORK_SECONDS

Need = Literal["search", "summarise", "compare", "missing_paper", "nothing"]

_IN_A_SUMMARY = ("aim", "method", "finding", "limit")
_OPENING_SENTENCES = 4
_MOST_REMARKS = 2


def need_of(run: Consulted, number: int) -> Need:
    case, part = run.case, _part(run, number)
    if part.follows and not _link(run, part):
        case.did("follow_up", f"Left out “{part.text}”, as the step before it found nothing.")
        return "nothing"
    return "missing_paper" if part.missing else part.tool


def may_fetch(run: Consulted) -> bool:
    return bool(run.options.sources) and not run.case.request.offline and run.can_write


async def search(run: Consulted, number: int, by: str) -> bool:
    """Return whether the answer is still weak."""
    case, part = run.case, _part(run, number)
    holdings = run.holdings_for(part.papers)
    finder = partial(by_keyword, seen=part.passages) if by == "keyword" else partial(by_meaning)
    if not holdings.shelf.model:
        run.warn("The embedding model is not on this machine, so keywords alone were used. `litdeck doctor` says more.")
    found = await run.searcher.run(WORK_SECONDS, finder, holdings, part.text, part.papers, part.must_hold)
    new = [citation for citation in found.citations if citation not in part.citations]
    part.citations += new
    part.passages = part.passages or found.passages
    within = f" in {' and '.join(map(case.names.name, part.papers))}" if part.papers else ""
    if by == "keyword":
        text = f"That was weak, so searched by keyword{within}: {counted(len(new), 'further quote')}."
        case.did("search_by_keyword", text)
    else:
        case.did("search_by_meaning", f"Searched by meaning for “{part.text}”{within}: {counted(len(new), 'quote')}.")
    return is_weak(part.text, part.citations)


async def find_passages(run: Consulted) -> None:
    case, text = run.case, run.case.route.subject
    passages = await run.searcher.run(WORK_SECONDS, passages_on, run.holdings_for(case.about), text, case.about)
    for passage in passages:
        passage.label = case.names.cite(passage.paper, passage.page)
    case.did("search_by_meaning", f"Searched by meaning for “{text}”.")
    said = f"{counted(len(passages), 'passage')}, the nearest first. A near passage need not be an answer."
    case.reply = Reply(use="search", answer=Answer(answer=said, passages=passages, steps=case.steps))
    case.turn = Turn(use="search", text=case.request.text, papers=list(dict.fromkeys(it.paper for it in passages)))


def summarise(run: Consulted, number: int) -> None:
    """The paper's best checked claim of each kind, or else the opening of its abstract."""
    case, part = run.case, _part(run, number)
    paper = part.papers[0]
    claims = [it for it in run.folder.claims.load() if it.paper == paper] if run.folder.claims.exists() else []
    kinds = _IN_A_SUMMARY[: 3 if part.side else None]
    part.citations = _quotes(filter(None, (next((it for it in claims if it.kind == kind), None) for kind in kinds)))
    if not part.citations:
        sentences = [it for it in split_document(run.document(paper)) if it.part != "boilerplate"]
        opening = ([it for it in sentences if it.part == "abstract"] or sentences)[:_OPENING_SENTENCES]
        part.citations = [Citation(paper=paper, page=it.page, quote=it.text) for it in opening]
    case.did("summarise", f"Summarised {case.names.name(paper)}: {counted(len(part.citations), 'quote')}.")


async def compare(run: Consulted, number: int) -> None:
    """What each of two papers says of the other."""
    case, part = run.case, _part(run, number)
    remarks = run.folder.review.load().remarks if run.folder.review.exists() else []
    part.citations = _quotes(it for it in remarks if {it.paper, it.about} == set(part.papers))[:_MOST_REMARKS]
    for paper, other in (part.papers, part.papers[::-1]):
        if not part.citations and (name := case.names.methods.get(other)):
            asked = f"How does it compare with {name}?"
            found = await run.searcher.run(WORK_SECONDS, by_meaning, run.holdings_for([paper]), asked, [paper], name)
            part.citations = [it for it in found.citations if other in case.names.mentioned(it.quote)]
    both = " and ".join(map(case.names.name, part.papers))
    case.did("compare", f"Looked for what {both} say of each other: {counted(len(part.citations), 'quote')}.")


async def fetch(run: Consulted, number: int) -> None:
    case, part = run.case, _part(run, number)
    try:
        paper = await fetch_paper(part.missing, run.folder, run.fetched_holdings([]).shelf, run.settings, run.workers)
    except LitdeckError as error:
        do_without(run, number, str(error).rstrip("."))
        return
    case.names = run.names()
    own = case.names.find(paper.arxiv_id or "") or paper.id
    case.did("fetch", f"Fetched “{paper.title}” from arXiv.")
    if part.side:
        part.must_hold = part.must_hold.removeprefix(part.side).strip()
        part.text, part.tool = (part.must_hold, "search") if part.must_hold else (part.side, "summarise")
    part.papers, part.missing = [own], ""


def do_without(run: Consulted, number: int, why: str) -> None:
    """A side of a comparison may still be described by other papers. Any other part is left unanswered."""
    part = _part(run, number)
    text = f"“{part.missing}” is not a paper of this review, and was not fetched: {why}."
    run.case.did("fetch", text)
    if not part.side or arxiv_id_in(part.missing):
        run.warn(text)
        part.tool = "nothing"
    part.missing = ""


def _link(run: Consulted, part: Part) -> bool:
    """Put what the clause before was about in the place of this one's pronoun."""
    names = run.case.names
    before = [other for other in run.case.parts if other.clause == part.clause - 1]
    cited = [citation.paper for other in before for citation in other.citations]
    if not cited or not (found := dangling(part.text, names)):
        return bool(cited)
    named = names.mentioned(before[0].text)
    concept = "" if named else subject_of(before[0].text)
    papers = [] if concept else (named or cited)[:1]
    meant = concept or names.name(papers[0])
    run.case.did("follow_up", f"From the step before, “{found[0]}” is {meant}.")
    linked = split_question(replaced(part.text, found, meant), names, papers)
    if len(linked) == 1:
        part.text, part.tool, part.papers = linked[0].text, linked[0].tool, linked[0].papers
    else:
        part.text = replaced(part.text, found, meant)
    part.follows = False
    return True


def _part(run: Consulted, number: int) -> Part:
    return run.case.parts[number - 1]


def _quotes(claims: Iterable[Claim]) -> list[Citation]:
    return [Citation(paper=claim.paper, page=claim.page, quote=claim.quote) for claim in claims]
