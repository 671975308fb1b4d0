"""The form, the progress, the result and the library, in Chromium against the real app."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from litdeck.config import Settings
from litdeck.services.demo.catalogue import DEMO_QUESTION, SAMPLES, sample_papers
from litdeck.services.errors import BadInput
from litdeck.services.stages.starting import Request, start_run
from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.tests.samples.content import demo_papers
from litdeck.ui.app.markup import link, notice


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def upload(page, *files):
    page.locator("#files input[type=file]").set_input_files(files)
    expect(page.locator("#files .file-preview tr")).to_have_count(len(files))


def test_a_bad_upload_is_named_and_the_form_is_kept(page, app, tmp_path):
    (tmp_path / "holiday.png").write_bytes(b"\x89PNG not a paper")
    before = app.runs()
    page.goto("/")
    page.get_by_label("Research question").fill(DEMO_QUESTION)
    upload(page, sample_papers()[0], tmp_path / "holiday.png")
    page.get_by_label("The findings").uncheck()
    button(page, "Start the review").click()

    problem = page.locator("#start-problem")
    expect(problem).to_contain_text("holiday.png")
    expect(problem).to_contain_text("save it as a PDF")
    assert "/" not in problem.inner_text()
    expect(page.get_by_label("Research question")).to_have_value(DEMO_QUESTION)
    expect(page.locator("#files .file-preview tr")).to_have_count(2)
    expect(page.get_by_label("The findings")).not_to_be_checked()
    assert app.runs() == before


def test_a_double_click_starts_one_run_which_can_be_cancelled_and_resumed(page, app):
    before = app.runs()
    page.goto("/")
    page.get_by_label("Research question").fill(DEMO_QUESTION)
    upload(page, *sample_papers()[:2])
    page.get_by_label("Read only my files").check()
    page.get_by_label("The findings").uncheck()
    page.get_by_label("The outline").uncheck()
    button(page, "Start the review").dblclick()
    expect(page.locator("#heading")).to_contain_text(DEMO_QUESTION)
    # A late second click, which only the ticket can tell from a new review.
    with page.expect_request("**/queue/join*"):
        page.locator("#begin").dispatch_event("click")

    button(page, "Cancel").click()
    expect(page.locator("#notices")).to_contain_text("You cancelled this review")
    expect(page.locator("#files-so-far")).to_contain_text("Papers 2 files")
    button(page, "Resume").click()
    expect(page.locator("#heading")).to_contain_text("Waiting for you")
    expect(page.locator(".stages .done").last).to_contain_text("Screening")
    expect(page.locator("#activity .feed")).to_contain_text("Verifier → Gateway")
    (name,) = app.runs() - before
    assert page.url.endswith(f"?run={name}")


def ask_and_note(page):
    page.get_by_role("tab", name="Ask").click()
    box = page.get_by_label("Your question")
    box.fill("trees " * 400)
    box.press("Enter")
    expect(page.locator("#ask-said")).to_contain_text("2,000")
    expect(box).to_have_value("trees " * 400)

    box.fill("How much do street <b>trees</b> cool the air?")
    box.press("Enter")
    expect(box).to_have_value("")
    page.get_by_label("A note").fill("Ask <i>Bo</i> about limes")
    button(page, "Keep the note").click()
    expect(page.locator("#notes")).to_contain_text("Ask <i>Bo</i> about limes")

    page.reload()
    page.get_by_role("tab", name="Ask").click()
    expect(page.locator("#notes")).to_contain_text("about limes")
    expect(page.locator(".turn h3")).to_have_text(["How much do street <b>trees</b> cool the air?"])
    expect(page.locator(".turn .folded li").first).to_be_hidden()
    page.locator(".turn cite").first.click()
    expect(page.locator(".turn img").first).not_to_have_js_property("naturalWidth", 0)


def explore(page):
    page.get_by_role("tab", name="Explore").click()
    page.get_by_label("Concept").fill("canopy")
    button(page, "Trace it").click()
    expect(page.locator("#explored .entry blockquote").first).to_contain_text("canop", ignore_case=True)
    button(page, "List the open problems").click()
    expect(page.locator("#explored h2")).to_contain_text("open problem")


def add_a_paper(page, folder):
    before, title = folder.pptx.read_bytes(), demo_papers()["sensor_network"].title
    page.get_by_role("tab", name="Add or update").click()
    button(page, "Search again for new papers").click()
    expect(page.locator("#growth-said")).to_contain_text("This review has no searches to repeat")
    page.locator("#more input[type=file]").set_input_files(SAMPLES / "sensor_network.pdf")
    expect(page.locator("#more .file-preview tr")).to_have_count(1)
    button(page, "Add to the review").click()
    expect(page.locator("#changes")).to_contain_text("1 paper added")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Earlier deck").click()
    assert saved.value.path().read_bytes() == before != folder.pptx.read_bytes()

    # The agents that answered before did not know this paper.
    page.get_by_role("tab", name="Ask").click()
    page.get_by_label("Your question").fill(f"Summarise {title}")
    button(page, "Ask").click()
    expect(page.locator(".turn").first.locator("summary").first).to_contain_text(title)


def test_the_library_resumes_a_run_made_elsewhere_which_can_then_be_worked_with(page, app):
    gates = ["papers", "findings", "outline"]
    request = Request(question="Do <b>trees</b> cool streets?", papers=sample_papers()[:2], offline=True, unasked=gates)
    folder = start_run(request, Settings(out=app.out, slides=6))
    manifest = folder.manifest.load()
    manifest.warnings.append("<i>One</i> source failed; give your own files with --papers.")
    folder.manifest.save(manifest)
    damaged = app.out / "damaged_20200101_000000"
    damaged.mkdir()
    (damaged / "run.json").write_text("{")

    page.goto("/?library")
    expect(page.get_by_role("row").filter(has_text=damaged.name)).to_contain_text("is damaged")
    page.get_by_label("Find a review").fill("streets")
    expect(page.locator(".runs tbody tr")).to_have_count(1)
    expect(page.locator(".runs")).to_contain_text("Interrupted")
    page.get_by_role("link", name=request.question).click()
    button(page, "Resume").click()

    expect(page.locator("#result")).to_contain_text(SAMPLE_NOTICE)
    expect(page.locator("#notices")).to_contain_text("<i>One</i> source failed; give your own files under “Your own")
    slides = json.loads((folder.path / "outline.json").read_text())["slides"]
    expect(page.locator(".slides img, .showing tbody tr")).to_have_count(len(slides))
    with page.expect_download() as saved:
        page.get_by_role("link", name="Everything as a zip").click()
    with zipfile.ZipFile(saved.value.path()) as archive:
        assert archive.read(f"{folder.path.name}/final.pptx") == folder.pptx.read_bytes()
    page.get_by_role("tab", name="Comparison").click()
    expect(page.locator(".comparison tbody tr")).to_have_count(2)
    page.get_by_role("tab", name="Report").click()
    report = page.frame_locator("iframe.report")
    report.locator("a.citation").first.click()
    expect(report.locator("dialog")).to_be_visible()

    ask_and_note(page)
    explore(page)
    add_a_paper(page, folder)

    page.go_back()
    expect(page.locator(".runs")).to_contain_text("Done")


@pytest.mark.parametrize("wanted", [{}, {"seeds": ["1706.03762"]}])
def test_a_refusal_names_the_form_and_no_flag(wanted, tmp_path):
    with pytest.raises(BadInput, match="--offline") as refusal:
        start_run(Request(question=DEMO_QUESTION, offline=True, **wanted), Settings(out=tmp_path))
    shown = notice(str(refusal.value))
    assert "--" not in shown
    assert "tick a source" in shown.lower()


def test_a_link_from_a_record_must_be_a_web_address():
    assert link("<A>", "javascript:alert(1)") == "&lt;A&gt;"
    assert 'href="https://example.org/?a=&quot;b"' in link("A", 'https://example.org/?a="b')
