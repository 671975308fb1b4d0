"""Whatever a parser is given, it returns a sound result or raises its own clear error, and never another."""

import asyncio
import os
import re
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from litdeck.services.acquisition.web_page import read_web_page
from litdeck.services.batches import read_batch
from litdeck.services.checking.models import Pair
from litdeck.services.editing.requests import read_request
from litdeck.services.errors import BadInput
from litdeck.services.evidence.sentences import split_document
from litdeck.services.questions.limits import possible
from litdeck.services.questions.understanding import checked_question, understand
from litdeck.services.reading.arxiv_html import read_arxiv_html
from litdeck.services.reading.jats import read_jats
from litdeck.services.reading.markdown import to_markdown
from litdeck.services.reading.models import Document, UnreadablePaper
from litdeck.services.reading.pdf.document import read_pdf
from litdeck.services.reading.plain import read_plain
from litdeck.services.records.reader import read_records
from litdeck.services.screening.decisions import read_marks
from litdeck.services.settings import load_settings
from litdeck.services.sources import europepmc_records, openalex_records, tavily
from litdeck.services.sources.arxiv_records import read_feed
from litdeck.services.sources.identifiers import arxiv_id_in, bare_doi, family_name
from litdeck.services.sources.merging import merge
from litdeck.services.sources.models import Paper
from litdeck.services.text import one_line
from litdeck.tests.limits import samples
from litdeck.tests.limits.damage import EXAMPLES, damaged, damaged_bytes, fuzzing, mistyped, trees
from litdeck.tests.services.reading.test_arxiv_html import PAGE
from litdeck.tests.services.reading.test_reader import JATS, MARKDOWN
from litdeck.tests.services.records.test_records_reader import EXPORTS


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")

    def save(content, name="input"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def one_of(texts, extra=()):
    return st.one_of([damaged(text, extra) for text in texts])


def check_document(document):
    """It can be stored, written out and cut into sentences, none of which is made up."""
    assert Document.model_validate_json(document.model_dump_json()) == document
    assert all(p.text and p.text == p.text.strip() for section in document.sections for p in section.paragraphs)
    assert all(section.level >= 1 for section in document.sections)
    assert to_markdown(document).encode()
    whole = "\n".join([document.text, *(part.caption for part in (*document.figures, *document.tables))])
    assert all(sentence.text.strip() and sentence.text in whole for sentence in split_document(document))


def check_papers(papers):
    for paper in papers:
        assert Paper.model_validate_json(paper.model_dump_json()) == paper
        assert re.fullmatch(r"[A-Za-z0-9-]+", paper.id)
        assert paper.title or paper.abstract
        assert all(text == one_line(text) for text in (paper.title, paper.abstract, paper.doi or "", *paper.authors))
        assert all(paper.authors)
        assert paper.year is None or 0 < paper.year < 10_000
    assert len(merge([], papers).papers) <= len(papers)


@fuzzing
@given(damaged(JATS) | trees(samples.JATS_TAGS, samples.WORDS).map(lambda part: JATS.replace("<p>It rose.</p>", part)))
def test_jats(text):
    with suppress(UnreadablePaper):
        check_document(read_jats(text.encode()))


@fuzzing
@given(
    damaged(PAGE.decode(), samples.LATEX)
    | trees(samples.HTML_TAGS, samples.WORDS).map(lambda part: PAGE.decode().replace("</h2>", f"</h2>{part}"))
    | one_of(samples.LATEX).map(lambda latex: PAGE.decode().replace("12\\%", latex))
)
def test_arxiv_html(text):
    with suppress(UnreadablePaper):
        check_document(read_arxiv_html(text.encode()))


@fuzzing
@given(damaged(samples.WEB_PAGE) | trees(samples.HTML_TAGS, samples.WORDS).map(samples.WEB_PAGE.__add__), st.booleans())
def test_web_pages(saved, text, is_html):
    with suppress(UnreadablePaper):
        check_document(read_web_page(saved(text), "Owls", is_html))


@fuzzing
@given(one_of([MARKDOWN, samples.FRONT_MATTER, samples.PLAIN]), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_markdown_and_plain_text(text, encoding):
    with suppress(UnreadablePaper):
        check_document(read_plain(text.encode(encoding, "replace")))


@pytest.mark.parametrize("dialect", EXPORTS)
@settings(fuzzing, max_examples=EXAMPLES // 3)
@given(st.data())
def test_exports(saved, dialect, data):
    with suppress(BadInput):
        export = read_records(saved(data.draw(damaged(EXPORTS[dialect] * 2, samples.LATEX))))
        assert len({paper.id for paper in export.papers}) == len(export.papers) > 0
        check_papers(export.papers)


@fuzzing
@given(damaged(samples.DECISIONS))
def test_decisions(saved, text):
    with suppress(BadInput):
        rows = [mark.row for mark in read_marks(saved(text))]
        assert rows == sorted(set(rows) - {1})


@fuzzing
@given(one_of(samples.BATCHES, ["\\ud800", "null", "NaN"]))
def test_batches(saved, text):
    with suppress(BadInput):
        pairs = read_batch(saved(text), Pair)
        assert len(pairs) <= text.count("{")
        assert all(pair.model_dump_json() for pair in pairs)


@fuzzing
@given(damaged(samples.ENV, ["nan", "inf", "~nobody-here", "“", "”"]))
def test_env_files(saved, text):
    with pytest.MonkeyPatch.context() as patch, suppress(BadInput):
        patch.setattr("litdeck.services.settings.ENV_FILE", saved(text, ".env"))
        patch.setattr(os, "environ", {})
        assert 5 <= load_settings().slides <= 200
        assert not any("\0" in name + value or "=" in name for name, value in os.environ.items())


@pytest.mark.parametrize(
    ("read", "record"),
    [
        (openalex_records.paper_from, samples.OPENALEX),
        (europepmc_records.paper_from, samples.EUROPEPMC),
        (tavily.paper_from, samples.TAVILY),
    ],
    ids=["openalex", "europepmc", "tavily"],
)
@fuzzing
@given(st.data())
def test_records_of_sources(read, record, data):
    check_papers([read(record), *filter(None, [read(data.draw(mistyped(record)))])])


@fuzzing
@given(damaged(samples.ARXIV))
def test_arxiv_feeds(text):
    if feed := read_feed(text.encode()):
        assert len(feed.papers) <= feed.entries
        check_papers(feed.papers)


@fuzzing
@given(one_of(samples.IDENTIFIERS, ["%00", "%0a", "%ff", "%25"]))
def test_identifiers(text):
    if doi := bare_doi(text):
        assert re.fullmatch(r"10\.\d+/\S+", doi)
        assert doi == one_line(doi)
    if arxiv_id := arxiv_id_in(text):
        assert arxiv_id_in(arxiv_id) == arxiv_id
    assert " " not in family_name(text)


@fuzzing
@given(one_of(samples.QUESTIONS, ["last", "since", "before", "citations", "years", "0000", "9999", "k", "9" * 400]))
def test_questions_and_their_limits(text):
    with suppress(BadInput):
        understood = understand(checked_question(text), 2026)
        possible(limits := understood.limits, 2026)
        assert understood.topic
        assert (limits.from_year or 0) <= (limits.to_year or 9999)
        assert understood.model_dump_json()


@fuzzing
@given(one_of(samples.REQUESTS, ["9" * 400, "and", "slide", "to"]))
def test_requests_at_the_outline_gate(text):
    with suppress(BadInput):
        assert read_request(text) != []


def check_pdf(workers, data, figures):
    """Below the catch-all of `read_paper`, which would hide a fault of ours."""
    with suppress(UnreadablePaper):
        document = asyncio.run(workers.run(60, read_pdf, data, figures))
        check_document(document)
        assert all(1 <= p.page <= len(document.page_texts) for s in document.sections for p in s.paragraphs)


MARKS = st.tuples(
    st.sampled_from(samples.PRINTED),
    st.sampled_from(["Times-Roman", "Times-Bold", "Symbol"]),
    st.sampled_from([10, 10, 10, 7, 16, 0.01, 900]),
    st.sampled_from([50, 50, 110, 300, -40, 5000]),
    st.integers(-2, 60),
    st.sampled_from([0, 0, 0, 0, 90, 180, 33]),
    st.sampled_from([None, None, (200, 0), (200, 80), (0, 300), (1e5, 1e5)]),
)
PAGES = st.tuples(
    st.sampled_from([(595, 842), (595, 842), (842, 595), (3, 3), (14400, 14400)]),
    st.sampled_from([0, 0, 90, 180]),
    st.lists(MARKS, min_size=4, max_size=25),
)


def drawn(pages):
    canvas = Canvas(None, invariant=True, pageCompression=0)
    for size, turn, marks in pages:
        canvas.setPageSize(size)
        canvas.setPageRotation(turn)
        for text, font, points, x, row, angle, box in marks:
            canvas.saveState()
            canvas.translate(x, 750 - 12 * row)
            canvas.rotate(angle)
            canvas.setFont(font, points)
            canvas.drawString(0, 0, text)
            if box:
                canvas.rect(0, 14, *box)
            canvas.restoreState()
        canvas.showPage()
    return canvas.getpdfdata()


@cache
def sound_pdf():
    lines = enumerate(samples.PRINTED)
    marks = [(text, "Times-Roman", 10, 50, 2 * row, 0, (200, 9) if "Fig" in text else None) for row, text in lines]
    return drawn([((595, 842), 0, marks)] * 2)


@settings(fuzzing, max_examples=EXAMPLES // 2)
@given(st.lists(PAGES, min_size=1, max_size=3))
def test_pdfs_in_odd_layouts(warm_workers, saved, pages):
    check_pdf(warm_workers, drawn(pages), saved("").parent)


@settings(fuzzing, max_examples=EXAMPLES // 2)
@given(st.deferred(lambda: damaged_bytes(sound_pdf())))
def test_damaged_pdfs(warm_workers, saved, data):
    check_pdf(warm_workers, data, saved("").parent)
