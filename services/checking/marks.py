"""Citation marks and figure pointers, told apart from the intervals, dates and asides that look like them."""

import re

_REFERENCE_NUMBERS = r"\[ ?[1-9]\d{0,2}(?: ?[,;–−-] ?[1-9]\d{0,2}){0,40} ?\]"
_NUMERIC = re.compile(rf" ?{_REFERENCE_NUMBERS}(?: ?[,–-]? ?{_REFERENCE_NUMBERS}){{0,40}}")
_IN_GRAMMAR = re.compile(
    r"(?:^|[(=∈:×<>≤≥]|\b(?:in|of|by|from|to|see|and|or|with|as|on|like|unlike|than|is|are|was|were|between|within"
    r"|while|whereas|although|but|that|over|following|follow|follows|refs?\.?|references?|e\.g\.,?|cf\.))$",
    re.IGNORECASE,
)
_INTERVAL_WORD = re.compile(
    r"\b(?:CIs?|CrI|IQR|SD|SE|intervals?|ranges?|ranging|bounds|shape|sizes?|values|median)\b[^.;\[]{0,20}$"
)
_VALUE = re.compile(r"\d ?%?$")
_YEAR_END = re.compile(r"\b(?:19|20)\d\d$")
_VARIABLE = re.compile(r"(?:^|\W)[^\W\d]$")
_UNIT = re.compile(r" ?(?:%|°|(?:[mkcnµμ]?[msgWVLl]|[kMG]?Hz|K|h|min|days|weeks|months|years)\b)")
_VERB = re.compile(r" (?:[a-z]+ed|(?:show|propose|use|present|report|find|introduce)s?|found|also|has|have|is)\b")
_RUNS_ON = re.compile(r"\w|[.,]\d")
_LOOK_BACK = 60

_NAME = r"(?:(?:van|von|de|der|den|del|di|da|la|le) ){0,2}[A-ZÀ-ÞĀ-Ž][^\W\d]{1,30}(?:['’ -][A-ZÀ-Þ]?[^\W\d]{1,30})??"
_YEARS = r"(?:19|20)\d\d[a-z]?(?:, ?(?:(?:19|20)\d\d[a-z]?|[a-z])){0,6}(?:, pp?\. ?\d+(?:[–-]\d+)?)?"
_AUTHOR_YEAR = rf"{_NAME}(?:(?: et al\.?|(?:, {_NAME}){{0,4}},? (?:and|&) {_NAME}),?|,) ?{_YEARS}"
_DATE = re.compile(
    r"\b(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|Spring|Summer|Autumn|Fall|Winter)\b(?! et al)"
)
_LABEL = r"(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2}){0,2}(?: ?\([a-z]\)|[A-Za-z](?:[,–-][A-Za-z])?)?|[IVX]{1,5}|[A-H]"
_PLACE = (
    r"(?i:(?:supplementary |suppl\. )?(?:figures?|figs?\.?|tables?|tab\.|sections?|sec\.|appendix|§"
    r"|algorithm|eq\.|equation)) ?"
    rf"(?:{_LABEL})(?!\w)"
)
_PLACES = rf"{_PLACE}(?:(?:,? and |, ?| ?[–&-] ?)(?:{_PLACE}|(?:{_LABEL})(?!\w))){{0,6}}"
_AS_SHOWN = (
    r"(?i:as (?:(?:is|can be|we can) )?(?:shown|seen|see|illustrated|depicted|presented|reported|summari[sz]ed"
    r"|displayed|listed|observed|demonstrated|described) (?:in|from|by))"
)
_SEE = r"(?i:(?:see(?: also)?|cf\.|e\.g\.|shown in),? ){0,2}"
_MARK = re.compile(rf"{_SEE}(?:{_AUTHOR_YEAR}(?:, {_AUTHOR_YEAR}){{0,12}}|{_YEARS})")
_POINTER = re.compile(rf"(?:{_AS_SHOWN} |{_SEE}){_PLACES}(?: for (?:more )?details)?|(?i:see) {_REFERENCE_NUMBERS}")
_BRACKETS = re.compile(r" ?(?:\(((?:[^()]|\([a-z]\)){1,600})\)|\[([^\[\]]{1,600})\])")
OPENING_POINTER = re.compile(
    rf"{_AS_SHOWN} {_PLACES}, |(?:From|According to) {_PLACES},? (?=we |it )|According to {_PLACES}, "
    rf"|(?:{_PLACES} (?:also |clearly )?(?:shows?|demonstrates?|reveals?|illustrates?)"
    rf"|(?:It can be (?:seen|observed)|We (?:can )?(?:see|observe)) (?:in|from) {_PLACES}) that,? (?!.*\band that\b)"
)
_CLOSING_POINTER = re.compile(rf",? {_AS_SHOWN} {_PLACES}(?=[.;]?$|[.;] )")
_WHEREABOUTS = (
    r"(?:in|the|for|of|and|an?|more|further|full|details?|appendix|supplement\w*|materials?|left|right|top|bottom|middle"
    r"|upper|lower|panels?|rows?|columns?|inset|above|below|following|examples?|results|discussion)\b"
)
_DOUBTFUL = re.compile(
    rf" ?\({_PLACES}(?:[,;]? {_WHEREABOUTS}){{1,6}}\)"
    rf"| ?\((?i:see|cf\.) (?:{_PLACES}|{_REFERENCE_NUMBERS})[^()\d]{{0,60}}\)"
    rf"|,? {_AS_SHOWN} {_PLACES},?(?= )| ?\([A-Z][\w-]{{1,12}}; {_AUTHOR_YEAR}\)|"
    rf" ?{_REFERENCE_NUMBERS}| ?\([1-9]\d{{0,2}}(?: ?[,–-] ?[1-9]\d{{0,2}}){{0,20}}\)(?=[.,;])"
    rf"|(?<=al\.) ?\({_YEARS}\)| ?\({_SEE}(?:(?:{_AUTHOR_YEAR}|{_NAME} {_YEARS})(?:[;,] )?){{1,12}}\)"
)


def drop_marks(text: str) -> str:
    """`text` is on one line. A mark that is part of the grammar ("the method of [3]") stays."""
    shorter = _BRACKETS.sub(_without_marks, _NUMERIC.sub(_unless_needed, text))
    shorter = _CLOSING_POINTER.sub("", shorter)
    return text if shorter == text else re.sub(r" (?=[.,;](?: |$))", "", shorter).strip()


def drop_doubtful_marks(text: str) -> str:
    """Also drop what is probably a mark. The result may read badly, so it serves only for comparing."""
    return _DOUBTFUL.sub(lambda found: found[0] if _may_be_data(found) else _gap(found), drop_marks(text))


def _may_be_data(found: re.Match[str]) -> bool:
    if _DATE.search(found[0]) or _UNIT.match(found.string, found.end()):
        return True
    if re.search(r"[^\W\d]", found[0]) or re.fullmatch(r" ?\[\d+\]", found[0]):
        return False
    before = _before(found)
    is_pair = len(re.findall(r"\d+", found[0])) == 2
    return bool(_VALUE.search(before) or _INTERVAL_WORD.search(before) or (is_pair and before.endswith(("=", "∈"))))


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - _LOOK_BACK, 0) : found.start()]


def _gap(found: re.Match[str]) -> str:
    """What a dropped mark leaves, so that its neighbours do not run together."""
    return " " if _RUNS_ON.match(found.string, found.end()) else ""


def _unless_needed(found: re.Match[str]) -> str:
    mark, before = found[0], _before(found)
    is_pair = mark.count("[") == 1 and len(re.findall(r"\d+", mark)) == 2
    after_value = _VALUE.search(before) and not _YEAR_END.search(before) and not re.search(r"[^\W\d]-?\d+$", before)
    needed = (
        _IN_GRAMMAR.search(before)
        or (mark[0] == "[" and _VARIABLE.search(before))
        or (before.endswith((",", ".")) and not before.endswith("al.") and _VERB.match(found.string, found.end()))
        or _UNIT.match(found.string, found.end())
        or (is_pair and after_value)
        or ((is_pair or after_value) and _INTERVAL_WORD.search(before))
    )
    return mark if needed else _gap(found)


def _without_marks(found: re.Match[str]) -> str:
    parts = [part.strip() for part in (found[1] or found[2]).split(";")]
    kept: list[str] = []
    cites = False
    for part in parts:
        # A bare year is a mark only after another: "(Mnih et al., 2013; 2015)".
        cites = bool(_MARK.fullmatch(part)) and not _DATE.search(part) and (cites or not _is_bare_year(part))
        if not cites and not _POINTER.fullmatch(part):
            kept.append(part)
    if len(kept) == len(parts) or _IN_GRAMMAR.search(_before(found)):
        return found[0]
    return f" {found[0].lstrip()[0]}{'; '.join(kept)}{found[0][-1]}" if kept else _gap(found)


def _is_bare_year(part: str) -> bool:
    return bool(re.fullmatch(_SEE + _YEARS, part))
