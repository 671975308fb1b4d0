"""Writing the report in each of its forms."""

from ..files import write_atomically
from ..writing.report import write_report
from .run import Run


async def write_reports(run: Run) -> None:
    write_atomically(run.folder.report, write_report(run.folder.review.load()))
