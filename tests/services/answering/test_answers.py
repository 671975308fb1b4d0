import pytest

from litdeck.services.answering.answers import NO_ANSWER, Answerer, answer_questions
from litdeck.services.answering.shelf import Shelf
from litdeck.services.claims.models import Relations
from litdeck.services.runs.folder import RunFolder
from litdeck.tests.services.evidence.papers import BEES, BRIDGES, MODEL

PAGES = [
    "\n".join(p.text for section in BEES.sections for p in section.paragraphs if p.page == page) for page in range(1, 5)
]
STORES = "Were honey stores higher in October?"


def ask(question, folder, pages=PAGES, model=None):
    shelf = Shelf(documents=folder, index=folder, model=model)
    shelf.add("bees", BEES.model_copy(update={"page_texts": pages}))
    shelf.add("bridges", BRIDGES)
    return answer_questions([question], ["bridges", "bees"], shelf)[0]


@pytest.mark.parametrize("model", [MODEL, None])
def test_the_answer_quotes_the_right_paper_and_page(tmp_path, model):
    answer = ask(STORES, tmp_path, model=model)
    citation = answer.citations[0]
    assert (citation.paper, citation.page, "5.2 kg" in citation.quote) == ("bees", 3, True)
    assert f"“{citation.quote}” (bees, p. 3)" in answer.answer


def test_a_sentence_that_is_not_on_its_page_is_not_cited(tmp_path):
    answer = ask(STORES, tmp_path, pages=[page.replace("5.2", "7.9") for page in PAGES])
    assert "5.2 kg" in answer.passages[0].text
    assert "5.2 kg" not in answer.answer


@pytest.mark.parametrize("question", ["Who painted the Mona Lisa?", "Do earthquakes harm honey bees?", "", "?"])
def test_what_the_papers_do_not_answer_is_declined(tmp_path, question):
    answer = ask(question, tmp_path, model=MODEL)
    assert (answer.answer, answer.citations) == (NO_ANSWER, [])


@pytest.fixture(scope="module")
def answerer(tmp_path_factory):
    """A run's shelf, on which the paper about bridges is known by its method's name."""
    run = RunFolder(tmp_path_factory.mktemp("run"))
    run.relations.save(Relations(names={"bridges": "CableScan"}))
    shelf = Shelf(documents=run.work / "documents", index=run.index, model=MODEL)
    shelf.add("bees", BEES.model_copy(update={"page_texts": PAGES, "authors": ["Ada Imker"]}))
    shelf.add("bridges", BRIDGES)
    with Answerer(["bridges", "bees"], shelf) as opened:
        yield opened


@pytest.mark.parametrize(
    ("question", "paper", "fact"),
    [
        ("How many sites did CableScan inspect?", "bridges", "nine"),
        ("How often did Imker et al. weigh the hives?", "bees", "weekly"),
        ("Did winter survival improve?", "bees", "sprayed insecticide"),  # the caveat is in the next sentence
    ],
)
def test_the_first_quote_holds_the_fact(answerer, question, paper, fact):
    citation = answerer.answer(question).citations[0]
    assert (citation.paper, fact in citation.quote) == (paper, True)


@pytest.mark.parametrize(
    "question", ["How much brood did colonies raise in Tasmania?", "How much brood did colonies fed on caffeine raise?"]
)
def test_a_question_that_only_sounds_like_the_papers_is_declined(answerer, question):
    answer = answerer.answer(question)
    assert (answer.citations, answer.passages[0].paper) == ([], "bees")


def test_only_the_chosen_papers_are_searched(answerer):
    assert answerer.answer(STORES, papers=["bridges"]).citations == []
    assert {found.paper for found in answerer.search("honey", papers=["bridges"])} == {"bridges"}
    assert answerer.search("honey", papers=[]) == []


def test_a_keyword_must_be_there_and_a_meaning_need_not(answerer):
    assert answerer.search("oxidation", by="keyword") == []
    assert answerer.search("oxidation", by="meaning")[0].paper == "bridges"
    assert [found.page for found in answerer.search("insecticide", by="keyword")] == [3]
