"""The part of the form that is folded away: limits, length and template."""

from pathlib import Path
from typing import Any

import gradio as gr
from pydantic import SecretStr

from ...config import Settings
from ...services.errors import BadInput
from ...services.questions.models import Limits
from ...services.sources.clients import DEFAULT_SOURCES
from ...services.sources.models import WEB_SOURCE
from ...services.stages.starting import Request
from .desk import Choices
from .wording import MOST_PAPERS

Values = dict[Any, Any]  # what Gradio hands over: each field's value, by the field

_SOURCES = {"openalex": "OpenAlex", "arxiv": "arXiv", "europepmc": "Europe PMC", WEB_SOURCE: "The web"}
_STYLES = ("apa", "chicago", "harvard", "mla", "ieee", "vancouver", "nature", "acm", "acs", "ama")


def _whole(values: Values, field: gr.Textbox, least: int, most: int) -> int | None:
    if not (text := (values[field] or "").strip()):
        return None
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise BadInput(f"“{field.label}” must be a whole number from {least} to {most}, or empty.")
    return int(text)


def _lines(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").splitlines() if line.strip()]


def _number(label: str, placeholder: object) -> gr.Textbox:
    """Not a gr.Number, which turns an empty field into 0."""
    return gr.Textbox(label=label, placeholder=str(placeholder), max_lines=1, min_width=120)


class Options:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        offered = [(label, name) for name, label in _SOURCES.items() if name != WEB_SOURCE or settings.tavily_key]
        with gr.Accordion("Limits, length and template", open=False, elem_id="options"):
            with gr.Row():
                self._sources = gr.CheckboxGroup(offered, value=list(DEFAULT_SOURCES), label="Search in")
                self._strictness = gr.Radio(["loose", "normal", "strict"], value=settings.strictness, label="Screening")
            with gr.Row():
                self._max_papers = _number(MOST_PAPERS, settings.max_papers)
                self._from_year = _number("From year", "any")
                self._to_year = _number("To year", "any")
                self._citations = _number("Fewest citations", "any")
            self._open_access = gr.Checkbox(label="Find only papers that are free to read", container=False)
            with gr.Row():
                self._include = gr.Textbox(label="Must be about", placeholder="One criterion a line", lines=2)
                self._exclude = gr.Textbox(label="Rule out", placeholder="One criterion a line", lines=2)
                self._seeds = gr.Textbox(
                    label="Papers to start from", placeholder="One DOI or arXiv id a line", lines=2
                )
            with gr.Row():
                self._slides = _number("Slides", settings.slides)
                self._minutes = _number("Or minutes of talk", "not set")
                self._per_paper = _number("Journal club: slides a paper", "not set")
                self._style = gr.Dropdown(
                    list(_STYLES), value=settings.citation_style, label="Citation style", allow_custom_value=True
                )
            self._template = gr.File(label="PowerPoint template (.pptx or .potx)", elem_classes="dropzone")
        self.fields = [field for field in vars(self).values() if isinstance(field, gr.components.Component)]

    def request(self, values: Values, question: str, *, offline: bool) -> Request:
        minutes = _whole(values, self._minutes, 1, 240)
        if minutes and _whole(values, self._slides, 5, 200):
            raise BadInput("The slides and the minutes both set the deck's length. Empty one of the two.")
        sources = [] if offline else values[self._sources]
        return Request(
            question=question,
            sources=sources,
            offline=not sources,
            seeds=_lines(values[self._seeds]),
            limits=Limits(
                from_year=_whole(values, self._from_year, 1000, 2999),
                to_year=_whole(values, self._to_year, 1000, 2999),
                min_citations=_whole(values, self._citations, 0, 1_000_000),
                open_access=values[self._open_access],
            ),
            include=_lines(values[self._include]),
            exclude=_lines(values[self._exclude]),
            slides_per_paper=_whole(values, self._per_paper, 1, 20),
            minutes=minutes,
            template=values[self._template] and Path(values[self._template]),
        )

    def choices(self, values: Values, model: str | None, key: str | None) -> Choices:
        return Choices(
            max_papers=_whole(values, self._max_papers, 1, 1000) or self._settings.max_papers,
            slides=_whole(values, self._slides, 5, 200) or self._settings.slides,
            citation_style=values[self._style] or self._settings.citation_style,
            strictness=values[self._strictness],
            model=model,
            model_key=SecretStr(key) if key else None,
        )
