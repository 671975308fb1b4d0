"""Getting each chosen paper's text, parsing it and indexing it."""

import asyncio
import shutil
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Literal

from ..acquisition.by_hand import BY_HAND_FILE, as_text, to_fetch_by_hand
from ..acquisition.download import Downloader, DownloadFailed
from ..acquisition.identity import is_same_paper
from ..acquisition.routes import Fetcher, Lead, leads_to, may_pass, read_markup
from ..acquisition.web_page import read_web_page
from ..demo.catalogue import is_sample
from ..errors import LitdeckError
from ..evidence.cached import cached_index
from ..evidence.indexing import index_file, is_indexed
from ..files import full_disk_behind, write_atomically
from ..reading.markdown import to_markdown
from ..reading.models import Document, Paragraph, Section, UnreadablePaper
from ..reading.parsing import parse_paper
from ..runs.models import Attempts, OwnFile, Reading, Research, Route
from ..sources.http import open_session
from ..sources.models import Paper
from ..text import counted
from ..workers import WorkerLost
from ..writing.citations import SAMPLE_NOTICE
from .retrying import CLOSED_ROUTE, findings_stand, forget_claims, withdraw
from .reviewing import unread_papers
from .run import Run
from .screening import save_ledger

_SHORTEST_USEFUL_ABSTRACT = 30  # words


def _texts(papers: list[Paper]) -> dict[str, str | None]:
    return {paper.id: paper.file for paper in papers}


def _size(file: Path) -> int:
    """The largest are begun first, so that no worker idles at the end."""
    return file.stat().st_size if file.is_file() else 0


def _is_abstract(document: Document) -> bool:
    return [section.heading for section in document.sections] == ["Abstract"]


class Acquiring:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._folder = run.folder
        self._papers: dict[str, Paper] = {}
        self._settled = 0
        self._resources = AsyncExitStack()
        self._fetcher: Fetcher | None = None
        self._untried: dict[str, list[Lead]] = {}
        self._failed: defaultdict[str, list[str]] = defaultdict(list)
        self._passing: set[str] = set()  # the papers with a failure that a later try may not meet

    async def close(self) -> None:
        await self._resources.aclose()

    async def read_own_papers(self) -> int:
        """Parse the user's files, which screening needs; return how many could be read."""
        inputs, done = self._run.manifest.inputs, 0

        async def read(own: OwnFile) -> bool:
            nonlocal done
            reading = self._folder.reading(own.id).load()
            if reading.outcome is None or (reading.may_pass and not self._folder.attempts(own.id).load().unindexed):
                reading = await self._read_own(own)
                self._folder.reading(own.id).save(reading)
            done += 1
            self._run.progress("reading your papers", done, len(inputs))
            return reading.outcome == "full_text"

        largest_first = sorted(inputs, key=lambda own: -_size(self._folder.path / (own.file or "")))
        return sum(await asyncio.gather(*map(read, largest_first)))

    async def _read_own(self, own: OwnFile) -> Reading:
        if own.file is None:
            return Reading(outcome="lost", failures=[str(own.problem)])
        try:
            if not (document := self._folder.document(own.id)).exists():
                document.save(await self._parse(own.id, own.file, own.companion))
        except (UnreadablePaper, WorkerLost) as error:
            if full_disk := full_disk_behind(error):
                raise full_disk from None
            return Reading(outcome="lost", failures=[str(error)], may_pass=isinstance(error, WorkerLost))
        return Reading(outcome="full_text", file=own.file)

    async def _parse(self, paper: str, file: str, companion: str | None = None) -> Document:
        path, figures = self._folder.path / file, self._folder.figures(paper)
        other = self._folder.path / companion if companion else None
        return await parse_paper(self._run.workers, self._run.settings, path, figures, other)

    def chosen(self) -> list[str]:
        self._papers = {candidate.paper.id: candidate.paper for candidate in self._folder.ledger.load().chosen()}
        self._settled = 0
        self._run.progress(done=0, total=len(self._papers))
        return sorted(self._papers, key=lambda paper: -_size(self._folder.document(paper).path))

    def has_text(self, paper: str) -> bool:
        """An abstract does not count while the full text may yet be had, unless the user has approved its claims."""
        reading = self._folder.reading(paper).load()
        if reading.outcome == "lost" and (unindexed := self._folder.attempts(paper).load().unindexed):
            self._folder.reading(paper).save(reading := unindexed)
        if reading.outcome == "abstract":
            return not reading.may_pass or findings_stand(self._folder)
        return reading.outcome == "full_text"

    def has_abstract(self, paper: str) -> bool:
        return len(self._papers[paper].abstract.split()) >= _SHORTEST_USEFUL_ABSTRACT

    def untried_routes(self, paper: str) -> list[Route]:
        return list(dict.fromkeys(lead.route for lead in self._leads(paper))) if self._may_fetch(paper) else []

    def _may_fetch(self, paper: str) -> bool:
        """An offline run downloads only what the user has named."""
        candidates = self._folder.ledger.load().candidates
        return bool(self._run.options.sources) or any(it.named and it.paper.id == paper for it in candidates)

    @property
    def closed_routes(self) -> dict[Route, str]:
        return self._fetcher.closed if self._fetcher else {}

    def _leads(self, paper: str) -> list[Lead]:
        if paper not in self._untried:
            self._untried[paper] = leads_to(self._papers[paper], self._run.settings)
        return self._untried[paper]

    async def fetch(self, paper: str, route: str) -> bool:
        """Download and parse the paper from its next link on that route; a failure is noted with its reason."""
        lead = next((lead for lead in self._leads(paper) if lead.route == route), None)
        if lead is None:
            raise LitdeckError(f"A plan in acquisition.asl chose {route}, which is no untried route of {paper}.")
        self._leads(paper).remove(lead)
        file, attempts = f"papers/{paper}{lead.suffix}", self._attempts(paper)
        if refusal := attempts.refused.get(lead.key):
            self._failed[paper].append(refusal)
            return False
        if lead.key in attempts.passing and self._holds_later_download(paper, attempts):
            self._failed[paper].append(attempts.passing[lead.key])
            self._passing.add(paper)
            return False
        if attempts.begun != lead.key:
            (self._folder.path / file).unlink(missing_ok=True)  # another lead's
            self._folder.attempts(paper).save(attempts.model_copy(update={"begun": lead.key}))
        try:
            document = await self._follow(self._papers[paper], lead, self._folder.path / file)
        except (DownloadFailed, UnreadablePaper, WorkerLost) as error:
            self._note_failure(paper, lead, self._folder.path / file, error)
            return False
        forget_claims(self._folder, paper)  # they were drawn from its abstract
        index_file(paper, self._folder.index).unlink(missing_ok=True)
        if not (stored := self._folder.document(paper)).exists() or stored.load() != document:
            stored.save(document)
        reading = Reading(outcome="full_text", file=file, route=lead.route, failures=self._failed[paper])
        self._folder.reading(paper).save(reading)
        return True

    def _attempts(self, paper: str) -> Attempts:
        intake, attempts = self._folder.steering.load().intake, self._folder.attempts(paper).load()
        number = intake.round if intake else 0
        return attempts if attempts.intake == number else Attempts(intake=number)

    def _holds_later_download(self, paper: str, attempts: Attempts) -> bool:
        """A stopped run had got the file from a lead that is still to come."""
        begun = [lead for lead in self._leads(paper) if lead.key == attempts.begun and lead.key not in attempts.passing]
        return any((self._folder.path / f"papers/{paper}{lead.suffix}").exists() for lead in begun)

    def _note_failure(self, paper: str, lead: Lead, file: Path, error: LitdeckError) -> None:
        if full_disk := full_disk_behind(error):
            raise full_disk from None
        self._failed[paper].append(failure := f"{lead.name}: {error}")
        attempts = self._attempts(paper)
        if isinstance(error, WorkerLost) or (isinstance(error, DownloadFailed) and may_pass(lead.route, error)):
            self._passing.add(paper)
            attempts.passing[lead.key] = failure
            self._folder.attempts(paper).save(attempts)
        else:
            attempts.refused[lead.key] = failure
            self._folder.attempts(paper).save(attempts)
            file.unlink(missing_ok=True)
        shutil.rmtree(self._folder.figures(paper), ignore_errors=True)
        if reason := self.closed_routes.get(lead.route):
            self._run.warn(f"{lead.name}{CLOSED_ROUTE}{reason}.")

    async def _follow(self, record: Paper, lead: Lead, path: Path) -> Document:
        """What a stopped run had downloaded or parsed is taken as it is."""
        fetcher, seconds = await self._open_fetcher(), self._run.settings.parse_timeout
        parsed = self._folder.document(record.id)
        if path.exists() and parsed.exists() and not _is_abstract(parsed.load()):
            return parsed.load()
        link = lead.link if path.exists() else await fetcher.fetch(record, lead, path)
        try:
            if lead.suffix == ".pdf":
                document = await self._parse(record.id, str(path.relative_to(self._folder.path)))
            elif lead.page:
                document = await self._run.workers.run(seconds, read_web_page, path, record.title, lead.page == "live")
            else:
                document = await self._run.workers.run(seconds, read_markup, lead.route, path)
            if not (record.web_page and link == record.url) and not is_same_paper(record, document):
                raise UnreadablePaper("the link leads to another paper")
        except UnreadablePaper:
            fetcher.forget(link)
            raise
        return document

    async def _open_fetcher(self) -> Fetcher:
        if self._fetcher is None:
            session = await self._resources.enter_async_context(open_session())
            self._fetcher = Fetcher(Downloader(session, self._run.settings), self._run.settings)
        return self._fetcher

    def use_abstract(self, paper: str) -> None:
        record = self._papers[paper]
        abstract = Section(heading="Abstract", paragraphs=[Paragraph(text=record.abstract)])
        about = record.model_dump(include={"title", "authors", "year", "doi"})
        if self._folder.reading(paper).load().outcome != "abstract":  # or it has been indexed as it stands
            self._folder.document(paper).save(Document(**about, sections=[abstract]))
        self._folder.reading(paper).save(self._without_full_text(paper, "abstract"))

    def give_up(self, paper: str) -> None:
        self._folder.reading(paper).save(self._without_full_text(paper, "lost"))
        self._settle()

    def _without_full_text(self, paper: str, outcome: Literal["abstract", "lost"]) -> Reading:
        passing = paper in self._passing or any(lead.route in self.closed_routes for lead in self._leads(paper))
        return Reading(outcome=outcome, failures=self._failures(paper), may_pass=passing)

    def _failures(self, paper: str) -> list[str]:
        passed_over = [f"{lead.name}: {self._why_untried(paper, lead.route)}" for lead in self._leads(paper)]
        return list(dict.fromkeys(self._failed[paper] + passed_over)) or ["no open-access copy is known"]

    def _why_untried(self, paper: str, route: Route) -> str:
        if not self._may_fetch(paper):
            return "the run is offline"
        if route == "openalex_copy" and not self._run.settings.openalex_key:
            return "it needs a free key in LITDECK_OPENALEX_KEY"
        return self.closed_routes.get(route, "the plans leave it out")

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
        self._run.warn(
            f"“{candidate.paper.title}” was taken from the reserve in place of a paper that was not to be had."
        )
        save_ledger(self._run, ledger)
        return candidate.paper.id

    async def index(self, paper: str) -> None:
        async with self._run.workers.turn():
            await self._index(paper)
        self._settle()

    async def _index(self, paper: str) -> None:
        document = self._folder.document(paper).load()
        notice = f"> {SAMPLE_NOTICE}\n\n" if is_sample(document) else ""
        write_atomically(self._folder.text(paper), notice + to_markdown(document))
        embedding = await self._run.embedding()
        if not is_indexed(paper, self._folder.index, embedding):
            try:
                index = await cached_index(document, embedding, self._run.workers, self._run.settings.cache_dir)
                write_atomically(index_file(paper, self._folder.index), index)
            except WorkerLost as error:
                reading = self._folder.reading(paper)
                self._folder.attempts(paper).save(
                    self._attempts(paper).model_copy(update={"unindexed": reading.load()})
                )
                reading.save(Reading(outcome="lost", failures=[f"indexing failed: {error}"], may_pass=True))

    def _settle(self) -> None:
        self._settled += 1
        self._run.progress(done=self._settled, total=len(self._papers))

    def publish(self) -> int:
        """Write research.json and the list of papers to fetch by hand; return how many papers have a text."""
        papers, sample, failures = [], False, set()
        # In the ledger's order, which does not depend on when a stand-in came.
        for paper in (candidate.paper for candidate in self._folder.ledger.load().chosen()):
            reading = self._folder.reading(paper.id).load()
            failures |= {f"{failure.replace(': ', CLOSED_ROUTE, 1)}." for failure in reading.failures}
            if reading.outcome in ("full_text", "abstract"):
                why = reading.failures if reading.outcome == "abstract" else []
                how = {"file": reading.file, "read_from": reading.outcome, "why_no_full_text": why, "page_text": ""}
                papers.append(paper.model_copy(update=how))
                sample = sample or is_sample(self._folder.document(paper.id).load())
        withdraw(self._run, lambda warning: CLOSED_ROUTE in warning and warning not in failures)
        notice = SAMPLE_NOTICE if sample else None
        if self._folder.research.exists() and _texts(self._folder.research.load().papers) != _texts(papers):
            self._folder.relations.discard()  # they were found among other papers
        self._folder.research.save(
            Research(research_question=self._run.manifest.question, papers=papers, notice=notice)
        )
        (self._folder.path / BY_HAND_FILE).unlink(missing_ok=True)
        if wanted := to_fetch_by_hand(papers, unread_papers(self._folder)):
            write_atomically(self._folder.path / BY_HAND_FILE, as_text(wanted))
        abstracts = sum(paper.read_from == "abstract" for paper in papers)
        self._run.progress(counted(len(papers), "paper") + (f", {abstracts} by abstract alone" if abstracts else ""))
        return len(papers)
