import pytest

from litdeck.services.claims.captions import captioned_findings
from litdeck.services.claims.focus import Focus
from litdeck.services.reading.models import Document, Figure

RESULT = "Sedum roofs are much more stable than bare ones."


@pytest.mark.parametrize(
    ("sentence", "page_text", "drawn"),
    [
        (RESULT, RESULT, True),
        (RESULT, "The page says something else.", False),
        ("The blue line for sedum roofs is much more stable.", None, False),
        ("Sedum roofs were measured on every day of June.", None, False),
    ],
)
def test_a_caption_gives_a_finding_if_it_states_a_result_on_its_page(sentence, page_text, drawn):
    figure = Figure(label="Figure 1", caption=f"Figure 1: Heat by hour. {sentence}", page=1, image="a.png")
    document = Document(title="Sedum roofs", figures=[figure], page_texts=[page_text or sentence])
    found = captioned_findings(document, Focus("roofs", []), 5)
    assert [(said.text, offer.figure) for said, offer in found] == [(sentence, "Figure 1")] * drawn
