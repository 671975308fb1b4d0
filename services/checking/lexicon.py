"""The English words on which a claim's meaning turns."""

from ..text import stem


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = _set("not no never neither nor none nothing without unable non")
# A rewording may use one of these for "not".
IMPLIED_NEGATIONS = _set("fail fails failed failure lack lacks lacked lacking absence absent free unchanged unaffected")
NEGATING_PREFIXES = ("un", "in", "im", "ir", "non", "dis")
HEDGES = _set(
    """may might could suggest suggests suggested suggesting appear appears appeared seem seems seemed likely possibly
    possible potentially potential probably perhaps presumably apparently tend tends tended believe hypothesize
    hypothesise speculate conjecture suspect hope expect preliminary"""
)
# Leaving one out makes a statement stronger or wider.
QUALIFIERS = HEDGES | _set(
    """can would should indicate indicates indicated often sometimes usually generally typically mostly mainly largely
    partly partially slightly somewhat nearly almost approximately roughly about some most many several few only
    relatively marginally rarely hardly barely up least"""
)
CONDITIONS = _set("if unless when whenever provided assuming except only until")
PREPOSITIONS = _set("in on at for with under among during within after before across where while but although given")
BOUNDS = {
    **dict.fromkeys(["<", "≤", "below", "under", "less than", "fewer than", "at most", "up to"], "at most"),
    **dict.fromkeys([">", "≥", "above", "over", "more than", "greater than", "at least"], "at least"),
}
NUMBER_WORDS = {
    **{
        word: str(value)
        for value, word in enumerate(
            """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
            seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
        )
    },
    **{word: f"{tens}0" for tens, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)},  # noqa: SIM905
}
UNITS = {
    spelling: spellings.split()[0]
    for spellings in """% percent pct|points percentage point pp|s sec second seconds|ms millisecond milliseconds
    |min mins minute minutes|h hr hrs hour hours|days day|weeks week wk|months month|years year yr|m metre metres meter
    meters|km kilometres kilometers|cm|mm|μm|nm|g gram grams|kg kilograms|mg milligrams|μg mcg|ng|t tonnes tons|L l
    litres liters|mL ml|W watts|mW|kW|MW|GW|Wh|kWh|MWh|GWh|TWh|J|kJ|MJ|GJ|V|mV|kV|Hz|kHz|MHz|GHz|Pa|kPa|MPa|bar|mmHg
    |°C|°F|K k thousand|KB kB|MB|GB|TB|M million|B billion|times fold x ×|mol|mmol|dB""".split("|")  # noqa: SIM905
    for spelling in spellings.split()
}

_OPPOSITES = [
    (
        """increase raise rise rose risen grow grew higher highest high more greater larger largest bigger
        large big long longer longest maximum maximize maximise elevated gain""",
        """decrease reduce reduction lower lowest low fall fell drop decline less fewer smaller smallest small shorter
        short shortest tiny minimum minimize minimise diminish cut cuts loss""",
    ),
    (
        "improve better best outperform superior enhance benefit help",
        "worsen worse worst underperform inferior degrade impair harm hurt deteriorate",
    ),
    ("faster fastest fast accelerate", "slower slowest slow"),
    ("stronger strong strongly strengthen", "weaker weak weakly weaken"),
    ("positive", "negative"),
    ("before earlier", "after later"),
    ("above", "below"),
    ("easier easy", "harder hard difficult"),
    ("cheaper cheap", "expensive costlier"),
    ("warmer hotter", "colder cooler"),
    ("succeed success successful", "fail failure"),
    ("promote activate stimulate", "inhibit suppress"),
    ("overestimate", "underestimate"),
    ("similar same", "different"),
    ("most", "least"),
    ("top", "bottom"),
    ("simple simpler simplest", "complex complicated"),
    ("deep deeper", "shallow shallower"),
    ("wide wider broad broader", "narrow narrower"),
    ("thick thicker", "thin thinner"),
    ("dense denser", "sparse sparser"),
    ("good", "bad poor poorly"),
    ("older oldest", "younger youngest"),
    ("common frequent often", "rare seldom"),
    ("include", "exclude"),
    ("accept", "reject"),
    ("converge", "diverge"),
    ("enable allow", "prevent"),
]
# A stem's scale, and which end of it the stem names.
DIRECTIONS = {
    stem(word): (scale, end) for scale, ends in enumerate(_OPPOSITES) for end in (0, 1) for word in ends[end].split()
}
