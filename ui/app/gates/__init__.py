"""The three gates, as one panel of the page. Python draws it; a script sends back what the user does."""

from pathlib import Path

import gradio as gr

from ..events import QUIET
from ..studio import Studio
from .answering import answer
from .screens import screen_of

_HERE = Path(__file__).parent
_SCRIPTS = ("lists.js", "talk.js", "actions.js")  # they share one scope, in this order


def _text_of(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def add_gates(studio: Studio, run: gr.State, moment: gr.State) -> None:
    """`run` holds the open run's name, and `moment` changes whenever its state, gate or turn does."""
    panel = gr.HTML(
        html_template='<div class="gate-root"></div>',
        js_on_load="\n".join(map(_text_of, _SCRIPTS)),
        head=f"<style>{_text_of('gates.css')}</style>",
        apply_default_css=False,
        elem_id="gate",
        answer="",
    )

    def show(name: str, request: gr.Request) -> str:
        return screen_of(studio.desk(request), name).model_dump_json()

    def act(event: gr.EventData, request: gr.Request) -> object:
        return gr.update(answer=answer(studio.desk(request), studio.uploads, event._data).model_dump_json())

    moment.change(show, run, panel, trigger_mode="always_last", **QUIET)
    panel.submit(act, outputs=panel, trigger_mode="multiple", **QUIET)
