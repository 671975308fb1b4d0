"""Where a review stands, as HTML: its heading, its stages and what the user must know."""

from html import escape

from ...services.text import counted
from .markup import Tone, badge, notice
from .status import StageStatus, Status

_STATES: dict[str, tuple[str, Tone]] = {
    "running": ("Running", "accent"),
    "waiting": ("Waiting for you", "warning"),
    "failed": ("Failed", "error"),
    "cancelled": ("Cancelled", ""),
    "interrupted": ("Interrupted", "warning"),
    "no_evidence": ("No evidence", "warning"),
    "done": ("Done", "good"),
    "elsewhere": ("Running elsewhere", "accent"),
    "unreadable": ("Unreadable", "error"),
}
_KEPT = "Nothing is lost: Resume goes on from the last finished step."
_CHANGE = "To change the question or the files, go back to “New review”."
_ENDINGS: dict[str, tuple[str, Tone, str]] = {
    "failed": ("The review stopped.", "error", f"Resume tries again, and keeps what was done. {_CHANGE}"),
    "cancelled": ("You cancelled this review.", "", _KEPT),
    "interrupted": ("litdeck was closed during this review.", "warning", _KEPT),
    "no_evidence": (
        "There is no review to show.",
        "warning",
        _CHANGE,
    ),
    "elsewhere": ("Another litdeck is working on this review.", "", "You can watch it here."),
}


def state_badge(state: str) -> str:
    return badge(*_STATES.get(state, (state.capitalize(), "warning")))


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s" if rest else "<1 s"


def heading(status: Status) -> str:
    facts = [f"{_duration(sum(stage.seconds for stage in status.stages))} of work", status.model or "no language model"]
    if status.model:
        facts += [counted(status.tokens, "token"), f"${status.cost_usd:.4f}" if status.cost_usd else "no known cost"]
    return (
        f"<h1>{escape(status.question)}</h1>"
        f'<p class="facts line">{state_badge(status.state)} {escape(" · ".join(facts))}</p>'
    )


def _stage(stage: StageStatus) -> str:
    running = stage.state == "running"
    share = {"pending": 0, "done": 1}.get(stage.state, max(0.1, stage.done / stage.total if stage.total else 0))
    figures = [f"{stage.done}/{stage.total}"] if running and stage.total else []
    figures += [_duration(stage.seconds)] if stage.seconds else []
    tick = "✓ " * (stage.state == "done")
    return (
        f'<li class="{stage.state}"><div class="bar"><i style="width:{share:.0%}"></i></div>'
        f'<div class="name"><b>{tick}{escape(stage.label)}</b>{escape(" · ".join(figures))}</div>'
        f'<p title="{escape(stage.note)}">{escape(stage.note)}</p></li>'
    )


def stages(status: Status) -> str:
    return f'<ol class="stages card">{"".join(map(_stage, status.stages))}</ol>'


def notices(status: Status) -> str:
    said = ""
    if status.state in _ENDINGS:
        lead, tone, way_out = _ENDINGS[status.state]
        cause = status.error if status.state in ("failed", "no_evidence") else None
        said = notice(f"{cause}\n{way_out}" if cause else way_out, tone, lead)
    if status.warnings:
        said += notice("", "warning", counted(len(status.warnings), "warning"), status.warnings)
    return said
