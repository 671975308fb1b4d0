import pytest

from litdeck.services.deck.adopting import design_for
from litdeck.services.deck.composing import compose
from litdeck.services.deck.framing import method
from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.material import Material
from litdeck.services.deck.models import Outline
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.deck.rendering import render_deck
from litdeck.tests.services.deck.reviews import paper, review, synthesis
from litdeck.tests.services.writing.ledgers import searched


def shown(slide, design):
    drawing = compose(slide, design).visual
    assert drawing.fits
    return " ".join(" ".join(run.text for it in drawing.pieces for line in it.text for run in line.runs).split())


def test_the_method_slide_holds_the_whole_flow_as_shapes_and_the_queries_in_its_notes(tmp_path):
    given = searched(review())
    slide = method(Material(given))
    text = shown(slide, design_for(None))
    entries = [entry for stage in given.account.flow.stages() for entry in (*stage.box, *stage.lost)]
    assert all(str(entry.head) in text for entry in entries)
    assert all(f"{it.label} ({it.count:,})" in text for entry in entries for it in entry.parts if it.count)
    assert "The search of arXiv failed." in text
    assert all(said in slide.source for said in ("2 March 2026", "2015 or later", "automated"))
    assert all(search.query in slide.notes for search in given.account.searches)
    outline = Outline(slides=[slide])
    render_deck(outline, given, tmp_path, tmp_path / "deck.pptx")
    assert inspect_deck(tmp_path / "deck.pptx", None, outline) == []


def test_with_nothing_searched_the_short_flow_of_counts_stays():
    given = searched(review())
    given.account.searches = []
    assert method(Material(given)).visual.type == "flow"


@pytest.mark.parametrize(
    ("changes", "mark", "written"),
    [({"retracted": True}, "retracted", None), ({"source": "web"}, "not peer reviewed", synthesis())],
)
def test_every_slide_that_cites_such_a_paper_says_so(changes, mark, written):
    given = review(papers=[paper(0, **changes), *map(paper, range(1, 6))], synthesis=written)
    citing = [slide for slide in plan_outline(given, 25).slides if "p0" in slide.papers]
    assert len({slide.kind for slide in citing}) > 3
    for slide in citing:
        seen = slide.model_dump_json(
            exclude={"notes": True, "doubts": True, "choices": True, "visual": {"description"}}
        )
        assert mark in seen.casefold(), slide.title
