import pytest

from litdeck.services.deck.drafting import word_count
from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.writing.models import Argument, Synthesis, Takeaway
from litdeck.tests.services.deck.reviews import review, statement, synthesis

WORDY = "Over the whole of the summer and on each of the roofs that could be reached, " * 3 + "the days were cooler."


def planned(length=12, **changes):
    return {slide.key: slide for slide in plan_outline(review(synthesis=synthesis(**changes)), length).slides}


def test_the_titles_read_as_the_argument():
    slides = planned()
    assert [slide.title for slide in slides.values() if slide.kind not in ("method", "timeline", "comparison")] == [
        "How much do roofs cool a city in summer?",
        "Little is known about roofs in long heat waves",
        "Treated roofs are cooler by day, but not at night",
        "Roofs are cooler in the afternoon",
        "No roof cools the night air",
        "The papers differ on watering",
        "The papers leave two questions open",
        "Roofs help with hot days and not with hot nights",
        "References",
    ]
    assert [branch.name for branch in slides["answer:1"].visual.branches] == ["By day", "At night"]


def test_every_slide_is_brief_has_evidence_and_notes_and_cites_what_is_listed(render):
    source = review(synthesis=synthesis())
    outline = plan_outline(source, 12)
    content = outline.slides[1:-1]
    assert all(slide.visual and slide.notes.startswith("Say: ") for slide in content)
    assert max(word_count(slide) for slide in content if slide.kind != "method") <= 40
    assert {paper for slide in content for paper in slide.papers} == set(outline.slides[-1].papers)
    assert "extracted" not in outline.model_dump_json()
    assert inspect_deck(render(outline, source), None, outline) == []


def test_a_figure_stands_beside_the_point_that_rests_on_it():
    slide = planned()["theme:1:1"]
    assert (slide.kind, slide.claims) == ("finding", ["p0-3", "p2-3"])
    assert slide.visual.caption.startswith("Figure 2 of Testera")
    assert slide.points[0].source == "1 paper: Testera et al., 2015, p. 3"
    assert slide.source.startswith("The headline rests on 2 papers")
    assert "White roofs lower it" in slide.notes


def test_both_sides_of_a_conflict_are_cited():
    sides = planned()["conflict:1:1"].visual.rows[0]
    assert [side.source for side in sides] == ["Testerb et al., 2016, p. 3", "Testere et al., 2019, p. 3"]


def test_a_statement_is_counted_by_the_claims_that_are_left():
    gaps = [statement("Winters are unstudied.", "p0-6", "p9-6"), statement("Nothing backs this.", "p9-6")]
    slide = planned(gaps=gaps)["gaps:1"]
    assert slide.source.startswith("The headline rests on 1 paper:")
    assert "Nothing backs" not in slide.model_dump_json()


def test_long_statements_are_shown_whole_and_the_map_follows(render):
    long = statement(WORDY, "p0-3")
    themes = [Argument(name=name, headline=long, points=[long]) for name in ("By day", "At night")]
    source = review(synthesis=synthesis(answer=long, themes=themes, conclusions=[long, long]))
    outline = plan_outline(source)
    answer, overview = [slide for slide in outline.slides if slide.kind in ("answer", "overview")]
    assert (answer.points[0].text, overview.visual.type) == (WORDY, "map")
    assert inspect_deck(render(outline, source), None, outline) == []


@pytest.mark.parametrize("thin", [Synthesis(), Synthesis(answer=statement("Roofs are cooler by day.", "p0-3"))])
def test_a_thin_synthesis_still_makes_a_whole_deck(thin):
    outline = plan_outline(review(synthesis=thin))
    kinds = {slide.kind for slide in outline.slides}
    assert {"finding", "closing"} <= kinds
    assert ("answer" in kinds) == (thin.answer is not None) == ("extracted" not in outline.slides[0].points[0].text)


def test_a_short_talk_keeps_the_answer_and_the_users_takeaway():
    outline = plan_outline(review(synthesis=synthesis(), takeaway=Takeaway(text="Plant roofs.")), 6)
    assert [slide.kind for slide in outline.slides] == [
        "title",
        "answer",
        "finding",
        "closing",
        "closing",
        "references",
    ]
    assert outline.slides[-2].points[0].by_user
