"""The title, the authors, the identifiers and where the abstract begins."""

import re
from collections import Counter
from itertools import pairwise

from ...text import STOPWORDS, squeezed
from ..labels import ABSTRACT, FRONT_MATTER, USUAL_HEADING, without_number
from ..people import names_in
from .lines import line_of
from .shapes import Block, Body, Line, Page, Piece, Role

FRONT_PAGES = 3  # a cover sheet or title page may come before the abstract

_ARXIV_STAMP = re.compile(
    r"arXiv:(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})v\d+\s+(?:\[[\w.-]+\]\s+)?\d{1,2} \w{3} \d{4}"
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]{2,200}")
_YEAR = r"(?<![\d./–-])((?:19[5-9]|20[0-4])\d)(?![\d–-]|\.\d)"
_DATED = (
    re.compile(rf"(?:Published|Available online|Publication date|[Dd]ate of publication)[^\n]{{0,30}}?{_YEAR}"),
    re.compile(rf"(?:©|Copyright|\(c\))[^\n\d]{{0,30}}{_YEAR}"),
)
_VENUE = re.compile(r"Conference|Proceedings|Workshop|Symposium|Journal|Vol(\.|ume)|Preprint|Accepted|\bdoi\b|DOI")
_MONTH = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (\d{1,2},? )?\d{4}")


def find_title(pages: list[Page], body: Body, stated: str) -> Block | None:
    """The largest type near the top of the first page, unless the file's own title names another block."""
    page = next((page for page in pages[:FRONT_PAGES] if page.blocks), None)
    if page is None:
        return None
    candidates = [
        block
        for block in page.blocks
        if block.box.top < 0.6 * page.height
        and 5 < len(block.text) < 350
        and sum(map(str.isalpha, block.text)) > 0.6 * len(block.text)
        and not (ABSTRACT.match(block.text) or USUAL_HEADING.fullmatch(without_number(block.text)[0]))
        and (block.size > 1.08 * body.size or block.lines[0].bold or block.text.isupper())
    ]
    named = [block for block in candidates if len(stated) > 15 and squeezed(block.text) == squeezed(stated)]
    heads = [line.text for other in pages[:3] for line in other.furniture]
    issues = squeezed(" ".join(head for head in heads if re.search(_YEAR, head)))

    def weight(block: Block) -> tuple[float, float]:
        """A journal's name may be set larger than the title."""
        masthead = squeezed(block.text) in issues or re.search(r"(?i)\b(journal|transactions) o[fn]\b", block.text)
        return block.size * (0.45 if len(block.text.split()) < 3 else 0.6 if masthead else 1), -block.box.top

    return max(named or candidates, key=weight, default=None)


def find_abstract(blocks: list[Block], title: Block | None) -> Block | None:
    """The block labelled as the abstract, or else the first long run of sentences before any section."""
    first_page = title.page if title else 1
    front = [block for block in blocks if block.page < first_page + FRONT_PAGES and block is not title]
    begun = False
    for block in front:
        if ABSTRACT.match(block.lines[0].text) and block.text[0] in ("A" if begun else "AS"):
            return block
        begun = begun or opens_the_text(block)
        if without_number(block.text)[0].lower() == "introduction" and block.page > first_page:
            break
    for block in front:
        if title and block.page == title.page and block.box.top < title.box.top:
            continue
        if opens_the_text(block):
            return None
        if title and is_sentences(block.text) and not FRONT_MATTER.match(block.text):
            return block
    return None


def opens_the_text(block: Block) -> bool:
    words, level = without_number(block.text)
    return block.role is Role.HEADING and bool(USUAL_HEADING.fullmatch(words) or (level and block.text[0] in "1I"))


def is_sentences(text: str) -> bool:
    words = text.split()
    return len(words) >= 25 and sum(word[0].islower() for word in words) > 0.6 * len(words) and "@" not in text


def find_authors(blocks: list[Block], title: Block, end: Block | None) -> list[str]:
    """The names under the title that are set like the first of them."""
    limit = end.box.top if end and end.page == title.page and end.box.top > title.box.top else title.box.bottom + 250
    under = [block for block in blocks if block.page == title.page and title.box.bottom - 2 < block.box.top < limit]
    lines = [line for block in under for line in block.lines if line.box.right > title.box.left - 20 or line.size > 8]
    lines.sort(key=lambda line: (round(line.baseline / 4), line.box.left))
    first = next((line for line in lines if names_in(_without_marks(line))), None)
    if first is None:
        return []
    rows: list[str] = []
    last, affiliated = first, False
    for line in lines[lines.index(first) :]:
        text = _without_marks(line)
        alike = abs(line.size - first.size) < 0.3 and line.font == first.font
        step = (line.baseline - last.baseline) / line.size
        if line.baseline > first.baseline + 2 and step > 0.3 and (not alike or not names_in(text)):
            affiliated = True
        marked = line.pieces[0].size < 0.85 * line.size and step > 0.3
        goes_on = bool(rows) and "," in rows[-1] and 0.3 < step < 1.7 and not affiliated
        if not alike or (marked and not goes_on) or (affiliated and step < 3 and step > 0.3 and not line.bold):
            continue
        if goes_on and len(rows[-1].rsplit(",", 1)[1].replace(" and ", " ").split()) == 1:
            rows[-1] += " " + text  # a name broken over two lines
        elif names_in(text):
            rows.append(text)
        last = line
    return list(dict.fromkeys(name for row in rows for name in names_in(row)))


def _without_marks(line: Line) -> str:
    """Raised marks and wide gaps part names as commas do."""
    parts: list[list[Piece]] = [[]]
    for before, piece in pairwise([line.pieces[0], *line.pieces]):
        mark = piece.size < 0.88 * line.size and piece.baseline < line.baseline - 0.15 * line.size
        if mark or piece.left - before.right > 0.75 * line.size:
            parts.append([])
        if not mark:
            parts[-1].append(piece)
    return ", ".join(line_of(part).text for part in parts if part)


class Casing:
    """Capitals give way to title case, but for the words that the paper itself writes its own way."""

    def __init__(self, pages: list[Page]) -> None:
        lines = (line.text for page in pages[:30] for line in page.lines if not line.text.isupper())
        self.usual: dict[str, str] = {}
        for word, _ in Counter(word for line in lines for word in re.findall(r"\w+", line)).most_common():
            self.usual.setdefault(word.upper(), word)

    def ordinary(self, text: str) -> str:
        return re.sub(r"\w+", self._cased, text) if text.isupper() else text

    def _cased(self, match: re.Match[str]) -> str:
        word = self.usual.get(match.group(), match.group().lower())
        if word[1:] != word[1:].lower() and not USUAL_HEADING.fullmatch(word):
            return word
        return word.lower() if match.start() and word.lower() in STOPWORDS and len(word) < 5 else word.capitalize()


def find_arxiv_id(page_texts: list[str]) -> str | None:
    return next((match[1] for text in page_texts[:2] if (match := _ARXIV_STAMP.search(text))), None)


def imprint(pages: list[Page], first: int, cited: set[Block]) -> str:
    """The text around the paper's own: running heads, and all on its first page but prose and references."""
    heads = [line.text for page in pages[first - 1 : first + 2] for line in page.furniture]
    blocks = [b for b in pages[first - 1].blocks if b not in cited and not (b.prose and is_sentences(b.text))]
    text = "\n".join([*heads, *(line.text for block in blocks for line in block.lines)])
    return re.sub(r"(?<=10\.)\n(?=\d{4})|(?<=\d{4}/)\n|(?<=doi\.org/)\n", "", text)


def find_doi(text: str) -> str | None:
    found = [match.group().rstrip(".,;") for match in _DOI.finditer(text)]
    found = [doi.rstrip(")].") if doi.count(")") > doi.count("(") or doi.endswith("]") else doi for doi in found]
    whole = [doi for doi in found if not any(other != doi and other.startswith(doi) for other in found)]
    own = [doi for doi in whole if not re.search(r"(?i)n{5}|x{4}|zenodo|dryad|figshare", doi)]
    return Counter(own).most_common(1)[0][0] if own else None


def find_year(text: str, arxiv_id: str | None, heads: str) -> int | None:
    if arxiv_id:
        year = int(arxiv_id.rsplit("/", 1)[-1][:2])
        return year + (1900 if year > 90 else 2000)
    if match := re.search(_YEAR, heads) or _DATED[0].search(text) or _DATED[1].search(text):
        return int(match[1])
    lines = [line for line in text.splitlines() if _VENUE.search(line) or _MONTH.search(line)]
    years = [int(year) for line in lines for year in re.findall(_YEAR, line)]
    years = years or [int(year) for line in text.splitlines() if len(line) < 100 for year in re.findall(_YEAR, line)]
    return max(years, default=None)
