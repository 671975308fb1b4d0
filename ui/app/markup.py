"""Small pieces of HTML. Each takes plain text and escapes it, unless its parameter is called `html`."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal
from urllib.parse import urlencode

import gradio as gr

from .wording import for_the_page

Tone = Literal["", "accent", "good", "warning", "error"]


def part(html: str = "", elem_id: str | None = None) -> gr.HTML:
    """A place for HTML in the page's own styles. It takes no room while it is empty."""
    return gr.HTML(html, elem_id=elem_id, elem_classes="part", apply_default_css=False)


def badge(text: str, tone: Tone = "") -> str:
    return f'<span class="badge {tone}">{escape(text)}</span>'


def notice(text: str, tone: Tone = "", lead: str = "", points: Iterable[str] = ()) -> str:
    """Advice that was written for the command line is reworded for the page."""
    items = "".join(f"<li>{escape(for_the_page(point))}</li>" for point in points)
    return (
        f'<div class="notice {tone}" role="{"alert" if tone == "error" else "status"}">'
        f"{lead and f'<b>{escape(lead)}</b> '}{escape(for_the_page(text))}{items and f'<ul>{items}</ul>'}</div>"
    )


def link(text: str, url: str, classes: str = "") -> str:
    """Opens beside the app. Anything but a web address or a path stays text."""
    if not url.lower().startswith(("http://", "https://", "/")):
        return escape(text)
    return f'<a class="{classes}" href="{escape(url)}" target="_blank" rel="noopener noreferrer">{escape(text)}</a>'


def download(text: str, url: str, classes: str = "button") -> str:
    return f'<a class="{classes}" href="{escape(url)}" download>{escape(text)}</a>'


def address_of(run: str) -> str:
    return f"?{urlencode({'run': run})}"


def go(text: str, address: str, classes: str = "") -> str:
    """A link to another view of the app."""
    return f'<a class="{classes}" href="{escape(address)}" data-go>{escape(text)}</a>'


def table(heads: Sequence[str], html: Iterable[Sequence[str]], classes: str = "") -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in html)
    return (
        f'<div class="scroller"><table class="grid-table {classes}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
