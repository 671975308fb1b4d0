import pytest

from litdeck.services.answering.answers import NO_ANSWER, answer_questions
from litdeck.services.answering.shelf import Shelf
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
