import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.evidence.parts import parts_of
from litdeck.services.evidence.sentences import LONGEST_SENTENCE, sentence_spans, split_document
from litdeck.services.reading.models import Document, Paragraph, Section
from litdeck.tests.services.evidence.papers import section


def split(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Doe et al. (2020) saw it in Fig. 2 and Eq. 3.", "It rose by 2.5 mm."],
        ["Some crops, e.g. Barley, grew (4.1 vs. 3.2).", "Others did not."],
        ["It was built by J. R. Doe in the U.S. Navy.", "We gave vitamin C.", "The pain eased."],
        ["It follows Doe et al.", "We differ."],
        ["Cultures of E. coli grew at 37 °C.", "Growth took 5 ms.", "Cells died."],
        ["It is known.12,13", "Rates vary. [4]", "Why?", "pH matters."],
        ["It ranked No. 1 that year.", "They said “it works.”", "40 people agreed."],
        ["1. Plant the seeds.", "Water them."],
    ],
)
def test_scientific_prose(sentences):
    assert split(" ".join(sentences)) == sentences


@given(
    st.lists(st.sampled_from([*"aB1.?!()[]•” \n", "et al.", "Fig.", "The ", ". "]) | st.text(max_size=3)).map("".join)
)
def test_sentences_hold_all_of_the_text_in_order(text):
    pieces = split(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() for piece in pieces)


@pytest.mark.parametrize("unit", ["x", "word ", "A. ", "[1", ". "])
def test_endless_text_is_cut(unit):
    assert max(map(len, split(unit * 30_000))) <= LONGEST_SENTENCE


def test_a_sentence_has_the_page_on_which_it_starts():
    text = "It starts here and runs over. It starts on the next page."
    paragraph = Paragraph(text=text, page=3, page_breaks=[text.index("runs")])
    sentences = split_document(Document(sections=[Section(heading="Results", paragraphs=[paragraph, paragraph])]))
    assert [(s.number, s.page, s.paragraph, s.adjoins) for s in sentences] == [
        (1, 3, 1, False),
        (2, 4, 1, True),
        (3, 3, 2, False),
        (4, 4, 2, True),
    ]


def test_labels_of_a_structured_abstract_are_kept_apart_from_its_sentences():
    text = "Background: Gout hurts. METHODS. We gave tea. Results: Pain fell. Sleep improved."
    sentences = split_document(Document(sections=[section("Abstract", text)]))
    assert [(s.text, s.abstract_part, s.adjoins) for s in sentences] == [
        ("Gout hurts.", "related_work", False),
        ("We gave tea.", "methods", False),
        ("Pain fell.", "results", False),
        ("Sleep improved.", "results", True),
    ]


@pytest.mark.parametrize(
    "outline",
    [
        [
            ("Abstract", 1, "abstract"),
            ("Results", 2, "abstract"),
            ("Background", 1, "introduction"),
            ("Patients and methods", 1, "methods"),
            ("Statistical analysis", 2, "methods"),
            ("Results", 1, "results"),
            ("Adverse events", 2, "results"),
            ("Discussion", 1, "discussion"),
            ("Competing interests", 1, "boilerplate"),
        ],
        [
            ("1 Introduction", 1, "introduction"),
            ("2 Background", 1, "related_work"),
            ("3 Folded Trees", 1, "methods"),
            ("4 Experiments", 1, "results"),
            ("4.1 Setup", 2, "methods"),
            ("4.2 Deep trees", 2, "results"),
            ("5 Conclusion", 1, "conclusion"),
            ("Limitations", 1, "discussion"),
            ("Proofs", 1, "appendix"),
            ("More results", 1, "appendix"),
        ],
    ],
)
def test_parts(outline):
    sections = [Section(heading=heading, level=level) for heading, level, _ in outline]
    assert parts_of(sections) == [part for _, _, part in outline]
