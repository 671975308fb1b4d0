from itertools import combinations

import pytest
from pptx import Presentation

from litdeck.services.claims.models import Cites, Profile
from litdeck.services.deck.diagrams import lay_out_diagram
from litdeck.services.deck.field import field
from litdeck.services.deck.material import Material
from litdeck.services.deck.measuring import Box
from litdeck.services.deck.models import Outline
from litdeck.services.deck.placing import is_blocked, placed, pruned
from litdeck.tests.services.deck.reviews import paper, review


def citing(count, *pairs, **changes):
    return review(count, cites=[Cites(paper=f"p{later}", cited=f"p{earlier}") for earlier, later in pairs], **changes)


def test_implied_and_circular_links_are_pruned():
    assert pruned([(0, 1), (1, 2), (0, 2), (2, 0), (0, 3), (0, 3)]) == [(0, 1), (1, 2), (0, 3)]


def test_papers_move_out_of_an_arrows_way():
    assert is_blocked((0, 2), [(0, 0), (1, 0), (2, 0)])
    assert not is_blocked((0, 2), placed([0, 1, 2], [(0, 2)]))


def test_arrows_are_glued_to_the_papers_that_they_join(render):
    source = citing(4, (0, 1), (0, 2), (0, 3), (1, 2), profiles=[Profile(paper="p0", method_name="SEDUM")])
    slide = field(Material(source))
    assert slide.title == "Of the 4 papers, 3 cite SEDUM"
    [group] = [
        it for it in Presentation(render(Outline(slides=[slide]), source)).slides[0].shapes if it.name == "Diagram"
    ]
    names = {
        str(it.shape_id): it.text_frame.text.split()[0]
        for it in group.shapes
        if it.has_text_frame and it.text_frame.text
    }
    ends = [it.element.xpath(".//a:stCxn/@id | .//a:endCxn/@id") for it in group.shapes]
    joined = {tuple(names[end] for end in pair) for pair in ends if pair}
    assert joined == {("SEDUM", "Testerb"), ("Testerb", "Testerc"), ("SEDUM", "Testerd")}


@pytest.mark.parametrize("box", [Box(48, 122, 864, 352), Box(30, 130, 660, 340)])
def test_a_large_field_shows_its_most_cited_papers_inside_any_box(box):
    papers = [paper(number, year=1990 + number // 2) for number in range(60)]
    slide = field(Material(citing(60, *((later // 3, later) for later in range(1, 60)), papers=papers)))
    assert "of the 60 papers are shown" in slide.source
    drawing = lay_out_diagram(slide.visual, box, 0)
    boxes = [piece.box for piece in drawing.pieces if piece.text]
    assert drawing.fits
    assert all(it.left >= box.left and it.right <= box.right + 0.5 for it in boxes)
    assert not any(min(first.shared_with(second)) > 0.5 for first, second in combinations(boxes, 2))


def test_without_citations_it_is_a_timeline_or_nothing():
    assert field(Material(review())).visual.type == "timeline"
    assert field(Material(review(2))) is None
