import re
import runpy

from litdeck.tests.ui.commands import CHECKOUT


def test_the_command_reference_is_current():
    writer = runpy.run_path(str(CHECKOUT / "docs" / "write_commands.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["page"](), "run docs/write_commands.py"


def _anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)}


def _leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (target.suffix != ".md" or anchor in _anchors(target))


def test_links_between_pages_lead_somewhere():
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not _leads_somewhere(page, link)] == []
