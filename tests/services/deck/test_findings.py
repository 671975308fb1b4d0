import pytest

from litdeck.services.claims.models import Profile
from litdeck.services.deck.exhibits import exhibit_for
from litdeck.services.deck.findings import PaperSlides
from litdeck.services.deck.material import Material
from litdeck.services.writing.models import PaperFigure
from litdeck.tests.services.deck.reviews import FIGURE, claim, paper, review

COOLER = "Sedum roofs were 4.5 °C cooler than bare roofs at noon."


def figure(number, caption, **changes):
    fields = {"image": FIGURE, "width": 240, "height": 160, "text_size": 8} | changes
    return PaperFigure(paper="p0", label=f"Figure {number}", caption=f"Figure {number}: {caption}", page=2, **fields)


def material(*claims, **changes):
    return Material(review(1, claims=list(claims), **{"figures": []} | changes))


def first_slide(*claims, **changes):
    return next(PaperSlides(material(*claims, **changes), "p0").briefing())


def test_a_short_finding_is_the_title_over_its_figure_alone():
    slide = first_slide(claim(0, 3, "finding", COOLER, figure="Figure 2"), figures=[figure(2, "Heat by hour.")])
    assert (slide.title, slide.points) == (COOLER[:-1], [])
    assert slide.visual.caption.endswith("Heat by hour.")
    assert "Testera et al., 2015, p. 3" in slide.source
    assert COOLER in slide.notes


@pytest.mark.parametrize(
    ("caption", "changes", "shown"),
    [
        ("Difference between sedum and bare roofs at noon.", {}, True),
        ("Difference between sedum and bare roofs at noon.", {"text_size": 2}, False),
        ("Results of the survey of tenants.", {}, False),
        ("Photographs of sedum and bare roofs at noon.", {}, False),
    ],
)
def test_evidence_is_tied_and_legible(caption, changes, shown):
    finding = claim(0, 1, "finding", COOLER)
    assert bool(exhibit_for(material(finding, figures=[figure(1, caption, **changes)]), finding)) is shown


@pytest.mark.parametrize(("value", "shown"), [("4.5", True), ("0.3", False)])
def test_a_figure_is_reached_through_a_sentence_with_the_same_numbers(value, shown):
    finding = claim(0, 1, "finding", COOLER)
    twin = claim(0, 9, "finding", f"At noon sedum was {value} °C cooler than bare felt.", figure="Figure 1")
    assert bool(exhibit_for(material(finding, figures=[figure(1, "Heat.")], alternatives=[twin]), finding)) is shown


def test_a_loosely_tied_figure_is_the_gravest_doubt_and_no_evidence_for_a_synthesis():
    finding = claim(0, 1, "finding", "Our coating outperforms all of the others on summer roofs in the city.")
    changes = {"figures": [figure(1, "Comparison of several treatments.")], "papers": [paper(0, read_from="abstract")]}
    assert first_slide(finding, **changes).doubts[:2] == [
        "the paper does not tie Figure 1 to this statement",
        "only the abstract was read",
    ]
    assert exhibit_for(material(finding, **changes), finding) is None


def test_two_header_rows_are_joined_only_where_their_spans_are_plain():
    def header(upper):
        rows = [upper, ["", "Day", "Night", "Day", "Night"], ["Sedum", "1", "2", "3", "4"]]
        table = PaperFigure(paper="p0", label="Table 1", caption="Table 1. Heat.", page=2, rows=rows)
        finding = claim(0, 1, "finding", COOLER, figure="Table 1")
        shown = exhibit_for(material(finding, figures=[table]), finding)
        return shown and shown.header[1:]

    assert header(["", "June", "", "July", ""]) == ["June: Day", "June: Night", "July: Day", "July: Night"]
    assert header(["", "June", "", "", "July"]) is None


def test_added_words_stand_in_square_brackets():
    quote = "This lowered the LST by 2 °C."
    text = "This lowered the land surface temperature (LST) by 2 °C."
    slide = first_slide(claim(0, 1, "finding", quote).model_copy(update={"text": text}))
    assert slide.points[0].text == "This lowered the LST [land surface temperature] by 2 °C."
    assert "the quote refers to something outside it" in slide.doubts


def test_a_journal_club_repeats_nothing_and_its_choices_are_cited():
    source = review(1, profiles=[Profile(paper="p0", method_name="RoofPair")])
    slides = PaperSlides(Material(source), "p0").journal_club(4)
    shown = [key for slide in slides for key in slide.claims]
    assert len({slide.title for slide in slides}) == 4
    assert len(shown) == len(set(shown))
    for slide in slides:
        titles, points = slide.choices.titles, slide.choices.points
        assert 0 < len(titles) <= 4
        assert slide.title not in [title.text for title in titles]
        assert all("p. " in title.source for title in titles if title.claims)
        assert points
        assert all(point.source and point.claim not in slide.claims for point in points)


def test_a_title_never_stands_over_the_figure_of_another_finding():
    noon = claim(0, 1, "finding", COOLER, figure="Figure 1", section="Abstract")
    night = claim(0, 2, "finding", "Sedum roofs were no cooler than bare roofs at night.", figure="Figure 2")
    source = material(noon, night, figures=[figure(1, "Noon."), figure(2, "Night.")])
    shown = [(slide.title.split()[-1], slide.visual.caption[-6:]) for slide in PaperSlides(source, "p0").briefing()]
    assert shown == [("noon", " Noon."), ("night", "Night.")]
