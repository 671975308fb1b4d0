from types import SimpleNamespace

import pytest

from litdeck.config import Settings
from litdeck.services.acquisition.download import Downloader, DownloadFailed
from litdeck.services.acquisition.routes import Fetcher, leads_to
from litdeck.services.acquisition.web_page import read_web_page
from litdeck.services.reading.models import UnreadablePaper
from litdeck.services.sources.http import open_session
from litdeck.services.sources.tavily import paper_from
from litdeck.tests.standins.openalex import WEB_PAGE, OpenAlexStandIn

FILLER = "Barn owls hunt along the rough grass at the edges of fields, mostly at dusk. " * 5
MARKDOWN = f"""[![Logo](/logo.png)](/)
* [Home](/ "Start")
* [About us](/about)
Share this
{FILLER}
## Diet
Voles made up [45% of the prey](https://example.org/a_(b) "Source") in the café's barn.
"""
HTML = f"""<html><head><title>Owls</title></head><body><nav>Home</nav><main><script>alert(1)</script>
<ul><li><a href="/about">About us</a></li></ul><div>Share this</div><p>{FILLER}</p><h2>Diet</h2><!-- note -->
<p>Voles made up <a href="/a">45% of the prey</a>
in the caf&eacute;'s <b>barn</b>.</p></main><footer>Cookies</footer></body></html>"""


async def follow(result, settings, folder):
    paper = paper_from({"title": "Owls on farms", "content": "A snippet."} | result)
    lead = leads_to(paper, settings)[0]
    path = folder / f"{paper.id}{lead.suffix}"
    async with open_session() as session:
        await Fetcher(Downloader(session, settings), settings).fetch(paper, lead, path)
    return SimpleNamespace(document=read_web_page(path, paper.title, lead.page == "live"), file=path.read_text())


@pytest.mark.parametrize("kept", [True, False])
async def test_a_page_is_read_without_its_menus(tmp_path, kept):
    with OpenAlexStandIn() as site:
        result = {"url": site.publish("owls", HTML.encode()), "raw_content": MARKDOWN if kept else None}
        page = await follow(result, Settings(openalex_url=site.url, cache_dir=tmp_path), tmp_path)
    sentence = "Voles made up 45% of the prey in the café's barn."
    assert len(site.requests) == (0 if kept else 1)
    assert page.document.title == "Owls on farms"
    assert [(section.heading, [p.text for p in section.paragraphs]) for section in page.document.sections] == [
        ("Opening", ["Share this", FILLER.strip()]),
        ("Diet", [sentence]),
    ]
    assert sentence in page.file
    assert "alert" not in page.file


@pytest.mark.parametrize("content", [WEB_PAGE, b"%PDF-1.4", b"\x00\x01\x02", b"<!-- -->"])
def test_a_login_page_or_another_file_is_no_text(tmp_path, content):
    (path := tmp_path / "page.md").write_bytes(content)
    with pytest.raises(UnreadablePaper):
        read_web_page(path, "Owls", True)


async def test_a_result_on_this_machine_is_not_fetched(tmp_path):
    elsewhere = {f"{name}_url": "https://service.invalid" for name in ("openalex", "arxiv", "europepmc")}
    settings = Settings(**elsewhere, cache_dir=tmp_path)
    with OpenAlexStandIn() as site, pytest.raises(DownloadFailed, match="private address"):
        await follow({"url": site.publish("owls", HTML.encode())}, settings, tmp_path)
    assert not site.requests


def test_a_pdf_is_preferred_to_its_kept_text_for_its_page_numbers():
    paper = paper_from({"url": "https://example.org/report.pdf", "raw_content": FILLER})
    assert [lead.suffix for lead in leads_to(paper, Settings())] == [".pdf", ".md"]
