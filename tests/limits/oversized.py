"""Gives oversized inputs to the readers, under a cap on memory and processor time, and prints what each says.

Run as `python -m litdeck.tests.limits.oversized FOLDER`. Every limit is the product's own: none is lowered.
"""

import asyncio
import io
import json
import os
import resource
import struct
import sys
import zipfile
import zlib
from functools import cache
from pathlib import Path

from litdeck.config import Settings
from litdeck.services.acquisition.download import Downloader
from litdeck.services.acquisition.web_page import read_web_page
from litdeck.services.batches import read_batch
from litdeck.services.checking.models import Pair
from litdeck.services.deck.templates import check_template
from litdeck.services.env_file import read_env_file
from litdeck.services.errors import LitdeckError
from litdeck.services.questions.models import Limits, Query
from litdeck.services.questions.understanding import checked_question
from litdeck.services.reading.arxiv_html import read_arxiv_html
from litdeck.services.reading.markdown import to_markdown
from litdeck.services.reading.reader import read_paper
from litdeck.services.records.reader import read_records
from litdeck.services.screening.criteria import checked_criteria
from litdeck.services.screening.decisions import read_marks
from litdeck.services.sources import transport
from litdeck.services.sources.arxiv import Arxiv
from litdeck.services.sources.europepmc import EuropePmc
from litdeck.services.sources.http import open_session
from litdeck.services.writing.styles import check_style

MEMORY_MB, CPU_SECONDS = 400, 60  # the memory comes on top of what the imports take
MB = 2**20
SHEET = "xl/worksheets/sheet1.xml"
LAUGHS = "<!DOCTYPE a [<!ENTITY e0 'ha'>" + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(10)) + "]>"
CSL = '<style xmlns="http://purl.org/net/xbiblio/csl">{}<bibliography><text macro="m0"/></bibliography></style>'


def file(name, content):
    """A number gives a sparse file of that many MB."""
    with Path(name).open("wb") as stream:
        if isinstance(content, int):
            stream.truncate(content * MB)
        else:
            stream.write(content.encode() if isinstance(content, str) else content)
    return Path(name)


def nested(tag, depth):
    return f"<{tag}>" * depth + "x" + f"</{tag}>" * depth


def jats(body, prolog=""):
    return read_paper(file("a.xml", f"{prolog}<article><front/><body><p>Owls {body}</p></body></article>"))


def records(content):
    export = read_records(file("a.txt", content))
    return " ".join([f"{len(export.papers)} read", *map(str, export.problems)])


def batch(content):
    return read_batch(file("a.jsonl", content), Pair)


def template(content):
    return check_template(file("a.pptx", content))


def style(content):
    return check_style(str(file("a.csl", content)))


def pages(count):
    import pypdfium2

    pdf, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(count):
        pdf.new_page(100, 100).close()
    pdf.save(saved)
    return saved.getvalue()


@cache
def deflated_gigabyte():
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * 1024 + packer.flush()


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def zip_bomb(name, stated):
    """One part of 1 GB, which states another size and has the checksum to match."""
    data = bytearray(zipped({name: deflated_gigabyte()}, zipfile.ZIP_STORED))
    for method in (8, data.rindex(b"PK\x01\x02") + 10):  # in the part's own header, and in the directory
        struct.pack_into("<H", data, method, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", data, method + 6, zlib.crc32(bytes(min(stated, MB))))
        struct.pack_into("<I", data, method + 14, stated)
    return bytes(data)


def workbook(rows="", prolog=""):
    import openpyxl

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Title", "Year"])
    book.active.append(["Owls", 2020])
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[SHEET] = prolog.encode() + parts[SHEET].replace(b"</sheetData>", f"{rows}</sheetData>".encode())
    return zipped(parts)


def served(ask, body, encoding="identity"):
    """What `ask` makes of a server on loopback that gives this answer to everything."""

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        head = f"HTTP/1.1 200 OK\r\nContent-Encoding: {encoding}\r\nContent-Length: {len(body)}\r\nConnection: close"
        writer.write(f"{head}\r\n\r\n".encode() + body)
        writer.close()

    async def run():
        async with await asyncio.start_server(answer, "127.0.0.1", 0) as server, open_session() as session:
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            settings = Settings(openalex_url=url, arxiv_url=url, europepmc_url=url, cache_dir=Path("cache"))
            return await ask(session, settings)

    return asyncio.run(run())


def gzip_bomb(start=b""):
    packer = zlib.compressobj(wbits=31)
    return packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH) + deflated_gigabyte()


def search(source):
    return lambda session, settings: source(session, settings).search(Query(groups=[["owls"]]), Limits(), 5)


def fetch_pdf(session, settings):
    return Downloader(session, settings).fetch_pdf(settings.openalex_url, Path("b.pdf"))


def fetch_page(session, settings):
    return Downloader(session, settings).fetch_markup(settings.openalex_url, Path("b.html"), "text/html")


DOUBLING = '@string{m0="ha"}\n' + "".join(f"@string{{m{n + 1}=m{n} # m{n}}}\n" for n in range(60))
CALLS = "".join(f'<macro name="m{n}"><text macro="m{n + 1}"/><text macro="m{n + 1}"/></macro>' for n in range(40))
FAR_CORNER = "".join(f'<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>' for row in range(3, 2**20, 100))
RAGGED = "Owls.\n\n" + "|a" * 20_000 + "\n" + "|a\n" * 20_000

# For each case: what is done, and what the refusal (or, where the input is within the limits, the result) must say.
CASES = {
    "question": (lambda: checked_question("owl " * 10**5), "longer than 2,000 characters. Shorten it"),
    "criteria": (lambda: checked_criteria([f"owl {n}" for n in range(21)]), "at most 20 criteria"),
    ".env size": (lambda: read_env_file(file(".env", 2000)), "larger than 1 MB"),
    "PDF size": (lambda: read_paper(file("a.pdf", 501)), "limit of 500 MB; split"),
    "PDF pages": (lambda: read_paper(file("a.pdf", pages(2001))), "limit is 2,000; split"),
    "text size": (lambda: read_paper(file("a.md", 51)), "limit of 50 MB; split"),
    "text lines": (lambda: read_paper(file("a.md", "a\n\n" * 10**6)), "more than 1,000,000 lines; split"),
    "ragged table": (lambda: len(to_markdown(read_paper(file("a.md", RAGGED)))) < 10**7, "True"),
    "JATS entities": (lambda: jats("&e10;", LAUGHS), "entities that expand"),
    "JATS outside entity": (lambda: jats("&e;fly.", "<!DOCTYPE a [<!ENTITY e SYSTEM 'secret'>]>").text, "Owls fly."),
    "JATS nesting": (lambda: jats(nested("bold", 10**5)), "more than 256 deep"),
    "JATS nesting within the limit": (lambda: jats(nested("sub", 250)).text, "Owls x"),
    "JATS tags": (lambda: jats("<a/>" * 4 * 10**6), "more than 3,000,000 tags"),
    "JATS text": (lambda: jats("owl " * 3 * MB), "over 10 MB"),
    "arXiv HTML nesting": (lambda: read_arxiv_html(nested("div", 10**5).encode()), "more than 256 deep"),
    "page nesting": (lambda: read_web_page(file("a", "owl " * 99 + nested("b", 300)), "", True), "more than 256 deep"),
    "export size": (lambda: read_records(file("a.ris", 1000)), "larger than 1,000 MB. Export it in parts"),
    "records": (lambda: records("Title\n" + "Owls\n" * 500_001), "more than 500,000 records. Export it in parts"),
    "field": (lambda: records("Title,Abstract\nOwls," + "a" * 2 * MB), "1 read line 2: the field for abstract is"),
    "endless name": (lambda: records('Title,Authors\nOwls,"Roe' + " A" * 200_000 + '"'), "1 read"),
    "endless suffixes": (lambda: records('Title,Authors\nOwls,"Roe' + ", Jr" * 50_000 + '"'), "1 read"),
    "EndNote XML": (lambda: records(f'<?xml version="1.0"?>{LAUGHS}<a>&e10;</a>'), "is XML. Export the records as"),
    "BibTeX braces": (lambda: records("@misc{k,title=" + "{" * 10**5 + "Owls" + "}" * 10**5 + "}"), "1 read"),
    "@string doubling": (lambda: records(DOUBLING + "@misc{k,title=m60}"), "@string of more than 10,000 characters"),
    "@string uses": (lambda: records(f'@string{{m="{"a" * 9000}"}}\n' + "@misc{k,x=m}\n" * 10**4), "10 times its size"),
    "workbook expansion": (lambda: records(zip_bomb(SHEET, 2**30)), "unpacks to more than"),
    "workbook that lies": (lambda: records(zip_bomb("xl/workbook.xml", 100)), "damaged workbook"),
    "workbook in bzip2": (lambda: records(zipped({SHEET: bytes(MB)}, zipfile.ZIP_BZIP2)), "no Office program uses"),
    "workbook entities": (lambda: records(workbook(prolog=LAUGHS)), "declares XML entities"),
    "workbook row": (lambda: records(workbook(f"<row>{'<c/>' * 4 * 10**6}</row>")), "3,000,000 XML tags"),
    "workbook dimensions": (lambda: records(workbook(FAR_CORNER)), "1 read"),
    "template size": (lambda: template(201), "larger than 200 MB. Delete its slides"),
    "template expansion": (lambda: template(zip_bomb("a", 2**30)), "unpacks to more than 500 MB. Delete its slides"),
    "template that lies": (lambda: template(zip_bomb("[Content_Types].xml", 100)), "is damaged"),
    "template parts": (lambda: template(zipped(dict.fromkeys(map(str, range(10_001)), ""), 0)), "10,000 parts"),
    "template entities": (lambda: template(zipped({"a.xml": f"{LAUGHS}<a>&e10;</a>"})), "declares XML entities"),
    "template tags": (lambda: template(zipped({"a.xml": "<a/>" * 4 * 10**6})), "3,000,000 XML tags"),
    "style size": (lambda: style(6), "over 5 MB"),
    "style entities": (lambda: style(LAUGHS + CSL.format("&e10;")), "entities that expand"),
    "style nesting": (lambda: style(CSL.format(nested("group", 1000))), "more than 256 deep"),
    "style macros": (lambda: style(CSL.format(CALLS)), "macros that call each other"),
    "style macro loop": (lambda: style(CSL.format(CALLS.replace("m40", "m0"))), "macros that call each other"),
    "decisions size": (lambda: read_marks(file("a.csv", 1000)), "larger than 1,000 MB"),
    "batch size": (lambda: batch(201), "larger than 200 MB. Split it"),
    "batch lines": (lambda: batch("\n" * 2 * 10**6), "more than 1,000,000 lines. Split it"),
    "batch line": (lambda: batch("[" + "[]," * 4 * 10**6), "longer than 10,000,000 characters"),
    "batch nesting": (lambda: batch('{"a":' * 10**5), "nested too deep"),
    "reply in gzip": (lambda: served(search(EuropePmc), gzip_bomb(), "gzip"), "reply is over 64 MB"),
    "reply nesting": (lambda: served(search(EuropePmc), b"[" * 10**6), "other than search results"),
    "reply arrays": (lambda: served(search(EuropePmc), b"[" + b"[]," * 10**7 + b"0]"), "other than search results"),
    "feed entities": (lambda: served(search(Arxiv), f"{LAUGHS}<a>&e10;</a>".encode()), "other than search results"),
    "PDF in gzip": (lambda: served(fetch_pdf, gzip_bomb(b"%PDF-1.4"), "gzip"), "over 200 MB (raise LITDECK_MAX_FILE"),
    "page in gzip": (lambda: served(fetch_page, gzip_bomb(), "gzip"), "over 50 MB"),
}


def outcome_of(case):
    try:
        return str(case())[:300]
    except LitdeckError as error:
        return str(error)
    except Exception as error:
        return f"Unexpected {type(error).__name__}"


def main():

    import openpyxl  # noqa: F401  before the cap, as numpy reserves memory for each core
    import pptx  # noqa: F401

    os.chdir(sys.argv[1])
    file("secret", "never ")
    transport.ATTEMPTS = 1
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + MEMORY_MB * MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    for name, (case, _) in CASES.items():
        print(json.dumps([name, outcome_of(case)]), flush=True)


if __name__ == "__main__":
    main()
