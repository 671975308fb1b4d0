"""Running the real agents from a test, and reading what they left behind."""

import contextlib
from pathlib import Path

from pptx import Presentation

from litdeck.agents.plans import library_of
from litdeck.agents.runner import conduct
from litdeck.agents.server import embedded_server
from litdeck.services.demo.catalogue import DEMO_QUESTION, SAMPLES
from litdeck.services.errors import WaitingAtGate
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.models import Decision
from litdeck.services.runs.trace import read_trace
from litdeck.services.stages.starting import Request, start_run
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.standins.openalex import work

TWO_PAPERS = ("sensor_network", "night_traverses")
ON_TOPIC = (*TWO_PAPERS, "satellite_survey", "drought", "shade_simulation", "spacing_simulation")


def sample(stem):
    return SAMPLES / f"{stem}.pdf"


def sample_work(openalex, number, stem, **changes):
    """Add a sample paper to the stand-in, with its PDF."""
    paper = demo_papers()[stem]
    fields = {
        "title": paper.title,
        "abstract": " ".join(paper.abstract.split()),
        "authors": paper.authors,
        "year": paper.year,
        "pdf_urls": [openalex.publish(f"{stem}.pdf", sample(stem).read_bytes())],
    }
    openalex.works.append(work(number, **fields | changes))


class ScriptedUser:
    """Each keyword is a gate, with an async function from the folder to the changes made there."""

    def __init__(self, **answers):
        self.answers = answers
        self.asked = []
        self.events = []

    def notify(self, event):
        self.events.append(event)

    async def decide(self, gate, folder):
        self.asked.append(gate)
        changes = await self.answers[gate](folder) if gate in self.answers else {}
        return Decision(gate=gate, **changes)


class Bench:
    def __init__(self, settings, workers, scratch):
        self.settings = settings
        self.workers = workers
        self.scratch = scratch
        self.path = None

    @property
    def folder(self):
        """The latest run, read afresh."""
        return RunFolder(self.path)

    def set(self, **changes):
        self.settings = self.settings.model_copy(update=changes)

    def edit_plan(self, role, old, new):
        plans = self.scratch / "plans"
        plans.mkdir(exist_ok=True)
        source = library_of(role, plans).read_text()
        assert old in source
        (plans / f"{role}.asl").write_text(source.replace(old, new))
        self.set(plans_dir=plans)

    def start(self, question=DEMO_QUESTION, papers=TWO_PAPERS, offline=True, **request):
        paths = [paper if isinstance(paper, Path) else sample(paper) for paper in papers]
        self.path = start_run(Request(question=question, papers=paths, offline=offline, **request), self.settings).path

    async def review(self, question=DEMO_QUESTION, papers=TWO_PAPERS, offline=True, user=None, **request):
        self.start(question, papers, offline, **request)
        return await self.resume(user)

    async def search(self, openalex, question, papers=(), user=None, sources=("openalex",), **request):
        self.set(openalex_url=openalex.url)
        return await self.review(question, papers, offline=False, user=user, sources=sources, **request)

    async def screened(self):
        """Go on as far as the papers gate."""

        async def leave(folder):
            raise WaitingAtGate("later")

        with contextlib.suppress(WaitingAtGate):
            await self.resume(ScriptedUser(papers=leave))
        return self.folder

    async def resume(self, user=None):
        async with embedded_server() as address:
            await conduct(self.folder, self.settings, user or ScriptedUser(), address, self.workers)
        return self.folder


def traced(folder, event):
    return [line for line in read_trace(folder.trace) if line.event == event]


def message_types(folder):
    return [line.type for line in traced(folder, "message")]


def plans_chosen(folder):
    return [line.plan for line in traced(folder, "plan")]


def slide_texts(folder):
    slides = Presentation(folder.pptx).slides
    return [" ".join(text.text or "" for text in slide.element.xpath(".//a:t")) for slide in slides]
