import pytest
from pptx import Presentation

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.questions.models import Limits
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


def test_sources_seeds_and_exports_are_taken_as_people_give_them(tmp_path):
    export = tmp_path / "my search.ris"
    export.write_text("TY  - JOUR\nTI  - Street trees\nER  - \n")
    seeds = ["https://doi.org/10.1000/ABC", "arXiv:1706.03762v5, 10.1000/abc"]
    request = Request(question="Trees?", sources=["arXiv, Europe PMC"], seeds=seeds, records=[export, export])

    folder = start_run(request, Settings(out=tmp_path / "runs"))

    options = folder.manifest.load().settings
    assert (options.sources, options.seeds) == (["arxiv", "europepmc"], ["10.1000/abc", "1706.03762"])
    assert [(folder.path / copy).read_text() for copy in options.records] == [export.read_text()]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"seeds": ["Attention is all you need"]}, "no DOI or arXiv id"),
        ({"sources": ["web"]}, "LITDECK_TAVILY_KEY"),
        ({"limits": Limits(to_year=2010)}, "No paper can be"),
        ({"records": [sample("drought")]}, "drought.pdf"),
        ({"include": ["x" * 501]}, "criteria"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(tmp_path, asked, cause):
    with pytest.raises(BadInput, match=cause):
        start_run(Request(question="Street trees since 2020", **asked), Settings(out=tmp_path / "runs"))
    assert not (tmp_path / "runs").exists()
