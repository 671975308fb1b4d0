"""A finished review: its downloads, and a tab for each way to look at it.

To add a tab, add to TABS a function that fills it. `finished` holds the run's name, or "" while none is done.
"""

from collections.abc import Callable

import gradio as gr

from . import panes
from .ask import add_ask
from .desk import Desk
from .explore import add_explore
from .files import file_list
from .grow import add_growth
from .left_out import left_out
from .markup import part
from .studio import Studio
from .uses import redraw_on

Filler = Callable[[Studio, gr.State], None]


def drawn(draw: Callable[[Desk, str], str]) -> Filler:
    """For what is only HTML."""
    return lambda studio, finished: redraw_on(studio, finished, part(), draw)


TABS: dict[str, Filler] = {
    "Slides": drawn(panes.slides),
    "Report": drawn(panes.report),
    "Ask": add_ask,
    "Explore": add_explore,
    "Add or update": add_growth,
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
