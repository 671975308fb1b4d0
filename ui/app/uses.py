"""What the tabs Ask, Explore and Add or update have in common."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from ...services.errors import LitdeckError
from .desk import Desk
from .events import QUIET, WITH_ADDRESS, Triggers
from .markup import notice, part
from .model_choice import is_local
from .studio import Studio
from .watch import run_in

Changes = dict[Any, Any]  # new values, by component


class Form:
    """A key field if the review's model needs one, and a place for what is at work or went wrong."""

    def __init__(self, studio: Studio, finished: gr.State, name: str) -> None:
        self._studio, self._finished = studio, finished
        self._address = gr.Textbox(visible="hidden")
        self._key = gr.Textbox(
            label="The model's key",
            info="This review uses a cloud model. A key is never saved, so enter it again if it is asked for.",
            type="password",
            visible=False,
        )
        self._said = part(elem_id=f"{name}-said")
        finished.change(self._opened, finished, [self._key, self._said], trigger_mode="always_last", **QUIET)

    def _opened(self, name: str, request: gr.Request) -> tuple[Any, str]:
        try:
            model = name and self._studio.desk(request).status(name).model
        except (LitdeckError, OSError):  # the heading says what is wrong
            model = None
        return gr.update(value="", visible=bool(model and not is_local(model))), ""

    def on(
        self,
        triggers: Triggers,
        act: Callable[..., Changes],
        inputs: Sequence[Any],
        outputs: Sequence[Any],
        doing: str,
    ) -> Any:
        """`act` takes a desk, the run's name, the key and the inputs. If it fails, the form stays as it is."""

        def acted(request: gr.Request, address: str, key: str | None, *values: object) -> Changes:
            try:
                desk = self._studio.desk(request)
                with desk.plainly():
                    return {self._said: ""} | act(desk, run_in(address), key, *values)
            except LitdeckError as error:
                return {self._said: notice(str(error), "error")}

        busy = f'<p class="muted busy" role="status">{doing}</p>'
        gr.on(triggers, None, outputs=self._said, js=f"() => {busy!r}")
        fields = [self._address, self._key, *inputs]
        return gr.on(triggers, acted, fields, [self._said, *outputs], js=WITH_ADDRESS, **QUIET)

    def wake_agents_on(self, triggers: Triggers) -> None:
        """They get ready while the user types."""

        def wake(name: str, request: gr.Request) -> None:
            with contextlib.suppress(LitdeckError):  # the request itself will meet it, and show it
                self._studio.desk(request).consult(name, None)

        gr.on(triggers, wake, self._finished, **QUIET)

    def show(self, place: gr.HTML, draw: Callable[[Desk, str], str]) -> None:
        """Fill the place afresh for each review that is opened."""
        redraw_on(self._studio, self._finished, place, draw)


def redraw_on(studio: Studio, finished: gr.State, place: gr.HTML, draw: Callable[[Desk, str], str]) -> None:
    """A file that is missing or damaged costs its own place alone."""

    def redraw(name: str, request: gr.Request) -> str:
        try:
            return name and draw(studio.desk(request), name)
        except (LitdeckError, OSError) as error:
            return notice(str(error), "error", "This cannot be shown.")

    finished.change(redraw, finished, place, trigger_mode="always_last", **QUIET)


def field(label: str, placeholder: str, scale: int = 1, most_lines: int = 1) -> gr.Textbox:
    return gr.Textbox(
        label=label, show_label=False, container=False, placeholder=placeholder, max_lines=most_lines, scale=scale
    )


def action(label: str, *, primary: bool = False) -> gr.Button:
    return gr.Button(label, variant="primary" if primary else "secondary", size="md", scale=0, min_width=140)
