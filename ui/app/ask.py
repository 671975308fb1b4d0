"""The tab Ask: the kept conversation, newest first, and the user's notes."""

from html import escape

import gradio as gr

from ...services.answering.conversation import Turn, history
from ...services.answering.models import Answer
from ...services.answering.requests import Request
from ...services.text import counted
from .desk import Desk
from .maps import map_in
from .markup import badge, part
from .quoting import Quoting, folded
from .studio import Studio
from .uses import Changes, Form, action, field

MOST_TURNS = 50

_KINDS = {"plan": "Reading plan", "trace": "Trace", "gaps": "Open problems", "search": "Search"}
_NOTHING_YET = (
    '<p class="muted">Ask what the papers found, or how two of them differ, and follow up with “it” or “the second '
    "one”. You can also ask what to read before a paper, where an idea comes from, or what is still open.</p>"
)


def _said(text: str) -> str:
    return f'<p class="said">{escape(text.strip())}</p>' * bool(text.strip())


def _answer(answer: Answer, quoting: Quoting) -> str:
    """A quote that the answer gives in full opens where it stands. The others follow the answer."""
    rest, woven, after = answer.answer, "", ""
    for each in answer.citations:
        quote = quoting.quote(each.paper, each.page, each.quote, each.label)
        before, given, behind = rest.partition(f"“{each.quote}” ({each.label})")
        if given:
            rest, woven = behind, woven + _said(before) + quote
        else:
            after += quote
    return woven + _said(rest) + after


def _turn(turn: Turn, quoting: Quoting, its_map: str) -> str:
    kind = badge(_KINDS[turn.use], "accent") if turn.use in _KINDS else ""
    html = its_map
    if answer := turn.answer:
        steps = "".join(f"<li>{escape(step.text)}</li>" for step in answer.steps)
        html += _answer(answer, quoting)
        if turn.use == "search":
            html += "".join(quoting.quote(each.paper, each.page, each.text, each.label) for each in answer.passages)
        html += folded(counted(len(answer.steps), "step"), steps and f"<ol>{steps}</ol>")
    return f'<article class="turn card"><h3>{escape(turn.text)} {kind}</h3>{html}</article>'


def _conversation(turns: list[Turn], quoting: Quoting, newest_map: str = "") -> str:
    """Only answers are kept. Any other result shows until the next request."""
    shown = reversed(turns[-MOST_TURNS:])
    cards = [_turn(turn, quoting, "" if place else newest_map) for place, turn in enumerate(shown)]
    if len(turns) > MOST_TURNS:
        cards.append(f'<p class="muted">The review\'s conversation.jsonl holds all {len(turns):,} requests.</p>')
    return f'<div class="stack">{"".join(cards) or _NOTHING_YET}</div>'


def conversation(desk: Desk, name: str) -> str:
    return _conversation(history(desk.folder(name)).turns, Quoting(desk, name))


def notes(desk: Desk, name: str) -> str:
    return "".join(
        f'<p class="kept-note"><time>{note.time:%Y-%m-%d}</time>{escape(note.text)}</p>'
        for note in reversed(history(desk.folder(name)).notes)
    )


def add_ask(studio: Studio, finished: gr.State) -> None:
    with gr.Row(elem_classes="use"):
        with gr.Column(scale=3):
            with gr.Row():
                question = field("Your question", "Ask the papers", most_lines=4)
                ask = action("Ask", primary=True)
            offline = gr.Checkbox(label="Fetch no missing paper from arXiv", container=False, elem_classes="bare")
            form = Form(studio, finished, "ask")
            talk = part(elem_id="conversation")
        with gr.Column(scale=1, min_width=260, elem_classes="card"):
            part("<h2>Your notes</h2>")
            note = field("A note", "Kept with the review", scale=0, most_lines=8)
            keep = gr.Button("Keep the note", size="md")
            noted = part(elem_id="notes")

    def asked(desk: Desk, name: str, key: str | None, text: str | None, only_here: bool) -> Changes:
        turns = history(desk.folder(name)).turns
        reply = desk.consult(name, Request(text=text or "", offline=only_here), key)
        if reply and reply.use != "note":  # from the reply, as a read-only folder keeps nothing
            turns.append(Turn(use=reply.use, text=text or "", answer=reply.answer))
        shown = _conversation(turns, Quoting(desk, name), map_in(reply, desk, name))
        return {question: "", talk: shown, noted: notes(desk, name)}

    def kept(desk: Desk, name: str, key: str | None, text: str | None) -> Changes:
        desk.consult(name, Request(text=text or "", use="note"), key)
        return {note: "", noted: notes(desk, name)}

    form.on([ask.click, question.submit], asked, [question, offline], [question, talk, noted], "Looking in the papers")
    form.on([keep.click, note.submit], kept, [note], [note, noted], "Keeping the note")
    form.wake_agents_on([question.focus])
    form.show(talk, conversation)
    form.show(noted, notes)
