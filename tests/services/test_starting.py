import pytest
from pptx import Presentation

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.stages.starting import Request, start_run
from litdeck.services.writing.styles import open_style
from litdeck.tests.reviewing import sample

STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<info><title>House style</title><id>titles</id><updated>2020-01-01T00:00:00+00:00</updated></info>
<citation><layout><text variable="title"/></layout></citation>
<bibliography><layout><names variable="author"><name/></names><text variable="title"/></layout>
</bibliography></style>"""


def start(tmp_path, style="apa", **asked):
    request = Request(question="Do trees cool streets?", papers=[sample("drought")], offline=True, **asked)
    return start_run(request, Settings(out=tmp_path / "runs", citation_style=style))


@pytest.mark.parametrize(("minutes", "slides"), [(2, 5), (20, 15), (60, 45)])
def test_minutes_set_the_length(tmp_path, minutes, slides):
    assert start(tmp_path, minutes=minutes).manifest.load().settings.slides == slides


def test_a_run_keeps_its_own_copies_of_the_template_and_the_style(tmp_path):
    template, style = tmp_path / "house.pptx", tmp_path / "house.csl"
    Presentation().save(template)
    style.write_text(STYLE)

    folder = start(tmp_path, str(style), template=template)
    style.unlink()

    options = folder.manifest.load().settings
    assert (folder.path / options.template).read_bytes() == template.read_bytes()
    assert open_style(options.citation_style, folder.path).title == "House style"


def test_a_wrong_template_or_style_is_refused_before_any_work(tmp_path):
    with pytest.raises(BadInput, match=r"template drought\.pdf"):
        start(tmp_path, template=sample("drought"))
    with pytest.raises(BadInput, match="no citation style"):
        start(tmp_path, "no-such-journal")
    assert not (tmp_path / "runs").exists()
