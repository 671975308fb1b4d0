"""One whole review in Chromium, steered at each gate. The deck that is downloaded shows every change."""

import re

import pytest
from playwright.sync_api import expect
from pptx import Presentation

from litdeck.services.demo.catalogue import DEMO_QUESTION, SAMPLES
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.standins.openalex import OpenAlexStandIn, work
from litdeck.tests.ui.app.conftest import App

MARKUP = "<iframe onload=window.hacked=1>"
WITH_MARKUP = f"Street trees cool cities in summer {MARKUP} ${{1+1}} {{{{value}}}}"
MY_TITLE = f"Plant first {MARKUP}"
TAKEAWAY = "Our own street should get limes before the next heatwave."


@pytest.fixture(scope="module")
def app(browser, tmp_path_factory):
    papers = demo_papers()
    with OpenAlexStandIn() as openalex:
        for number, (name, author, title) in enumerate(
            [
                ("sensor_network", "Ada Sensor", WITH_MARKUP),
                ("satellite_survey", "Bo Satellite", papers["satellite_survey"].title),
                ("night_traverses", "Cy Unwanted", papers["night_traverses"].title),
            ],
            1,
        ):
            link = openalex.publish(f"{name}.pdf", (SAMPLES / f"{name}.pdf").read_bytes())
            abstract = f"{papers[name].abstract} Street trees cool cities in summer."
            openalex.works.append(work(number, title, abstract, [author], pdf_urls=[link], doi=f"10.5555/{name}"))
        openalex.works.append(work(4, papers["vocabulary"].title, papers["vocabulary"].abstract))
        started = App(tmp_path_factory.mktemp("app"), LITDECK_OPENALEX_URL=openalex.url).start()
        yield started
        started.stop()


def at_rest(page, gate):
    expect(page.locator(f'[data-gate="{gate}"][aria-busy="false"]')).to_be_visible()
    expect(page.locator("#gate-approve")).to_be_in_viewport()
    assert page.evaluate("window.hacked") is None


def replies(page):
    return page.locator(".g-replies")


def detail(page):
    return page.locator("[data-detail]:visible")


def type_in(field, words):
    field.fill(words)
    field.press("Enter")


def steer_papers(page, tmp_path):
    at_rest(page, "papers")
    names = page.locator(".g-name")
    expect(names.filter(has_text=WITH_MARKUP)).to_have_count(1)
    page.get_by_role("button", name="Paper").first.click()
    assert names.all_inner_texts() == sorted(names.all_inner_texts())

    unwanted = page.get_by_role("checkbox", name=re.compile("Read Dense street canopies"))
    for box in page.locator("[data-tick]").all():
        box.check()
    unwanted.uncheck()
    expect(detail(page)).to_contain_text("Cy Unwanted")
    at_rest(page, "papers")

    quizzes = page.get_by_role("checkbox", name="Read Short daily quizzes")
    expect(quizzes).to_have_count(0)
    type_in(page.get_by_label("Search in other words"), "foreign vocabulary")
    quizzes.uncheck()
    type_in(page.get_by_label("DOI or arXiv id"), "nonsense")
    expect(replies(page)).to_contain_text("nonsense")
    expect(page.get_by_label("DOI or arXiv id")).to_have_value("nonsense")
    (picture := tmp_path / "holiday.png").write_bytes(b"not a paper")
    page.locator("[data-upload]").set_input_files(picture)
    expect(replies(page)).to_contain_text("holiday.png")
    page.locator("[data-upload]").set_input_files(SAMPLES / "drought.pdf")
    expect(names.filter(has_text="Drought halves")).to_have_count(1)
    at_rest(page, "papers")

    page.reload()
    at_rest(page, "papers")
    expect(unwanted).not_to_be_checked()
    expect(page.locator("[data-count]")).to_have_text("3")
    page.locator("#gate-approve").click()


def steer_findings(page):
    """Returns the claim that was dropped, and one that stays."""
    at_rest(page, "findings")
    findings = page.locator("[data-item]", has=page.locator(".g-tag", has_text="Finding"))
    first = findings.filter(has_text="Satellite").first
    dropped = first.locator(".g-words").inner_text()
    first.locator(".g-words").click()
    expect(detail(page).get_by_alt_text("with the quote highlighted")).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.press("Space")
    expect(replies(page)).to_contain_text("Dropped 1 claim")

    findings.filter(has_text="Sensor").first.locator(".g-words").click()
    wording = detail(page).get_by_label("Wording")
    said = wording.input_value()
    type_in(wording, "Street trees cool every city by 40 °C.")
    expect(replies(page)).to_contain_text("was not taken")
    expect(wording).to_have_value("Street trees cool every city by 40 °C.")
    wording.press("Escape")
    expect(wording).to_have_value(said)

    shortened = findings.filter(has_text="cool the air substantially")
    shortened.locator(".g-words").click()
    type_in(wording, detail(page).locator("blockquote").inner_text())
    expect(shortened).to_contain_text("We conclude that")
    expect(shortened).to_contain_text("your wording")
    page.locator("#gate-approve").click()
    return dropped, said


def steer_outline(page, app):
    at_rest(page, "outline")
    rows = page.locator("[data-number]")
    finding = page.locator('[data-item][data-kind="finding"]').first
    finding.click()
    title = detail(page).get_by_label("Title", exact=True)
    other = detail(page).get_by_role("group", name="Other titles").get_by_role("button").first
    offered = other.inner_text()
    other.click()
    expect(title).to_have_value(offered)
    type_in(title, MY_TITLE)
    expect(replies(page)).to_contain_text("Marked as your own words")

    # Two moves at once: the second waits in line, and still finds its slide.
    mine = rows.filter(has_text=MY_TITLE)
    place = int(mine.get_attribute("data-number"))
    mine.click()
    page.keyboard.press("Alt+ArrowUp")
    page.keyboard.press("Alt+ArrowUp")
    expect(mine).to_have_attribute("data-number", str(place - 2))
    mine.drag_to(rows.nth(1), target_position={"x": 40, "y": 3})
    expect(mine).to_have_attribute("data-number", "2")

    stale = page.context.new_page()
    stale.goto(page.url)
    at_rest(stale, "outline")
    detail(page).get_by_role("button", name="Drop slide").click()
    expect(mine).to_have_count(0)
    expect(stale.locator("[data-number]", has_text=MY_TITLE)).to_have_count(0)
    stale.close()
    page.get_by_role("button", name="Undo").click()
    expect(mine).to_have_count(1)
    type_in(page.get_by_label("Feedback"), "make it sparkle")
    expect(replies(page)).to_contain_text("was not understood")
    page.get_by_label("Feedback").fill("")

    address = page.url
    page.goto("about:blank")
    app.stop()
    app.start()
    page.goto(address)
    at_rest(page, "outline")
    expect(mine).to_have_attribute("data-number", "2")

    page.get_by_role("button", name="Themes and takeaway").click()
    type_in(page.get_by_label("Name of theme 1"), "Shade & <b>shelter</b>")
    expect(replies(page)).to_contain_text("Theme 1 is now “Shade & <b>shelter</b>”")
    # Not even Enter: leaving the field saves it, and the approval waits for that.
    page.get_by_label("Your takeaway").fill(TAKEAWAY)
    page.locator("#gate-approve").click()


def texts_of(slide):
    for shape in slide.shapes:
        if shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield from (cell.text for row in shape.table.rows for cell in row.cells)
    if slide.has_notes_slide:
        yield slide.notes_slide.notes_text_frame.text


def test_changes_at_every_gate_reach_the_deck(page, app, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto("/")
    page.get_by_label("Research question").fill(DEMO_QUESTION)
    page.locator("#start .label-wrap").first.click()
    for source in ("arXiv", "Europe PMC"):
        page.get_by_role("checkbox", name=source).uncheck()
    page.get_by_role("button", name="Start the review").click()

    steer_papers(page, tmp_path)
    dropped, kept = steer_findings(page)
    steer_outline(page, app)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the deck").click()
    download.value.save_as(tmp_path / "deck.pptx")
    slides = list(Presentation(tmp_path / "deck.pptx").slides)
    deck = " ".join(" ".join(text for slide in slides for text in texts_of(slide)).split())
    assert "Unwanted" not in deck
    assert "Drought halves" in deck
    assert WITH_MARKUP in deck
    assert kept.rstrip(".") in deck
    assert dropped.rstrip(".") not in deck
    assert slides[1].shapes.title.text == MY_TITLE
    assert TAKEAWAY in deck
    assert "Shade & <b>shelter</b>" in (app.out / app.runs().pop() / "final_report.json").read_text()
    expect(page.locator("[data-gate]")).to_have_count(0)
    assert page.evaluate("window.hacked") is None
    assert not errors
