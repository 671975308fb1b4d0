"""The tab Explore: a reading plan, the trace of a concept, or the open problems."""

import gradio as gr

from ...services.answering.requests import Request
from .desk import Desk
from .maps import map_in
from .markup import part
from .studio import Studio
from .uses import Changes, Form, action, field


def _heading(title: str, hint: str) -> None:
    part(f'<p class="label">{title}</p><p class="hint">{hint}</p>')


def add_explore(studio: Studio, finished: gr.State) -> None:
    with gr.Row(elem_classes="use"):
        with gr.Column(scale=1, min_width=280, elem_id="ways"):
            with gr.Column(elem_classes="card"):
                _heading("Reading plan", "What to read first, and why.")
                target = field("Paper or topic", "A paper or a topic", scale=0)
                known = field("What you know already", "What you know already (optional)", scale=0, most_lines=4)
                plan = action("Plan the reading")
            with gr.Column(elem_classes="card"):
                _heading("Trace", "How the papers use a concept, by date.")
                concept = field("Concept", "A concept", scale=0)
                trace = action("Trace it")
            with gr.Column(elem_classes="card"):
                _heading("Gaps", "The limits and future work that the papers state.")
                gaps = action("List the open problems")
        with gr.Column(scale=3):
            form = Form(studio, finished, "explore")
            found = part(elem_id="explored")

    def shown(desk: Desk, name: str, key: str | None, request: Request) -> Changes:
        return {found: f'<div class="card">{map_in(desk.consult(name, request, key), desk, name)}</div>'}

    def planned(desk: Desk, name: str, key: str | None, text: str | None, knows: str | None) -> Changes:
        return shown(desk, name, key, Request(text=text or "", known=knows or "", use="plan"))

    def traced(desk: Desk, name: str, key: str | None, text: str | None) -> Changes:
        return shown(desk, name, key, Request(text=text or "", use="trace"))

    def listed(desk: Desk, name: str, key: str | None) -> Changes:
        return shown(desk, name, key, Request(use="gaps"))

    form.on([plan.click, target.submit, known.submit], planned, [target, known], [found], "Planning the reading")
    form.on([trace.click, concept.submit], traced, [concept], [found], "Tracing it through the papers")
    form.on([gaps.click], listed, [], [found], "Gathering the open problems")
    form.wake_agents_on([target.focus, concept.focus])
    form.show(found, lambda desk, name: '<p class="muted">The plan, the trace or the gaps will appear here.</p>')
