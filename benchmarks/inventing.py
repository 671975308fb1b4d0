"""Invented papers, records and a book, in any number. Each depends only on its number, so sets share their start."""

import random
from dataclasses import dataclass
from pathlib import Path

from litdeck.tests.samples.content import Chart, DataTable, SamplePaper
from litdeck.tests.samples.typesetting import typeset

QUESTION = "Which measures reduce heat in cities?"

_SYLLABLES = [start + vowel for start in (*"bdfghklmnprstvz", "br", "st") for vowel in "aeiou"]
_ENDINGS = ["n", "r", "l", "s", "nd", "rt", "ck", "m"]
# A measure, and the words that its papers use.
_FIELDS = {
    "street trees": "canopy, crown, leaf area, root zone, species, pruning, sapling, transpiration, shade, avenue",
    "green roofs": "substrate, sedum, drainage layer, roof deck, membrane, runoff, planting, parapet, load, moss",
    "reflective pavements": "albedo, asphalt, coating, glare, aggregate, wear, sealant, kerb, traffic, binder",
    "water features": "fountain, pond, mist, nozzle, evaporation, canal, spray, basin, humidity, pump",
    "ventilation corridors": "wind, roughness, airflow, street canyon, wake, breeze, porosity, tower, gust, valley",
    "shade sails": "fabric, awning, mast, playground, transmittance, tension, arcade, mesh, pergola, span",
    "urban parks": "lawn, meadow, irrigation, park edge, visitor, grove, footpath, soil, hedge, clearing",
    "facade greening": "climber, trellis, wall, ivy, cladding, planter, cavity, masonry, foliage, balcony",
}
_OUTCOMES = ["air temperature", "surface temperature", "heat stress", "radiant heat", "night-time heat", "indoor heat"]
_SETTINGS = [
    f"{kind} {place}"
    for kind in ("coastal", "arid", "tropical", "dense", "suburban", "industrial", "historic", "highland", "northern")
    for place in ("cities", "districts", "towns", "neighbourhoods", "campuses", "housing estates")
]
_DESIGNS = ["field experiment", "sensor survey", "simulation study", "cohort study", "satellite analysis", "case study"]
_TITLES = [
    "{measure} and {outcome} in {setting}: a {design} in {town}",
    "How {measure} change {outcome} in the {setting} of {town}",
    "The {word} of {measure} governs {outcome}: evidence from {town}",
    "Cooling {town} with {measure}: {word}, {other} and {outcome}",
]
_BACKGROUND = [
    "Heat in {setting} is a growing problem, and little is known about the part that the {word} plays in it.",
    "Planners in {town} have long relied on {measure}, although the {other} is rarely taken into account.",
    "The {word} is commonly described by the {rare} index, which goes back to surveys of the {other} in {town}.",
    "Guidance on {measure} differs between {setting}, partly because the {rare} scale is not used everywhere.",
    "Where the {word} meets the {other}, {outcome} depends on the season and on the hour of the day.",
    "Records of {outcome} from {town} reach back {count} years, but they say nothing of the {word}.",
]
_METHODS = [
    "We measured {outcome} at {count} sites with {measure} and at as many control sites in {town}.",
    "The {word} was recorded every {small} minutes with a {rare} probe that stood {amount} m from the {other}.",
    "Sites were matched on the {word}, the {other} and their distance from the centre of {town}.",
    "Readings taken within {small} hours of rain were set aside, which left {count} days for the {word}.",
    "A mixed model related {outcome} to the {word}, with the {other} and the {rare} class as covariates.",
    "Each {rare} logger was calibrated against a reference in {town} before and after the {word} was surveyed.",
]
_RESULTS = [
    "Sites with a larger {word} had {amount} °C lower {outcome} than the controls in {town}.",
    "The {other} explained {share}% of the variation in {outcome} between the {count} sites.",
    "In {town}, the median {word} was {amount} on the {rare} scale, and the {other} ranged from {small} to {count}.",
    "The effect of the {word} on {outcome} was {share}% weaker on windy days than on calm ones.",
    "No difference in {outcome} was seen between the {rare} class and the rest once the {other} was allowed for.",
]
_DISCUSSION = [
    "One reading is that the {word} stores heat by day and gives it up through the {other} at night.",
    "The {rare} class may behave otherwise in {setting}, where the {word} is older.",
    "For those who maintain {measure} in {town}, the {other} is the easier of the two to change.",
    "The cost of the {word} has to be set against {count} years of upkeep of the {other}.",
]
_REMARKS = [
    "Unlike {who} [{mark}], we found that the {word} reduces {outcome} more than the {other} does.",
    "Our results are consistent with those of {who} [{mark}], who studied {measure} in {setting}.",
    "{who} [{mark}] described the {word} of {measure} in {setting}.",
]
_REFERENCES, _MOST_CITED = 25, 5


def _coined(chance: random.Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 3))) + chance.choice(_ENDINGS)


class _Writer:
    """Fills sentence patterns with one study's subject, and with fresh words and numbers each time."""

    def __init__(self, seed: str, measure: str | None = None) -> None:
        self.chance = chance = random.Random(seed)
        measure = measure or chance.choice(list(_FIELDS))
        self._words = _FIELDS[measure].split(", ")
        self._rare = [
            _coined(chance) for _ in range(60)
        ]  # so that the vocabulary grows with the set, as a real one does
        self.subject = {
            "measure": measure,
            "outcome": chance.choice(_OUTCOMES),
            "setting": chance.choice(_SETTINGS),
            "design": chance.choice(_DESIGNS),
            "town": _coined(chance).title(),
        }

    def say(self, pattern: str, **more: object) -> str:
        chance = self.chance
        word, other = chance.sample(self._words, 2)
        numbers = {"count": chance.randint(24, 480), "small": chance.randint(2, 20), "share": chance.randint(8, 70)}
        fresh = {"word": word, "other": other, "rare": chance.choice(self._rare), "amount": chance.randint(4, 45) / 10}
        text = pattern.format(**self.subject | numbers | fresh | more)
        return text[0].upper() + text[1:]

    def paragraphs(self, patterns: list[str], words: float) -> list[str]:
        paragraphs: list[str] = []
        while sum(len(paragraph.split()) for paragraph in paragraphs) < words:
            paragraphs.append(" ".join(map(self.say, self.chance.sample(patterns, 4))))
        return paragraphs


@dataclass(frozen=True)
class _Study:
    measure: str
    title: str
    authors: list[str]
    year: int
    finding: str
    abstract: str

    def reference(self) -> str:
        return f"{', '.join(self.authors)} ({self.year}). {self.title}. Sample Journal of Urban Climate 7, 1–9."


def _study(number: int | str) -> _Study:
    writer = _Writer(f"study {number}")
    chance, say = writer.chance, writer.say
    finding = say("We found that {measure} reduced {outcome} by {amount} °C in {setting}, compared with control sites.")
    aim = say("We aimed to determine how far {measure} reduce heat in {setting}.")
    method = say("We conducted a {design} of {count} sites in {town}, and measured {outcome} over {small} weeks.")
    background, results = chance.sample(_BACKGROUND, 3), chance.sample(_RESULTS, 3)
    return _Study(
        measure=writer.subject["measure"],
        title=say(chance.choice(_TITLES)),
        authors=[f"{_coined(chance).title()} {_coined(chance).title()}" for _ in range(chance.randint(1, 5))],
        year=chance.randint(2000, 2025),
        finding=finding,
        abstract=" ".join([*map(say, background), aim, method, finding, *map(say, results)]),
    )


def _chart(writer: _Writer) -> Chart:
    return Chart(
        caption=writer.say("Reduction in {outcome} by {measure} in {town}, by hour of the day."),
        kind=writer.chance.choice(["bars", "lines"]),
        x_label="Hour",
        y_label="Reduction (°C)",
        x=["6", "10", "14", "18"],
        series={name: [writer.chance.randint(3, 40) / 10 for _ in range(4)] for name in ("Centre", "Edge")},
    )


def _table(writer: _Writer) -> DataTable:
    rows = [[writer.say(cell) for cell in ("{rare}", "{count}", "{amount}")] for _ in range(5)]
    return DataTable(caption=writer.say("Sites in {town}, by class."), rows=[["Class", "Sites", "Cooling"], *rows])


def paper(number: int, words: int = 3000) -> SamplePaper:
    """It cites some older ones among the papers with lower numbers."""
    study = _study(number)
    writer = _Writer(f"study {number}")
    chance, say = writer.chance, writer.say
    chance.seed(f"paper {number}")
    others = map(_study, chance.sample(range(number), min(number, 2 * _MOST_CITED)))
    cited = [other for other in others if other.year < study.year][:_MOST_CITED]
    remarks = [
        say(chance.choice(_REMARKS), who=other.authors[0].split()[-1] + " et al." * (len(other.authors) > 1), mark=mark)
        for mark, other in enumerate(cited, 1)
    ]
    outside = [_study(f"{number} cites {place}") for place in range(_REFERENCES * words // 3000)]
    body = [
        "# 1 Introduction",
        *writer.paragraphs(_BACKGROUND, 0.2 * words),
        "# 2 Methods",
        *writer.paragraphs(_METHODS, 0.25 * words),
        "# 3 Results",
        say("Figure 1 shows that {measure} reduced {outcome} by up to {amount} °C where the {word} was largest."),
        "[Figure 1]",
        *writer.paragraphs(_RESULTS, 0.25 * words),
        "[Table 1]",
        "# 4 Discussion",
        " ".join(remarks),
        *writer.paragraphs(_DISCUSSION, 0.15 * words),
        say("A limitation of our study is that the {word} was measured in only {small} streets of {town}."),
        "# 5 Conclusion",
        study.finding + " " + say("Future work should test whether the {word} of {measure} matters in winter too."),
    ]
    return SamplePaper(
        title=study.title,
        authors=study.authors,
        year=study.year,
        columns=chance.choice([1, 2]),
        abstract=study.abstract,
        body="\n".join(body),
        figures=[_chart(writer)],
        tables=[_table(writer)],
        references=[other.reference() for other in (*cited, *outside)],
    )


def book(pages: int) -> SamplePaper:
    """Of about so many pages, with a figure and a table in each chapter of twenty."""
    body, figures, tables = [], [], []
    for chapter in range(1, max(pages // 20, 1) + 1):
        writer = _Writer(f"chapter {chapter}")
        figures.append(_chart(writer))
        tables.append(_table(writer))
        body.append(f"# {chapter} {writer.say('{measure} in {town}')}")
        parts = {"Background": _BACKGROUND, "Methods": _METHODS, "Results": _RESULTS, "Discussion": _DISCUSSION}
        for place, (name, patterns) in enumerate(parts.items(), 1):
            body += [f"## {chapter}.{place} {name}", *writer.paragraphs(patterns, 4550)]
        body += [_study(f"chapter {chapter}").finding, f"[Figure {chapter}]", f"[Table {chapter}]"]
    study = _study("book")
    return SamplePaper(
        title="A handbook of measures that reduce heat in cities",
        authors=study.authors,
        columns=1,
        abstract=study.abstract,
        body="\n".join(body),
        figures=figures,
        tables=tables,
        references=[_study(f"book cites {place}").reference() for place in range(pages)],
    )


def write_pdf(content: SamplePaper, path: Path) -> None:
    """Whole or not at all, since a file that is there is used again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    typeset(content, path.with_name(f".{path.name}"), notice="").replace(path)


def ris_record(number: int) -> str:
    """One in twenty repeats an earlier record, and two in three are about something else than heat."""
    number = number // 40 * 20 if number % 20 == 19 else number
    study = _study(number)
    title, abstract = study.title, study.abstract
    if number % 3:
        subject = ("noise", "sound level") if number % 3 == 1 else ("litter", "rent")
        for ours, theirs in zip(("heat", "temperature", "Heat", "Cooling"), subject * 2, strict=True):
            title, abstract = title.replace(ours, theirs), abstract.replace(ours, theirs)
    fields = [("TY", "JOUR"), ("TI", title), *(("AU", author) for author in study.authors), ("PY", study.year)]
    fields += [("AB", abstract), ("JO", "Sample Journal of Urban Climate"), ("DO", f"10.5555/sample.{number}")]
    return "".join(f"{tag}  - {value}\n" for tag, value in [*fields, ("ER", "")]) + "\n"
