import re

import pytest

from litdeck.services.claims.models import Detail, Profile
from litdeck.services.deck.doubts import worth_checking
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.writing.models import Takeaway, Theme
from litdeck.tests.services.deck.reviews import claim, claims_of, family, paper, review


def slide_of(source, kind, length=15):
    return next(slide for slide in plan_outline(source, length).slides if slide.kind == kind)


def test_the_overview_follows_the_users_themes_and_names_every_paper():
    papers = [paper(number, read_from="abstract" if number == 7 else "full_text") for number in range(10)]
    themes = [Theme(name="Mine", papers=["p7"]), Theme(name="The rest", papers=[f"p{n}" for n in range(10)])]
    mine, rest = slide_of(review(10, papers=papers, themes=themes), "overview").visual.branches
    assert (mine.name, [it.source for it in mine.members]) == ("Mine", ["Testerh et al. (2017), abstract only"])
    assert len(rest.members) == 9


def test_abstract_only_stands_wherever_the_paper_is_named():
    papers = [paper(0, read_from="abstract"), *map(paper, range(1, 6))]
    shown = [
        slide.model_dump_json(include={"title", "kicker", "points", "visual", "source"})
        for slide in plan_outline(review(papers=papers), 25).slides
        if "p0" in slide.papers
    ]
    assert len(shown) > 6
    assert all(family(0) in text and "abstract only" in text.casefold() for text in shown)


def test_a_remark_is_shown_with_the_papers_own_words_and_no_verdict():
    weighing = claim(3, 7, "remark", "Unlike them, we saw warmer air at night above the street.", about="p0")
    passing = claim(3, 8, "remark", "We follow their protocol.", about="p1")
    outline = plan_outline(review(remarks=[passing, weighing]), 25)
    [slide] = [slide for slide in outline.slides if slide.kind == "remarks"]
    assert slide.title == "What a later paper says about Testera et al. (2015)"
    assert [row[1].claim for row in slide.visual.rows] == ["p0-4", "p3-7"]
    assert not any(re.search("agree|conflict|answer", slide.title) for slide in outline.slides)


def test_the_comparison_has_only_columns_that_are_mostly_filled():
    detail = Detail(text="paired trial", source=claim(0, 2, "method", "A paired trial."))
    profiles = [Profile(paper="p0", design=detail, data=detail), Profile(paper="p1", design=detail)]
    table = slide_of(review(3, profiles=profiles), "comparison").visual
    assert table.header == ["Paper", "Design", "Finding"]
    assert [row[1].text for row in table.rows] == ["paired trial", "paired trial", "not found"]


def test_papers_without_a_slide_go_in_the_comparison():
    slides = plan_outline(review(9)).slides
    assert len({slide.papers[0] for slide in slides if slide.kind == "finding"}) < 9
    assert len({paper for slide in slides if slide.kind in ("finding", "comparison") for paper in slide.papers}) == 9


def test_the_talk_ends_on_findings_on_the_question_and_none_is_retracted():
    closing = slide_of(review(papers=[paper(0, retracted=True), *map(paper, range(1, 6))]), "closing")
    assert len(closing.claims) > 1
    assert all(key.endswith("-3") and key != "p0-3" for key in closing.claims)


@pytest.mark.parametrize(
    "text", ["Plant more roofs.", "We should plant many more roofs than we do, " * 6 + "and soon."]
)
def test_a_takeaway_is_marked_as_the_users(text):
    outline = plan_outline(review(takeaway=Takeaway(text=text)))
    closing = outline.slides[-2]
    assert (closing.title == text and closing.title_by_user) or (
        closing.points[-1].text == text and closing.points[-1].by_user
    )
    assert any("your own words" in doubt.reason for doubt in worth_checking(outline))


def test_the_audience_is_warned_when_few_papers_address_the_question():
    claims = [it.model_copy(update={"on_question": it.id == "p1-3"}) for n in range(6) for it in claims_of(n)]
    warning = "Only 1 of the 6 papers addresses the question directly."
    assert slide_of(review(claims=claims), "closing").source == warning
    assert warning in [point.text for point in slide_of(review(claims=claims), "method").points]
    assert "Only" not in slide_of(review(), "closing").source


def test_few_slides_are_named_for_checking_and_the_gravest_is_among_them():
    outline = plan_outline(review(papers=[*map(paper, range(5)), paper(5, retracted=True)]), 25)
    doubts = worth_checking(outline)
    assert 0 < len(doubts) <= 4
    assert all(outline.slides[doubt.slide - 1].title == doubt.title for doubt in doubts)
    assert any("retracted" in doubt.reason for doubt in doubts)
