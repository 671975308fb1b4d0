import pytest

from litdeck.services.acquisition.identity import is_same_paper
from litdeck.services.reading.models import Document
from litdeck.services.sources.models import Paper

TITLE = "How barn owls find voles under deep snow"
ABSTRACT = (
    "We filmed forty wild birds through three northern winters and buried loudspeakers at measured depths. Strikes "
    "landed within two centimetres whenever low frequencies passed the crust, but failed after freezing rain fell."
)
PAPER = Paper(
    id="W1",
    source="openalex",
    title=TITLE,
    abstract=ABSTRACT,
    authors=["Jo Roe", "Al Müller"],
    doi="10.1234/owl.1",
    arxiv_id="2401.01234",
)
BODY = "\nThe weather was noted daily." * 100


@pytest.mark.parametrize(
    "pages",
    [
        ["HOW BARN OWLS FIND VOLES UN-\nDER DEEP SNOW" + BODY],
        ["Library cover sheet", "Terms of use", TITLE + BODY],
        [BODY + "\nhttps://doi.org/10.1234/OWL.1."],
        [BODY + "\narXiv:2401.01234v3"],
        ["Barn owls finding voles beneath snow\nJ. Roe1, A. Muller2" + BODY],
        ["Hearing in winter\nJ. Roe, A. Müller\n" + ABSTRACT + BODY],
    ],
)
def test_the_paper_is_recognised(pages):
    assert is_same_paper(PAPER, Document(page_texts=pages))


@pytest.mark.parametrize(
    "pages",
    [
        [],
        ["Barn owls finding voles beneath snow\nP. Poe" + BODY],
        ["Barn owls nesting in deep snow\nJ. Roe, A. Müller" + BODY],
        ["Barn owls finding voles beneath snow\nP. Poe" + BODY + "as Roe and Müller saw"],
        ["Kestrels in summer\nJ. Roe, A. Müller" + BODY],
        ["Kestrels\ndoi:10.1234/owl.12" + BODY],
        [f"A short note\nReferences\nRoe, Müller. {TITLE}. doi:10.1234/owl.1"],
        ["Kestrels" + BODY, f"Roe and Müller, {TITLE}, 10.1234/owl.1"],
    ],
)
def test_another_paper_is_not_even_if_it_cites_this_one(pages):
    assert not is_same_paper(PAPER, Document(page_texts=pages))
