"""From the approved outline to the inspected deck."""

import asyncio
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from ..deck.inspection import inspect_deck
from ..deck.models import Fault, Outline, Remedy
from ..deck.office import convert_to_pdf
from ..deck.rendering import render_deck
from ..deck.repair import refit, repair
from ..deck.viewing import Seen, opinion_of, pictures_of
from ..errors import LitdeckError
from ..files import require_room
from ..text import counted
from .run import WORK_SECONDS, Run

_OFFICE_MB = 50  # with less free, the disk is why LibreOffice failed


def _template(run: Run) -> Path | None:
    return run.folder.path / run.options.template if run.options.template else None


def _refitted(outline: Outline, template: Path) -> Outline:
    from ..deck.adopting import design_for

    return refit(outline, design_for(template))


def _repaired(
    outline: Outline, faults: Sequence[Fault], remedies: Collection[Remedy], template: Path | None
) -> Outline:
    from ..deck.adopting import design_for

    return repair(outline, faults, remedies, design_for(template))


async def fit_to_template(run: Run) -> None:
    """The outline was planned for litdeck's own design, which may have more room."""
    if template := _template(run):
        run.progress("fitting the slides to the template")
        run.folder.outline.save(await run.workers.run(WORK_SECONDS, _refitted, run.folder.outline.load(), template))


async def draw_deck(run: Run) -> None:
    folder = run.folder
    run.progress("drawing the slides")
    folder.pdf.unlink(missing_ok=True)  # it would show an earlier deck
    outline, review = folder.outline.load(), folder.review.load()
    await run.workers.run(WORK_SECONDS, render_deck, outline, review, folder.path, folder.pptx, _template(run))


async def convert_deck(run: Run) -> None:
    run.progress("making the PDF")
    try:
        await convert_to_pdf(run.folder.pptx, run.folder.pdf)
    except LitdeckError as error:
        require_room(Path(tempfile.gettempdir()), _OFFICE_MB)
        run.warn(f"There is no final.pdf. {error}")


async def inspect(run: Run) -> list[str]:
    """The kinds of fault that the deck has."""
    folder = run.folder
    run.progress("inspecting the slides")
    pdf = folder.pdf if folder.pdf.exists() else None
    faults = await run.workers.run(WORK_SECONDS, inspect_deck, folder.pptx, pdf, folder.outline.load())
    folder.faults.save(faults)
    run.progress(f"{counted(len(folder.outline.load().slides), 'slide')}, {counted(len(faults), 'fault')}")
    return sorted({fault.kind for fault in faults})


async def ask_vision_model(run: Run, opinions: dict[bytes, list[Seen]]) -> list[str] | None:
    """The kinds of fault that it sees; None if it failed. `opinions` spares a slide that has not changed."""
    folder, model = run.folder, run.vision_model
    if model is None or not folder.pdf.exists():
        run.warn("The vision model did not look at the slides: it needs final.pdf, which LibreOffice makes.")
        return None
    run.progress("showing the slides to the vision model")

    async def look(picture: bytes, title: str) -> None:
        if picture not in opinions:
            opinions[picture] = await opinion_of(model, picture, title)

    failure = None
    try:
        pictures = await run.workers.run(WORK_SECONDS, pictures_of, folder.pdf)
        slides = list(zip(pictures, (slide.title for slide in folder.outline.load().slides), strict=True))
        await look(*slides[0])  # alone, so that a model that cannot see fails once
        async with asyncio.TaskGroup() as group:
            for slide in slides[1:]:
                group.create_task(look(*slide))
    except* LitdeckError as errors:
        failure = errors.exceptions[0]
    if failure:
        run.warn(f"The vision model gave no opinion on the slides, which passed the other checks. {failure}")
        return None
    faults = [
        Fault(slide=number, kind=seen.kind, detail=f"the vision model says “{seen.detail}”")
        for number, picture in enumerate(pictures, 1)
        for seen in opinions[picture]
    ]
    folder.faults.save(faults)
    return sorted({fault.kind for fault in faults})


async def repair_outline(run: Run, remedies: Collection[Remedy]) -> None:
    outline, faults = run.folder.outline.load(), run.folder.faults.load()
    run.folder.outline.save(await run.workers.run(WORK_SECONDS, _repaired, outline, faults, remedies, _template(run)))


def report_faults(run: Run) -> None:
    for fault in run.folder.faults.load():
        run.warn(f"Check slide {fault.slide} by hand: {fault.detail}")
