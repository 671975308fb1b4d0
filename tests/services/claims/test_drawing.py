import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litdeck.services.claims.candidates import PaperEvidence
from litdeck.services.claims.drawing import extract_claims, gather_evidence
from litdeck.services.claims.fitness import figure_in, is_statement, points_back, tells_of_others
from litdeck.services.claims.focus import Focus
from litdeck.services.evidence.sentences import split_document
from litdeck.services.questions.models import Understanding
from litdeck.services.reading.models import Document
from litdeck.services.sources.models import Paper
from litdeck.tests.services.evidence.papers import BEES, MODEL, section

QUESTION = "How do flower strips affect winter survival?"


def gather(document, model=None, question=QUESTION):
    paper = Paper(id="p", title=document.title or "A paper", source="user")
    paragraphs = [paragraph for part in document.sections for paragraph in part.paragraphs]
    pages = range(1, max((paragraph.page or 0 for paragraph in paragraphs), default=0) + 1)
    printed = ["\n".join(paragraph.text for paragraph in paragraphs if paragraph.page == page) for page in pages]
    document = document.model_copy(update={"page_texts": printed})
    with tempfile.TemporaryDirectory() as folder:
        understanding = Understanding(question=question, topic=question, keywords=[])
        return gather_evidence(paper, document, understanding, model, Path(folder))


def drawn(*sections, **options):
    return extract_claims(gather(Document(sections=list(sections)), **options)).claims


@pytest.mark.parametrize("model", [MODEL, None])
def test_each_kind_is_drawn_with_its_page(model):
    claims = extract_claims(gather(BEES, model)).claims
    assert sorted((claim.kind, claim.page, claim.text[:28]) for claim in claims) == [
        ("aim", 1, "Little is known about how la"),
        ("finding", 1, "Colonies beside strips raise"),
        ("finding", 3, "Honey stores in October were"),
        ("finding", 3, "Winter survival improved on "),
        ("future_work", 4, "Future work should test seed"),
        ("limit", 4, "A limitation of our study is"),
        ("method", 1, "We randomly assigned 60 apia"),
    ]
    assert [claim.id for claim in claims] == [f"p-{number}" for number in range(1, 8)]
    (survival,) = [claim for claim in claims if "survival" in claim.text]
    assert survival.on_question
    assert survival.text.endswith("However, the gain vanished on farms that sprayed insecticide.")
    (pictured,) = [claim for claim in claims if claim.figure]
    assert (pictured.figure, "Fig. 1" in pictured.quote, "Fig. 1" in pictured.text) == ("Figure 1", True, False)


def test_evidence_survives_json():
    evidence = gather(BEES, MODEL)
    assert evidence.candidates
    assert PaperEvidence.model_validate_json(evidence.model_dump_json()) == evidence


@pytest.mark.parametrize("heading", ["Abstract", ""])
def test_a_bare_abstract_with_verbs_of_its_own_field(heading):
    text = (
        "Many kilns waste heat through their walls. We wrapped twelve pottery kilns in felted basalt for one season. "
        "Wrapped kilns burned a third less wood in every firing."
    )
    claims = drawn(section(heading, text))
    assert [(claim.kind, claim.text.split()[1], claim.page) for claim in claims] == [
        ("method", "wrapped", None),
        ("finding", "kilns", None),
    ]


def test_a_trial_leads_with_its_design_and_its_conclusion():
    text = (
        "Objective: To assess whether nettle tea eases gout. Methods: Pain was scored daily on a ten-point scale. "
        "In all, 80 adults were randomised to tea or hot water. Results: Swelling was lower with tea (p = 0.04). "
        "Conclusions: Nettle tea did not reduce pain more than hot water."
    )
    firsts = {claim.kind: claim.quote for claim in reversed(drawn(section("Abstract", text)))}
    assert firsts == {
        "aim": "To assess whether nettle tea eases gout.",
        "method": "In all, 80 adults were randomised to tea or hot water.",
        "finding": "Nettle tea did not reduce pain more than hot water.",
    }


def test_a_finding_gives_way_to_the_same_one_with_a_figure():
    abstract = section(
        "Abstract", "We dyed forty wool samples with walnut husks. Alum reduced fading by 35% in sunlight."
    )
    results = section("Results", "In sunlight, alum reduced the fading of dyed wool by 35% (Figure 1).")
    evidence = gather(Document(sections=[abstract, results], figures=BEES.figures))
    assert [claim.figure for claim in extract_claims(evidence).claims if claim.kind == "finding"] == ["Figure 1"]


def test_nothing_is_claimed_from_background_or_nothing():
    assert drawn() == []
    assert drawn(BEES.sections[1], BEES.sections[-1]) == []


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from([s.text for s in split_document(BEES)]) | st.text(max_size=9)), max_size=4))
def test_quotes_are_verbatim_in_any_order_of_sentences(paragraphs):
    headings = ["Abstract", "Introduction", "Results", "Conclusion"]
    sections = [section(heading, " ".join(texts)) for heading, texts in zip(headings, paragraphs, strict=False)]
    for claim in drawn(*sections):
        assert claim.quote in sections[headings.index(claim.section)].paragraphs[0].text


@pytest.mark.parametrize(
    "text",
    [
        "Does the coating last longer than paint does?",
        "and the coating lasted longer than the paint did.",
        "The results of all trials are summarised in Table 2.",
        "In Section 4 we show that the coating lasts longer.",
        "We find that L(θ) = ∑ f(x) is lower than before.",
        "Coating 12.1 13.4 15.0 9.2 8.8 7.1 paint 3.3 2.0.",
    ],
)
def test_what_is_no_statement(text):
    assert not is_statement(text)


def test_statistics_and_units_are_not_formulas():
    assert is_statement("Beams 10 m long sagged within 2 h and broke within 5 h of loading.")
    assert is_statement("Pain was lower with tea than with water (n = 40, p = 0.01, OR = 0.6).")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Doe et al. (2019) found that tea eases gout.", True),
        ("Tea has been shown to ease gout.", True),
        ("Our brew works better than those in previous studies.", False),
        ("Unlike earlier work, we brew the tea cold.", False),
    ],
)
def test_work_of_others(text, expected):
    assert tells_of_others(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("These results favour tea.", True),
        ("We found that it eases gout.", True),
        ("Pain fell with the latter.", True),
        ("This open-label trial compared two teas.", False),
        ("It is likely that tea helps.", False),
        ("Instead of tea, we gave water.", False),
    ],
)
def test_pointing_back(text, expected):
    assert points_back(text) == expected


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("It rose (Table 1, Fig. 2b).", "Figure 2"),
        ("It rose (Table 1).", "Table 1"),
        ("It rose (Figure 21).", None),
        ("It rose (Supplementary Figure 2).", None),
    ],
)
def test_figure_links(text, label):
    assert figure_in(text, ["Figure 2", "Table 1"]) == label


@pytest.mark.parametrize(
    ("question", "on", "off"),
    [
        ("How can slopes be made more stable?", "Roots cured the instability.", "Slopes were steep."),
        ("What improves the stability of slopes?", "Roots stabilise soil.", "Slopes were steep."),
        ("Do crop models generalise to new regions?", "Its generalization was poor.", "Crop models generally ran."),
        ("How does sleep affect memory in adolescents?", "Memories faded.", "Adolescents got little sleep."),
    ],
)
def test_a_sentence_is_on_the_question_only_if_it_meets_its_focus(question, on, off):
    focus = Focus(question, [on, off])
    assert (focus.is_met_by(on), focus.is_met_by(off)) == (True, False)


def test_a_paper_on_another_subject_is_never_on_the_question():
    assert not Focus("How does sleep affect memory?", ["The chip has more memory."]).is_met_by("Memory grew.")
