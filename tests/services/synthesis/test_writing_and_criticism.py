"""The rules for a synthesis, its removal of what fails, and the size of its prompts."""

from datetime import date

import pytest

from litdeck.config import Settings
from litdeck.services.checking.judge import ModelJudge
from litdeck.services.claims.models import Claim
from litdeck.services.language.gateway import CHARACTERS_PER_TOKEN, ModelGateway
from litdeck.services.questions.models import Understanding
from litdeck.services.sources.models import Paper
from litdeck.services.synthesis.criticism import Critic
from litdeck.services.synthesis.drafting import Drafter
from litdeck.services.synthesis.material import Material
from litdeck.services.synthesis.mending import mend
from litdeck.services.synthesis.models import Draft, Sentence
from litdeck.services.synthesis.rules import fault_of
from litdeck.services.synthesis.settling import regrouped, settle
from litdeck.services.writing.models import Review
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.synthesist import synthesist

FINDINGS = [
    "Mulch raised the yield of beans by 12% on sandy soil.",
    "Mulch did not raise the yield of beans on clay.",
    "Compost may reduce root rot in a pair of wet seasons.",
    "Mulch raised the yield of beans by up to 30% in Kenya.",
    "Slugs were counted weekly.",
]


def material_of(papers, **first_paper):
    """Each paper is a list of (kind, text)."""
    records = [
        Paper(id=f"s{n:03}", title=f"A field trial, number {n}", authors=["Ada Okafor"], source="own", year=2020)
        for n in range(len(papers))
    ]
    records[0] = records[0].model_copy(update=first_paper)
    claims = [
        Claim(id=f"{record.id}-{n}", paper=record.id, kind=kind, text=text, quote=text, page=1, section="")
        for record, paper in zip(records, papers, strict=True)
        for n, (kind, text) in enumerate(paper)
    ]
    understanding = Understanding.model_construct(question="Does mulch help NPK uptake?")
    return Material(Review(understanding=understanding, date=date(2025, 1, 1), papers=records, claims=claims))


MATERIAL = material_of([[("finding", text)] for text in FINDINGS])


def sentence(text, claims, role="point", **state):
    return Sentence(role=role, text=text, claims=claims.split(), **state)


def gateway(server, context=8192):
    return ModelGateway(Settings(model_url=server.url, model_context=context), "ollama/m", lambda call: None)


@pytest.mark.parametrize(
    ("text", "claims", "role", "reason"),
    [
        ("Mulch raised yields by 21%.", "c1 c4", "point", "number 21"),
        ("Mulch raised yields by 30%.", "c1 c4", "point", "at most 30"),
        ("Mulch raised yields in Peru.", "c1 c4", "point", "Peru"),
        ("On clay, mulch raised the yield of beans.", "c2", "point", "negation"),
        ("On sandy soil, mulch never raised yield.", "c1", "point", "negation"),
        ("In wet seasons compost reduces root rot.", "c3", "point", "hedge"),
        ("Mulch raised yields.", "c1 c9", "point", "no claim “c9”"),
        ("Mulch raised yields.", "", "point", "cites no claim"),
        ("All studies found that mulch raised yields.", "c1 c4", "point", "cites 2 of 5"),
        ("Most of the papers found that mulch raised yields.", "c1 c4", "point", "cites 2 of 5"),
        ("Three field studies found that mulch raised yields.", "c1 c4", "point", "cites 2 of 5"),
        ("Two of three studies found that mulch raised yields.", "c1 c4", "point", "cites 2 of 5"),
        ("No study has tried mulch on peat.", "c1", "gap", "No study"),
        ("According to Okafor, mulch raised yields.", "c1", "point", "author"),
        ("Mulch raised yields (p. 12).", "c1", "point", "page"),
        ("Mulch raised **yields**.", "c1", "point", "plain"),
        ("Our mulch raised yields.", "c1", "point", "presenter"),
        ("Mulch raised yields" + " again and" * 10, "c1", "headline", "23 words"),
        ("Mulch raised yields.", "c1", "agreement", "two papers"),
        ("Mulch raised yields.", "c1 c4", "side", "one paper"),
        ("Mulch with ZX9", "c1", "name", "ZX9"),
    ],
)
def test_the_rules_find_each_kind_of_fault(text, claims, role, reason):
    assert reason in fault_of(sentence(text, claims, role), MATERIAL).reason


@pytest.mark.parametrize(
    ("text", "claims", "role"),
    [
        ("Bean yields rose 12% on sandy soil and up to 30% in Kenya.", "c1 c4", "answer"),
        ("Two of the five studies found that mulch raised yields.", "c1 c4", "agreement"),
        ("Trials disagree on whether mulch raises the yield of beans", "c1 c2", "conflict"),
        ("Over two wet seasons, compost may lessen root rot.", "c3", "point"),
        ("Mulch and NPK Uptake", "c1", "name"),
    ],
)
def test_a_free_but_faithful_wording_is_left_to_the_judge(text, claims, role):
    assert fault_of(sentence(text, claims, role), MATERIAL) is None


@pytest.mark.parametrize("flag", ["retracted", "off_topic"])
def test_no_synthesis_rests_on_a_retracted_or_off_topic_paper(flag):
    material = material_of([[("finding", text)] for text in FINDINGS[:2]], **{flag: True})
    assert [claim.text for claim in material.claims.values()] == FINDINGS[1:2]


async def test_only_papers_that_bear_a_sentence_out_count_towards_it():
    def judge(request):
        if request.schema != "Judgements":
            return synthesist(request)
        items = request.material["items"]
        verdicts = ["supported" if "Mulch raised" in item["evidence"] else "refuted" for item in items]
        return {"verdicts": [{"id": i["id"], "verdict": verdict} for i, verdict in zip(items, verdicts, strict=True)]}

    padded, false = sentence("Mulch helped beans.", "c1 c5"), sentence("Mulch helps beans.", "c1 c2", "agreement")
    with ModelServer(judge) as server:
        model = gateway(server)
        await Critic(MATERIAL, model, ModelJudge(model), 8192, pytest.fail).criticize(Draft(sentences=[padded, false]))
    assert (padded.stands, padded.claims) == (True, ["c1"])
    assert "contradict" in false.fault.reason


def test_an_unchecked_sentence_is_removed_with_what_depends_on_it():
    sentences = [
        sentence("Mulch cures all", "c1", "name", group=1),
        sentence("Never judged.", "c1", "headline", group=1),
        sentence("Mulch helped on sand.", "c1", group=1, supported=True),
        sentence("Trials differ", "c1 c2", "conflict", group=1, supported=True),
        sentence("It helped.", "c1", "side", group=1, supported=True),
        sentence("Never judged.", "c2", "side", group=1),
    ]
    settled = settle(Draft(sentences=sentences, withdrawn=1), MATERIAL)
    [theme] = settled.synthesis.themes
    assert (theme.name, theme.headline.text, theme.points) == ("Theme 1", "Mulch helped on sand.", [])
    assert (settled.synthesis.conflicts, settled.synthesis.removed) == ([], 5)
    assert [(it.name, it.papers) for it in regrouped(settled, ["s000", "s001"])] == [
        ("Theme 1", ["s000"]),
        ("Other papers", ["s001"]),
    ]


@pytest.mark.parametrize("context", [2048, 8192])
async def test_every_prompt_for_200_papers_fits_the_context(context):
    tail = "compared with bare plots that were sown on the same day and weeded by hand throughout the season"
    kinds = ("aim", "method", "finding", "finding", "limit", "future_work")
    papers = [[(kind, f"Plots with mulch of type {n} gave more beans, {tail}.") for kind in kinds] for n in range(200)]
    material, refused = material_of(papers), set()

    def faulty_at_first(request):
        if request.schema not in refused and request.schema != "Judgements":
            refused.add(request.schema)
            return "Let me think. " * 200
        return synthesist(request)

    with ModelServer(faulty_at_first) as server:
        model = gateway(server, context)
        draft = await Drafter(material, model, context, pytest.fail).draft()
        draft.sentences[1].text = "Mulch gave 987 beans."
        await Critic(material, model, ModelJudge(model), context, pytest.fail).criticize(draft)
        await mend(draft, 3, material, model, context, pytest.fail)

    first_tries = [request for request in server.requests if len(request.messages) == 2]
    for request in first_tries:
        characters = sum(len(message["content"]) for message in request.messages)
        assert characters / CHARACTERS_PER_TOKEN + request.max_tokens < context
        assert "mulch" not in request.instructions.lower()
    assert {"Shortlist", "Places", "Judgements", "Objections", "Fixes"} < {request.schema for request in first_tries}
    shortlists = [request.material["papers"] for request in first_tries if request.schema == "Shortlist"]
    assert len({paper["paper"] for papers in shortlists for paper in papers}) == 200
    assert len(first_tries) < 1_000_000 / context
    themes = regrouped(settle(draft, material), list(material.papers))
    assert sorted(paper for theme in themes for paper in theme.papers) == list(material.papers)
    assert len(themes[1].papers) > 100
    print("CALLS", context, len(first_tries))
