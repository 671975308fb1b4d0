"""The three gates, as one panel of the page."""

from typing import Any

import gradio as gr


def add_gates(studio: Any, run: gr.State, moment: gr.State) -> None:
    gr.HTML(elem_id="gate")
