import contextlib
import csv
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.errors import BadInput
from litdeck.services.records import reader
from litdeck.services.records.authors import authors_in
from litdeck.services.sources.models import RECORDS_SOURCE
from litdeck.tests.shared_data import DATA, needs_shared

TITLE, ABSTRACT = "Owls, voles and snow", "50% struck (p<0.05, n>9) & fed."
URL = "https://doi.org/10.1000/A_b"
EXPORTS = {
    "ris": f"1.\nTY  - JOUR\nT1  - Owls, <i>voles</i>\nand snow\nA1  - Müller, JA\nA1  - Doe, A.\nN2  - {ABSTRACT}\n"
    f"Y1  - 2020/01//\nJF  - Birds\nVL  - 3\nIS  - 2\nSP  - 1\nEP  - 9\nDO  - {URL}\nER  - \n",
    "loose ris": f"TY - JOUR\nTI - {TITLE}\nAU - Müller JA\nAU - Doe A\nAB - {ABSTRACT}\nKW - owl\nPY - 2020\n"
    f"T2 - Birds\nVL - 3\nIS - 2\nSP - 1-9\nUR - {URL}\nER -\n",
    "medline": f"PMID- 1\nIS  - 1234-5678\nVI  - 3\nIP  - 2\nDP  - 2020 Jan\nTI  - Owls, voles\n      and snow\n"
    "PG  - 1-9\n"
    f"LID - 10.1000/x [pii]\nLID - 10.1000/a_b [doi]\nAB  - {ABSTRACT}\nAU  - Müller JA\nAU  - Doe A\nJT  - Birds\n",
    "web of science": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Müller, JA\n   Doe, A\nTI Owls, voles\n"
    f"   and snow\nSO Birds\nAB {ABSTRACT}\nPY 2020\nVL 3\nIS 2\nBP 1\nEP 9\nDI 10.1000/a_b\nER\n\nEF\n",
    "web of science tabs": "PT\tAU\tTI\tSO\tAB\tPY\tVL\tIS\tBP\tEP\tDI\n"
    f"J\tMüller, JA; Doe, A\t{TITLE}\tBirds\t{ABSTRACT}\t2020\t3\t2\t1\t9\t10.1000/a_b\t\n",
    "endnote": f"%0 Journal Article\n%T {TITLE}\n%A Müller, J. A.\n%A Doe, A.\n%X 50% struck\n\n(p<0.05, n>9) & fed.\n"
    "%J Birds\n%V 3\n%N 2\n%P 1-9\n%D 2020\n%R 10.1000/a_b\n",
    "refworks": f"RT Journal Article\nA1 Müller,J.A.\nA1 Doe,A.\nT1 {TITLE}\nAB {ABSTRACT}\nJF Birds\nYR 2020\nVO 3\n"
    "IS 2\nSP 1\nOP 9\nDO 10.1000/a_b\n",
    "biblatex": '% Encoding: UTF-8\n@string{b = "Bir"}\n'
    "@Article{odd key:1,\n title = {{O}wls, \\emph{voles} and snow},\n"
    ' author = {M{\\"u}ller, J. A. and A. Doe and others},\n journaltitle = b # "ds", Early Access Date = {2019},\n'
    f" abstract = {{{ABSTRACT}}}, date = {{2020-01}}, volume = 3, number = {{2}},\n"
    " pages = {1--9}, doi = {10.1000/a\\_b}}\n@Comment{jabref-meta: x;}\n",
    "scopus": "Authors,Title,Year,Source title,Volume,Issue,Page start,Page end,DOI,Abstract,Source\n"
    f'"Müller J.A., Doe A.","{TITLE}",2020,Birds,3,2,1,9,10.1000/a_b,"{ABSTRACT}",Scopus\n',
    "ieee": "Document Title,Authors,Publication Title,Publication Year,Volume,Issue,Start Page,End Page,Abstract,DOI\n"
    f'"{TITLE}",J. A. Müller; A. Doe,Birds,2020,3,2,1,9,"{ABSTRACT}",10.1000/a_b\n',
    "dimensions": '"About the data: exported in May, with the title filter"\n'
    "Rank,DOI,Title,Abstract,Source title/Anthology title,PubYear,Volume,Issue,Pagination,Authors\n"
    f'1,10.1000/a_b,"{TITLE}","{ABSTRACT}",Birds,2020,3,2,1-9,"Müller, J. A.; Doe, A."\n',
    "embase by row": f'"TITLE","{TITLE}"\n"AUTHOR NAMES","Müller J.A.","Doe A."\n"SOURCE","Birds (2020) 3:2"\n'
    '"SOURCE TITLE","Birds"\n"PUBLICATION YEAR","2020"\n"VOLUME","3"\n"ISSUE","2"\n"FIRST PAGE","1"\n"LAST PAGE","9"\n'
    f'"ABSTRACT","{ABSTRACT}"\n"DOI","10.1000/a_b"\n',
    "spreadsheet": "sep=;\n\n;Title of the paper ;ABSTRACT;Author(s);Year;Journal;Citation;DOI\n;;;;;;;\n"
    f';{TITLE};{ABSTRACT};JA MÃ¼ller, A Doe;2.020,00;Birds;"Birds. 2020 Feb;3(2):1-9.";doi:10.1000/a_b.\n',
}
FIELDS = {"title": TITLE, "abstract": ABSTRACT, "authors": ["J. A. Müller", "A. Doe"], "year": 2020}
FIELDS |= {
    "doi": "10.1000/a_b",
    "venue": "Birds",
    "volume": "3",
    "issue": "2",
    "pages": "1-9",
    "source": RECORDS_SOURCE,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "export.txt"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader.read_records(path)

    return read


def ris(*lines):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in ("TY JOUR", *lines, "ER"))


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_paper_however_it_was_saved(read, name):
    for encoding, newline in [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]:
        if not (encoding == "cp1252" and name == "spreadsheet"):
            export = read(EXPORTS[name].replace("\n", newline).encode(encoding))
            assert ([paper.model_dump(include=set(FIELDS)) for paper in export.papers], export.problems) == (
                [FIELDS],
                [],
            )


@pytest.mark.parametrize("name", sorted(set(EXPORTS) - {"dimensions", "spreadsheet"}))
def test_joined_exports_give_each_record_its_own_id(read, name):
    (alone,) = read(EXPORTS[name]).papers
    export = read(f"{EXPORTS[name]}\ufeff{EXPORTS[name]}")
    assert ([paper.id for paper in export.papers], export.problems) == ([alone.id, f"{alone.id}-2"], [])


@pytest.mark.parametrize(
    ("text", "titles", "line", "reason"),
    [
        (ris("TI A") + ris("AU Roe, J") + ris("TI C"), "AC", 4, "no title"),
        (ris("TI A") + "TY  - JOUR\nTI  - B\n" + ris("TI C"), "ABC", 4, "no ER line"),
        ("@misc{a, title={A}}\n@misc{b,\n title={{B},\n year={1}\n@misc{c, title={C}}", "AC", 2, "not closed"),
        ("@misc{a, title={A}}@misc{b, title={B}}, year={1}}\n@misc{c, title={C}}", "AC", 1, "brace too many"),
        ("@misc{a, title={A}}\nmisc{b,\n title={B}}\n@misc{c, title={C}}", "AC", 3, "in no entry"),
        ('title,abstract\nA,"x\ny"\nB,"open\nC,"z"\n', "AC", 4, "not closed"),
        ("title,year\nA,1\nB, and more,2\nC,3\n", "AC", 3, "3 cells"),
        ("title,year\nA,1\nC,3\nTotal,4\n", "AC", 4, "a sum"),
    ],
)
def test_a_broken_record_is_reported_by_its_line_and_the_rest_are_kept(read, text, titles, line, reason):
    export = read(text)
    (problem,) = export.problems
    assert ("".join(paper.title for paper in export.papers), problem.line) == (titles, line)
    assert reason in problem.reason
    assert problem.kept == ("B" in titles)


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        (ris("AB Only an abstract."), "abstract", "Only an abstract."),
        (ris("TI A", "AB Wrapped in the\nUK - based press"), "abstract", "Wrapped in the UK - based press"),
        (ris("TI A", "AB [No abstract available]"), "abstract", ""),
        ('TI\tAB\n"Owl" again\tx\n', "title", '"Owl" again'),
        ("title,year\n'=1 owl,2020\n", "title", "=1 owl"),
        ("Title\nOwls, voles\n", "title", "Owls, voles"),
        (ris("TI A", "AN 12345678", "DP NLM"), "pmid", "12345678"),
        (ris("TI A", "AN 12345678", "DB ERIC"), "pmid", None),
        (ris("TI A", "C2 12345678", "DB Scopus"), "pmid", "12345678"),
        (ris("TI A", "C2 2019", "DB Scopus"), "pmid", None),
        (ris("TI A", "N1 Comment in: Birds; PMID: 12345678"), "pmid", None),
        ("title,pmid\nA,1.2345678E+07\n", "pmid", "12345678"),
        ("title,pmid\nA,1.23E+07\n", "pmid", None),
        ('title,extra\nA,"PMID: 1\nPMCID: PMC12"\n', "pmcid", "PMC12"),
        ("@article{a, title={A}, journal={arXiv preprint arXiv:2001.00001}}", "arxiv_id", "2001.00001"),
        ("@misc{a, title={A}, eprint={2001.00001v2}, archivePrefix={arXiv}}", "arxiv_id", "2001.00001"),
        ('@misc{a, title={For $5 or $6, $\\alpha$ na{\\"\\i}ve Stra\\ss e}}', "title", "For $5 or $6, α naïve Straße"),
        (ris("TI RETRACTED: Owls"), "retracted", True),
        (ris("TI Owls (Retracted article. See vol. 2)"), "retracted", True),
        (ris("TI Owls", "N1 Retracted."), "retracted", True),
        ("PMID- 1\nTI  - Owls\nPT  - Retracted Publication\n", "retracted", True),
        ("PMID- 1\nTI  - Retracted claws in owls\nPT  - Retraction of Publication\n", "retracted", False),
    ],
)
def test_fields_are_found_where_tools_put_them(read, text, field, value):
    assert [getattr(paper, field) for paper in read(text).papers] == [value]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Roe, J., van der Berg, K.-H.", "J. Roe|K.-H. van der Berg"),
        ("Roe JA Jr, Doe A; OWL Study Group.", "J. A. Roe Jr|A. Doe|OWL Study Group"),
        ("Jo Roe, Al Doe, and Li Wu", "Jo Roe|Al Doe|Li Wu"),
        ("Roe, Jo (571234); Li, Na (572345)", "Jo Roe|Na Li"),
        ("JA Roe, A Doe, ...", "J. A. Roe|A. Doe"),
        ("LI, YAN; WU, YZ", "YAN LI|Y. Z. WU"),
        ("['Roe, Jo', 'Doe, Al']", "Jo Roe|Al Doe"),
        ("Centre for Owls and Voles", "Centre for Owls and Voles"),
    ],
)
def test_authors_come_given_name_first(text, names):
    assert authors_in([text], apart=False) == names.split("|")


def test_a_workbook_is_read_from_its_fullest_table_and_others_are_named(read):
    rows = [["My search"], [], ["Title", "Year", "PMID"], [1984, 2020.0, 12345678], [None, 2021]]
    export = read(workbook(Old=[["Title"], ["Voles"]], Hits=rows))
    assert [(paper.title, paper.year, paper.pmid) for paper in export.papers] == [("1984", 2020, "12345678")]
    assert [problem.line for problem in export.problems] == [5, 1]
    assert '"Old" was not read' in export.problems[1].reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b"%PDF-1.7", "--papers"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (b"<?xml version='1.0'?>", "is XML"),
        (b"name,age\nJo,3\n", "column headed Title"),
        (b"title,year\n", "holds no records"),
        (b"PK\x03\x04cut", "damaged"),
        (zipped("a.ris", "x"), "Unpack it"),
        (zipped("xl/workbook.xml", " " * 11_000_000), "unpacks to 11 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_export_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(BadInput, match=f"^export.txt .*{cause}"):
        read(content)


def test_a_missing_file_and_the_limits_are_named(read, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="does not exist"):
        reader.read_records(tmp_path / "none.ris")
    monkeypatch.setattr(reader, "MAX_RECORDS", 2)
    assert len(read(ris("TI A") * 2).papers) == 2
    with pytest.raises(BadInput, match="more than 2 records"):
        read(ris("TI A") * 3)
    monkeypatch.setattr(reader, "MAX_BYTES", 10)
    with pytest.raises(BadInput, match="is larger than"):
        read(ris("TI A"))


TEXTS = st.text('ab é語,;\t"\n{}@%', max_size=20).map(lambda text: f"Owl {text} vole")


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(read, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("title", "abstract"), *rows])
    papers = read(text.getvalue()).papers
    assert [(paper.title.split(), paper.abstract.split()) for paper in papers] == [
        (t.split(), a.split()) for t, a in rows
    ]
    assert len({paper.id for paper in papers if re.fullmatch(r"[a-z0-9-]+", paper.id)}) == len(rows)


@given(
    st.sampled_from(sorted(EXPORTS)), st.integers(0, 400), st.integers(0, 30), st.text('{}"\\$,;@=\n\0é( ', max_size=6)
)
def test_a_damaged_export_gives_papers_or_a_message(read, name, at, lost, added):
    text = EXPORTS[name]
    with contextlib.suppress(BadInput):
        export = read(text[:at] + added + text[at + lost :])
        assert export.papers
        assert all(paper.title or paper.abstract for paper in export.papers)
        assert all(1 <= problem.line <= text.count("\n") + 7 for problem in export.problems)


@needs_shared
def test_real_exports_are_read_whole():
    for name, expected in json.loads((DATA / "exports/expected.json").read_text("utf-8")).items():
        export = reader.read_records(DATA / "exports" / name)
        assert (len(export.papers), export.papers[0].title) == (expected["records"], expected["first_title"])
        assert not export.problems
        assert all(paper.authors and paper.venue for paper in export.papers)
