"""What the jobs on a run's single papers share, so that a thousand cost each no more time or memory than ten."""

import asyncio
from collections import defaultdict
from weakref import WeakKeyDictionary

from ..claims.models import Claim, Relations
from ..runs.folder import RunFolder
from ..runs.models import Research
from ..sources.models import Paper
from .run import Run

MOST_AT_MODEL = 32  # papers that wait in memory for a model's reply; the others wait on disk
MOST_IN_CHECK = 2  # with no judge, a check waits for nothing


class PerPaper:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self.wording, self.judging = asyncio.Semaphore(MOST_AT_MODEL), asyncio.Semaphore(MOST_AT_MODEL)
        self.checking = asyncio.Semaphore(MOST_IN_CHECK)
        self._research: Research | None = None
        self._relations: Relations | None = None
        self._papers: dict[str, Paper] = {}
        self._remarks: dict[str, list[Claim]] = {}

    def paper(self, paper: str) -> Paper:
        if (research := self._folder.research.load()) is not self._research:
            self._research, self._papers = research, {record.id: record for record in research.papers}
        return self._papers[paper]

    def remarks_by(self, paper: str) -> list[Claim]:
        if (relations := self._folder.relations.load()) is not self._relations:
            self._relations, self._remarks = relations, defaultdict(list)
            for remark in relations.remarks:
                self._remarks[remark.paper].append(remark)
        return list(self._remarks[paper])


_OF_RUN: WeakKeyDictionary[Run, PerPaper] = WeakKeyDictionary()


def per_paper(run: Run) -> PerPaper:
    if run not in _OF_RUN:
        _OF_RUN[run] = PerPaper(run.folder)
    return _OF_RUN[run]
