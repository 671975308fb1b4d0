"""Whether a downloaded file is the paper that was asked for."""

import re
import unicodedata
from itertools import pairwise

from ..reading.models import Document
from ..sources.identifiers import arxiv_id_in, bare_doi, family_name
from ..sources.models import Paper
from ..text import squeezed, stems, words

FRONT_PAGES = 4  # room for cover sheets
FULL_PAGE_CHARACTERS = 2500  # a page with this much text is no cover sheet, so the front ends with it
FRONT_CHARACTERS = 12_000
UNPAGED_CHARACTERS = 4000  # about a first page
HEAD_CHARACTERS = 600  # where on a page a title is printed
DISTINCT_TITLE_CHARACTERS = 30
TITLE_SHARE = 0.7  # one group's papers on one subject often share over half their title words
AUTHOR_SHARE = 0.6
ABSTRACT_SHARE = 0.5
MIN_ABSTRACT_PAIRS = 20

_REFERENCES = re.compile(r"^[\d. ]{0,6}(?:references|bibliography|literature cited)\s{0,3}$", re.I | re.M)
_BROKEN_WORD = re.compile(r"[-\u00ad]\r?\n(?=[a-z])|[\x02\ufffe\u00ad]")


def is_same_paper(paper: Paper, document: Document) -> bool:
    """Judged on the front pages alone, since a paper that cites this one also prints its title and DOI."""
    pages = _front_pages(document)
    front = "\n".join(pages)
    if _has_identifier(paper, document, front):
        return True
    authors, title = _author_share(paper, front), squeezed(paper.title)
    heads = [document.title or "", *(page[:HEAD_CHARACTERS] for page in pages)]
    distinct = len(title) >= DISTINCT_TITLE_CHARACTERS
    if title and any(title in squeezed(head) for head in heads) and (distinct or authors != 0):
        return True
    if title and title in squeezed(front) and (distinct if authors is None else authors >= AUTHOR_SHARE):
        return True
    # A preprint often has another title, but it keeps its authors and much of its title or abstract.
    if authors is not None and authors < AUTHOR_SHARE:
        return False
    if _abstract_share(paper, front) >= ABSTRACT_SHARE:
        return True
    byline = _author_share(paper, "\n".join(page[: 2 * HEAD_CHARACTERS] for page in pages)) or 0
    return byline >= AUTHOR_SHARE and any(_title_share(paper, head) >= TITLE_SHARE for head in heads)


def _front_pages(document: Document) -> list[str]:
    pages = []
    unpaged = "\n".join([document.title or "", ", ".join(document.authors), document.text[:UNPAGED_CHARACTERS]])
    for page in document.page_texts[:FRONT_PAGES] or [unpaged]:
        text, *references = _REFERENCES.split(page[:FRONT_CHARACTERS], maxsplit=1)
        pages.append(_BROKEN_WORD.sub("", unicodedata.normalize("NFKC", text)))
        if references or len(page) >= FULL_PAGE_CHARACTERS:
            break
    return pages


def _has_identifier(paper: Paper, document: Document, front: str) -> bool:
    doi, arxiv_id = bare_doi(paper.doi), arxiv_id_in(paper.arxiv_id) or arxiv_id_in(paper.doi)
    if (doi and doi == bare_doi(document.doi)) or (arxiv_id and arxiv_id == arxiv_id_in(document.arxiv_id)):
        return True
    printed = [doi, arxiv_id and f"arxiv:{arxiv_id}v"]  # arXiv's stamp has a version; citations rarely do
    endings = [r"(?![./-]?[a-z0-9])", r"\d"]
    return any(
        re.search(re.escape(identifier) + ending, front.lower())
        for identifier, ending in zip(printed, endings, strict=True)
        if identifier
    )


def _author_share(paper: Paper, front: str) -> float | None:
    """The share of the first ten authors that the text names. None if the record has no authors."""
    names = set(filter(None, map(family_name, paper.authors[:10])))
    if not names:
        return None
    whole, tokens = squeezed(front), {squeezed(word).strip("0123456789") for word in words(front)}
    # Footnote marks stick to names, but a short name is also part of many words.
    return sum(name in tokens or (len(name) > 4 and name in whole) for name in names) / len(names)


def _title_share(paper: Paper, head: str) -> float:
    """The largest share of the title's words that stand close together."""
    wanted, printed = set(stems(paper.title)), stems(head)
    width = len(wanted) + 3
    found = (len(wanted.intersection(printed[start : start + width])) for start in range(len(printed)))
    return max(found, default=0) / len(wanted) if wanted else 0


def _abstract_share(paper: Paper, front: str) -> float:
    pairs = set(pairwise(stems(paper.abstract)))
    return len(pairs.intersection(pairwise(stems(front)))) / len(pairs) if len(pairs) >= MIN_ABSTRACT_PAIRS else 0
