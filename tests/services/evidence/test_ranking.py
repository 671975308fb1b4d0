import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.evidence.acronyms import acronyms_in
from litdeck.services.evidence.asked import read_question, terms_of
from litdeck.services.evidence.indexing import index_paper, is_indexed
from litdeck.services.evidence.ranking import PaperTerms, rank_sentences
from litdeck.services.evidence.sentences import split_document
from litdeck.services.reading.models import Document
from litdeck.services.reading.plain import read_plain
from litdeck.tests.services.evidence.papers import BEES, BRIDGES, MODEL, section

PUMPS = Document(
    sections=[
        section("Introduction", "The seasonal performance factor (SPF) is a ratio of heat to power over a year."),
        section("Methods", "The SPF was measured with a flow meter in each of the houses."),
        section("Results", "The SPF was 12% higher in insulated houses.", "Noise was 9% lower in insulated houses."),
    ]
)


def ranked(question, document, model=None, found=()):
    papers = [PaperTerms("paper", split_document(document))]
    return [found.sentence for found in rank_sentences(question, papers, model, found)]


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("What is the seasonal performance factor?", "introduction"),
        ("How was the seasonal performance factor measured?", "methods"),
        ("Did the seasonal performance factor differ between houses?", "results"),
    ],
)
def test_the_kind_of_question_picks_among_sentences_on_one_subject(question, part):
    best = ranked(question, PUMPS)[0]
    assert (best.part, "SPF" in best.text) == (part, True)


def test_a_sentence_that_the_search_found_can_win_by_meaning_alone():
    everything = [("paper", sentence.number) for sentence in split_document(BEES)]
    assert ranked("Pesticides", BEES, MODEL) == []
    assert "insecticide" in ranked("Pesticides", BEES, MODEL, everything)[0].text


def test_boilerplate_is_never_ranked():
    assert ranked("Zebrafinch Trust", BEES) == []


def test_acronyms_need_their_letters():
    texts = ["Two heat interface units (HIUs) were made in Leeds (UK)."]
    assert acronyms_in(texts) == {"HIU": "heat interface units"}


def test_spellings_and_framing_do_not_count():
    assert terms_of("randomised behaviour, anaemia") == terms_of("randomized behavior, anemia")
    assert read_question("What do the authors report about brood?").terms == ["brood"]


@given(st.text())
def test_any_question_gives_a_ranking_in_order_without_repeats(question):
    found = rank_sentences(f"what is {question} strips", [PaperTerms("bees", split_document(BEES))], None)
    assert [r.score for r in found] == sorted((r.score for r in found), reverse=True)
    assert len({r.sentence.number for r in found}) == len(found) > 0


@pytest.mark.parametrize("mark", ["## ", ""])
def test_headings_written_as_paths_give_their_parts(mark):
    headings = ["Abstract > Background", "Abstract > Results", "Methods > Data analysis", "RESULTS > Yield"]
    text = "".join(f"{mark}{heading}\n\nThe plots were mown twice.\n\n" for heading in headings)
    sentences = split_document(read_plain(f"Mowing meadows\n\n{text}".encode()))
    assert [(s.part, s.abstract_part) for s in sentences] == [
        ("abstract", "related_work"),
        ("abstract", "results"),
        ("methods", None),
        ("results", None),
    ]


def test_an_index_counts_only_for_the_model_that_made_it(tmp_path):
    index_paper("plain", BRIDGES, None, tmp_path)
    index_paper("embedded", BRIDGES, MODEL, tmp_path)
    assert not is_indexed("plain", tmp_path, MODEL)
    assert is_indexed("embedded", tmp_path, MODEL)
    assert is_indexed("embedded", tmp_path, None)
    assert not is_indexed("embedded", tmp_path, MODEL.model_copy(update={"name": "another"}))
