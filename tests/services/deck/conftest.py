import pytest

from litdeck.services.deck.rendering import render_deck
from litdeck.tests.services.deck.reviews import draw_figure


@pytest.fixture
def render(tmp_path):
    """Draws an outline in a run folder that has the invented figure, and returns the file."""
    draw_figure(tmp_path)

    def draw(outline, review, template=None):
        render_deck(outline, review, tmp_path, tmp_path / "final.pptx", template)
        return tmp_path / "final.pptx"

    return draw
