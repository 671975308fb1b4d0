"""Plain requests and short commands, read by rules. What they do not cover whole is not guessed at."""

import re
from collections.abc import Callable
from typing import Literal

from ..text import one_line
from .edits import (
    AddTheme,
    Change,
    Drop,
    Move,
    MovePaper,
    NameTheme,
    Remove,
    Resize,
    SetTakeaway,
    Swap,
    Undo,
    Weigh,
    Write,
)

LONGEST_REQUEST = 4000
SLIDES_A_MINUTE = 0.75
LAST = 1_000_000  # as a place to move to: the end of the deck, however long
WHAT_WORKS = (
    ("shorter · longer", "or a length: 12 slides, 10 minutes"),
    ("more on X · less on X", "X is a subject, a theme or an author"),
    ("drop 4 6-8 · move 5 before 3", "drop or reorder slides"),
    ("title 4 WORDS · notes 4 WORDS", "write slide 4's title, or what to say"),
    ("sentence 4.2 WORDS", "write, or add, its second sentence"),
    ("title 4 b · figure 4 b", "swap from its short lists; sentences too"),
    ("drop sentence 4.2 · drop figure 4", "take one off the slide"),
    ("theme 2 WORDS · theme 2 b", "name a theme, or take a name on offer"),
    ("move AUTHOR to theme 2", "regroup; new theme WORDS adds one"),
    ("takeaway WORDS · drop takeaway", "a conclusion of your own"),
    ("undo", "take back the last change"),
)

Understood = Change | Undo
_Rule = Callable[[re.Match[str]], Understood]

_COUNTS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty""".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_N = rf"(?:\d{{1,4}}|(?:{'|'.join(_COUNTS)})\b)"
_SLIDE = rf"(?:the )?(?:slides? ?)?(?:no\.? ?|number |#)?({_N})"
_SPAN = rf"(?:slides? ?)?#?({_N})(?: ?(?:-|–|to|through) ?({_N}))?"
_DROP = r"(?:drop|d|delete|del|remove|rm|cut(?: out)?|skip|omit|lose|get rid of|take out|leave out)"
_IT = r"(?:(?:it|this|(?:the|this|my) (?:deck|talk|outline|presentation))(?: is|'s)? )?"
_SOMEWHAT = r"(?:(?:a (?:little )?bit|a little|a lot|slightly|much|way|far|even|somewhat) )?"
_ON = r"(?: (?:slides?|details?|time|focus|emphasis))?(?: (?:on|about|of|from))?"
_SET = r"(?:(?:change|set|edit|rewrite|rename|name|call|swap) )?(?:the )?"
# "title 4 is too long" is a remark on the title, and not its new words.
_NO_REMARK = (
    r"(?!(?-i:(?:is|are|was|has|does|needs?|should|could|must|can|seems?|looks?|sounds?|feels?|reads?)(?:n['’]?t)?"
    r"|too|more|less|shorter|longer|and)\b)"
)
_TO = rf"(?: ?[:=] ?| (?-i:to|as) | (?-i:should (?:be|say|read) (?=[A-Z\"“']))| {_NO_REMARK})"
_POLITE = re.compile(
    r"^(?:(?:please|pls|ok(?:ay)?|now|also|just|maybe|(?:can|could|would) (?:you|we)|let['’]?s|"
    r"i(?: want| need| would like|['’]d like)(?: to(?: see| have)?)?)[ ,]+)+",
    re.IGNORECASE,
)
_THANKS = re.compile(r"(?:[ ,]{1,2}(?:please|pls|thanks|thank you))?[.!? ]{0,9}$", re.IGNORECASE)
_JOINT = re.compile(r"(?:[;,.] (?:and )?(?:then )?| and (?:then )?| then | but )", re.IGNORECASE)
_NTH_SLIDE = re.compile(rf"(?:the )?\b(?:({'|'.join(_ORDINALS)})|(\d{{1,4}})(?:st|nd|rd|th)) slide", re.IGNORECASE)
_MOST_JOINED = 12
_MOST_TOPIC_WORDS = 6


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else _COUNTS.index(text.casefold()) + 1


def _unquoted(text: str) -> str:
    found = re.fullmatch(r"[\"“]([^\"“”]*)[\"”]|'([^']*)'", text)
    return found[1] or found[2] or "" if found else text


def _choice(text: str) -> int | None:
    return ord(text.lower()) - ord("a") + 1 if re.fullmatch("[a-zA-Z]", text) else None


def _reword(part: Literal["title", "sentence"], slide: str, text: str, sentence: str | None = None) -> Understood:
    place = int(sentence or 1)
    if choice := _choice(text):
        return Swap(slide=_number(slide), part=part, choice=choice, sentence=place)
    return Write(slide=_number(slide), part=part, text=_unquoted(text), sentence=place)


def _drop(found: re.Match[str]) -> Understood:
    spans = [sorted(map(_number, (first, last or first))) for first, last in re.findall(_SPAN, found[1], re.I)]
    return Drop(slides=list(dict.fromkeys(number for first, last in spans for number in range(first, last + 1))))


def _move(found: re.Match[str]) -> Understood:
    word = found[2].casefold()
    place: Literal["before", "after", "at"] = "after" if word in ("after", "behind", "below") else "before"
    return Move(slide=_number(found[1]), place="at" if word.startswith("to") else place, other=_number(found[3]))


def _weigh(room: Literal["more", "less", "none"]) -> _Rule:
    return lambda found: Weigh(topic=_unquoted(found[1]), room=room)


def _rules(*rules: tuple[str, _Rule]) -> list[tuple[re.Pattern[str], _Rule]]:
    return [(re.compile(pattern, re.IGNORECASE), rule) for pattern, rule in rules]


# These end in the user's own words, which are taken as they stand.
_WITH_WORDS = _rules(
    (rf"(?:retitle|rename|{_SET}title(?: of| on| for)?) {_SLIDE}{_TO}(.+)", lambda m: _reword("title", m[1], m[2])),
    (rf"{_SET}slide ({_N})(?:['’]s)? title{_TO}(.+)", lambda m: _reword("title", m[1], m[2])),
    (rf"{_SET}sentence ({_N})(?:\.(\d\d?))?{_TO}(.+)", lambda m: _reword("sentence", m[1], m[3], m[2])),
    (
        rf"{_SET}notes?(?: of| on| for)? {_SLIDE}{_TO}(.+)",
        lambda m: Write(slide=_number(m[1]), part="notes", text=_unquoted(m[2])),
    ),
    (
        rf"{_SET}theme ({_N}){_TO}(.+)",
        lambda m: NameTheme(theme=_number(m[1]), name=_choice(m[2]) or _unquoted(m[2])),
    ),
    (rf"(?:new|add(?: a)?(?: new)?) theme(?: called| named)?{_TO}(.+)", lambda m: AddTheme(name=_unquoted(m[1]))),
    (
        rf"(?:my take-?away is:?(?: that)? |(?:(?:add|set) )?(?:(?:a|my|the) )?take-?away{_TO})(.+)",
        lambda m: SetTakeaway(text=_unquoted(m[1])),
    ),
)
_PLAIN = _rules(
    (r"u|undo(?: that| it| (?:the )?last(?: change)?)?|go back|revert", lambda _: Undo()),
    (
        rf"(?:make )?{_IT}{_SOMEWHAT}(?:shorter|briefer|more concise|too long)|shorten(?: it| the \w+)?"
        r"|(?:fewer|less|too many) slides|(?:cut|trim) it(?: down)?",
        lambda _: Resize(to="shorter"),
    ),
    (
        rf"(?:make )?{_IT}{_SOMEWHAT}(?:longer|too short)|(?:lengthen|expand)(?: it| the deck)?"
        r"|(?:add )?more (?:slides|details?)|too few slides",
        lambda _: Resize(to="longer"),
    ),
    (rf"{_DROP} ({_N}) slides", lambda m: Resize(to="shorter", by=_number(m[1]))),
    (rf"add ({_N}) slides?", lambda m: Resize(to="longer", by=_number(m[1]))),
    (
        rf"(?:(?:make|cut|fit|keep) {_IT}(?:down )?(?:to |in )?|i (?:only )?have )?(?:a |about |only )?"
        rf"({_N})[ -]?min(?:ute)?s?(?: talk)?",
        lambda m: Resize(to=round(_number(m[1]) * SLIDES_A_MINUTE)),
    ),
    (
        rf"(?:make {_IT})?({_N}) (?:(?:fewer|less) slides?|slides? (?:fewer|less|shorter))",
        lambda m: Resize(to="shorter", by=_number(m[1])),
    ),
    (
        rf"(?:add |make {_IT})?({_N}) (?:more slides?|slides? (?:more|longer))",
        lambda m: Resize(to="longer", by=_number(m[1])),
    ),
    (
        rf"(?:(?:make|cut|trim|shorten|reduce|keep|limit|expand|give me|use) {_IT}(?:down )?(?:to )?)?"
        rf"(?:(?:only|about|around|at most|max|no more than) )?({_N}) ?slides?(?: max| only| long| in total| total)?",
        lambda m: Resize(to=_number(m[1])),
    ),
    (rf"(?:{_DROP}|no)(?: the| my)? take-?away", lambda _: SetTakeaway(text="")),
    (
        rf"{_DROP} sentence ({_N})(?:\.(\d\d?))?",
        lambda m: Remove(slide=_number(m[1]), part="sentence", sentence=int(m[2] or 1)),
    ),
    (
        rf"(?:{_DROP}|no)(?: the)? (?:figure|picture)(?: on| from| of)? {_SLIDE}",
        lambda m: Remove(slide=_number(m[1]), part="figure"),
    ),
    (
        rf"(?:swap )?fig(?:ure)? ({_N}) (?:for |with )?([a-z])",
        lambda m: Swap(slide=_number(m[1]), part="figure", choice=_choice(m[2]) or 0),
    ),
    (rf"{_DROP} ((?:{_SPAN}(?:,? and |, ?| & | |$))+)", _drop),
    (
        rf"(?:move|put|mv|m) {_SLIDE} (?:to |right |just )?"
        rf"(before|after|behind|above|below|ahead of|in front of|to(?: position| place)?) {_SLIDE}",
        _move,
    ),
    (
        rf"(?:move|put) {_SLIDE} (?:(?:to|at) the (?:end|back)|last)",
        lambda m: Move(slide=_number(m[1]), place="at", other=LAST),
    ),
    (
        rf"(?:move|put) {_SLIDE} (?:(?:to|at) the (?:start|front|top|beginning)|first)",
        lambda m: Move(slide=_number(m[1]), place="after", other=1),
    ),
    (
        rf"move {_SLIDE} (?:(up)|down)",
        lambda m: Move(slide=_number(m[1]), place="at", other=_number(m[1]) + (-1 if m[2] else 1)),
    ),
    (
        rf"(?:move|put) (?:paper )?(.+?) (?:to|into|in|under) theme (?:({_N})|(.+))",
        lambda m: MovePaper(paper=_unquoted(m[1]), theme=_number(m[2]) if m[2] else _unquoted(m[3])),
    ),
)
# These end in a subject. They come last, as "more on X and drop 4" is two requests.
_WITH_TOPIC = _rules(
    (rf"(?:(?:say|add|show|talk|focus|spend|tell me|give me) )?{_SOMEWHAT}more{_ON} (.+)", _weigh("more")),
    (r"(?:focus on|expand on|emphasi[sz]e) (.+)", _weigh("more")),
    (rf"(?:(?:say|show|talk|focus|spend) )?{_SOMEWHAT}(?:less|fewer|too much){_ON} (.+)", _weigh("less")),
    (rf"(?:{_DROP}|nothing|no slides?)(?: the| all)?(?: the)?{_ON} (\D.*?)(?: slides?)?", _weigh("none")),
)


def _by(rules: list[tuple[re.Pattern[str], _Rule]], text: str) -> Understood | None:
    return next((rule(found) for pattern, rule in rules if (found := pattern.fullmatch(text))), None)


def _numbered(found: re.Match[str]) -> str:
    return f"slide {found[2] or _ORDINALS.index(found[1].casefold()) + 1}"


def _read(text: str, joined: int) -> list[Understood] | None:
    text = _POLITE.sub("", text)
    if edit := _by(_WITH_WORDS, text):
        return [edit]
    bare = _NTH_SLIDE.sub(_numbered, _THANKS.sub("", text, count=1))
    if edit := _by(_PLAIN, bare):
        return [edit]
    for joint in list(_JOINT.finditer(text))[: _MOST_JOINED - joined]:
        if first := _read(text[: joint.start()], _MOST_JOINED):
            if rest := _read(text[joint.end() :], joined + 1):
                return first + rest
            if not isinstance(first[0], Weigh):
                continue
            break
    edit = _by(_WITH_TOPIC, bare)
    return [edit] if isinstance(edit, Weigh) and len(edit.topic.split()) <= _MOST_TOPIC_WORDS else None


def read_request(text: str) -> list[Understood] | None:
    """The edits that the words ask for; None unless every part of them was understood."""
    text = one_line(text)
    if len(text) > LONGEST_REQUEST:
        return None
    return _read(text, 0)
