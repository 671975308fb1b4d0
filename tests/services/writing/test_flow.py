import csv
from collections import Counter
from io import BytesIO, StringIO

import docx
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from PIL import Image

from litdeck.services.questions.models import Limits
from litdeck.services.screening.ledger import Assessment, Candidate, Ledger
from litdeck.services.sources.models import Paper
from litdeck.services.writing.blocks import Picture, plain
from litdeck.services.writing.flow import total
from litdeck.services.writing.flow_counts import count_flow
from litdeck.services.writing.flow_paragraph import failures, method_paragraph
from litdeck.services.writing.markdown import to_markdown
from litdeck.services.writing.models import Skipped
from litdeck.services.writing.report import report_of
from litdeck.services.writing.webpage import to_html
from litdeck.services.writing.word import to_docx
from litdeck.tests.services.writing.ledgers import candidates, search, searched
from litdeck.tests.services.writing.reviews import review

SOURCES = st.sampled_from(["openalex", "arxiv", "europepmc", "records", "citations", "seed", "web", "user"])
ASSESSMENTS = st.builds(
    Assessment,
    score=st.just(0.5),
    reason=st.just("Because."),
    verdict=st.sampled_from(["include", "exclude"]),
    ground=st.sampled_from(["off_topic", "criteria", "limits", "retracted"]),
)
RECORDS = st.tuples(
    SOURCES,
    st.none() | ASSESSMENTS,
    st.sampled_from([None, None, "keep", "drop"]),
    st.sampled_from(["lost", "off topic", "no claim", "cited"]),
)


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(st.lists(RECORDS, max_size=20), st.lists(SOURCES, max_size=5), st.integers(0, 2), st.integers(1, 6))
def test_the_boxes_add_up_and_match_screening_csv(records, repeats, unreadable, most):
    ledger = Ledger(
        candidates=[
            Candidate(paper=Paper(id=str(key), title="T", source=source), assessment=assessment)
            for key, (source, assessment, _, _) in enumerate(records)
        ],
        duplicates=[Paper(id="again", title="T", source=source) for source in repeats],
        unreadable=[Skipped(name="a.pdf", reason="broken")] * unreadable,
    )
    ledger.choose(most)
    ledger.apply(*([str(key) for key, it in enumerate(records) if it[2] == what] for what in ("keep", "drop")))
    fates = {it.paper.id: records[int(it.paper.id)][3] for it in ledger.chosen()}
    read = [
        Paper(id=key, title="T", source="openalex", off_topic=fate == "off topic")
        for key, fate in fates.items()
        if fate != "lost"
    ]
    flow = count_flow(ledger, [], read, {key for key, fate in fates.items() if fate in ("cited", "off topic")})

    rows = list(csv.DictReader(StringIO(ledger.as_csv().removeprefix("\ufeff"))))
    decided, sources = Counter(row["decision"] for row in rows), Counter(row["source"] for row in rows)
    boxes = [[total([entry.head for entry in box]) for box in (it.box, it.lost)] for it in flow.stages()]
    assert [held - lost for held, lost in boxes[:-1]] == [held for held, _ in boxes[1:]]
    assert boxes[0] == [len(rows), decided["duplicate"] + decided["unreadable"]]
    assert (boxes[1][1], boxes[2][0]) == (decided["exclude"], decided["include"])
    ends = Counter(fates.values())
    assert (boxes[2][1], boxes[4][0]) == (ends["lost"], ends["cited"])
    assert total(flow.other_methods) == sum(sources[it] for it in ("citations", "seed", "web", "user"))
    assert flow.excluded_by_user == sum(row["reason"].startswith("Dropped by the user") for row in rows)


def test_each_record_is_counted_under_its_source_and_reason():
    assert searched(review()).account.flow.described() == (
        "PRISMA 2020 flow diagram. Records identified from databases (n = 1,091): OpenAlex (n = 1,040), "
        "arXiv (failed), Europe PMC (n = 39), Export scopus.ris (n = 12). Records identified by other methods "
        "(n = 37): Citation searching (n = 27), Seed papers (n = 2), Websites (n = 3), Reviewer’s files (n = 5). "
        "Records removed before screening (n = 10): Duplicate records (n = 9), Unreadable files (n = 1). "
        "Records screened (n = 1,118). Records excluded by automation (n = 1,109): Off topic (n = 1,040), Criteria "
        "not met (n = 30), Outside the limits (n = 12), Retracted or withdrawn (n = 2), Relevant, but beyond the "
        "number asked for (n = 25). Records excluded by the reviewer (n = 3). Reports sought for retrieval (n = 6). "
        "Reports not retrieved (n = 2). Reports assessed for eligibility (n = 4). Reports excluded (n = 1): "
        "Off topic (n = 1). Studies included in review (n = 3)."
    )


def test_exports_that_the_log_does_not_account_for_are_counted_together():
    flow = count_flow(Ledger(candidates=candidates(3, "records")), [search("records", kind="export")], [], [])
    assert list(map(str, flow.databases)) == ["Database exports (n = 3)"]


def test_the_paragraph_gives_query_date_criteria_and_who_screened():
    asked = {"limits": Limits(from_year=2015), "exclude": ["simulations"]}
    given = searched(review(understanding=review().understanding.model_copy(update=asked)))
    text = plain(method_paragraph(given, given.account.flow))
    assert text.startswith("We searched OpenAlex, Europe PMC and the web (Tavily) on 2 March 2026 with 3 queries")
    for said in (
        *("roof AND cool*", "The search of arXiv failed.", "published in 2015 or later", "“simulations”"),
        *("Screening was automated", "30 doubtful records went to a language model", "includes 3 studies"),
    ):
        assert said in text
    unseen = given.account.flow.model_copy(update={"excluded_by_user": 0})
    assert "No person checked" in plain(method_paragraph(given, unseen))
    assert "No person checked" not in text


def test_the_paragraph_owns_up_to_papers_from_outside_the_years():
    asked = review().understanding.model_copy(update={"limits": Limits(from_year=2017, to_year=2020)})
    given = searched(review(understanding=asked))
    assert "2 reports from outside these years were read" in plain(method_paragraph(given, given.account.flow))


def test_a_source_that_broke_off_is_not_said_to_have_failed():
    searches = [search("arxiv", retrieved=5), search("arxiv", error="Throttled.")]
    assert failures(searches) == ["The search of arXiv was incomplete."]


def test_every_form_of_the_report_has_the_picture_with_its_alt_text():
    given = searched(review())
    blocks, described = report_of(given), given.account.flow.described()
    [picture] = [block for block in blocks if isinstance(block, Picture)]
    assert Image.open(BytesIO(picture.png)).width == 2000
    assert f"![{described}](prisma.png)" in to_markdown(blocks)
    [image] = html.fromstring(to_html(blocks, given, {})).iter("img")
    assert (image.get("alt"), image.get("src")[:22]) == (described, "data:image/png;base64,")
    [shape] = docx.Document(BytesIO(to_docx(blocks))).inline_shapes
    assert shape._inline.docPr.get("descr") == described
