"""The form that starts a review."""

from pathlib import Path

import gradio as gr

from ...services.errors import BadInput, LitdeckError
from ...services.reading.reader import SUFFIXES
from ...services.records.reader import read_records
from ...services.runs.models import Gate
from .events import QUIET, Triggers
from .markup import address_of, notice, part
from .model_choice import ModelChoice
from .options import Options, Values
from .studio import MAX_UPLOAD_MB, Studio
from .wording import OWN_FILES

_HERO = (
    '<div class="hero"><h1>What do you want to know?</h1><p>litdeck finds, screens and reads the papers, and hands '
    "back a literature review and an editable deck. Every claim is checked against the page it cites.</p></div>"
)
_EXAMPLES = (
    "How well do dense retrievers generalise to new domains?",
    "Does exercise reduce depression in older adults?",
    "How can district heating be made more efficient?",
)
_GATES: dict[Gate, str] = {"papers": "The papers", "findings": "The findings", "outline": "The outline"}


def _is_export(file: Path) -> bool:
    """PubMed and Web of Science save their exports as .txt, which a paper may be too."""
    may_be_paper = file.suffix.lower() in SUFFIXES
    if may_be_paper and file.suffix.lower() != ".txt":
        return False
    try:
        read_records(file)
    except BadInput as error:
        if may_be_paper:
            return False
        raise BadInput(f"{error}\nIf it is a paper, save it as a PDF. Take this file off the list to go on.") from error
    return True


def add_start(studio: Studio, arrivals: Triggers) -> None:
    part(_HERO)
    question = gr.Textbox(
        label="Research question",
        show_label=False,
        container=False,
        placeholder="Ask a research question in plain words",
        max_lines=4,
        elem_id="question",
    )
    with gr.Row(elem_id="examples"):
        for example in _EXAMPLES:
            gr.Button(example, size="sm").click(None, outputs=question, js=f"() => {example!r}")
    with gr.Row():
        with gr.Column(elem_id="own", elem_classes="card"):
            part(
                f'<p class="label">{OWN_FILES}</p><p class="hint">Optional. PDF, JATS, text, '
                f"RIS, BibTeX, CSV, Excel or MEDLINE. Up to {MAX_UPLOAD_MB} MB a file.</p>"
            )
            files = gr.File(
                label=OWN_FILES, show_label=False, file_count="multiple", elem_id="files", elem_classes="dropzone"
            )
            only_mine = gr.Checkbox(label="Read only my files, and search nowhere", container=False)
        with gr.Column():
            model = ModelChoice(studio)
            stops = gr.CheckboxGroup(
                [(label, gate) for gate, label in _GATES.items()], value=list(_GATES), label="Stop so that I can check"
            )
    options = Options(studio.settings)
    part(notice("Your files are still coming in. The review can start once they are all here."), "still-uploading")
    problem = part(elem_id="start-problem")
    with gr.Row():
        begin = gr.Button("Start the review", variant="primary", scale=3, elem_id="begin")
        demo = gr.Button("Run the demo", scale=1)
    part('<p class="hint aside">The demo reviews seven invented papers. It needs no key and searches nowhere.</p>')
    ticket, opened = gr.Textbox(visible="hidden"), gr.Textbox(visible="hidden")

    def start(values: Values, request: gr.Request) -> tuple[str, str]:
        given = [Path(file) for file in values[files] or []]
        try:
            exports = [file for file in given if _is_export(file)]
            wanted = options.request(values, values[question] or "", offline=values[only_mine])
            wanted.papers, wanted.records = [file for file in given if file not in exports], exports
            wanted.unasked = [gate for gate in _GATES if gate not in values[stops]]
            name = studio.desk(request).start(wanted, options.choices(values, *model.chosen(values)), values[ticket])
        except LitdeckError as error:
            return notice(str(error), "error", "The review has not started."), ""
        return "", address_of(name)

    def start_demo(ticket: str, request: gr.Request) -> tuple[str, str]:
        try:
            return "", address_of(studio.desk(request).start_demo(ticket, list(_GATES)))
        except LitdeckError as error:
            return notice(str(error), "error", "The demo has not started."), ""

    fields = {question, files, only_mine, stops, ticket, *model.fields, *options.fields}
    for started in (
        gr.on([begin.click, question.submit], start, fields, [problem, opened], **QUIET),
        demo.click(start_demo, ticket, [problem, opened], **QUIET),
    ):
        started.success(None, opened, js="(address) => litdeck.started(address)")
    # A ticket lasts while the form is on show, so that a double click starts one run.
    gr.on(arrivals, None, ticket, ticket, js="(ticket) => litdeck.ticket(ticket)")
