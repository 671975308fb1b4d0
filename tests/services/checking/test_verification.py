import pytest

from litdeck.config import Settings
from litdeck.services.checking.judge import ModelJudge
from litdeck.services.checking.verification import check_claims
from litdeck.services.claims.models import Claim
from litdeck.services.language.gateway import ModelGateway
from litdeck.services.reading.models import Document, Paragraph, Section
from litdeck.services.sources.models import Paper
from litdeck.tests.standins.model_server import ModelServer

QUOTES = ["We propose DripNet, a model of soil moisture (SM).", "Our model raised SM by 12%."]
PAPER = Paper(id="ito", title="Watering", authors=["A Ito", "B Roe", "C Dam"], year=2021, source="user")
DOCUMENT = Document(
    page_texts=["\n".join(QUOTES)],
    sections=[Section(heading="Abstract", paragraphs=[Paragraph(text=" ".join(QUOTES))])],
)
CLAIMS = [
    Claim(id=name, paper="ito", kind="finding", text=text, quote=QUOTES[1], page=page, section="Abstract")
    for name, text, page in [
        ("named", "DripNet raised soil moisture by 12%.", 1),
        ("reworded", "The soil was 12% wetter with DripNet.", 1),
        ("wider", "The model keeps crops alive.", 1),
        ("inflated", "DripNet raised soil moisture by 21%.", 1),
        ("misplaced", QUOTES[1], 2),
    ]
]


async def judged_by(server):
    judge = ModelJudge(ModelGateway(Settings(model_url=server.url), "ollama/small", lambda call: None))
    return await check_claims(CLAIMS, PAPER, DOCUMENT, judge)


async def test_with_no_judge_only_the_rules_pass_a_claim():
    checked = await check_claims(CLAIMS, PAPER, DOCUMENT, None)
    assert [claim.id for claim in checked.passed] == ["named"]
    reasons = {dropped.claim.id: dropped.reason for dropped in checked.dropped}
    assert "no model to judge" in reasons["reworded"]
    assert "21" in reasons["inflated"]
    assert "page 2" in reasons["misplaced"]


async def test_the_judge_sees_only_open_claims_in_one_call():
    verdicts = [{"id": 2, "verdict": "not_enough_info"}, {"id": 1, "verdict": "supported"}]
    with ModelServer([{"verdicts": verdicts}]) as server:
        checked = await judged_by(server)
    (request,) = server.requests
    assert [item["claim"] for item in request.material["items"]] == [CLAIMS[1].text, CLAIMS[2].text]
    assert [claim.id for claim in checked.passed] == ["named", "reworded"]


@pytest.mark.parametrize("reply", ["All fine.", {"verdicts": [{"id": 1, "verdict": "supported"}] * 2}])
async def test_a_failed_judge_supports_nothing(reply):
    with ModelServer([reply]) as server:
        checked = await judged_by(server)
    assert [claim.id for claim in checked.passed] == ["named"]
    assert "the judge failed" in checked.dropped[0].reason
