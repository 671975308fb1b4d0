import pytest
from pptx import Presentation

from litdeck.services.deck.composing import compose
from litdeck.services.deck.fonts import widths_of
from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.models import Outline, Picture, Point, Slide
from litdeck.services.deck.office import convert_to_pdf, find_office
from litdeck.services.deck.typesetting import highlighted, stacked
from litdeck.tests.services.deck.reviews import review

SENTENCE = "The roof stayed cool through the whole of the long afternoon. "


def slide(*repeats, **content):
    points = [Point(text=SENTENCE * count, quoted=True, source="Doe, 2020, p. 1") for count in repeats]
    return Slide(kind="finding", title="Roofs", points=points, **content)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("TD3 beats Llama3-8B (Doe et al., 2018) in Sections 4.2, 5.2 and 5.3 since the 1990s", []),
        ("In 2019 trials, 2000 patients had a 3-fold risk (p<.05)", ["2000", "3-fold", ".05"]),
        (
            "a 10-year gain of -2.5 with 7B weights, 1e-4 and $40 [0.2, 0.9]",
            ["10", "-2.5", "7B", "1e-4", "$40", "0.2", "0.9"],
        ),
        ("it trains DQN 5 times faster", ["5"]),
    ],
)
def test_every_quantity_is_highlighted_and_nothing_else(text, numbers):
    assert [run.text for run in highlighted(text) if run.bold] == numbers


def test_a_quote_is_highlighted_even_with_no_claim():
    assert [run.text for run in stacked(Point(text="It fell by 4%.", quoted=True), 20)[0].runs if run.bold] == ["4%"]


@pytest.mark.parametrize("repeats", [(1,), (1, 1), (1, 5), (1, 1, 3)])
def test_cards_are_large_and_more_than_half_full(repeats):
    page = compose(slide(*repeats))
    cards = [text for role, text in page.texts.items() if role != "title"]
    assert page.fits
    assert len(cards) == len(repeats)
    assert all(card.height > card.box.height * 0.55 for card in cards)
    assert cards[0].paragraphs[0].size >= (30 if len(repeats) == 1 else 18)


@pytest.mark.parametrize(("pixels", "side", "least"), [((2400, 500), "width", 860), ((900, 1200), "height", 370)])
def test_a_figure_takes_the_room_that_its_shape_can_use(pixels, side, least):
    page = compose(slide(1, visual=Picture(image="a.png", description="A plot")), pixels=pixels)
    assert getattr(page.visual.box, side) >= least


@pytest.mark.parametrize("kind", ["title", "finding", "method"])
@pytest.mark.parametrize("own", [True, False])
def test_the_presenters_own_words_are_marked(render, kind, own):
    mine = Slide(kind=kind, title="Plant roofs", title_by_user=own, points=[Point(text="I like moss.", by_user=own)])
    shown = "".join(Presentation(render(Outline(slides=[mine]), review(1))).slides[0].element.xpath(".//a:t/text()"))
    assert ("Presenter’s own title" in shown, "Presenter’s own words" in shown) == (own, own)


def test_a_missing_font_is_measured_wide_and_an_installed_one_as_it_is():
    arial, installed = widths_of("Arial", False), widths_of("Liberation Serif", False)
    assert widths_of("No Such Face", False)["e"] > arial["e"] * 1.1
    assert widths_of("No Such Mono", False)["i"] >= 0.6
    if installed == widths_of("No Such Face", False):
        pytest.skip("Liberation Serif is not installed")
    assert installed["e"] == pytest.approx(0.444, abs=0.001)


@pytest.mark.skipif(find_office() is None, reason="LibreOffice is not installed")
async def test_right_to_left_text_is_set_so_and_renders(render, tmp_path):
    texts = [
        "הגגות הירוקים הורידו את הטמפרטורה ב 3 מעלות בקיץ. " * 3,
        "خفضت الأسطح الخضراء درجة الحرارة بنسبة 12% في الصيف. " * 3,
    ]
    outline = Outline(
        slides=[Slide(kind="finding", title=text[:30], points=[Point(text=text, quoted=True)]) for text in texts]
    )
    pptx = render(outline, review(1))
    assert all(len(drawn.element.xpath(".//a:pPr[@rtl='1']")) == 2 for drawn in Presentation(pptx).slides)
    await convert_to_pdf(pptx, tmp_path / "final.pdf")
    assert inspect_deck(pptx, tmp_path / "final.pdf", outline) == []
