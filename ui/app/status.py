"""How a run stands, in the terms that the page shows."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from ...services.runs.models import Gate, Manifest, Stage
from ...services.stages.events import Progress
from ..progress import LABELS

RunState = Literal["running", "waiting", "failed", "cancelled", "interrupted", "no_evidence", "done", "elsewhere"]
StageState = Literal["pending", "running", "stopped", "done"]

_LAST_BEFORE: dict[Gate, Stage] = {"papers": "screen", "findings": "claims", "outline": "outline"}


class StageStatus(BaseModel):
    stage: Stage
    label: str
    state: StageState
    note: str = ""
    done: int = 0
    total: int | None = None
    seconds: float = 0.0


class Status(BaseModel):
    question: str
    state: RunState  # "elsewhere": another litdeck holds the run
    gate: Gate | None = None  # also while a decision made there is being applied
    error: str | None = None
    warnings: list[str] = []
    stages: list[StageStatus] = []
    model: str | None = None
    tokens: int = 0
    cost_usd: float = 0.0
    turn: int = 0  # the number of decisions so far


def stages_of(
    manifest: Manifest, state: RunState, notes: Mapping[Stage, Progress], current: Stage | None, elapsed: float
) -> list[StageStatus]:
    """`current` has been at work for `elapsed` seconds that the manifest does not count yet."""
    order = list(LABELS)
    reached = current or (manifest.gate and _LAST_BEFORE[manifest.gate])
    place = order.index(reached) if reached else max(map(order.index, manifest.stages), default=0)
    there: StageState = "running" if state in ("running", "elsewhere") else "stopped"
    if state == "done":
        place = len(order)
    elif manifest.gate and there == "stopped":
        there = "done"
    stages = []
    for number, stage in enumerate(order):
        progress, cost = notes.get(stage) or Progress(stage=stage), manifest.stages.get(stage)
        stages.append(
            StageStatus(
                stage=stage,
                label=LABELS[stage],
                state=there if number == place else "done" if number < place else "pending",
                note=progress.note,
                done=progress.done,
                total=progress.total,
                seconds=(cost.seconds if cost else 0.0) + (elapsed if stage == current else 0.0),
            )
        )
    return stages
