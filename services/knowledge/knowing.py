"""Which of a run's papers a user knows, from their own words."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from ..text import STOPWORDS, one_line
from .corpus import UNDATED, Corpus
from .finding import Finder

_TOKEN = re.compile(r"\d{4}\.\d{4,5}|[^\W_]+(?:[-_][^\W_]+)*(?:['’]\w+)?|[,;.&/+]")
_PERIOD = re.compile(
    r"\b(?:(?P<before>before|prior to|earlier than|older than|pre)|(?P<until>up to(?: and including)?|until|through)"
    r"|(?P<after>after|later than|newer than)|(?P<since>since)|(?:from|between) (?P<start>\d{4}) (?:to|and|until)"
    r"|from|in)[ -](?P<year>(?:19|20)\d\d)\b(?P<onwards> on(?:wards?)?\b| (?:and|or) later)?"
    r"(?P<earlier> (?:and|or) (?:earlier|before))?",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"not|no|never|nor|neither|except|excluding|without|apart|unfamiliar|new|forgot(?:ten)?|\w+n['’]t|dont|havent"
)
_TURNS = frozenset([";", ".", "but", "though", "although", "however", "i", "i've", "i'm"])
_SUBJECTS = frozenset(["i", "we", "i've", "we've", "have", "already"])
_FILLER = STOPWORDS | frozenset(
    """know knows knew known read reading understand understood familiar comfortable studied covered seen used using
    learnt learned implemented heard already well quite fairly pretty really good basics basic paper papers article
    work works algorithm method model everything anything nothing none published written original plain vanilla
    standard inside thoroughly plus like skip leave please thanks grasp i've i'm we've et al""".split()  # noqa: SIM905
)
_LONGEST_NAME = 40  # words, as it may be a title


@dataclass
class Known:
    papers: dict[str, str] = field(default_factory=dict)  # each with the user's words for it
    periods: list[range] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)


def read_known(corpus: Corpus, finder: Finder, text: str) -> Known:
    text = one_line(text.replace("\n", "; "))
    tokens = list(_TOKEN.finditer(text))
    folded = [token[0].casefold().replace("’", "'") for token in tokens]
    plain = [not word[0].isalnum() or word in _FILLER or bool(_DENIES.fullmatch(word)) for word in folded]
    for place, word in enumerate(folded[1:], 1):  # "I finished DQN"
        plain[place] |= folded[place - 1] in _SUBJECTS and word.endswith("ed") and not finder.named(word)
    known, denied, latest = Known(), set[str](), list[str]()
    negated, at, loose = False, 0, set[int]()

    def is_edge(place: int) -> bool:
        """A name counts only whole: "Double DQN" and "Rainbow DQN" are not DQN."""
        return not 0 <= place < len(tokens) or plain[place] or bool(finder.exactly(folded[place]))

    def ends_name(place: int) -> bool:
        return is_edge(place) or (tokens[place][0].islower() and tokens[place - 1][0].isupper())

    while at < len(tokens):
        papers: list[str] = []
        end = at + 1
        if period := _PERIOD.match(text, tokens[at].start()):
            years = _years(period)
            known.periods += [years] * (not negated)
            papers = [paper for paper in corpus.papers if corpus.year(paper) in years]
            end = sum(token.start() < period.end() for token in tokens)
        elif is_edge(at - 1) and folded[at][0].isalnum():
            for stop in range(min(at + _LONGEST_NAME, len(tokens)), at, -1):
                if ends_name(stop) and not all(plain[at:stop]) and folded[stop - 1][0].isalnum():
                    words = text[tokens[at].start() : tokens[stop - 1].end()]
                    if len(found := finder.named(words)) == 1:
                        papers, end = found, stop
                        break
        if papers or period:
            said = text[tokens[at].start() : tokens[end - 1].end()]
            latest += papers
            if negated:
                denied.update(papers)
            else:
                known.papers |= dict.fromkeys(papers, f"what came out {said}" if period else said)
        elif _DENIES.fullmatch(folded[at]) or (folded[at] == "but" and _excepts(folded, at)):
            negated = True
            verb = " ".join(folded[max(at - 1, 0) : at + 1])
            if re.search(r"\b(?:is|are)(?: |n't)", verb):  # "DDPG is new to me"
                denied.update(latest if "are" in verb else latest[-1:])
        elif folded[at] in _TURNS:
            negated, latest = False, []
        elif not plain[at] and not negated:
            loose.add(at)
        at = end
    known.papers = {paper: said for paper, said in known.papers.items() if paper not in denied}
    runs = [list(run) for is_loose, run in groupby(range(len(tokens)), loose.__contains__) if is_loose]
    known.unmatched = [text[tokens[run[0]].start() : tokens[run[-1]].end()] for run in runs]
    return known


def _excepts(words: list[str], but: int) -> bool:
    """ "Everything before 2016 but DDPG", as against "not DQN but DDPG"."""
    return bool({"all", "everything"} & set(words[:but])) and not any(map(_DENIES.fullmatch, words[:but]))


def _years(period: re.Match[str]) -> range:
    year = int(period["year"])
    if period["before"]:
        return range(year)
    if period["until"] or period["earlier"]:
        return range(year + 1)
    if period["after"] or period["since"] or period["onwards"]:
        return range(year + bool(period["after"]), UNDATED)
    return range(int(period["start"] or year), year + 1)
