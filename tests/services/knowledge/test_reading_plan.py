from xml.etree import ElementTree

import pytest

from litdeck.services.errors import BadInput
from litdeck.services.knowledge.describing import describe
from litdeck.services.knowledge.finding import find_paper
from litdeck.services.knowledge.picture import plan_picture
from litdeck.services.knowledge.planning import reading_plan
from litdeck.services.reading.models import Document
from litdeck.services.runs.folder import RunFolder
from litdeck.services.screening.ledger import Candidate, Ledger
from litdeck.services.sources.models import Paper
from litdeck.tests.services.knowledge.kilns import BUILDS, save_run


def order(plan):
    return [step.paper for step in plan.steps]


def test_foundations_come_first_though_undated_and_in_a_cycle(kilns):
    plan = reading_plan(kilns, "RainWrap")
    assert order(plan) == ["single", "double", "rain"]
    assert [step.needs for step in plan.steps] == [[], ["single"], ["double"]]
    built_on = plan.steps[1].built_on
    assert (built_on.quote, built_on.citation) == (BUILDS, "Moe, 2018, p. 1")
    assert ("Methods", 2) in [(it.heading, it.page) for it in plan.steps[0].sections]
    assert [(it.paper, "in passing" in it.why) for it in plan.left_out] == [("paint", True)]
    assert [work.title for work in plan.missing] == ["The heat balance of clay walls"]
    text = describe(plan, kilns)
    assert "Roe, n.d., retracted" in text
    assert "Double KW also cites RainWrap" in text


def test_a_later_paper_is_no_prerequisite(kilns):
    plan = reading_plan(kilns, "Double KW")
    assert order(plan) == ["single", "double"]
    assert "came after" in plan.left_out[0].why


@pytest.mark.parametrize(
    ("known", "papers"),
    [
        ("I know KW", {"single"}),
        ("I know Double KW", {"double"}),
        ("double-kw", {"double"}),
        ("I know KW and Double KW", {"single", "double"}),
        ("I know KW but not Double KW", {"single"}),
        ("I don't know KW, but I have read Two layers of felt", {"double"}),
        ("KW is familiar, Double KW is new to me", {"single"}),
        ("Poe (2014)", {"double"}),
        ("everything before 2014", {"single"}),
        ("everything up to 2014 except KW", {"double"}),
        ("Triple KW and jackets", set()),
    ],
)
def test_what_the_user_knows_is_left_out_and_nothing_else(kilns, known, papers):
    plan = reading_plan(kilns, "rain", known)
    assert {it.paper for it in plan.left_out if it.known} == papers
    assert not papers & set(order(plan))
    assert order(plan)[-1] == "rain"


def test_the_plan_says_what_it_made_of_the_users_words(kilns):
    text = describe(reading_plan(kilns, "rain", "Double KW, RainWrap and glazing"), kilns)
    assert "1. RainWrap" in text
    assert "You know Double KW." in text
    assert "It is needed only for papers that you know." in text
    assert "goes by “glazing”" in text


@pytest.mark.parametrize("text", ["rain", "RAINWRAP", "Waxed jack", "Moe 2018", "the RainWrap paper"])
def test_a_paper_has_many_names(kilns, text):
    assert find_paper(kilns, text).id == "rain"


def test_a_topic_ends_on_a_paper_about_it(kilns):
    plan = reading_plan(kilns, "frost")
    assert (plan.target_paper, order(plan)) == (None, ["single", "double", "rain"])


@pytest.mark.parametrize(
    ("target", "message"), [("quantum foam", "one of these ids: rain"), (" ", "Name a concept"), ("x" * 2001, "2,000")]
)
def test_a_target_that_cannot_be_used_is_refused(kilns, target, message):
    with pytest.raises(BadInput, match=message):
        reading_plan(kilns, target)


def test_an_unfinished_run_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no finished review"):
        reading_plan(RunFolder(tmp_path), "rain")


def test_openalex_links_are_enough(tmp_path):
    def work(number, *cited):
        return Paper(
            id=f"p{number}",
            title=f"Trial {number}",
            year=2000 + number,
            source="openalex",
            openalex_id=f"W{number}",
            referenced_works=[f"W{other}" for other in cited],
            read_from="abstract",
        )

    folder = save_run(tmp_path, [(paper, Document()) for paper in (work(3, 2, 0), work(2, 1, 0), work(1))])
    folder.ledger.save(Ledger(candidates=[Candidate(paper=work(0))]))
    plan = reading_plan(folder, "p3")
    assert order(plan) == ["p1", "p2", "p3"]
    assert plan.steps[0].label.endswith("abstract only")
    assert [(it.title, it.cited_by) for it in plan.missing] == [("Trial 0", ["p2", "p3"])]


def test_the_picture_has_an_arrow_for_each_need_and_keeps_text_as_text(kilns):
    plan = reading_plan(kilns, "rain")
    plan.steps[0].title = "<script>alert(1)</script> & \x00felt"
    plan.steps[2].needs.append("single")
    picture = ElementTree.fromstring(plan_picture(plan))
    assert "<script>alert(1)</script> & felt" in [it.text for it in picture.findall(".//{*}text")]
    assert len(picture.findall("{*}path[@fill='none']")) == 3
