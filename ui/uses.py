"""`litdeck ask`, `plan`, `trace` and `gaps` in a terminal."""

import asyncio
import json
import textwrap

from pydantic import JsonValue

from ..config import Settings
from ..services.answering.conversation import history
from ..services.answering.requests import Reply, Request
from ..services.errors import LitdeckError
from ..services.runs.folder import RunFolder
from ..services.writing.citations import SAMPLE_NOTICE
from .console import open_console, show_text
from .finished import finished_run
from .replies import as_answer, described, result_of, save_picture


def show_reply(run: str, request: Request, settings: Settings, *, as_json: bool, steps: bool = False) -> None:
    folder = finished_run(run, settings)
    aside = open_console(stderr=True)
    with aside.status("The agents are at work"):
        reply = _consult(folder, settings, request)
    picture = save_picture(reply.plan, folder) if reply.plan else None
    if as_json:
        shape = _as_json(reply, request, folder)
        print(json.dumps(shape | {"picture": picture and str(picture)} if reply.plan else shape))
        return
    console = open_console()
    if steps and reply.answer:
        show_text(console, "\n".join(f"{n}. {step.text}" for n, step in enumerate(reply.answer.steps, 1)) + "\n", "dim")
    text = described(result_of(reply), folder)
    show_text(console, text)
    if reply.use != "note" and folder.review.load().sample and SAMPLE_NOTICE not in text:
        console.print(f"\n{SAMPLE_NOTICE}", style="yellow")
    if picture:
        console.print(f"\nThe picture is {picture}", style="bold")
    elif reply.plan and reply.plan.steps:
        aside.print(f"! The picture could not be written into {folder.path}.", style="yellow")


def _consult(folder: RunFolder, settings: Settings, request: Request) -> Reply:
    from ..agents.consulting import consult_alone

    try:
        return asyncio.run(consult_alone(folder, settings, request))
    except KeyboardInterrupt:
        raise LitdeckError("Interrupted.") from None


def _as_json(reply: Reply, request: Request, folder: RunFolder) -> dict[str, JsonValue]:
    """`ask` has an answer's keys wherever the request was routed."""
    if request.use in ("plan", "trace", "gaps"):
        return result_of(reply).model_dump(mode="json")
    routed = reply.model_dump(mode="json", include={"use", reply.use})
    return as_answer(reply, folder).model_dump(mode="json") | routed


def show_history(run: str, settings: Settings, *, as_json: bool) -> None:
    folder = finished_run(run, settings)
    kept, console = history(folder), open_console()
    if as_json:
        print(kept.model_dump_json(ensure_ascii=True))
        return
    if not (kept.turns or kept.notes):
        console.print("Nothing has been asked of this review yet, and it has no notes.")
    for turn in sorted([*kept.turns, *kept.notes], key=lambda turn: turn.time):
        show_text(console, f"{turn.time:%Y-%m-%d %H:%M}  {turn.use}: {turn.text}", "bold")
        if turn.answer and turn.use != "note":
            show_text(console, textwrap.indent(described(turn.answer, folder), "  "))
        console.print()
