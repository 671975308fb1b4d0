"""The tab Add or update: more papers or a fresh search, and what that changed."""

from pathlib import Path

import gradio as gr

from .changes import what_changed
from .desk import Desk
from .markup import part
from .studio import MAX_UPLOAD_MB, Studio
from .uses import Changes, Form, action, field


def add_growth(studio: Studio, finished: gr.State) -> None:
    with gr.Row(elem_classes="use"):
        with gr.Column(scale=2, min_width=320, elem_id="growth"):
            with gr.Column(elem_classes="card"):
                part(
                    '<p class="label">Add papers</p><p class="hint">Only the new ones are read. '
                    f"Your decisions and edits stand. Up to {MAX_UPLOAD_MB} MB a file.</p>"
                )
                files = gr.File(
                    label="Papers to add",
                    show_label=False,
                    file_count="multiple",
                    elem_id="more",
                    elem_classes="dropzone",
                )
                named = field("Ids or addresses", "DOIs, arXiv ids or a tutorial's URL", scale=0, most_lines=6)
                add = gr.Button("Add to the review", variant="primary", size="md", elem_id="add")
            with gr.Column(elem_classes="card"):
                part('<p class="label">Update</p><p class="hint">Repeats the searches, and screens what is new.</p>')
                update = action("Search again for new papers")
        with gr.Column(scale=3):
            form = Form(studio, finished, "growth")
            changed = part(elem_id="changes")

    def added(desk: Desk, name: str, key: str | None, given: list[str] | None, text: str | None) -> Changes:
        desk.add(name, [Path(file) for file in given or []], [each.rstrip(",;") for each in (text or "").split()], key)
        return {files: None, named: "", finished: ""}

    def updated(desk: Desk, name: str, key: str | None) -> Changes:
        desk.update(name, key)
        return {finished: ""}

    for begun in (
        form.on([add.click], added, [files, named], [files, named, finished], "Handing in the papers"),
        form.on([update.click], updated, [], [finished], "Starting the update"),
    ):
        begun.then(None, js="() => litdeck.moved()")  # the poll rests while a review is done
    form.show(changed, what_changed)
