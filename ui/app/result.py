"""A finished review: its downloads, and a tab for each way to look at it.

To add a tab, add to TABS a function that fills it. `finished` holds the run's name, or "" while none is done.
"""

from collections.abc import Callable

import gradio as gr

from ...services.errors import LitdeckError
from . import panes
from .desk import Desk
from .events import QUIET
from .files import file_list
from .left_out import left_out
from .markup import notice, part
from .studio import Studio

Filler = Callable[[Studio, gr.State], None]


def drawn(draw: Callable[[Desk, str], str]) -> Filler:
    """For what is only HTML. A file that is missing or damaged costs its own tab alone."""

    def fill(studio: Studio, finished: gr.State) -> None:
        def redraw(name: str, request: gr.Request) -> str:
            try:
                return name and draw(studio.desk(request), name)
            except (LitdeckError, OSError) as error:
                return notice(str(error), "error", "This cannot be shown.")

        finished.change(redraw, finished, part(), trigger_mode="always_last", **QUIET)

    return fill


TABS: dict[str, Filler] = {
    "Slides": drawn(panes.slides),
    "Report": drawn(panes.report),
    "Comparison": drawn(panes.comparison),
    "Flow diagram": drawn(panes.flow),
    "Left out": drawn(left_out),
    "Files": drawn(file_list),
    "How it ran": drawn(panes.how_it_ran),
}


def add_result(studio: Studio, finished: gr.State) -> None:
    with gr.Column(elem_id="result"):
        drawn(panes.summary)(studio, finished)
        with gr.Tabs():
            for label, fill in TABS.items():
                with gr.Tab(label):
                    fill(studio, finished)
