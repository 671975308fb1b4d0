import csv
import io

import pytest

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.questions.understanding import understand
from litdeck.services.screening.closeness import closeness
from litdeck.services.screening.kinship import reconsider
from litdeck.services.screening.ledger import Assessment, Candidate, Ledger
from litdeck.services.screening.scoring import assess, summary_of
from litdeck.services.screening.wording import Vocabulary
from litdeck.services.sources.models import Paper

QUESTION = understand("Does vitamin D prevent hip fractures?", 2026)


def paper(title, id="p", source="openalex", **fields):
    return Paper(id=id, title=title, source=source, **fields)


def test_meaning_and_words_order_the_papers_and_each_reason_is_its_own():
    papers = [
        paper("Vitamin D for the prevention of hip fracture"),
        paper("Cholecalciferol supplements and broken bones in the elderly"),
        paper("Hydraulic fractures in shale"),
    ]
    settings = Settings()
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    distances = closeness(model, [QUESTION.topic], list(map(summary_of, papers)))
    results = [assess(record, QUESTION, distance) for record, distance in zip(papers, distances, strict=True)]
    assert results[0].score > results[1].score > results[2].score
    assert (results[0].verdict, results[2].verdict) == ("include", "exclude")
    assert len({result.reason for result in results}) == 3


def test_a_retracted_paper_is_excluded():
    result = assess(paper("Vitamin D prevents hip fractures", retracted=True), QUESTION, None)
    assert result.verdict == "exclude"
    assert "retracted" in result.reason


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("stable", "its stability", True),
        ("generalise", "generalization", True),
        ("RL", "deep reinforcement learning", True),
        ("heat", "heavy", False),
        ("cell", "cellulose", False),
    ],
)
def test_word_forms(term, text, found):
    assert Vocabulary(text).has(term) is found


def test_an_own_paper_that_uses_the_questions_phrase_is_not_flagged():
    doubted = Assessment(score=0.2, verdict="exclude", reason="Far.")
    body = "A hip fracture is costly. Hip fractures recur."
    assert reconsider(doubted, QUESTION.keywords, body, None).verdict == "include"
    assert reconsider(doubted, QUESTION.keywords, "Shale fractures.", 3.0).verdict == "exclude"


def test_own_papers_are_always_chosen_and_the_table_runs_no_formula():
    relevant = Assessment(score=0.9, verdict="include", reason="Close.")
    ledger = Ledger(
        candidates=[
            Candidate(paper=paper("=cmd()", "own", "user")),
            Candidate(paper=paper("Closed", "closed", relevance_score=0.85), assessment=relevant),
            Candidate(paper=paper("Open", "open", relevance_score=0.8, pdf_urls=["x"]), assessment=relevant),
        ]
    )
    ledger.choose(1)
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(ledger.as_csv()))}
    assert [name for name, row in rows.items() if row["decision"] == "include"] == ["open", "own"]
    assert "--max-papers" in rows["closed"]["reason"]
    assert rows["own"]["title"] == "'=cmd()"
