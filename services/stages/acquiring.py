"""Getting each chosen paper's text, parsing it and indexing it."""

import asyncio
import shutil
from contextlib import AsyncExitStack

from ..acquisition.download import Downloader, DownloadFailed
from ..acquisition.identity import is_same_paper
from ..demo.catalogue import is_sample
from ..evidence.indexing import index_paper, is_indexed
from ..files import write_atomically
from ..reading.markdown import to_markdown
from ..reading.models import Document, Paragraph, Section, UnreadablePaper
from ..reading.reader import read_paper
from ..runs.models import OwnFile, Reading, Research
from ..sources.http import open_session
from ..sources.models import Paper
from ..text import counted
from ..workers import WorkerLost
from ..writing.citations import SAMPLE_NOTICE
from .run import WORK_SECONDS, Run
from .screening import save_ledger

_SHORTEST_USEFUL_ABSTRACT = 30  # words


class Acquiring:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._folder = run.folder
        self._papers: dict[str, Paper] = {}
        self._settled = 0
        self._resources = AsyncExitStack()
        self._downloader: Downloader | None = None

    async def close(self) -> None:
        await self._resources.aclose()

    async def read_own_papers(self) -> int:
        """Parse the user's files, which screening needs; return how many could be read."""
        inputs, done = self._run.manifest.inputs, 0

        async def read(own: OwnFile) -> bool:
            nonlocal done
            reading = self._folder.reading(own.id).load()
            if reading.outcome != "full_text":
                reading = await self._read_own(own)
                self._folder.reading(own.id).save(reading)
            done += 1
            self._run.progress("reading your papers", done, len(inputs))
            return reading.outcome == "full_text"

        return sum(await asyncio.gather(*map(read, inputs)))

    async def _read_own(self, own: OwnFile) -> Reading:
        if own.file is None:
            return Reading(outcome="lost", failures=[str(own.problem)])
        try:
            self._folder.document(own.id).save(await self._parse(own.id, own.file, own.companion))
        except (UnreadablePaper, WorkerLost) as error:
            return Reading(outcome="lost", failures=[str(error)])
        return Reading(outcome="full_text", file=own.file)

    async def _parse(self, paper: str, file: str, companion: str | None = None) -> Document:
        path, figures = self._folder.path / file, self._folder.figures(paper)
        other = self._folder.path / companion if companion else None
        return await self._run.workers.run(self._run.settings.parse_timeout, read_paper, path, figures, other)

    def chosen(self) -> list[str]:
        self._papers = {candidate.paper.id: candidate.paper for candidate in self._folder.ledger.load().chosen()}
        self._run.progress(done=0, total=len(self._papers))
        return list(self._papers)

    def has_text(self, paper: str) -> bool:
        return self._folder.reading(paper).load().outcome in ("full_text", "abstract")

    def has_abstract(self, paper: str) -> bool:
        return len(self._papers[paper].abstract.split()) >= _SHORTEST_USEFUL_ABSTRACT

    def location_count(self, paper: str) -> int:
        return len(self._papers[paper].pdf_urls)

    async def fetch(self, paper: str, location: int) -> bool:
        """Download and parse the paper from that location (from 1); a failure is noted with its reason."""
        record, file = self._papers[paper], f"papers/{paper}.pdf"
        url, downloader = record.pdf_urls[location - 1], await self._open_downloader()
        earlier = self._folder.reading(paper).load().failures[: location - 1]
        try:
            await downloader.fetch_pdf(url, self._folder.path / file)
            document = await self._parse(paper, file)
            if not is_same_paper(record, document):
                raise UnreadablePaper("the link leads to another paper")
        except (DownloadFailed, UnreadablePaper, WorkerLost) as error:
            downloader.forget(url)
            (self._folder.path / file).unlink(missing_ok=True)
            shutil.rmtree(self._folder.figures(paper), ignore_errors=True)
            self._folder.reading(paper).save(Reading(failures=[*earlier, str(error)]))
            return False
        self._folder.document(paper).save(document)
        self._folder.reading(paper).save(Reading(outcome="full_text", file=file, failures=earlier))
        return True

    async def _open_downloader(self) -> Downloader:
        if self._downloader is None:
            session = await self._resources.enter_async_context(open_session())
            self._downloader = Downloader(session, self._run.settings)
        return self._downloader

    def use_abstract(self, paper: str) -> None:
        record = self._papers[paper]
        abstract = Section(heading="Abstract", paragraphs=[Paragraph(text=record.abstract)])
        about = record.model_dump(include={"title", "authors", "year", "doi"})
        self._folder.document(paper).save(Document(**about, sections=[abstract]))
        self._folder.reading(paper).save(Reading(outcome="abstract", failures=self._failures(paper)))

    def give_up(self, paper: str) -> None:
        self._folder.reading(paper).save(Reading(outcome="lost", failures=self._failures(paper)))
        self._settle()

    def _failures(self, paper: str) -> list[str]:
        return self._folder.reading(paper).load().failures or ["no open-access copy is known"]

    def replacement(self) -> str | None:
        """Take the best relevant paper from the reserve, unless each lost paper already has a stand-in."""
        ledger = self._folder.ledger.load()
        found = [paper for paper in self._papers.values() if not paper.own]
        standing = sum(self._folder.reading(paper.id).load().outcome != "lost" for paper in found)
        candidate = next((candidate for candidate in ledger.ranked() if candidate.in_reserve), None)
        if candidate is None or standing >= self._run.options.max_papers:
            return None
        candidate.chosen = True
        self._papers[candidate.paper.id] = candidate.paper
        save_ledger(self._run, ledger)
        self._run.warn(
            f"“{candidate.paper.title}” was taken from the reserve in place of a paper that was not to be had."
        )
        return candidate.paper.id

    async def index(self, paper: str) -> None:
        document = self._folder.document(paper).load()
        notice = f"> {SAMPLE_NOTICE}\n\n" if is_sample(document) else ""
        write_atomically(self._folder.text(paper), notice + to_markdown(document))
        if not is_indexed(paper, self._folder.index):
            embedding = await self._run.embedding()
            try:
                await self._run.workers.run(WORK_SECONDS, index_paper, paper, document, embedding, self._folder.index)
            except WorkerLost as error:
                self._folder.reading(paper).save(Reading(outcome="lost", failures=[f"indexing failed: {error}"]))
        self._settle()

    def _settle(self) -> None:
        self._settled += 1
        self._run.progress(done=self._settled, total=len(self._papers))

    def publish(self) -> int:
        """Write research.json; return how many papers it holds."""
        papers, sample = [], False
        for paper in self._papers.values():
            reading = self._folder.reading(paper.id).load()
            if reading.outcome in ("full_text", "abstract"):
                papers.append(paper.model_copy(update={"file": reading.file, "read_from": reading.outcome}))
                sample = sample or is_sample(self._folder.document(paper.id).load())
        notice = SAMPLE_NOTICE if sample else None
        self._folder.research.save(
            Research(research_question=self._run.manifest.question, papers=papers, notice=notice)
        )
        abstracts = sum(paper.read_from == "abstract" for paper in papers)
        self._run.progress(counted(len(papers), "paper") + (f", {abstracts} by abstract alone" if abstracts else ""))
        return len(papers)
