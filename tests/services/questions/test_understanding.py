import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.questions.intent import EXAMPLE_QUESTION, intent_of
from litdeck.services.questions.models import Limits
from litdeck.services.questions.queries import learnt_queries, wider_queries
from litdeck.services.questions.understanding import understand


@pytest.mark.parametrize(
    "text",
    [
        "hi",
        "Hello, how are you today?",
        "What's the weather like today?",
        "tell me a joke",
        "what is 2+2",
        "asdfghjkl",
        "Who won the game last night?",
        "Can you order me a pizza?",
        "what can you do?",
        "Write me a poem about cats",
        "???",
    ],
)
def test_chatter(text):
    assert intent_of(text) == "chatter"


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE_QUESTION,
        "sleep",
        "Can you find me papers on weather forecasting?",
        "How does smoking affect your lungs?",
        "Type I diabetes remission",
        "Hi! I'm interested in time perception in children, thanks",
        "Why do people laugh at jokes?",
        "Write me a literature review on soil carbon",
        "深度学习在医学影像中的应用",
    ],
)
def test_research(text):
    assert intent_of(text) == "research"


@pytest.mark.parametrize(
    ("question", "topic", "limits"),
    [
        ("Find me papers on soil carbon since 2020 with at least 50 citations", "soil carbon", (2020, None, 50)),
        ("Papers published between 2018 and 2022 on soil carbon", "soil carbon", (2018, 2022, None)),
        ("soil carbon (2018–22)", "soil carbon", (2018, 2022, None)),
        (
            "What stores carbon? Only papers after 2016, cited more than 99 times.",
            "What stores carbon?",
            (2017, None, 100),
        ),
        ("What do studies from the last five years say on soil?", "What do studies say on soil?", (2021, None, None)),
        ("Soil carbon, published after 2010 and before 2020", "Soil carbon", (2011, 2019, None)),
        ("Soil carbon, published before 1980", "Soil carbon", (None, 1979, None)),
        ("ISO 9001 adoption with 1,000+ citations", "ISO 9001 adoption", (None, None, 1000)),
    ],
)
def test_stated_limits_leave_the_topic(question, topic, limits):
    understood = understand(question, 2026)
    assert understood.topic == topic
    assert tuple(understood.limits.model_dump().values()) == (*limits, False)


@pytest.mark.parametrize(
    "question",
    [
        "What caused the 2008 financial crisis?",
        "Bank lending after 2008 crisis",
        "How were wages set before 1914?",
        "Net zero by 2050: what works?",
        "Emissions from 2030 to 2050",
        "Mortality in the last year of life",
        "Trials with 100 patients",
        "Does open access raise citations?",
        "Are open access papers highly cited?",
    ],
)
def test_numbers_of_the_subject_are_no_limits(question):
    understood = understand(question, 2026)
    assert (understood.topic, understood.limits) == (question, Limits())


@pytest.mark.parametrize(
    ("question", "keywords"),
    [
        ("Do statins work?", ["statins"]),
        ("How does remote work affect productivity?", ["remote work", "productivity"]),
        ("What is the impact of lead exposure on IQ?", ["lead exposure", "IQ"]),
    ],
)
def test_key_words(question, keywords):
    assert understand(question, 2026).keywords == keywords


@given(st.text(st.characters(exclude_categories=["Nd"]), min_size=1).filter(lambda text: "st " not in text.casefold()))
def test_no_limit_comes_from_a_text_without_one(text):
    assert understand(text, 2026).limits == Limits()
    assert intent_of(text) in ("research", "chatter")


def test_each_round_asks_for_fewer_words_and_repeats_no_query():
    understood = understand("Do glacier algae darken polar ice?", 2026)
    for round in (2, 3, 4, 5, 6, 7):
        understood.queries += wider_queries(understood, round)
    sizes = [len(query.groups) for query in understood.queries[:1] + understood.queries[3:]]
    assert sizes == sorted(sizes, reverse=True)
    assert (sizes[0], sizes[-1]) == (5, 2)
    assert len({str(query.groups) for query in understood.queries}) == len(understood.queries)


def test_relevant_papers_teach_long_forms_and_phrases():
    relevant = ["Soil organic carbon (SOC) under cover crops.", "Cover crops raise SOC.", "We test cover crops."]
    queries = learnt_queries(understand("What raises SOC?", 2026), relevant, ["We test bridges."], round=2)
    assert ["SOC", "soil organic carbon"] in queries[0].groups
    assert queries[1].groups[1] == ["cover crops"]


@pytest.mark.parametrize(
    ("question", "limits"),
    [
        ("soil carbon, highly cited, open access only", Limits(min_citations=50, open_access=True)),
        ("Find highly cited papers on soil carbon", Limits(min_citations=50)),
        ("Only open-access studies on soil carbon since 2020", Limits(from_year=2020, open_access=True)),
        ("soil carbon (open access)", Limits(open_access=True)),
    ],
)
def test_limits_in_words(question, limits):
    understood = understand(question, 2026)
    assert (understood.topic, understood.limits) == ("soil carbon", limits)


def test_a_flag_goes_before_the_question_and_leaves_its_other_limits():
    assert Limits(from_year=2020, min_citations=5).under(Limits(from_year=2010)) == Limits(
        from_year=2010, min_citations=5
    )


@pytest.mark.parametrize(
    ("question", "queries"),
    [
        (
            "Is metformin safer than insulin in pregnancy?",
            ["metformin + insulin + pregnancy", "metformin + pregnancy", "insulin + pregnancy"],
        ),
        (
            "Compare oak and pine for flooring",
            ["oak + pine + flooring", "oak + flooring", "pine + flooring"],
        ),
        ("Does coffee or tea prevent gout?", ["coffee / tea + prevent + gout", "coffee / tea + gout"]),
        ("Opioids for pain: a systematic review", ["Opioids + pain"]),
        ("Do large language models hallucinate?", ["large language models / LLM + hallucinate"]),
        ("CBT for anaemia", ["CBT / cognitive behavioral therapy / cognitive behavioural therapy + anaemia / anemia"]),
        ("Heat interface units (HIU) in flats", ["Heat interface units / HIU + flats"]),
        (
            "Do street trees cool cities?",
            ["street + trees + cool + cities", "street trees + cool", "street / trees + cool / cities"],
        ),
    ],
)
def test_first_queries(question, queries):
    assert [query.describe() for query in understand(question, 2026).queries] == queries
