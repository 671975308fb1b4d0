"""Whether a sentence could be a claim at all: whole, the paper's own, and readable out of its place."""

import re
from collections.abc import Sequence

from ..evidence.sentences import Sentence
from ..text import stems
from .cues import OWN_VOICE, cue

FEWEST_WORDS = 6
MOST_WORDS = 75
_STUTTER_WORDS = 7
_MOST_FORMULA_SIGNS = 1
_LEAST_SHARE_OF_WORDS = 0.55

_WHOLE = re.compile(r"""(?:[A-Z“"‘]|\d+%? [a-z]|[a-z]{1,3}[A-Z\d-]|[α-ω]).*[.!][”"’)]?(?: ?\[[\d,–\- ]+\]|[\d,–-]+)?""")
_STATISTIC = re.compile(r"\b(?:[pPnNrRtdF]|[A-Z]{2,3}|[IR][2²]|χ[2²]) ?[=<>≤≥] ?[-−]?[\d.]|[<>≤≥=] ?\d")
_FORMULA_SIGN = re.compile(r"[=∈∑∏∫∇∂←→⊂⊆∀∃√{}|^_\\ˆ˜∗θπφψλσρτγϵεξη\U0001d400-\U0001d7ff]|(?<=\D )[b-z](?=[ ,.)])")
_ASIDE = re.compile(r"\([^()]*\)")
_PLAIN_WORD = re.compile(r"[^\W\d_]{2}|^a$")
_DEBRIS = cue(
    r"https?:|www\.|\w@[a-z]|[©þ¼ð…□\ufffd]|\(cid:|[a-z]{30}|•"
    r"|\b(?:Figure|Fig\.|Table) \d+[:.] (?-i:[A-Z])|(?-i:[a-z]{2}- (?!and|or|to)[a-z])"
    r"|(?-i: [b-z][ijkt]\b(?<! [ie]t)(?<! pi)(?<! mi)(?<! ft)(?<! wt)|\b(?:ofthe|inthe)\b)|[∆∇∑∫]\w? "
    r"|\b(?:eq(?:uation|n)?s?\.?|theorem|lemma|algorithm|proposition) \(?\d|\b(?:the|of|an|and|with|by) ?[.,]"
)
_SIGNPOST = cue(
    r"\b(?:is|are) (?:organi[sz]ed|structured) as|\bas follows\b|\bthe following\b(?! (?:day|week|month|year))"
    r"|\b(?:this|next|following|previous|last) (?:sub)?(?:section|chapter)|\b(?:rest|remainder) of (?:this|the) \w+ is"
    r"|^(?:in )?(?:section|appendix)\b|(?<!see )(?<!\()\b(?:section|appendix|supplement\w*)\b(?! of)(?![^(]*\))"
    r"|\b(?:is|are|be) (?:\w+ )?(?:shown|presented|given|listed|summari[sz]ed|reported|provided|found|illustrated"
    r"|depicted|displayed|described|plotted|seen|included) in (?:the )?(?:fig"
    r"|tab)\w*\.? ?[\dIVX]+\w?(?: and \w+ ?\d*)?\.$"
    r"|^(?:in )?(?:fig(?:ure)?s?\.?|tables?) ?[\dIVX]+\w?,? (?!.*\bthat\b)"
    r"|\b(?:refer the reader|we refer to|see also)\b"
    r"|\b(?:described|discussed|explained|detailed|presented) (?:below|later|next)\b|^(?:let|suppose|recall|consider) "
    r"|^(?:\w+, )?we (?:\w+ )?(?:discuss|(?:present|share) our (?:progress|experience)"
    r"|report (?:\w+ )?(?:results|findings))\b"
    r"|\b(?:code|data|models?|videos?)\b.{0,40}\b(?:(?:is|are|be) (?:made )?publicly available"
    r"|available (?:at|online|from|upon))|\bwe thank\b"
)
_CITATION = re.compile(
    r"\[\d[\d,;–\- ]*\]|\[[A-Z][A-Za-z+]+ ?\d\d[,;\]]|\bet al\b|[A-Za-z.],? [(\[]?(?:19|20)\d\d[a-z]?[)\];]"
)
_OTHERS = cue(
    r"\b(?:previous|prior|earlier|recent|past|existing|other|several|many|some|numerous|most|few) (?:\w+ )?"
    r"(?:works?|stud(?:y|ies)|research(?:ers)?|authors|trials"
    r"|reports|literature|investigat\w+|papers|efforts|advances)\b"
    r"|\b(?:has|have) (?:\w+ )?been (?:\w+ly )?(?:shown|reported|proposed|suggested|used|studied|applied|found|linked)"
    r"|\b(?:is|are) (?:well[- ]|widely )?(?:known|thought|believed|established)\b"
    r"|^(?:recently|traditionally|they|their)\b"
    r"|\b(?:they|the authors) (?:\w+ )?(?:found|show|showed|propose|proposed|report|reported|used?)\b"
    r"|\btheir (?:work|study|results)"
    r"|\bet al\.?,? (?:[(\[][\w, ]{1,12}[)\]] )?(?:\w+ly |also |have |has )?(?:\w+ed|found|show|propose|use|find)s?\b"
    r"|^(?:in |ref\w*\.? )?\[\d|\baccording to (?-i:[A-Z\[])"
)
_LEAD_IN = (
    r"(?:[\w -]{1,24}, )?(?:(?:we|(?:our|the) \w+) (?:\w+ )?(?:show|find|found|believe|observe|note|see)\w* that )?"
)
_POINTS_BACK = cue(
    rf"^{_LEAD_IN}(?:(?:this|these|those|such(?! as)"
    rf"|that (?:is|means))\b(?! (?:[\w-]+,? ){{0,4}}?(?:paper|work|study|article|research"
    r"|trial|review|survey|report|meta-analysis)\b)|(?:it|its|they|their|them)\b(?! (?:is|was|can be|would be|has been"
    r"|should be|remains|seems|appears) (?:\w+ ){1,3}(?:that|to|whether)\b)"
    r"|both\b(?!.{1,60}\band\b)|another\b|the (?:other|same)\b)"
    r"|^(?:instead(?! of)|otherwise|then|again|here(?!,? we)|there(?:by|in)"
    r"|in (?:this|that|both|these|such) (?:cases?|ways?|settings?)"
    r"|(?:by )?doing so|to do (?:so|this)|and|but|or|so|for (?:example|instance)|similar(?:ly,| results))\b"
    r"|\b(?:this|these) questions?\b|\bthe (?:latter|former|above|aforementioned)\b"
    r"|\b(?:above-?mentioned|mentioned (?:above|earlier))\b"
)
_THIS_METHOD = cue(rf"{_LEAD_IN}this (?:method|approach|algorithm|architecture|model|framework|system|technique)\b")
_ANSWERS = cue(
    r"(?:in order )?to (?:\w+ ){1,2}(?:(?:this|that|these|them|it)(?: (?!paper|study|work)\w+){0,2}"
    r"|the (?:gap|problem|issue)s?),"
)
_LEANS_BACK = cue(
    r"\b(?:this|these|those|such)\b(?! (?:as|that|of|with|who|in|an?|paper|work|study|article|research|trial|review)\b)"
    r"|^(?!despite|due to)(?:\S+ ){1,4}(?:their|its)\b"
    r"|\b(?:rows?|columns?|curves?|plots?|respectively|again|(?<!but )also)\b"
    r"|\bthe (?:effect|improvement|difference|increase|reduction|gain|change)\b(?! (?:of|in|on|between|from)\b)"
    r"|\bboth (?:\w+s|categories)\b(?! and)|\b(?:scenario|case|variant|model|group|method|experiment) (?-i:[A-D\d])\b"
)
_TURN = cue(r"^(?:however|nevertheless|nonetheless|but|yet|unfortunately|that said|on the other hand)\b")
_FIGURE = re.compile(r"\b(?:(Fig)(?:ure)?s?\.?|(Tab)(?:les?|\.)) ?(\d{1,3}|[IVX]{1,5}\b)", re.IGNORECASE)
_ELSEWHERE = cue(r"(?:supplement\w*|appendix|extended data|additional|online) $")


def is_statement(text: str) -> bool:
    """False for fragments, questions, formulas, table debris and signposts."""
    tokens = text.split()
    prose = _ASIDE.sub("", text).split()
    return (
        FEWEST_WORDS <= len(tokens) <= MOST_WORDS
        and bool(_WHOLE.fullmatch(text))
        and text.count("(") <= text.count(")")
        and len(_FORMULA_SIGN.findall(_STATISTIC.sub("", text))) <= _MOST_FORMULA_SIGNS
        and sum(bool(_PLAIN_WORD.search(token)) for token in prose) >= _LEAST_SHARE_OF_WORDS * len(prose)
        and not _stutters(tokens)
        and not _DEBRIS.search(text)
        and not _SIGNPOST.search(text)
    )


def _stutters(tokens: Sequence[str]) -> bool:
    """Some PDFs hold a second, hidden copy of a page, whose lines get mixed into the first."""
    runs = [tuple(tokens[start : start + _STUTTER_WORDS]) for start in range(len(tokens) - _STUTTER_WORDS + 1)]
    return len(set(runs)) < len(runs)


def cites(text: str) -> bool:
    return bool(_CITATION.search(text))


def tells_of_others(text: str) -> bool:
    """Others may be named in a comparison, as long as the paper's own voice or result leads."""
    others = _OTHERS.search(text)
    if not others:
        return False
    own = OWN_VOICE.search(text)
    compared = re.search(
        r"\b(?:than|outperform\w*|compared (?:to|with)|over|unlike) (?:\w+ ){0,2}$", text[: others.start()]
    )
    return not compared and not (own and (own.start() < others.start() or own[0].casefold() == "we"))


def points_back(text: str) -> bool:
    """Its subject is in the sentence before it."""
    return bool(_POINTS_BACK.search(text))


def answers_a_problem(text: str) -> bool:
    """As "To address this, we …" does: the problem is in the sentence before it."""
    return bool(_ANSWERS.match(text))


def means_own_method(text: str) -> bool:
    """Late in an abstract, "this method" can only be the paper's own."""
    return bool(_THIS_METHOD.match(text))


def leans_back(text: str) -> bool:
    """It can be read alone, though a word in it may refer to something earlier."""
    return bool(_LEANS_BACK.search(text))


def names_subject(text: str, title: str) -> bool:
    """It has two words of the paper's title, or opens by naming something, such as "Double DQN"."""
    return len(set(stems(text)) & set(stems(title))) >= 2 or bool(re.match(r"(?:\S+ ){0,3}[A-Z]{3}", text))


def turns_on(sentence: Sentence) -> bool:
    """It qualifies the sentence before it, which would mislead alone."""
    return sentence.adjoins and bool(_TURN.match(sentence.text))


def figure_in(text: str, labels: Sequence[str]) -> str | None:
    """The first figure, or else table, of `labels` that the text points to."""
    known = {_figure_key(found): label for label in labels if (found := _FIGURE.match(label))}
    keys = [_figure_key(found) for found in _FIGURE.finditer(text) if not _ELSEWHERE.search(text[: found.start()])]
    return next((known[key] for key in sorted(keys, key=lambda key: key[0]) if key in known), None)


def _figure_key(found: re.Match[str]) -> tuple[bool, str]:
    return bool(found[2]), found[3].upper()
