import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litdeck.services.checking.edits import name_authors, spell_out, tidy
from litdeck.services.checking.models import Context
from litdeck.services.checking.rules import LONGEST_TEXT, check_by_rules
from litdeck.services.checking.tokens import written_numbers
from litdeck.services.text import one_line
from litdeck.tests.shared_data import DATA, needs_shared

CONTEXT = Context(authors=["Ito et al."], methods=["DripNet"], acronyms={"SM": "soil moisture"}, year=2021)
PIECES = [
    *["We show that ", "Moreover, ", "As shown in Table 3, ", "we ", "our ", "mulch ", "may ", "not ", "pH ", "in "],
    *["[3]", " [1, 2]", " (Ito et al., 2019)", " (see Fig. 2)", "5", ".2", ",000", "−", "%", ". ", ", ", "(", ")"],
]
sentences = st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join) | st.text().filter(one_line)


@settings(max_examples=400)
@given(sentences)
def test_a_tidied_sentence_passes_and_has_no_new_number(sentence):
    assert check_by_rules(tidy(sentence), sentence).supported
    assert written_numbers(tidy(sentence)) <= written_numbers(one_line(sentence))


@given(st.integers(0, 10**6), st.integers(1, 999))
def test_a_changed_number_never_passes(number, change):
    check = check_by_rules(f"Yield rose by {number + change} kg.", f"Yield rose by {number} kg.")
    assert (check.verdict, check.needs_judge) == ("refuted", False)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("We show that mulch helps.", "Moreover, we show that mulch helps [3] (Fig. 2)."),
        ("Mulch helps (Fig. 2).", "Moreover, mulch [3] helps (Fig. 2)."),
        ("Mulch helps.", "Mulch helps (Roe 2019)."),
        ("Ito et al. show that mulch helps.", "We show that mulch helps."),
        ("Ito et al. (2021) test their probe.", "In this paper, we test our probe."),
        ("The authors' probe drifts.", "Our probe drifts."),
        ("DripNet saves water.", "Our method saves water."),
        ("Soil moisture (SM) fell.", "SM fell."),
        ("Cost rose.", "Mulch may help. Moreover, cost rose."),
        ("Mulch helps. Cost rose.", "Mulch helps. Shade does not. Cost rose."),
        ("It took 1000 fine-tuning steps", "It took 1,000 ﬁne‐tuning steps."),
    ],
)
def test_edits_that_keep_the_meaning_pass(text, quote):
    assert check_by_rules(text, quote, CONTEXT).supported


@pytest.mark.parametrize("name", ["Ito", "Ito and Roe", "van Dam et al."])
@pytest.mark.parametrize("quote", ["We also apply our probe.", "Our probe drifts, so we have two."])
def test_named_authors_pass(name, quote):
    assert check_by_rules(name_authors(quote, name), quote, Context(authors=[name])).supported


@pytest.mark.parametrize(
    ("text", "quote", "reason"),
    [
        ("Yield rose 15%.", "Yield rose 1.5%.", "number 15"),
        ("Yield rose in five plots.", "Yield rose in four plots.", "“five”"),
        ("It took 30 days.", "It took thirty days.", "number 30"),
        ("Yield went from 5 to 3.", "Yield went from 3 to 5.", "where the quote says"),
        ("The slope was 0.4.", "The slope was −0.4.", "sign"),
        ("The pump draws 5 MW.", "The pump draws 5 mW.", "not 5 MW"),
        ("Yield rose (p > 0.05).", "Yield rose (p < 0.05).", "at most"),
        ("Savings reached 40%.", "Savings reached up to 40%.", "at most"),
        ("Mulch raised yield.", "Mulch never raised yield.", "negation"),
        ("Mulch didn't raise yield.", "Mulch raised yield.", "negation"),
        ("The gain was significant.", "The gain was insignificant.", "negation"),
        ("It is not only used indoors.", "It is only used indoors.", "negation"),
        ("Mulch lowered yield.", "Mulch raised yield.", "“lowered”"),
        ("Shade lowers cost and lowers yield.", "Shade lowers cost and raises yield.", "“lowers”"),
        ("Yield rose in Peru.", "Yield rose in Chile.", "Peru"),
        ("BM25 beats DPR.", "DPR beats BM25.", "BM25"),
        ("Mulch helps (Roe et al., 2019).", "Mulch helps (Dam et al., 2019).", "Roe"),
        ("Mulch raises yield.", "Mulch may raise yield.", "hedge"),
        ("Mulch raises yield.", "Our results suggest that mulch raises yield.", "hedge"),
        ("Mulch raises yield.", "Mulch often raises yield.", "often"),
        ("Mulch raises yield.", "Mulch raises yield if the soil is dry.", "condition"),
        ("Mulch raises yield.", "In the summer season, mulch raises yield.", "summer"),
        ("", "Mulch raises yield.", "empty"),
        ("Mulch helps.", "a" * (LONGEST_TEXT + 1), "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_changed_claim_fails_for_good(text, quote, reason):
    check = check_by_rules(text, quote, CONTEXT)
    assert not check.supported
    assert not check.needs_judge
    assert reason in check.reason


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Mulch raised yield by 12%.", "Yield was 12 percent higher with mulch."),
        ("Mulch may save water.", "Our data suggest that less water is needed with mulch."),
        ("Ito et al. (2021) built a cheap probe.", "We describe a probe that is cheap to build."),
        ("Yield was raised by mulch.", "Mulch raised yield. Shade may not matter."),
    ],
)
def test_a_rewording_is_left_to_a_judge(text, quote):
    check = check_by_rules(text, quote, CONTEXT)
    assert (check.supported, check.needs_judge) == (False, True)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Mulch helps.", "It is a myth that mulch helps."),
        ("Mulch was tried. It failed.", "Mulch was tried. So was shade. It failed."),
        ("Mulch helps.", "Mulch helps?"),
        ("Mulch [4] and shade [4] help.", "Mulch [3] and shade [4] help."),
        ("Roe et al. test a probe.", "We test a probe."),
        ("The loss was 10 2.", "The loss was 10²."),
    ],
)
def test_the_quotes_words_are_not_enough(text, quote):
    assert not check_by_rules(text, quote, CONTEXT).supported


@needs_shared
def test_no_false_claim_of_check_covid_passes():
    rows = [json.loads(line) for line in (DATA / "claims/check_covid.jsonl").read_text().splitlines()]
    false = [row for row in rows if row["label"] != "supported"]
    assert len(false) > 500
    assert not [row for row in false if check_by_rules(row["claim"], row["evidence"]).supported]


@pytest.mark.parametrize(
    ("text", "quote", "passes"),
    [
        ("DripNet beats DPR.", "Our method beats DPR.", True),
        ("In DripNet's trials, Ito and Roe (2020) saw drift.", "In our trials, we saw drift.", True),
        ("DripNet wins.", "We propose DripNet. Our method wins.", True),
        ("SoakNet wins.", "We propose DripNet. Our method wins.", False),
        ("DPR wins.", "Unlike our method, DPR is slow. Our method wins.", False),
        ("Nobody saw drift.", "We saw drift.", False),
        ("Roe et al. saw drift.", "Roe et al. built it. We saw drift.", False),
    ],
)
def test_with_no_paper_only_a_name_that_is_free_stands_for_we(text, quote, passes):
    assert check_by_rules(text, quote).supported == passes


def test_a_spelt_out_acronym_passes():
    spelt = spell_out("An SM probe showed that SM fell.", CONTEXT.acronyms)
    assert spelt == "A soil moisture (SM) probe showed that SM fell."
    assert check_by_rules(spelt, "An SM probe showed that SM fell.", CONTEXT).supported


def test_in_a_run_a_name_brings_no_number():
    assert not check_by_rules("Drip-2 wins.", "Our method wins.", Context(methods=["Drip-2"])).supported
