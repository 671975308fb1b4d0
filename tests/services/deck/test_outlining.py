from collections import Counter
from itertools import pairwise

import pytest

from litdeck.services.deck.models import Outline, Table
from litdeck.services.deck.outlining import plan_outline, with_references
from litdeck.services.errors import BadInput, NoEvidence
from litdeck.services.writing.models import PaperFigure
from litdeck.tests.services.deck.reviews import FIGURE, awkward, claim, paper, review


def of_kind(outline, kind):
    return [slide for slide in outline.slides if slide.kind == kind]


def only_finding(*claims, **changes):
    return of_kind(plan_outline(review(1, claims=list(claims), **{"figures": []} | changes)), "finding")[0]


def cited_without_reference(outline):
    cited = {paper for slide in outline.slides for paper in slide.papers}
    return cited - {paper for slide in of_kind(outline, "references") for paper in slide.papers}


def test_the_story_runs_from_the_question_to_the_references():
    outline = plan_outline(review())
    kinds = list(dict.fromkeys(slide.kind for slide in outline.slides))
    assert kinds == [
        *("title", "problem", "overview", "method", "timeline", "finding", "comparison", "limits", "closing"),
        "references",
    ]
    assert outline.slides[0].title == "How much do roofs cool a city in summer?"
    assert outline.model_dump_json().count("extracted") == 1
    assert Outline.model_validate_json(outline.model_dump_json()) == outline


@pytest.mark.parametrize(
    ("papers", "length"), [(6, 3), (6, 8), (6, 15), (6, 20), (12, 15), (200, 15), (1000, 5), (200, 60)]
)
def test_the_length_is_met_and_every_citation_has_its_reference(papers, length):
    outline = plan_outline(review(papers), length)
    assert abs(len(outline.slides) - length) <= (length >= 15)
    assert len({slide.title for slide in outline.slides}) == len(outline.slides)
    assert not cited_without_reference(outline)


def test_one_paper_is_not_padded_out():
    outline = plan_outline(review(1), 40)
    shown = [claim for slide in outline.slides if slide.kind != "closing" for claim in slide.claims]
    assert len(outline.slides) <= 10
    assert len(shown) == len(set(shown))


@pytest.mark.parametrize("length", [10, 15, 19])
def test_no_paper_gets_a_second_slide_before_each_has_one(length):
    findings = of_kind(plan_outline(review(), length), "finding")
    turns = Counter(slide.papers[0] for slide in findings)
    assert len(turns) == 6 or set(turns.values()) == {1}
    themes = [int(slide.papers[0][1:]) % 3 for slide in findings]
    assert themes == sorted(themes)


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5])
def test_a_journal_club_gives_each_paper_its_slides(count):
    findings = of_kind(plan_outline(review(4), slides_per_paper=count), "finding")
    turns = Counter(slide.papers[0] for slide in findings)
    assert len(turns) == 4
    assert all(min(count, 4) <= taken <= count for taken in turns.values())
    assert all(any(f"{key}-3" in slide.claims for slide in findings) for key in turns)


def test_a_claim_on_the_question_goes_first():
    aside = claim(0, 1, "finding", "The sensors that we bought were cheap to run through all of the summer.")
    answer = claim(0, 2, "finding", "Sedum roofs were far cooler than we had thought they could be.", on_question=True)
    assert only_finding(aside, answer).claims[0] == answer.id


def test_only_the_papers_own_words_are_quoted():
    text = "Roofs stayed cool."
    assert only_finding(claim(0, 1, "finding", text)).points[0].quoted
    assert not only_finding(claim(0, 1, "finding", text, written_by="model")).points[0].quoted


def test_the_figure_that_a_claim_points_to_beats_a_more_telling_one():
    figures = [
        PaperFigure(paper="p0", label=label, caption=f"{label}: {caption}", page=2, image=FIGURE)
        for label, caption in [("Figure 1", "Comparison of cool roofs."), ("Figure 7", "Photographs of the site.")]
    ]
    linked = only_finding(claim(0, 1, "finding", "Roofs stayed cool.", figure="Figure 7"), figures=figures)
    assert linked.visual.caption == "Figure 7 of Testera et al., 2015, p. 2: Photographs of the site."


@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        ([["Roof", "Heat"], ["Bare", "51"], ["Sedum", "44"]], True),
        ([["Roof", "Heat"], ["Bare"], ["Sedum", "44"]], False),
        ([["Roof", "Heat"], ["", "51"], ["Sedum", "44"]], False),
        ([["Roof", "Heat"], *[["Bare", "51"]] * 40], False),
    ],
)
def test_a_table_is_shown_whole_or_not_at_all(rows, shown):
    table = PaperFigure(paper="p0", label="Table 1", caption="Table 1. Results.", page=2, rows=rows)
    slide = only_finding(claim(0, 1, "finding", "Roofs stayed cool.", figure="Table 1"), figures=[table])
    assert isinstance(slide.visual, Table) is shown


def test_the_flow_adds_up_and_the_method_gives_sources_and_limits():
    [method] = of_kind(plan_outline(review()), "method")
    steps = method.visual.steps
    assert [step.count for step in steps] == [80, 8, 6, 36]
    for step, following in pairwise(steps[:3]):
        assert step.count - sum(int(loss.split()[0]) for loss in step.losses) == following.count
    assert [point.text for point in method.points][:2] == [
        "OpenAlex, 1 search on 2 March 2026.",
        "published in 2015 or later.",
    ]


def test_off_topic_papers_are_named_but_not_shown_and_abstracts_are_marked():
    papers = [paper(0), paper(1, read_from="abstract"), paper(2, title="Sea shanties", off_topic=True)]
    outline = plan_outline(review(3, papers=papers, warnings=["A bad key."]))
    assert not any("p2" in slide.papers for slide in outline.slides)
    [method] = of_kind(outline, "method")
    shown = " ".join(point.text for point in method.points)
    assert "Sea shanties" in shown
    assert "Only 2 papers address the question" in shown
    assert "A bad key" not in shown
    assert "A bad key" in method.notes
    assert all(("abstract only" in slide.kicker) == (slide.papers == ["p1"]) for slide in of_kind(outline, "finding"))


def test_a_claim_that_fits_no_slide_is_passed_over_not_cut():
    source = awkward()
    outline, texts = plan_outline(source), {claim.id: claim.text for claim in source.claims}
    points = [point for slide in of_kind(outline, "finding") for point in slide.points]
    assert "p0-2" in {point.claim for point in points}
    assert all(len(point.text) >= len(texts[point.claim]) - 2 for point in points)


def test_nothing_to_show_is_an_error():
    with pytest.raises(NoEvidence):
        plan_outline(review(claims=[]))
    with pytest.raises(BadInput):
        plan_outline(review(), 0)


def test_a_slide_keeps_its_key_when_the_deck_is_planned_again():
    short, long = plan_outline(review(), 8), plan_outline(review(), 22)
    titles = {slide.key: slide.title for slide in long.slides}
    assert len(titles) == len(long.slides)
    assert all(titles[slide.key] == slide.title for slide in short.slides)


def test_a_paper_in_focus_gets_more_room_in_a_deck_of_the_same_length():
    def slides_on(outline):
        return sum(slide.papers == ["p11"] for slide in of_kind(outline, "finding"))

    usual, focused = plan_outline(review(12)), plan_outline(review(12), focus=["p11", "unknown"])
    assert (slides_on(usual), len(usual.slides)) == (0, len(focused.slides))
    assert slides_on(focused) > 1


def test_references_are_rebuilt_for_the_slides_that_are_left():
    outline = plan_outline(review())
    kept = [slide for slide in outline.slides if slide.key in ("title:1", "finding:p1:1", "references:1")]
    rebuilt = with_references(Outline(slides=kept), review())
    assert [slide.papers for slide in of_kind(rebuilt, "references")] == [["p1"]]
    assert rebuilt.slides[-1].key == "references:1"


def test_references_put_the_family_name_first_and_outlast_any_record():
    papers = [
        paper(0, authors=["Anne-Marie B. van Tester", *[f"Bo Sample{n}" for n in range(49)]], read_from="abstract"),
        paper(1, title="A title without end " * 400),
    ]
    entries = [
        point.text for slide in of_kind(plan_outline(review(2, papers=papers)), "references") for point in slide.points
    ]
    assert entries[0].startswith("Testerb et al. (2016). Journal")
    assert entries[1].startswith("van Tester, A.-M. B., Sample0, B., Sample1, B., et al. (2015). Summer")
    assert entries[1].endswith("[Abstract only]")
