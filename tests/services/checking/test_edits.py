import pytest

from litdeck.services.checking.edits import name_authors, tidy


@pytest.mark.parametrize(
    ("sentence", "tidied"),
    [
        ("Moreover, we show that mulch cuts water use [3, 7–9].", "Mulch cuts water use."),
        ("Mulch [1], [2] and shade [4] cut water use.", "Mulch and shade cut water use."),
        ("Mulch (Ito et al., 2019; 2020; van Dam & Roe, 2001a) helps.", "Mulch helps."),
        ("Drip lines (DL; Ito et al., 2019) help (p < 0.05; Fig. 2).", "Drip lines (DL) help (p < 0.05)."),
        ("As shown in Table 3, pH fell (see Fig. 2(a)).", "pH fell."),
        ("Figure 2b shows that mBERT wins, as shown in Tables 1 and 2.", "mBERT wins."),
        ("In this paper, we propose a probe.", "We propose a probe."),
        ("Here we show that k-means fails.", "k-means fails."),
        ("We found that, in summer, a probe drifts.", "In summer, a probe drifts."),
        ("However, yield rose. However, cost rose too.", "Yield rose. However, cost rose too."),
    ],
)
def test_marks_pointers_and_lead_ins_go(sentence, tidied):
    assert tidy(sentence) == tidied


@pytest.mark.parametrize(
    "sentence",
    [
        "Our results suggest that mulch helps.",
        "The results indicate that mulch helps.",
        "In general, mulch helps.",
        "In our experiments, mulch helps.",
        "In addition to shade, mulch helps.",
        "We show that mulch helps and that shade does not.",
        "The gain was 2 (95% CI [1, 3]).",
        "Scores lie in [0, 1].",
        "The stay was 5 [3-7] in that ward.",
        "We follow the method of [3] and [4].",
        "[3] proposed a probe.",
        "Years later, [3] proposed a probe, while [4] did not.",
        "Ito et al. (2019) proposed a probe.",
        "We build on (Ito et al., 2019).",
        "Demand peaked (January, 2020) and fell (2021).",
        "The entry x[1] is largest.",
        "Yield rose (Table 2 excludes dry years).",
    ],
)
def test_hedges_conditions_intervals_and_grammar_stay(sentence):
    assert tidy(sentence) == sentence


@pytest.mark.parametrize(
    ("text", "name", "named"),
    [
        ("We propose a probe.", "Ito et al.", "Ito et al. propose a probe."),
        ("We also study drift.", "Ito", "Ito also studies drift."),
        ("We apply our probe.", "Ito", "Ito applies their probe."),
        ("To cut drift, we used a probe.", "Ito", "To cut drift, Ito used a probe."),
        ("We have built a probe.", "Ito", "Ito has built a probe."),
        ("We build and test a probe.", "Ito and Roe", "Ito and Roe build and test a probe."),
        ("Our probe drifts less.", "Ito et al.", "Ito et al.’s probe drifts less."),
        ("We build and test a probe.", "Ito", None),
        ("We can see a drift.", "Ito et al.", None),
        ("We beat ours.", "Ito et al.", None),
        ("The US probe drifts.", "Ito et al.", None),
    ],
)
def test_naming_the_authors(text, name, named):
    assert name_authors(text, name) == named
