import pytest

from litdeck.services.claims.choosing import Selection
from litdeck.services.claims.citing import Catalogue
from litdeck.services.claims.drawing import readable
from litdeck.services.claims.focus import Focus
from litdeck.services.claims.models import Claim
from litdeck.services.claims.profiling import profile_of
from litdeck.services.claims.relating import relate
from litdeck.services.reading.models import Document
from litdeck.services.sources.models import Paper
from litdeck.tests.services.evidence.papers import section

EARLY = Paper(id="early", title="Felted kiln jackets", authors=["Ida Roe", "A Poe", "B Loe"], source="user")
LATE = Paper(id="late", title="Kilns in the rain", source="user")
ENTRY = "Roe, I., Poe, A. and Loe, B. (2011). Felted kiln jackets. Kiln Letters 3."


def related(sentence):
    early = "We propose KilnWrap, a felted jacket. KilnWrap is cheap. KilnWrap saves wood."
    documents = {
        "early": Document(sections=[section("Abstract", early)]),
        "late": Document(sections=[section("Discussion", sentence)], references=["Doe (2001). Clay.", ENTRY]),
    }
    return relate([EARLY, LATE], documents, "How can kilns burn less wood?")


@pytest.mark.parametrize("mark", ["an older jacket [2]", "Roe et al. (2011)", "KilnWrap"])
def test_a_later_paper_is_heard_on_an_earlier_one(mark):
    found = related(f"Our results contradict the savings reported for {mark} in every wet firing.")
    assert found.names == {"early": "KilnWrap"}
    assert [(link.paper, link.cited) for link in found.cites] == [("late", "early")]
    assert [(remark.paper, remark.kind, remark.about) for remark in found.remarks] == [("late", "remark", "early")]


@pytest.mark.parametrize(
    "sentence",
    [
        "Jackets of many kinds have been fitted to kilns over the years [1, 2].",
        "Our results contradict the savings reported by Roe et al. (2015) in every wet firing.",
    ],
)
def test_a_bare_citation_or_another_work_is_no_remark(sentence):
    assert related(sentence).remarks == []


def test_a_title_inside_a_longer_one_is_not_cited():
    assert Catalogue([EARLY]).match(ENTRY) == EARLY
    assert Catalogue([EARLY]).match(ENTRY.replace("jackets", "jackets revisited")) is None


@pytest.mark.parametrize(
    ("text", "design", "data"),
    [
        (
            "In a randomised crossover trial we enrolled 80 older adults.",
            "randomised crossover trial",
            "80 older adults",
        ),
        ("We assigned 40 patients to tea and 38 patients to water.", None, None),
        ("We screened 900 patients for this study.", None, None),
    ],
)
def test_design_and_size_are_the_papers_words_or_nothing(text, design, data):
    profile = profile_of(LATE, Document(sections=[section("Abstract", text)]))
    assert [detail and detail.text for detail in (profile.design, profile.data)] == [design, data]


def test_a_runner_up_takes_the_place_of_the_claim_it_replaces():
    a, b, c, x = (Claim(id=n, paper="p", kind="finding", text=n, quote=n, page=1, section="") for n in "abcx")
    swapped, longer = Selection([a, b, c], [x]), Selection([a], [x])
    swapped.choose(drop=[c, a], keep=[x])
    longer.choose(drop=[], keep=longer.named(["x", "unknown"]))
    assert (swapped.claims(), longer.claims()) == ([b, x], [a, x])


def test_acronyms_are_spelt_out_but_the_methods_name_is_not():
    acronyms = {"SM": "soil moisture", "KW": "kiln wrap"}
    assert readable("Using KW raised the SM.", acronyms, "KW") == "Using KW raised the soil moisture (SM)."


def test_the_question_is_met_by_a_synonym_and_not_by_a_term_of_art():
    focus = Focus("How can kilns be made more efficient?", ["Kilns are hot.", *["Filter efficiency rose."] * 4])
    assert focus.is_met_by("Heat losses fell.")
    assert not focus.is_met_by("Filter efficiency rose.")
