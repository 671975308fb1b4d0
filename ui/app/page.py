"""The page: a form, the open review and the library. The address says which of them shows."""

import gradio as gr

from .gates import add_gates
from .library import add_library
from .look import LOGO
from .markup import go, part
from .result import add_result
from .start import add_start
from .studio import Studio
from .watch import Watch


def _masthead(has_login: bool) -> str:
    links = go("New review", "?", "to-start") + go("Library", "?library", "to-library")
    links += '<a href="/logout">Log out</a>' * has_login
    return f'<nav class="masthead"><a class="brand" href="?" data-go>{LOGO}litdeck</a>{links}</nav>'


def build_page(studio: Studio) -> gr.Blocks:
    page = gr.Blocks(title="litdeck", analytics_enabled=False, fill_width=True)
    with page:
        part(_masthead(studio.settings.has_login))
        # page.js presses this whenever the address changes.
        moved = gr.Button(elem_id="moved", elem_classes="offstage")
        arrivals = [page.load, moved.click]
        with gr.Column(elem_id="start", elem_classes="view"):
            add_start(studio, arrivals)
        with gr.Column(elem_id="run", elem_classes="view"):
            watch = Watch(studio)
            add_gates(studio, watch.run, watch.moment)
            add_result(studio, watch.finished)
            watch.add_details()
        with gr.Column(elem_id="library", elem_classes="view"):
            add_library(studio, arrivals)
        watch.follow(arrivals)
    return page
