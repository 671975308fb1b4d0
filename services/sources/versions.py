"""Whether a record is of a preprint or of the published work."""

import re

from .identifiers import bare_doi
from .models import Paper

_PREPRINT_DOI = re.compile(
    r"10\.(?:48550/"  # arXiv
    r"|1101/\d|64898/"  # bioRxiv and medRxiv; their publisher's journals have letters here
    r"|2139/|21203/|20944/|26434/|36227/|22541/"  # SSRN, Research Square, Preprints.org, ChemRxiv, TechRxiv, Authorea
    r"|\d+/(?:osf\.io|preprints?|scielopreprints|peerj\.preprints|essoar|egusphere-\d+-\d+$)|31223/|32942/|31224/"
    r"|3386/w"  # NBER's working papers
    r"|5281/zenodo|6084/m9\.figshare|13140/)"  # copies in Zenodo, figshare and ResearchGate
)
_PREPRINT_VENUE = re.compile(r"rxiv|\bssrn\b|research square|\bpreprints?\b|^corr$|^authorea|^zenodo", re.I)


def journal_doi(paper: Paper) -> str | None:
    doi = bare_doi(paper.doi)
    return None if not doi or _PREPRINT_DOI.match(doi) else doi


def is_preprint(paper: Paper) -> bool:
    if paper.doi and not journal_doi(paper):
        return True
    if paper.venue:
        return bool(_PREPRINT_VENUE.search(paper.venue))
    return bool(paper.arxiv_id) and (not paper.doi or paper.source == "arxiv")
