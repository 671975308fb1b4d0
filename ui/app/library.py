"""Every review in the user's folder, those from the command line too."""

import re
from html import escape

import gradio as gr

from ...services.errors import LitdeckError
from ...services.runs.library import Listing
from .events import QUIET, WITH_ADDRESS, Triggers
from .markup import address_of, go, notice, part, table
from .progress import state_badge
from .studio import Studio
from .wording import for_the_page

_MOST_SHOWN = 200
_STAMP = re.compile(r"_(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)\d\d")
_ACTIONS = {"done": "Open", "no_evidence": "Open", "running": "Watch", "elsewhere": "Watch"}


def _row(listing: Listing) -> list[str]:
    name, state = listing.run.name, listing.state.replace("no evidence", "no_evidence")
    stamp = _STAMP.search(name)
    started = stamp.expand(r"<time>\1-\2-\3 \4:\5</time>") if stamp else ""
    if state == "unreadable":
        why = for_the_page(listing.question)
        return [f"{escape(name)}<small>{escape(why)}</small>", started, state_badge(state), ""]
    return [
        f"{go(listing.question, address_of(name), 'question')}<small>{escape(name)}</small>",
        started,
        state_badge(state),
        go(_ACTIONS.get(state, "Continue"), address_of(name), "button"),
    ]


def _shelf(listings: list[Listing], wanted: str) -> str:
    if not listings:
        return f'<p class="card">There is no review yet. {go("Ask a question, or run the demo", "?")}.</p>'
    words = wanted.casefold().split()
    found = [
        one for one in listings if all(w in f"{one.question} {one.run.name} {one.state}".casefold() for w in words)
    ]
    if not found:
        return notice("No review has all of those words.")
    more = found[_MOST_SHOWN:] and notice(f"These are the newest {_MOST_SHOWN} of {len(found):,}. Search for others.")
    rows = table(["Question", "Started", "State", ""], map(_row, found[:_MOST_SHOWN]), "runs")
    return f'<div class="stack">{rows}{more or ""}</div>'


def add_library(studio: Studio, arrivals: Triggers) -> None:
    with gr.Row(elem_id="library-head"):
        part('<h1>Library</h1><p class="muted">Your reviews, the newest first.</p>')
        wanted = gr.Textbox(
            label="Find a review", placeholder="Find a review", container=False, max_lines=1, scale=0, min_width=300
        )
    shelf, address = part(elem_id="shelf"), gr.Textbox(visible="hidden")

    def draw(address: str, wanted: str | None, request: gr.Request) -> str:
        if not address.startswith("?library"):
            return ""
        try:
            return _shelf(studio.desk(request).runs(), wanted or "")
        except LitdeckError as error:
            return notice(str(error), "error")

    triggers = [*arrivals, wanted.change]
    gr.on(triggers, draw, [address, wanted], shelf, js=WITH_ADDRESS, trigger_mode="always_last", **QUIET)
