"""Europe PMC's full texts: finding a paper's id there, and telling a full text from a bare record."""

import re
from pathlib import Path
from typing import Any

from yarl import URL

from ..markup import parse_xml
from ..reading.models import Document, UnreadablePaper
from ..reading.reader import read_paper
from ..sources.identifiers import arxiv_id_in, bare_doi
from ..sources.models import Paper
from .download import Downloader, DownloadFailed

FEWEST_BODY_WORDS = 30  # a scanned article's body only points to its PDF

_CHALLENGE = re.compile(r"[?&]pdf=render\b", re.IGNORECASE)
_NAMED_ENTITY = re.compile(rb"&[A-Za-z][A-Za-z0-9]{1,30};")  # their DTD is never loaded
_PMCID = re.compile(r"PMC[0-9]{1,12}")
_PMC_LINK = re.compile(r"/articles?/(?:PMC/)?(PMC[0-9]{1,12})", re.IGNORECASE)


def is_challenge(link: str) -> bool:
    """Europe PMC answers a program with a browser check at these links."""
    return bool(_CHALLENGE.search(link))


def may_hold(paper: Paper) -> bool:
    return bool(_known_pmcid(paper) or _query(paper))


async def full_text_link(paper: Paper, base: str, downloader: Downloader) -> str:
    return f"{base}/{_known_pmcid(paper) or await _look_up(paper, base, downloader)}/fullTextXML"


def _known_pmcid(paper: Paper) -> str | None:
    linked = (found[1].upper() for link in paper.pdf_urls if (found := _PMC_LINK.search(link)))
    return paper.pmcid if paper.pmcid and _PMCID.fullmatch(paper.pmcid) else next(linked, None)


def _query(paper: Paper) -> str | None:
    if paper.pmid and paper.pmid.isdecimal():
        return f"EXT_ID:{paper.pmid} AND SRC:MED"
    doi = bare_doi(paper.doi)
    return f'DOI:"{doi}"' if doi and not arxiv_id_in(doi) and not re.search(r'["\\]', doi) else None


async def _look_up(paper: Paper, base: str, downloader: Downloader) -> str:
    url = URL(f"{base}/search").with_query(query=_query(paper) or "", format="json", resultType="lite")
    listing = (await downloader.fetch_json(str(url))).get("resultList")
    records = listing.get("result") if isinstance(listing, dict) else None
    if not isinstance(records, list):
        raise DownloadFailed("it answered the look-up with an error")  # which comes as HTTP 200
    matches = [record for record in records if isinstance(record, dict) and _is_record_of(paper, record)]
    for record in matches:
        if record.get("isOpenAccess") == "Y" and _PMCID.fullmatch(str(record.get("pmcid"))):
            return str(record["pmcid"])
    raise DownloadFailed("it has no open full text of the paper" if matches else "it does not list the paper")


def _is_record_of(paper: Paper, record: dict[str, Any]) -> bool:
    doi = bare_doi(str(record.get("doi")))
    return bool((doi and doi == bare_doi(paper.doi)) or (paper.pmid and str(record.get("pmid")) == paper.pmid))


def read_full_text(path: Path) -> Document:
    """Raises UnreadablePaper for an error message, a web page or an article with no body."""
    data = path.read_bytes()
    if not re.search(rb"<(?:\w{1,20}:)?front[\s>]", data):
        raise UnreadablePaper("it sent an error or a web page, not the article")
    document = read_paper(path)
    article = next(parse_xml(_NAMED_ENTITY.sub(b" ", data)).iter("{*}article"))
    text = " ".join(str(part) for body in article.iterfind("{*}body") for part in body.itertext())
    if len(text.split()) < FEWEST_BODY_WORDS:
        raise UnreadablePaper("its copy has no body text")
    return document
