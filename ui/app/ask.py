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

_MAPS = {"plan": "Reading plan", "trace": "Trace", "gaps": "Open problems"}
_NOTHING_YET = (
    '<p class="muted">Ask what the papers found, or how two of them differ, and follow up with “it” or “the second '
    "one”. You can also ask what to read before a paper, where an idea comes from, or what is still open.</p>"
)


def _answer(answer: Answer, quoting: Quoting) -> str:
    quotes = "".join(quoting.quote(each.paper, each.page, each.quote, each.label) for each in answer.citations)
    steps = "".join(f"<li>{escape(step.text)}</li>" for step in answer.steps)
    return (
        f'<p class="said">{escape(answer.answer)}</p>{quotes}'
        f"{folded(counted(len(answer.steps), 'step'), steps and f'<ol>{steps}</ol>')}"
    )


def _turn(turn: Turn, html: str) -> str:
    kind = badge(_MAPS[turn.use], "accent") if turn.use in _MAPS else ""
    return f'<article class="turn card"><h3>{escape(turn.text)} {kind}</h3>{html}</article>'


def conversation(desk: Desk, name: str, newest_map: str = "") -> str:
    """A plan, a trace or the gaps are not kept, so only the one that was just asked for is shown."""
    turns, quoting = history(desk.folder(name)).turns, Quoting(desk, name)
    cards = []
    for turn in reversed(turns[-MOST_TURNS:]):
        if turn.use in _MAPS:
            cards.append(_turn(turn, newest_map))
            newest_map = ""
        elif turn.answer:
            cards.append(_turn(turn, _answer(turn.answer, quoting)))
    if len(turns) > MOST_TURNS:
        cards.append(f'<p class="muted">conversation.jsonl, under Files, holds all {len(turns):,} requests.</p>')
    return f'<div class="stack">{"".join(cards) or _NOTHING_YET}</div>'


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
            offline = gr.Checkbox(label="Use only this review's papers, and fetch none from arXiv", container=False)
            form = Form(studio, finished, "ask")
            talk = part(elem_id="conversation")
        with gr.Column(scale=1, min_width=260, elem_classes="card"):
            part("<h2>Your notes</h2>")
            note = field("A note", "Kept with the review", scale=0, most_lines=8)
            keep = gr.Button("Keep the note", size="md")
            noted = part(elem_id="notes")

    def asked(desk: Desk, name: str, key: str | None, text: str | None, only_here: bool) -> Changes:
        reply = desk.consult(name, Request(text=text or "", offline=only_here), key)
        shown = conversation(desk, name, map_in(reply, desk, name))
        return {question: "", talk: shown, noted: notes(desk, name)}

    def kept(desk: Desk, name: str, key: str | None, text: str | None) -> Changes:
        desk.consult(name, Request(text=text or "", use="note"), key)
        return {note: "", noted: notes(desk, name)}

    form.on([ask.click, question.submit], asked, [question, offline], [question, talk, noted], "Looking in the papers")
    form.on([keep.click, note.submit], kept, [note], [note, noted], "Keeping the note")
    form.wake_agents_on([question.focus])
    form.show(talk, conversation)
    form.show(noted, notes)
