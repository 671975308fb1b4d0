"""The open review. One poll keeps it up to date, and tells the gates and the result when to draw themselves."""

from typing import Any
from urllib.parse import parse_qs

import gradio as gr

from ...services.errors import LitdeckError
from . import progress
from .activity import activity
from .events import QUIET, WITH_ADDRESS, Triggers
from .files import file_list
from .markup import notice, part
from .model_choice import is_local
from .studio import Studio

_POLL_SECONDS = 1
_RESUMABLE = ("failed", "cancelled", "interrupted")


def run_in(address: str) -> str:
    return parse_qs(address.removeprefix("?")).get("run", [""])[0]


class Watch:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self.run, self.moment = gr.State(""), gr.State("")
        self.finished = gr.State("")  # the open run's name, once it is done
        self._shown = gr.State({})
        self._address = gr.Textbox(visible="hidden")
        self._timer = gr.Timer(_POLL_SECONDS, active=False)
        with gr.Row(elem_id="run-head"):
            self._heading = part(elem_id="heading")
            self._key = gr.Textbox(
                label="Key", placeholder="The model's key", type="password", container=False, scale=0, visible=False
            )
            self._resume = gr.Button("Resume", variant="primary", size="md", min_width=100, visible=False)
            self._cancel = gr.Button("Cancel", size="md", min_width=100, visible=False)
        self._problem = part(elem_id="run-problem")
        self._notices = part(elem_id="notices")
        self._stages = part(elem_id="stages")

    def add_details(self) -> None:
        """What stands below the gate of a review that is not done."""
        files = part(elem_id="files-so-far")
        self.moment.change(self._files_so_far, self.run, files, trigger_mode="always_last", **QUIET)
        self._activity = part(elem_id="activity")

    def _files_so_far(self, name: str, request: gr.Request) -> str:
        try:
            desk = self._studio.desk(request)
            if not name or desk.status(name).state in ("running", "elsewhere", "done"):
                return ""
            return f"<h2>Its files so far</h2>{file_list(desk, name)}"
        except (LitdeckError, OSError):  # the poll says what is wrong
            return ""

    def follow(self, arrivals: Triggers) -> None:
        inputs = [self._address, self._shown]
        outputs = [self._shown, *self._blank()]
        # One look at a time, so that an older one never overwrites a newer.
        in_turn: dict[str, Any] = QUIET | {"concurrency_id": "watch", "concurrency_limit": 1, "js": WITH_ADDRESS}
        arrived = gr.on(arrivals, self._arrive, inputs, [*outputs, self._problem], trigger_mode="multiple", **in_turn)
        arrived.then(None, js="() => litdeck.show()")
        self._timer.tick(self._look, inputs, outputs, **in_turn)
        for button, act in ((self._cancel, self._on_cancel), (self._resume, self._on_resume)):
            acted = button.click(act, [self._address, self._key], self._problem, js=WITH_ADDRESS, **QUIET)
            acted.then(self._look, inputs, outputs, **in_turn)

    def _blank(self) -> dict[Any, Any]:
        texts = (self._heading, self._notices, self._stages, self._activity)
        return {
            **dict.fromkeys((self.run, self.moment, self.finished, *texts), ""),
            **{control: gr.update(visible=False) for control in (self._key, self._resume, self._cancel)},
            self._timer: gr.update(active=False),
        }

    def _picture(self, name: str, request: gr.Request) -> dict[Any, Any]:
        desk = self._studio.desk(request)
        status, folder = desk.status(name), desk.folder(name)
        model, resumable = status.model, status.state in _RESUMABLE
        picture = {
            self.run: name,
            self.moment: f"{name}:{status.state}:{status.gate}:{status.turn}",
            self._heading: progress.heading(status),
            self._notices: progress.notices(status),
        }
        if status.state == "done":
            return picture | {self.finished: name}
        return picture | {
            self._stages: progress.stages(status),
            self._activity: activity(folder.trace),
            self._key: gr.update(visible=bool(resumable and model and not is_local(model))),
            self._resume: gr.update(visible=resumable),
            self._cancel: gr.update(visible=status.state in ("running", "waiting")),
            self._timer: gr.update(active=True),
        }

    def _look(self, address: str, shown: dict[int, str], request: gr.Request) -> dict[Any, Any]:
        """Sends only what has changed, so that nothing flickers and a selection stays."""
        picture = self._blank()
        if name := run_in(address):
            try:
                picture |= self._picture(name, request)
            except (LitdeckError, OSError) as error:
                picture[self._notices] = notice(str(error), "error", "This review cannot be opened.")
        now = {place: repr(value) for place, value in enumerate(picture.values())}
        changed = {
            component: value
            for place, (component, value) in enumerate(picture.items())
            if shown.get(place) != now[place]
        }
        return changed | {self._shown: now}

    def _arrive(self, address: str, shown: dict[int, str], request: gr.Request) -> dict[Any, Any]:
        return self._look(address, {}, request) | {self._problem: ""}

    def _on_cancel(self, address: str, key: str, request: gr.Request) -> str:
        try:
            self._studio.desk(request).cancel(run_in(address))
        except LitdeckError as error:
            return notice(str(error), "error")
        return ""

    def _on_resume(self, address: str, key: str | None, request: gr.Request) -> str:
        try:
            self._studio.desk(request).resume(run_in(address), (key or "").strip() or None)
        except LitdeckError as error:
            return notice(str(error), "error")
        return ""
