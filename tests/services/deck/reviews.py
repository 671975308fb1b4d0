"""Invented reviews to make decks from."""

from datetime import UTC, date, datetime

from PIL import Image, ImageDraw

from litdeck.services.claims.models import Claim
from litdeck.services.questions.models import Limits, Understanding
from litdeck.services.sources.models import Paper, Search
from litdeck.services.writing.models import (
    Account,
    Argument,
    Conflict,
    PaperFigure,
    Review,
    Statement,
    Synthesis,
    Theme,
)

ROOFS = ["sedum", "gravel", "white", "meadow", "moss", "clay", "solar"]
THEMES = ["Planted roofs", "Reflective coatings", "Shade and water"]
FIGURE = "figures/plot.png"


def family(number):
    return "Tester" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


def paper(number, **changes):
    fields = {
        "id": f"p{number}",
        "title": f"Summer temperatures under {ROOFS[number % 7]} roofs in a dense city district",
        "authors": [f"Ada {family(number)}", "Bo Sample", "Cy Example"],
        "year": 2015 + number % 5,
        "doi": f"10.5555/roof.{number}",
        "venue": "Journal of Invented Results",
        "source": "openalex",
        "read_from": "full_text",
        "relevance_score": 1 / (number + 1),
    }
    return Paper(**fields | changes)


def claim(number, place, kind, text, **changes):
    fields = {"id": f"p{number}-{place}", "paper": f"p{number}", "page": place, "section": "Results", "quote": text}
    return Claim(kind=kind, text=text, **fields | changes)


def claims_of(number):
    roof = ROOFS[number % 7]
    short = f"We find that {roof} roofs lower the afternoon surface temperature by {number + 3}.5 °C."
    long = (
        f"Across the 14 buildings that we followed, {roof} roofs cut the cooling demand of the top floor by 18% in "
        "July, but only where the substrate was watered at least twice in each week of dry weather."
    )
    return [
        claim(number, 1, "aim", f"Little is known about how {roof} roofs behave during long heat waves."),
        claim(
            number, 2, "method", f"We propose a paired design that compares each {roof} roof with its bare neighbour."
        ),
        claim(number, 3, "finding", long if number % 2 else short, on_question=True, figure="Figure 2"),
        claim(
            number, 4, "finding", f"At night, the air above the {roof} roofs was no cooler than the air in the street."
        ),
        claim(
            number, 5, "limit", f"Our {roof} roofs all stand in one district, so the results may not hold elsewhere."
        ),
        claim(number, 6, "future_work", f"Future work should follow {roof} roofs through several winters."),
    ]


def figures_of(number):
    rows = [["Roof", "Day (°C)", "Night (°C)"], ["Bare", "51.2", "22.0"], ["Treated", "44.7", "21.8"]]
    where = {"paper": f"p{number}", "page": 4}
    return [
        [
            PaperFigure(label="Figure 1", caption="Figure 1: Photographs of the sites.", image=FIGURE, **where),
            PaperFigure(label="Figure 2", caption="Figure 2: Surface temperature by hour.", image=FIGURE, **where),
        ],
        [PaperFigure(label="Table 1", caption="Table 1. Results for the cooling of each roof.", rows=rows, **where)],
        [],
    ][number % 3]


def review(count=6, **changes):
    search = Search(source="openalex", query="roof cooling", round=1, date=datetime(2026, 3, 2, tzinfo=UTC))
    members = [[f"p{number}" for number in range(start, count, 3)] for start in range(3)]
    fields = {
        "understanding": Understanding(
            question="How much do roofs cool a city in summer?",
            topic="roofs and summer heat",
            keywords=["roofs", "cool"],
            limits=Limits(from_year=2015),
        ),
        "date": date(2026, 3, 2),
        "papers": [paper(number) for number in range(count)],
        "claims": [each for number in range(count) for each in claims_of(number)],
        "figures": [figure for number in range(count) for figure in figures_of(number)],
        "themes": [Theme(name=name, papers=papers) for name, papers in zip(THEMES, members, strict=True) if papers],
        "account": Account(
            searches=[search], found=count + 74, duplicates=9, excluded=52, not_chosen=11, unread=2, included=count
        ),
    }
    return Review(**fields | changes)


def statement(text, *claims):
    return Statement(text=text, claims=list(claims), papers=list(dict.fromkeys(key.split("-")[0] for key in claims)))


def synthesis(**changes):
    """For `review()`."""
    by_day = [
        statement("Sedum roofs lower the surface temperature by 3.5 °C.", "p0-3"),
        statement("White roofs lower it by 5.5 °C.", "p2-3"),
    ]
    sides = [statement("Gravel roofs help only if watered.", "p1-3"), statement("Moss roofs help anyway.", "p4-3")]
    fields = {
        "answer": statement("Treated roofs are cooler by day, but not at night.", "p0-3", "p2-3", "p1-4"),
        "problem": statement("Little is known about roofs in long heat waves.", "p0-1", "p1-1"),
        "themes": [
            Argument(
                name="By day", headline=statement("Roofs are cooler in the afternoon.", "p0-3", "p2-3"), points=by_day
            ),
            Argument(name="At night", headline=statement("No roof cools the night air.", "p1-4", "p4-4", "p5-4")),
        ],
        "conflicts": [Conflict(headline=statement("The papers differ on watering.", "p1-3", "p4-3"), sides=sides)],
        "gaps": [statement("Winters are unstudied.", "p0-6", "p1-6"), statement("So are other districts.", "p2-5")],
        "conclusions": [
            statement("Roofs help with hot days and not with hot nights.", "p0-3", "p1-4"),
            statement("Some need water.", "p1-3", "p3-3"),
        ],
    }
    return Synthesis(**fields | changes)


def draw_figure(folder, size=(900, 600)):
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, size[0] - 1, size[1] - 1), outline="grey", width=3)
    pen.line([(0, size[1]), (size[0] // 2, size[1] // 4), (size[0], size[1] // 2)], fill="navy", width=5)
    (folder / FIGURE).parent.mkdir(parents=True, exist_ok=True)
    image.save(folder / FIGURE)


def awkward():
    """Everything that a record or a quote can do to a slide."""
    papers = [
        paper(0, title="A very long title about roofs " * 20, authors=[f"Ada {family(n)}" for n in range(50)]),
        paper(1, title="Θερμοκρασία στέγης <b>&amp; σκιά</b>", authors=[], year=None),
        paper(2, title="Roofs\x00 at 70 degrees\x0b and\x1b beyond\uffff", read_from="abstract"),
        paper(3, title="Summer roofs", authors=["Ada " + "Longname" * 12]),
        paper(4, title="Summer roofs", authors=["Ada " + "Longname" * 12], year=2018),
        paper(5, title="The grammar of sea shanties", off_topic=True),
    ]
    wordy = "Over the whole of the summer, and on each of the roofs that we were able to reach, " * 2
    claims = [
        claim(0, 1, "finding", "The roof stayed cool in every one of the hours that were measured. " * 60),
        claim(0, 2, "finding", f"{wordy}the surface stayed 4.5 °C cooler."),
        claim(1, 1, "finding", "Η θερμοκρασία μειώθηκε κατά 3,5 °C (α < 0,05 & β > 1)."),
        claim(2, 1, "finding", f"{wordy}the heat\x07 fell\x00 by 12%.", page=None),
        claim(3, 1, "method", f"{wordy}we logged the heat at https://example.org/{'x' * 150}."),
        claim(4, 1, "future_work", f"{wordy}much was left to do.", page=None),
        claim(5, 1, "finding", "Shanties repeat their verbs."),
    ]
    question = Understanding(
        question="How\x01 do roofs, " + "and more roofs, " * 40 + "cool?", topic="roofs", keywords=[]
    )
    themes = [Theme(name="A name that goes on " * 12, papers=["p0", "p1"]), Theme(name="Σκιά", papers=["p2", "p3"])]
    return review(papers=papers, claims=claims, themes=themes, understanding=question, sample=True)


def chinese():
    text = "绿色屋顶使夏季午后的表面温度降低了 4.5 °C，但只有在每周浇水两次的情况下才是如此。" * 2
    papers = [paper(2, title="绿色屋顶的降温效果", authors=["测试甲"])]
    return review(1, papers=papers, claims=[claim(2, 1, "finding", text)], themes=[])
