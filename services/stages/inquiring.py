"""Understanding a request to a finished review: its use, what its pronouns mean, and its sub-questions."""

from ..answering.conversation import Turn, history
from ..answering.follow_ups import resolve
from ..answering.models import Answer
from ..answering.requests import LONGEST_NOTE, LONGEST_REQUEST, Reply
from ..answering.routing import Route, route_by_model, route_by_rules
from ..answering.splitting import split_question
from ..errors import BadInput
from ..language.models import ModelFailed
from ..text import counted, one_line, squeezed
from .consulting import Consulted

_WANTED = {"plan": "a paper or a topic", "trace": "a concept", "note": "the note", "search": "what to search for"}


def route(run: Consulted) -> Route:
    case, request = run.case, run.case.request
    longest = LONGEST_NOTE if request.use == "note" else LONGEST_REQUEST
    if max(len(request.text), len(request.known)) > longest:
        raise BadInput(f"That is longer than {longest:,} characters. Shorten it.")
    text = one_line(request.text)
    if request.use != "gaps" and not squeezed(text):
        raise BadInput(f"The request has no words. Give {_WANTED.get(request.use or '', 'a question')}.")
    if request.paper:
        if not (paper := case.names.find(one_line(request.paper))):
            name = one_line(request.paper)[:80]
            raise BadInput(f"No one paper of this review is called “{name}”. Give its id or the start of its title.")
        case.about = [paper]
    case.route = Route(use=request.use, subject=text) if request.use else route_by_rules(text, case.names)
    return case.route


async def reroute(run: Consulted) -> Route:
    case = run.case
    try:
        if run.model:
            case.route = await route_by_model(case.route.subject, run.model)
            case.did("route", f"The rules were unsure, and the model chose the use “{case.route.use}”.")
    except ModelFailed as failure:
        case.did("route", f"Took it for a question, as the model could not route it: {str(failure).rstrip('.')}.")
    return case.route


def follow_up(run: Consulted) -> None:
    case = run.case
    if case.about:  # the user has said which paper is meant
        return
    text, case.about, meanings = resolve(case.route.subject, history(run.folder).turns, case.names)
    case.route.subject = text
    if meanings:
        case.did("follow_up", f"From the conversation, {' and '.join(meanings)}.")


def split(run: Consulted, most: int) -> int:
    case = run.case
    parts = split_question(case.route.subject, case.names, case.about)
    if len(parts) > most:
        raise BadInput(f"That makes {len(parts)} sub-questions, and {most} are the most. Ask them one by one.")
    for part in parts:
        if case.request.paper and not part.papers:
            part.papers = case.about
    case.parts = parts
    if len(parts) > 1:
        case.did("split", f"Split the question into {counted(len(parts), 'sub-question')}.")
    return len(parts)


def take_note(run: Consulted) -> None:
    case = run.case
    if not run.can_write:
        raise BadInput(f"The note was not kept, as {run.folder.path} is read-only. Copy the run, and use the copy.")
    lines = case.request.text.strip().splitlines() if case.request.use else [case.route.subject]
    case.turn = Turn(use="note", text="\n".join(map(one_line, lines)), papers=case.about)
    case.reply = Reply(use="note", answer=Answer(answer="The note is kept with the review."))
