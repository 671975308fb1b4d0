import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from litdeck.services.demo.catalogue import PAGE_NOTICE, is_sample, sample_papers
from litdeck.services.reading.models import Document
from litdeck.services.reading.reader import read_paper
from litdeck.tests.samples.content import SamplePaper, demo_papers
from litdeck.tests.samples.typesetting import typeset

PAPERS = demo_papers()


@pytest.fixture(scope="module")
def read():
    with ProcessPoolExecutor(1, get_context("spawn")) as worker:
        yield lambda path: worker.submit(read_paper, path).result()


def test_there_is_a_pdf_for_each_paper_and_each_has_its_own_first_author():
    assert [path.stem for path in sample_papers()] == list(PAPERS)
    assert len({paper.authors[0] for paper in PAPERS.values()}) == 7
    assert all(re.fullmatch("Author [A-Z]", author) for paper in PAPERS.values() for author in paper.authors)


@pytest.mark.parametrize("path", sample_papers(), ids=lambda path: path.stem)
def test_a_shipped_pdf_is_up_to_date_and_says_on_every_page_that_it_is_invented(path, read, tmp_path):
    document = read(path)
    assert document.page_texts == read(typeset(PAPERS[path.stem], tmp_path / "fresh.pdf")).page_texts
    assert 2 <= len(document.page_texts) <= 3
    assert all(PAGE_NOTICE in page for page in document.page_texts)
    assert f"/Subject ({PAGE_NOTICE})".encode() in path.read_bytes()
    assert is_sample(document)


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_a_paper_cites_each_of_its_figures_tables_and_references(paper):
    prose = re.sub(r"\[(?:Figure|Table) \d\]", "", paper.body)
    labels = {f"Figure {n + 1}" for n in range(len(paper.figures))} | {
        f"Table {n + 1}" for n in range(len(paper.tables))
    }
    assert set(re.findall(r"(?:Figure|Table) \d", prose)) == labels
    cited = {int(number) for mark in re.findall(r"\[([\d, ]+)\]", prose) for number in mark.split(",")}
    assert cited == set(range(1, len(paper.references) + 1))


def test_typesetting_gives_the_same_bytes_each_time(tmp_path):
    first, second = (typeset(PAPERS["drought"], tmp_path / name).read_bytes() for name in ("a.pdf", "b.pdf"))
    assert first == second


def test_a_paper_without_the_notice_is_no_sample(read, tmp_path):
    paper = SamplePaper(title="Invented samples & <their> uses", body=PAPERS["drought"].abstract)
    document = read(typeset(paper, tmp_path / "paper.pdf", notice=""))
    assert paper.title in document.page_texts[0]
    assert not is_sample(document)


def test_the_notice_is_known_across_line_breaks():
    assert is_sample(Document(page_texts=["Results", PAGE_NOTICE.replace(" ", "\r\n")]))
