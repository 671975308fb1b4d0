import random

from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.text import stems
from litdeck.services.writing.themes import ALL_PAPERS, OTHER_PAPERS, group_papers
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.services.writing.reviews import asked, paper

SAMPLES = demo_papers()
TEXTS = {key: f"{sample.abstract}\n{sample.body}" for key, sample in SAMPLES.items()}
PAPERS = [paper(key, sample.year, title=sample.title, abstract=sample.abstract) for key, sample in SAMPLES.items()]
ON_TOPIC = [one for one in PAPERS if one.id != "vocabulary"]
QUESTION = asked(DEMO_QUESTION)


def test_the_demo_falls_into_its_three_kinds_of_study_with_names_from_every_member():
    themes = group_papers(ON_TOPIC, TEXTS, QUESTION)
    assert [theme.papers for theme in themes] == [
        ["sensor_network", "night_traverses"],
        ["satellite_survey", "drought"],
        ["shade_simulation", "spacing_simulation"],
    ]
    for theme in themes:
        assert all(theme.name.lower() in SAMPLES[key].abstract.lower() for key in theme.papers)
        assert not set(stems(theme.name)) & set(stems(DEMO_QUESTION))


def test_the_order_of_the_papers_makes_no_difference():
    assert group_papers(ON_TOPIC[::-1], TEXTS, QUESTION) == group_papers(ON_TOPIC, TEXTS, QUESTION)


def test_a_paper_like_no_other_gets_no_borrowed_name():
    last = group_papers(PAPERS, TEXTS, QUESTION)[-1]
    assert (last.name, last.papers) == (OTHER_PAPERS, ["vocabulary"])


def test_few_papers_are_one_group():
    assert [(theme.name, len(theme.papers)) for theme in group_papers(ON_TOPIC[:3], TEXTS, QUESTION)] == [
        (ALL_PAPERS, 3)
    ]
    assert group_papers([], {}, QUESTION) == []


@given(st.lists(st.sampled_from(["", "soil water", "the soil water of clay", "树木 降温"]) | st.text(), max_size=9))
def test_every_paper_is_in_one_group_and_names_are_distinct(texts):
    papers = [paper(f"p{n}", year=None if n % 3 else 2020, title=text) for n, text in enumerate(texts)]
    themes = group_papers(papers, {one.id: one.title for one in papers}, QUESTION)
    assert sorted(key for theme in themes for key in theme.papers) == [one.id for one in papers]
    assert len({theme.name for theme in themes if theme.name and theme.papers}) == len(themes)


def test_a_thousand_papers_find_their_subjects():
    subjects = ["soil moisture", "leaf area", "wind speed", "root depth", "roof albedo"]
    chance = random.Random(1)
    papers, texts = [], {}
    for n in range(1000):
        papers.append(paper(f"p{n}", title=f"On the {subjects[n % 5]} of street trees"))
        noise = " ".join(f"w{chance.randrange(3000)}" for _ in range(60))
        texts[f"p{n}"] = f"We measured the {subjects[n % 5]}. " * 8 + noise
    found = {theme.name.lower(): set(theme.papers) for theme in group_papers(papers, texts, QUESTION)}
    assert found == {subject: {f"p{n}" for n in range(first, 1000, 5)} for first, subject in enumerate(subjects)}


def test_a_name_does_not_spell_out_an_acronym_of_the_question():
    def names(question):
        return [theme.name for theme in group_papers(ON_TOPIC, TEXTS, asked(question))]

    assert "Pedestrian thermal comfort" in names("Do trees help?")
    assert "Pedestrian thermal comfort" not in names("Do trees help PTC?")


def test_a_group_is_not_named_after_one_member_but_others_are_on_offer():
    titles = ["Drip irrigation", "Mulch beds for young limes", "Roof albedo in towns", "Measuring roof albedo"]
    papers = [paper(f"p{n}", title=title, abstract=title) for n, title in enumerate(titles)]
    texts = {f"p{n}": ("We used drip irrigation. " if n < 2 else "We saw the roof albedo. ") * 8 for n in range(4)}
    named, rest = group_papers(papers, texts, QUESTION)
    assert (named.name, rest.name, rest.papers) == ("Roof albedo", OTHER_PAPERS, ["p0", "p1"])
    assert "Drip irrigation" in rest.other_names
