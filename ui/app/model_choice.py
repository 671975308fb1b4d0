"""The choice of a language model: none, one of Ollama's, or one in the cloud."""

from typing import Any

import gradio as gr

from ...services.errors import BadInput, LitdeckError
from .events import QUIET
from .markup import notice, part
from .options import Values
from .studio import Studio

_NONE, _OLLAMA, _CLOUD = "None", "Ollama", "Cloud"
_MEANS = {
    _NONE: "Free, and needs no key. You get a briefing in the papers' own sentences.",
    _OLLAMA: "A model of your own writes a synthesis across the papers. It needs no key.",
    _CLOUD: "A model writes a synthesis. The provider sees passages of the papers, and charges for it.",
}
_NO_OLLAMA = "Ollama is not running, or has no model. Open it, download a model there, and choose Ollama here again."


def is_local(model: str) -> bool:
    return model.startswith(("ollama/", "ollama_chat/"))


class ModelChoice:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        preset = studio.settings.model or ""
        kind = _NONE if not preset else _OLLAMA if is_local(preset) else _CLOUD
        local = [preset.partition("/")[2]] if kind == _OLLAMA else []
        with gr.Column(elem_id="model", elem_classes="card"):
            self._kind = gr.Radio(list(_MEANS), value=kind, label="Language model", info=_MEANS[kind])
            with gr.Row(visible=kind != _NONE) as details:
                self._local = gr.Dropdown(local, label="Installed model", allow_custom_value=True, visible=bool(local))
                self._name = gr.Textbox(
                    preset if kind == _CLOUD else "",
                    label="Provider/model",
                    placeholder="openai/gpt-5.4-mini",
                    max_lines=1,
                    visible=kind == _CLOUD,
                )
                self._key = gr.Textbox(label="Key", type="password", placeholder="Never saved", visible=kind == _CLOUD)
                test = gr.Button("Test", size="md", scale=0, min_width=70)
            verdict = part(elem_id="model-verdict")
        self.fields = [self._kind, self._local, self._name, self._key]
        self._kind.change(self._offer, self._kind, [*self.fields, details, verdict], **QUIET)
        test.click(lambda: notice("Asking the model…"), None, verdict, **QUIET).then(
            self._test, set(self.fields), verdict, **QUIET
        )

    def chosen(self, values: Values) -> tuple[str | None, str | None]:
        """The model's name and its key."""
        if values[self._kind] == _OLLAMA:
            if not values[self._local]:
                raise BadInput(_NO_OLLAMA)
            return f"ollama/{values[self._local]}", None
        if values[self._kind] == _CLOUD:
            if not (name := (values[self._name] or "").strip()):
                raise BadInput("Name the cloud model, such as openai/gpt-5.4-mini, or choose no language model.")
            return name, (values[self._key] or "").strip() or None
        return None, None

    def _offer(self, kind: str) -> list[Any]:
        names = [name.removeprefix("ollama/") for name in self._studio.installed_models()] if kind == _OLLAMA else []
        missing = kind == _OLLAMA and not names
        return [
            gr.update(info=_MEANS[kind]),
            gr.update(choices=names, value=next(iter(names), None), visible=bool(names)),
            gr.update(visible=kind == _CLOUD),
            gr.update(visible=kind == _CLOUD),
            gr.update(visible=kind != _NONE and not missing),
            notice(_NO_OLLAMA, "warning") if missing else "",
        ]

    def _test(self, values: Values) -> str:
        try:
            name, key = self.chosen(values)
            return notice(self._studio.try_model(name, key), "good") if name else ""
        except LitdeckError as error:
            return notice(str(error), "error")
