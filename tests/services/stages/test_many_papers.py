"""What must hold however many papers there are. Counted, never timed."""

import asyncio
import weakref

import pytest

from litdeck.services.claims import citing
from litdeck.services.claims.candidates import PaperEvidence
from litdeck.services.claims.relating import relate
from litdeck.services.deck.framing import caution
from litdeck.services.deck.material import Material
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.reading.models import Document
from litdeck.services.runs.models import Research
from litdeck.services.runs.on_demand import Documents, Texts
from litdeck.services.stages import claiming, reviewing
from litdeck.services.stages.per_paper import MOST_IN_CHECK
from litdeck.services.stages.run import Run
from litdeck.services.writing import themes
from litdeck.services.writing.report import write_report
from litdeck.tests.services.deck.reviews import paper, review
from litdeck.tests.services.evidence.papers import section

COUNT = 40
TITLE = "Summer temperatures under the planted roofs of district {}"


def titled(number):
    return paper(number, title=TITLE.format(number))


def document(number):
    """It cites the paper before it."""
    said = "Our results contradict the cooling reported for an older roof [1] in every dry summer."
    return Document(
        sections=[section("Discussion", said)], references=[f"Ada (2015). {TITLE.format((number - 1) % COUNT)}."]
    )


@pytest.fixture
def run(bench, monkeypatch):
    """With forty papers that have been read, and no embedding model."""

    async def no_model(_):
        return None

    monkeypatch.setattr(Run, "embedding", no_model)
    bench.start(papers=["drought"])
    folder, papers = bench.folder, list(map(titled, range(COUNT)))
    folder.research.save(Research(research_question="Roofs?", papers=papers))
    folder.understanding.save(review(1).understanding)
    for number, record in enumerate(papers):
        folder.document(record.id).save(document(number))
    return Run(folder, bench.settings, bench.workers, lambda event: None)


class Crowd:
    """Stands in for a slow call, and notes how many were in it at once."""

    def __init__(self, answer):
        self.answer, self.now, self.most, self.calls = answer, 0, 0, 0

    async def __call__(self, *arguments):
        self.now, self.calls = self.now + 1, self.calls + 1
        self.most = max(self.most, self.now)
        await asyncio.sleep(0.005)
        self.now -= 1
        return self.answer(*arguments)


async def test_papers_wait_on_disk_for_their_claims_and_are_not_ranked_twice(run, monkeypatch):
    worker = Crowd(lambda seconds, task, record, *_: PaperEvidence(paper=record.id, title="", question=""))
    check = Crowd(lambda *_: claiming.CheckedClaims())
    monkeypatch.setattr(run.workers, "run", worker)
    monkeypatch.setattr(claiming, "_check_drafts", check)
    work = claiming.Claiming(run)
    for _ in range(2):
        await asyncio.gather(*map(work.extract, work.papers()))
    await asyncio.gather(*(claiming.check_paper(run, name) for name in work.papers()))
    assert (worker.calls, check.calls) == (COUNT, COUNT)
    assert worker.most <= run.workers.side_by_side
    assert check.most == MOST_IN_CHECK


def test_relating_holds_one_paper_at_a_time(run):
    alive, most = [], 0

    class Watched(Documents):
        def __getitem__(self, key):
            nonlocal most
            alive.append(weakref.ref(found := super().__getitem__(key)))
            most = max(most, sum(held() is not None for held in alive))
            return found

    papers = run.folder.research.load().papers
    found = relate(papers, Watched({it.id: run.folder.document(it.id).path for it in papers}), "roofs")
    assert [(it.paper, it.about) for it in found.remarks] == [(f"p{n}", f"p{(n - 1) % COUNT}") for n in range(COUNT)]
    assert most <= 2  # the one that is let go as the next is read


def test_texts_are_read_only_when_asked_for(run):
    texts = Texts({1: run.folder.document("p1").path, 2: run.folder.path / "not there"})
    assert (list(texts), 2 in texts, texts.get(3)) == ([1, 2], True, None)
    assert texts[1] == document(1).text


def test_a_reference_is_not_tried_against_every_title_that_begins_alike(monkeypatch):
    catalogue, squeezed, calls = citing.Catalogue(list(map(titled, range(500)))), citing.squeezed, []
    monkeypatch.setattr(citing, "squeezed", lambda text: calls.append(text) or squeezed(text))
    assert catalogue.match(f"Ada (2015). {TITLE.format(431)}.").id == "p431"
    assert len(calls) < 20


def test_a_trouble_that_many_papers_share_is_told_once(run):
    work, papers = claiming.Claiming(run), run.folder.research.load().papers
    for name in work.papers():
        work.note_fallback(name, "the model is away")
    assert len(run.manifest.warnings) == 11
    assert "further papers" in run.manifest.warnings[-1]
    reviewing._warn_of_thin_evidence(run, papers, review(6).claims)
    assert [warning.partition(",")[0] for warning in run.manifest.warnings[11:]] == ["No claim stands from 34 papers"]


@pytest.mark.parametrize(("addressing", "count", "thin"), [(2, 3, True), (3, 6, False), (4, 9, True), (5, 9, False)])
def test_the_run_the_report_and_the_deck_agree_on_thin_evidence(run, addressing, count, thin):
    given = review(count)
    for claim in given.claims:
        claim.on_question &= int(claim.paper[1:]) < addressing
    reviewing._warn_of_thin_evidence(run, given.papers, given.claims)
    told = bool(run.manifest.warnings), "**Warning:**" in write_report(given), bool(caution(Material(given)))
    assert told == (thin,) * 3


def test_a_paper_beyond_the_clustered_ones_joins_only_a_group_whose_name_it_uses(monkeypatch):
    monkeypatch.setattr(themes, "MOST_CLUSTERED", 10)
    subjects = ["soil moisture"] * 10 + ["wind speed"] * 9 + ["wind chimes"]
    papers = [paper(n, title=f"On the {subject} of streets", year=2000 + n) for n, subject in enumerate(subjects)]
    texts = {it.id: f"We measured the {subject}. " * 8 for it, subject in zip(papers, subjects, strict=True)}
    found = themes.group_papers(papers, texts, review(1).understanding)
    assert [(it.name, len(it.papers)) for it in found] == [
        ("Soil moisture", 10),
        ("Wind speed", 9),
        ("Other papers", 1),
    ]


def test_the_overview_of_many_papers_gives_the_size_of_each_group():
    slides = plan_outline(review(300)).slides
    table = next(slide.choices.visuals[0] for slide in slides if slide.kind == "overview")
    assert abs(len(slides) - 15) <= 1
    assert table.header == ["Group", "Papers", "For example"]
    assert [row[1].text for row in table.rows] == ["100"] * 3
