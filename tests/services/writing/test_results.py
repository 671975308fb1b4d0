import json

import pytest

from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.services.writing.results import analysis_of, final_report_of
from litdeck.tests.services.writing.reviews import review


def test_analysis_has_every_paper_and_says_what_was_not_found():
    analysis = json.loads(analysis_of(review()).model_dump_json())
    assert list(analysis) == ["ash", "beech", "cedar", "quiz"]
    assert analysis["ash"]["title"] == "On ash"
    assert analysis["ash"]["methodology"] == "“We hung sensors on posts.” (Author A, 2016, p. 2)"
    assert analysis["cedar"]["findings"] == analysis["cedar"]["future_work"] == "not found"
    assert [key for key, entry in analysis.items() if entry["off_topic"]] == ["quiz"]


def test_the_final_report_cites_and_leaves_out_off_topic_papers():
    report = final_report_of(review())
    assert "Air:\n- “Streets were 2 °C cooler.” (Author A, 2016, p. 2)" in report.common_themes
    assert "not assessed" in report.common_themes
    assert "“We studied one city.” (Author A, 2016, p. 3)" in report.research_gaps
    assert "“Gaps should be tested.” (Author B, 2019, p. 4)" in report.suggested_future_work
    assert "Author Q" not in report.model_dump_json()


def test_the_final_report_is_three_strings_even_with_no_claims():
    report = json.loads(final_report_of(review(claims=[])).model_dump_json())
    assert list(report) == ["common_themes", "research_gaps", "suggested_future_work"]
    assert all("was found" in text for text in report.values())


@pytest.mark.parametrize("build", [analysis_of, final_report_of])
@pytest.mark.parametrize("sample", [True, False])
def test_results_from_samples_say_so(build, sample):
    assert (SAMPLE_NOTICE in build(review(sample=sample)).model_dump_json()) == sample
