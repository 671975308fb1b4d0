"""The works that a plan's papers lean on and that the run does not hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..claims.citing import Catalogue, Marks
from ..sources.models import Paper
from ..text import one_line, squeezed
from .corpus import Corpus, years_in
from .knowing import Known
from .models import MissingWork

MOST_MISSING = 5

_OFTEN = 3  # mentions
_LONGEST_ENTRY = 1000
# A tag before the entry; after it, a publisher's links or the pages that cite it.
_TRIMMINGS = re.compile(r"^\[[^\]]{1,12}\] ?|(?: \[[A-Za-z ]{2,20}\]){1,4}$|(?<=\.) \d{1,2}(?:, \d{1,2}){0,20}$")
_QUOTED = re.compile(r"[“\"]([^”\"]{8,300}?)[,.]?[”\"]")
_FIELD_END = re.compile(r"(?<=\w\w)[.?!] |(?<=[A-Z)])\. |\(\d{4}[a-z]?\)[.,]? ")
_COMMON_WORD = re.compile(r"(?<![^ -])(?!(?:and|et|al|van|von|de[rnl]?|da|di|la|le|eds?)\b)[a-z]{2,}")
_VENUE = re.compile(r"(?i)in[ :]|proc|arxiv|https?:|url |available |journal |doi|pp\b|pages |vol")


def missing_works(corpus: Corpus, papers: Sequence[str], known: Known, records: Sequence[Paper]) -> list[MissingWork]:
    """`records` are what the run's searches found: they give a title to a work that only OpenAlex links to."""
    held = Catalogue(list(corpus.papers.values()))
    works: dict[str, Paper] = {}
    printed: dict[str, str] = {}
    for paper in papers:
        for reference in corpus.document(paper).references:
            entry = _TRIMMINGS.sub("", one_line(reference[:_LONGEST_ENTRY]))
            if not held.match(entry) and (work := _work(entry)) and work.id not in works:
                works[work.id], printed[work.id] = work, entry
    linked = {work for paper in papers for work in corpus.papers[paper].referenced_works}
    titles = {squeezed(paper.title) for paper in corpus.papers.values()}
    for record in records:
        if record.openalex_id in linked and (key := squeezed(record.title)) not in titles:
            works[key] = record.model_copy(update={"id": key})
            printed.setdefault(key, f"{record.title} ({record.year or 'n.d.'}). {record.doi or record.openalex_id}")
    catalogue = Catalogue(list(works.values()))
    citing: dict[str, list[str]] = defaultdict(list)
    mentions: Counter[str] = Counter()
    for paper in papers:
        marks = Marks(corpus.papers[paper], corpus.document(paper), catalogue)
        for cited in marks.cited:
            citing[cited].append(paper)
        body = "\n".join(it.text for it in corpus.sentences(paper) if it.part != "appendix")
        mentions.update(cited for cited, _ in marks.found_in(body))
    key_works = [
        work
        for work, by in citing.items()
        if (len(by) > 1 or mentions[work] >= _OFTEN) and not _is_known(works[work], known)
    ]
    key_works.sort(key=lambda work: -(2 * len(citing[work]) + mentions[work]))
    return [
        MissingWork(title=works[work].title, reference=printed[work], cited_by=citing[work], mentions=mentions[work])
        for work in key_works[:MOST_MISSING]
    ]


def _is_known(work: Paper, known: Known) -> bool:
    named = squeezed(work.title) in map(squeezed, known.unmatched)
    return named or any(work.year in period for period in known.periods if work.year)


def _work(entry: str) -> Paper | None:
    quoted = _QUOTED.search(entry)
    title = quoted[1] if quoted else next(filter(_is_title, _FIELD_END.split(entry)[1:]), None)
    first = re.split(r"[,;(]| and | & | et al|(?<=\w\w)\. ", entry)[0]
    names = [word for word in first.replace(".", " ").split() if not (word.isupper() and len(word) <= 3)]
    if not title or not names:
        return None
    title = re.sub(r",? \(?(?:19|20)\d\d[a-z]?\)?$", "", title.strip(" ."))
    year = next(iter(years_in(entry)[-1:]), None)
    return Paper(id=squeezed(title), title=title, authors=names[-1:], year=year, source="reference")


def _is_title(field: str) -> bool:
    commas, length = field.count(",") + field.count(";"), len(field.split())
    if _VENUE.match(field) or (commas > 1 and length < 4 * commas + 2):
        return False
    return bool(_COMMON_WORD.search(field)) or (length > 3 and not commas and " and " not in field)
