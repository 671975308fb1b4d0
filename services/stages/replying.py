"""From the quotes that the sub-questions found to a checked answer."""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby, zip_longest

from ..answering.answers import MOST_PASSAGES, NO_ANSWER
from ..answering.conversation import Turn
from ..answering.models import Answer, Citation, FoundPassage
from ..answering.requests import Reply
from ..answering.splitting import Part, subject_of
from ..checking.pages import quote_is_in
from ..errors import LitdeckError
from ..language.models import ModelFailed
from ..text import counted
from .consulting import Consulted
from .judging import judge_for

_RUNNERS_UP = 4  # of each search, which a model is shown beside the quotes


def check_quotes(run: Consulted) -> int:
    """Drop each quote that is not on its page, and those of half a comparison. Return how many are left."""
    case = run.case
    found = sum(len(part.citations) for part in case.parts)
    for part in case.parts:
        part.citations = _on_their_pages(run, part.citations)
    if found:
        sound = sum(len(part.citations) for part in case.parts)
        case.did("check", f"Checked {counted(found, 'quote')} against the papers' pages: {sound} passed.")
    for parts in _clauses(case.parts):
        direct = _cited([part for part in parts if not part.side])
        lacking = [part.side for part in parts if part.side and not part.citations]
        if lacking and not direct and _cited(parts):
            case.did("check", f"Nothing was found on {lacking[0]}, and half a comparison is no answer.")
            for part in parts:
                part.citations = []
    return sum(len(part.citations) for part in case.parts)


async def word_answer(run: Consulted) -> int:
    """Return how many sentences the model wrote. Raises ModelFailed."""
    from ..answering.wording import Wording

    case = run.case
    if run.model is None:
        raise ModelFailed("no language model is set")
    answered = [part for part in case.parts if part.citations]
    near = [it for part in answered if not part.must_hold for it in part.passages[:_RUNNERS_UP]]
    further = _on_their_pages(run, [Citation(paper=it.paper, page=it.page, quote=it.text) for it in near])
    case.wording = Wording(case.route.subject, _distinct([*_cited(answered), *further]), case.names)
    await case.wording.draft(run.model, run.settings.model_context)
    case.did("word", f"The model wrote {counted(len(case.wording.sentences), 'sentence')} from the passages.")
    return len(case.wording.sentences)


async def check_wording(run: Consulted) -> tuple[int, int]:
    """Return how many sentences passed and failed. None passes that cannot be judged."""
    wording = run.case.wording
    if wording is None or (judge := judge_for(run)) is None:
        raise LitdeckError("there is no wording, or nobody to judge it")
    try:
        await wording.check(judge)
    except LitdeckError as error:
        run.warn(f"The model's wording could not be checked: {str(error).rstrip('.')}.")
    passed = sum(sentence.stands for sentence in wording.sentences)
    run.case.did("check", f"Checked {counted(len(wording.sentences), 'sentence')} against the quotes: {passed} passed.")
    return passed, len(wording.sentences) - passed


def answer_in_words(run: Consulted) -> None:
    case, wording = run.case, run.case.wording
    lines, citations = [], []
    for sentence in wording.sentences if wording else []:
        if wording and sentence.stands:
            quotes = [_labelled(run, quote) for quote in wording.quotes_of(sentence)]
            lines.append(f"{sentence.text} ({'; '.join(dict.fromkeys(quote.label for quote in quotes))})")
            citations += quotes
    if wording and (failed := len(wording.sentences) - len(lines)):
        run.warn(f"Left out: {counted(failed, 'sentence')} of the model's that failed the check.")
    open_ones = [_unanswered(parts) for parts in _clauses(case.parts) if not _cited(parts)]
    _close(run, [" ".join(lines), *open_ones], _distinct(citations))


def answer_in_quotes(run: Consulted) -> None:
    case = run.case
    clauses = _clauses(case.parts)
    paragraphs: list[str] = []
    citations: list[Citation] = []
    for parts in clauses:
        if not _cited(parts):
            paragraphs.append(_unanswered(parts))
            continue
        for part in parts:
            new = [it for it in _distinct(part.citations) if not any(it.quote in old.quote for old in citations)]
            quotes = [_labelled(run, quote) for quote in new]
            citations += quotes
            said = " ".join(f"“{quote.quote}” ({quote.label})" for quote in quotes)
            if said:
                paragraphs.append(_heading(run, part, alone=len(clauses) == 1) + said)
            elif not part.citations and not part.side:
                paragraphs.append("No passage was found that compares the two directly.")
    _close(run, paragraphs if citations else [NO_ANSWER], citations)


def decline(run: Consulted) -> None:
    _close(run, [NO_ANSWER], [])


def _close(run: Consulted, paragraphs: list[str], citations: list[Citation]) -> None:
    case, names = run.case, run.case.names
    cited = list(dict.fromkeys(citation.paper for citation in citations))
    for paper in names.fetched.intersection(cited):
        run.warn(
            f"“{names.papers[paper].title}” was fetched from arXiv. It was not screened, and is not in the review."
        )
    text = "\n\n".join([*paragraphs, *case.notices])
    answer = Answer(answer=text, citations=citations, passages=_passages(run), steps=case.steps)
    case.reply = Reply(use="ask", answer=answer)
    sides = [paper for part in case.parts if part.side for paper in part.papers]
    named = list(dict.fromkeys(sides or names.mentioned(case.route.subject) or case.about))
    case.turn = Turn(
        use="ask",
        text=case.request.text,
        meant=case.route.subject,
        answer=answer,
        papers=named or cited,
        subject="" if named else subject_of(case.route.subject),
        compared=len(named) > 1,
    )


def _passages(run: Consulted) -> list[FoundPassage]:
    """The best of each sub-question in turn."""
    lists = [
        part.passages or [FoundPassage(paper=it.paper, page=it.page, text=it.quote) for it in part.citations]
        for part in run.case.parts
    ]
    found = list({(it.paper, it.text): it for it in chain.from_iterable(zip_longest(*lists)) if it}.values())
    return [it.model_copy(update={"label": _label(run, it.paper, it.page, it.text)}) for it in found[:MOST_PASSAGES]]


def _heading(run: Consulted, part: Part, alone: bool) -> str:
    if part.tool == "summarise":
        return f"{run.case.names.heading(part.papers[0])}: "
    if part.tool == "compare":
        return "One on the other: "
    return f"On {part.side}: " if part.side else "" if alone else f"{part.text[0].upper()}{part.text[1:].rstrip('?')}? "


def _unanswered(parts: Sequence[Part]) -> str:
    asked = next(part.text for part in parts if not part.side)
    return f"No answer to “{asked}” was found in the papers."


def _labelled(run: Consulted, quote: Citation) -> Citation:
    return quote.model_copy(update={"label": _label(run, quote.paper, quote.page, quote.quote)})


def _label(run: Consulted, paper: str, page: int | None, text: str) -> str:
    sections = [] if page else run.document(paper).sections
    heading = next((it.heading for it in sections if any(text in paragraph.text for paragraph in it.paragraphs)), "")
    return run.case.names.cite(paper, page, heading)


def _on_their_pages(run: Consulted, quotes: Iterable[Citation]) -> list[Citation]:
    return [quote for quote in quotes if quote_is_in(run.document(quote.paper), quote.quote, quote.page)]


def _clauses(parts: Sequence[Part]) -> list[list[Part]]:
    return [list(group) for _, group in groupby(parts, key=lambda part: part.clause)]


def _cited(parts: Sequence[Part]) -> list[Citation]:
    return [citation for part in parts for citation in part.citations]


def _distinct(quotes: Iterable[Citation]) -> list[Citation]:
    return list({(quote.paper, quote.quote): quote for quote in quotes}.values())
