import pytest

from litdeck.services.claims.models import PaperClaims
from litdeck.services.errors import NoEvidence
from litdeck.services.knowledge.checking import checked
from litdeck.services.knowledge.describing import describe
from litdeck.services.knowledge.gaps import open_problems
from litdeck.services.knowledge.planning import reading_plan
from litdeck.services.knowledge.refining import refined
from litdeck.services.knowledge.tracing import trace_concept
from litdeck.services.language.models import ModelFailed
from litdeck.tests.services.knowledge.kilns import FROST, FROST_AGAIN, SMOKE, TAKES_UP, kiln_run


def quotes(gaps):
    return [[statement.quote for statement in problem.statements] for problem in gaps.problems]


@pytest.mark.parametrize("concept", ["heat loss", "Heat-Losses", "HL"])
def test_a_concept_is_followed_by_date_in_all_its_forms(kilns, concept):
    trace = trace_concept(kilns, concept)
    assert [(use.paper, use.mentions) for use in trace.uses] == [("single", 2), ("double", 1), ("rain", 2)]
    assert (trace.first.quote, trace.first.page) == ("Heat loss is the main cost of every firing.", 1)
    assert (trace.uses[0].how, trace.uses[0].citation) == ("uses", "Roe, n.d., p. 2, retracted")
    assert "Not found in: Loe, 2015." in describe(trace, kilns)


def test_a_concept_that_no_paper_uses_gets_advice(kilns):
    with pytest.raises(NoEvidence, match="do use “jacket”"):
        trace_concept(kilns, "quantum jacket")


def test_a_problem_that_two_papers_raise_comes_first_with_the_paper_that_takes_it_up(kilns):
    gaps = open_problems(kilns)
    assert quotes(gaps) == [[FROST, FROST_AGAIN], [SMOKE]]
    assert [[lead.quote for lead in problem.taken_up] for problem in gaps.problems] == [[TAKES_UP], []]
    assert gaps.none_found_in == ["paint", "rain"]
    assert "1. Raised by 2 papers" in describe(gaps, kilns)


def test_a_claim_that_the_user_dropped_does_not_come_back(tmp_path):
    folder = kiln_run(tmp_path)
    review = folder.review.load()
    dropped = review.claims.pop()
    assert FROST_AGAIN in quotes(open_problems(folder))[0]  # as a sentence that no claim was made of
    folder.draft("double").save(PaperClaims(paper="double", claims=[dropped]))
    assert sorted(quotes(open_problems(folder))) == [[FROST], [SMOKE]]


def test_a_quote_that_is_not_on_its_page_goes(kilns):
    plan, trace, gaps = reading_plan(kilns, "rain"), trace_concept(kilns, "heat loss"), open_problems(kilns)
    assert [checked(it, kilns) for it in (plan, trace, gaps)] == [plan, trace, gaps]
    plan.steps[0].built_on.page = 3
    trace.uses[0].quote = "Heat loss is of no concern to anyone."
    gaps.problems[0].statements[1].page = 1
    plan, trace, gaps = (checked(it, kilns) for it in (plan, trace, gaps))
    assert plan.steps[0].built_on is None
    assert [use.paper for use in trace.uses] == ["double", "rain"]
    assert gaps.problems[0].papers == ["single"]
    assert all("1 quote" in it.notes[-1] for it in (plan, trace, gaps))


class ScriptedModel:
    def __init__(self, reply):
        self.reply = reply

    async def ask(self, prompt, schema, check):
        try:
            check(reply := schema.model_validate(self.reply))
        except ValueError as refusal:
            raise ModelFailed(str(refusal)) from None
        return reply


async def with_model(result, folder, reply):
    return await refined(result, folder, ScriptedModel(reply))


async def test_a_model_regroups_gaps_and_loses_none(kilns):
    reply = {"problems": [{"name": "Frost", "statements": [1, 0], "taken_up": [0]}]}
    gaps = await with_model(open_problems(kilns), kilns, reply)
    assert (gaps.grouped_by, gaps.problems[0].name) == ("model", "Frost")
    assert quotes(gaps) == [[FROST, FROST_AGAIN], [SMOKE]]
    assert [lead.paper for lead in gaps.problems[0].taken_up] == ["rain"]


async def test_a_model_that_invents_numbers_leaves_the_plain_result(kilns):
    plain = open_problems(kilns)
    gaps = await with_model(plain, kilns, {"problems": [{"name": "Frost", "statements": [-1, 9]}]})
    assert gaps.problems == plain.problems
    assert "without the language model" in gaps.notes[-1]


async def test_a_model_picks_another_sentence_for_a_trace(kilns):
    trace = await with_model(trace_concept(kilns, "heat loss"), kilns, {"picks": [{"sentence": 1, "how": "faults"}]})
    assert (trace.uses[0].quote, trace.uses[0].how) == (trace.first.quote, "faults")


async def test_a_model_recognises_a_paper_in_the_users_words(kilns):
    plain = reading_plan(kilns, "rain", "woolly cover")
    plan = await with_model(plain, kilns, {"matches": [{"phrase": 0, "paper": 0}]})
    assert ([step.paper for step in plan.steps], plan.unmatched) == (["double", "rain"], [])
