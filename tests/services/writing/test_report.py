import re
from datetime import UTC, datetime

from litdeck.services.claims.models import Cites, Detail, Profile
from litdeck.services.questions.models import Limits
from litdeck.services.sources.models import Search
from litdeck.services.writing.blocks import Bullets, Citation
from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.services.writing.models import Account, Argument, Conflict, Skipped, Statement, Synthesis, Takeaway
from litdeck.services.writing.report import report_of, write_report
from litdeck.tests.services.writing.reviews import claim, paper, review


def parts(**fields):
    """The report's text under each second-level heading; under "", what comes before them."""
    opening, *rest = re.split(r"^## (.+)\n", write_report(review(**fields)), flags=re.MULTILINE)
    return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))


def all_on_question():
    return [said.model_copy(update={"on_question": True}) for said in review().claims]


def test_the_parts_come_in_order():
    report = parts()
    assert report[""].startswith("# Do trees cool streets?\n\nLiterature briefing, 4 March 2026\n")
    assert list(report)[1:] == [
        *["Key takeaway", "Findings by theme", "Analysis", "Bottom line"],
        *["Comparison table", "Method", "References"],
    ]


def test_every_claim_of_an_on_topic_paper_is_quoted_and_cited_once_or_twice():
    given = review()
    text = write_report(given)
    for said in given.claims:
        cited = re.findall(rf"“{re.escape(said.quote)}” \(Author [A-C], \d{{4}}, p\. {said.page}\)", text)
        in_table = re.findall(rf"\| “{re.escape(said.quote)}” \(p\. {said.page}\)", text)
        assert len(cited) + len(in_table) == text.count(said.quote)
        assert len(cited) in ((0,) if said.paper == "quiz" else (1, 2))


def test_citations_know_their_claim():
    given = review()
    takeaway = next(block for block in report_of(given) if isinstance(block, Bullets))
    cited = [span.claim for item in takeaway.items for span in item if isinstance(span, Citation)]
    assert cited == [given.claims[2], given.claims[5]]


def test_it_says_once_that_it_was_extracted_and_asserts_no_agreement():
    assert write_report(review()).count("extracted") == 1
    assert "### Agreement and conflict\n\nNot assessed." in parts()["Analysis"]


def test_a_models_wording_is_not_shown_as_a_quote():
    worded = claim("ash", "finding", "It got cooler.", text="Trees cooled the air.", written_by="model")
    report = parts(claims=[worded], model="ollama/small")
    assert "worded by ollama/small" in report[""]
    assert "**Finding:** Trees cooled the air. (Author A, 2016, p. 2)" in report["Findings by theme"]


def test_a_model_whose_claims_all_fell_back_to_extraction_gets_no_credit():
    assert "ollama" not in parts(model="ollama/small")[""]


def test_quotation_marks_hold_only_the_papers_words():
    shortened = claim("ash", "finding", "We show that trees cool [3].", text="Trees cool.")
    reworded = claim("ash", "method", "We hung sensors.", text="Author A hung sensors.")
    findings = parts(claims=[shortened, reworded])["Findings by theme"]
    assert "“Trees cool.”" in findings
    assert "“We hung sensors.”" in findings


def test_warnings_and_the_sample_notice_come_first():
    opening = parts(sample=True, warnings=["A source failed."])[""]
    assert f"> **{SAMPLE_NOTICE}**" in opening
    assert "> **Warning:** A source failed." in opening
    assert "> **Note:** 1 paper seemed off-topic" in opening
    assert ">" not in parts(papers=review().papers[:3], claims=all_on_question())[""]


def test_many_warnings_do_not_bury_the_findings_and_none_is_lost():
    report = parts(claims=all_on_question(), warnings=[f"Trouble {n}." for n in range(30)])
    assert "See Method for 25 more warnings." in report[""]
    assert (report[""].count("Trouble"), report["Method"].count("Trouble")) == (5, 25)


def test_it_warns_when_nothing_speaks_to_the_question():
    report = parts(claims=[said.model_copy(update={"on_question": False}) for said in review().claims])
    assert "none of the 3 papers" in report[""]
    assert "only indirectly" in report["Key takeaway"]


def test_a_retracted_paper_is_marked_and_gives_no_takeaway():
    report = parts(papers=[paper("ash", retracted=True), *review().papers[1:]])
    assert "Retracted" in report[""]
    assert "Author A" not in report["Key takeaway"]
    assert "(Author A, 2020, p. 2, retracted)" in report["Findings by theme"]


def test_off_topic_and_abstract_only_papers_are_marked():
    report = parts(papers=[paper("ash", read_from="abstract"), *review().papers[1:]])
    assert "On ash (abstract only)" in report["Findings by theme"]
    assert "(Author A, 2020, abstract only)" in report["Key takeaway"]
    assert re.search(r"off-topic\n\n.+\n\n- Author Q \(2020\): On quiz", report["Method"])
    assert "*On quiz*. (off-topic)" in report["References"]


def test_the_method_shows_searches_counts_and_what_was_skipped():
    sent = {"source": "openalex", "round": 1, "date": datetime(2026, 3, 3, tzinfo=UTC)}
    account = Account(
        searches=[
            Search(query='"street tree*" AND cool', hits=1234, retrieved=50, **sent),
            Search(query="shade", error="timed out", **sent),
        ],
        found=50,
        own=2,
        duplicates=3,
        excluded=40,
        not_chosen=4,
        unread=1,
        included=4,
        skipped=[Skipped(name="locked.pdf", reason="it is encrypted", url="https://example.org/a")],
        claims_dropped=2,
    )
    understanding = review().understanding.model_copy(update={"limits": Limits(from_year=2015)})
    method = parts(account=account, understanding=understanding)["Method"]
    assert '| OpenAlex | 1 | 2026-03-03 | `"street tree*" AND cool` | none | 1,234 | 50 |' in method
    assert "failed: timed out" in method
    assert "published in 2015 or later" in method
    steps = re.findall(r"^\| [^|]+ \| (−?\d+) \|$", method, flags=re.MULTILINE)
    assert steps == ["50", "2", "−3", "−40", "−4", "−1"]
    assert "| **Read** | **4** |" in method
    assert "2 failed it and had to be dropped" in method
    assert "**locked.pdf**: it is encrypted. <https://example.org/a>" in method


def test_counts_that_do_not_add_up_are_not_hidden():
    assert "| Not accounted for | −3 |" in parts(account=Account(own=7, included=4))["Method"]


def test_a_paper_that_no_group_holds_is_still_reported():
    assert "We read satellite images." in parts(themes=review().themes[:1])["Findings by theme"]


def test_no_part_is_blank_when_there_are_no_claims():
    report = parts(claims=[])
    assert all(text.strip() for text in report.values())
    assert "no evidence" in report["Bottom line"]


def test_remarks_stand_under_the_earlier_paper_beside_its_own_finding():
    remarks = [
        claim("beech", "remark", "We follow Author A in hanging sensors.", about="ash"),
        claim("beech", "remark", "Unlike Author A, we saw no cooler streets.", about="ash", on_question=True, page=5),
        claim("quiz", "remark", "Author A is fun.", about="ash"),
    ]
    report = parts(remarks=remarks)
    assert (
        "#### On Author A (2016)\n\n**The paper itself:** “Streets were 2 °C cooler.” (Author A, 2016, p. 2)\n\n"
        "- “Unlike Author A, we saw no cooler streets.” (Author B, 2019, p. 5)\n\n###"
    ) in report["Analysis"]
    assert "3 remarks" in report["Method"]


def test_the_table_gives_each_detail_its_page_or_says_not_found():
    data = Detail(text="64 sensors", source=claim("ash", "method", "We hung 64 sensors.", page=7))
    table = parts(profiles=[Profile(paper="ash", method_name="TREE", data=data)])["Comparison table"]
    assert "| **Author A (2016), TREE** | Air | not found | “64 sensors” (p. 7) |" in table


def test_the_bottom_line_names_the_most_cited_paper_only_if_there_is_one():
    cites = [Cites(paper="ash", cited="beech"), Cites(paper="cedar", cited="beech")]
    assert "Author B (2019) is the one that the others cite most (2 of 2)" in parts(cites=cites)["Bottom line"]
    assert "cite most" not in parts(cites=cites[:1])["Bottom line"]


def test_the_method_counts_wordings_that_were_replaced():
    method = parts(account=Account(own=4, included=4, claims_replaced=2))["Method"]
    assert "In 2 cases the model's wording failed" in method
    assert "none failed" not in method
    assert "square brackets" in method


def test_the_users_takeaway_is_shown_as_theirs():
    supported = parts(takeaway=Takeaway(text="Plant trees.", claims=[review().claims[2].id]))["Key takeaway"]
    assert "**The reviewer's own takeaway:** Plant trees. (Author A, 2016, p. 2)" in supported
    assert "no checked claim" not in supported
    assert "no checked claim" in parts(takeaway=Takeaway(text="Plant trees."))["Key takeaway"]


def said(text, *places):
    claims = [review().claims[place] for place in places]
    return Statement(text=text, claims=[one.id for one in claims], papers=sorted({one.paper for one in claims}))


def test_a_synthesis_fills_the_same_parts_with_citations_and_counts():
    synthesis = Synthesis(
        answer=said("Trees cool by day.", 2, 3, 5),
        themes=[Argument(name="Daytime", headline=said("Days are cooler.", 2), points=[said("Wind is idle.", 3)])],
        conflicts=[Conflict(headline=said("Nights are disputed.", 2, 5), sides=[said("Cool.", 2), said("Warm.", 5)])],
        limits=[said("One city was studied.", 4)],
        conclusions=[said("Plant with care.", 2, 5)],
        removed=2,
    )
    report = parts(synthesis=synthesis, model="ollama/small")
    assert list(report) == list(parts())
    assert re.search("Literature review.*written by ollama/small.*2 sentences failed", report[""], re.DOTALL)
    assert report["Key takeaway"].strip() == (
        "**Trees cool by day** (Author A, 2016, p. 2; Author B, 2019, p. 2). *\\[2 of 3 papers]*"
    )
    assert "- Wind is idle (Author A, 2016, p. 2). *\\[1 of 3 papers]*" in report["Findings by theme"]
    assert "does not draw on Author C (2021)" in report["Findings by theme"]
    assert "### Agreements\n\nNone was detected." in report["Analysis"]
    assert "- Warm (Author B, 2019, p. 2)" in report["Analysis"]
    assert "“Gaps should be tested.”" in report["Analysis"]
    assert "Plant with care" in report["Bottom line"]
    assert "| Daytime |" in report["Comparison table"]


def test_a_sentence_that_can_cite_nothing_is_removed_and_counted():
    orphan = Statement(text="Trees cure all.", claims=["gone"], papers=["ash"])
    report = parts(synthesis=Synthesis(answer=orphan, removed=1))
    assert "cure all" not in "".join(report.values())
    assert "2 sentences failed" in report[""]
    assert "Streets were 2 °C cooler" in report["Key takeaway"]
    assert all(text.strip() for text in report.values())
