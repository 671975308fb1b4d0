"""From the approved outline to the inspected deck."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ..deck.inspection import inspect_deck
from ..deck.models import Fault, Outline, Remedy
from ..deck.office import convert_to_pdf
from ..deck.rendering import render_deck
from ..deck.repair import refit, repair
from ..errors import LitdeckError
from ..text import counted
from .run import WORK_SECONDS, Run


def _template(run: Run) -> Path | None:
    return run.folder.path / run.options.template if run.options.template else None


def _refitted(outline: Outline, template: Path) -> Outline:
    from ..deck.adopting import design_for

    return refit(outline, design_for(template))


def _repaired(outline: Outline, faults: Sequence[Fault], remedies: Collection[Remedy], template: Path | None) -> Outline:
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


async def repair_outline(run: Run, remedies: Collection[Remedy]) -> None:
    outline, faults = run.folder.outline.load(), run.folder.faults.load()
    run.folder.outline.save(await run.workers.run(WORK_SECONDS, _repaired, outline, faults, remedies, _template(run)))


def report_faults(run: Run) -> None:
    for fault in run.folder.faults.load():
        run.warn(f"Check slide {fault.slide} by hand: {fault.detail}")
