"""Routing a request, reading its pronouns, splitting it, and keeping it."""

import pytest

from litdeck.services.answering.catalogue import Names
from litdeck.services.answering.conversation import Turn, history, keep
from litdeck.services.answering.follow_ups import resolve
from litdeck.services.answering.routing import route_by_rules
from litdeck.services.answering.splitting import split_question
from litdeck.services.errors import BadInput
from litdeck.services.runs.folder import RunFolder
from litdeck.services.sources.models import Paper

PAPERS = [
    Paper(id="a", title="Playing games from pixels", authors=["Ann Roe"], year=2013, source="x"),
    Paper(id="b", title="Two estimators are better", authors=["Bo Poe"], year=2015, source="x", retracted=True),
    Paper(id="c", title="Replay by priority", authors=["Cy Doe"], year=2016, source="x", read_from="abstract"),
]
NAMES = Names(PAPERS, {"a": "DQN", "b": "Double DQN"})
COMPARED = [Turn(use="ask", text="Compare", papers=["b", "a"], compared=True)]


@pytest.mark.parametrize(
    ("text", "use", "subject", "known"),
    [
        ("What should I read before Double DQN? I already know DQN.", "plan", "Double DQN", "DQN"),
        ("I know Q-learning, what do I need to read to understand DQN?", "plan", "DQN", "Q-learning"),
        ("Please make a reading plan for replay", "plan", "replay", ""),
        ("What are the prerequisites for DQN?", "plan", "DQN", ""),
        ("Trace experience replay through the papers", "trace", "experience replay", ""),
        ("How did the idea of target networks evolve?", "trace", "target networks", ""),
        ("What are the open problems?", "gaps", "", ""),
        ("Search for reward clipping", "search", "reward clipping", ""),
        ("Note: check table 2", "note", "check table 2", ""),
    ],
)
def test_requests_are_routed_by_rules(text, use, subject, known):
    route = route_by_rules(text, NAMES)
    assert (route.use, route.subject, route.known, route.sure) == (use, subject, known, True)


@pytest.mark.parametrize(
    "text",
    [
        "What are the prerequisites for low-temperature heating?",
        "Trace elements in soil: do they harm trees?",
        "How large are the gaps between crowns?",
        "Which open problems does DQN name?",
        "How do agents use replay to learn policies for control?",
        "How long does it take for children to learn to read?",
        "How did the authors develop the model?",
    ],
)
def test_a_question_that_sounds_like_another_use_stays_a_question(text):
    assert route_by_rules(text, NAMES).use == "ask"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Which games does it play?", "Which games does Double DQN play?"),
        ("What are its limitations?", "What are Double DQN's limitations?"),
        ("What is the second one about?", "What is DQN about?"),
        ("And the second one?", "And DQN?"),
        ("Is the former faster than the latter?", "Is Double DQN faster than DQN?"),
        ("How does replay compare with it?", "How does replay compare with Double DQN?"),
        ("How do they differ?", "How do Double DQN and DQN differ?"),
    ],
)
def test_a_follow_up_is_read_with_the_conversation(text, meant):
    assert resolve(text, COMPARED, NAMES).text == meant


@pytest.mark.parametrize(
    "text",
    [
        "How long does it take to train DQN?",
        "Is it possible to learn without replay?",
        "Why does DQN clip its rewards?",
        "When a pipe leaks, how is it found?",
        "What is replay and why does it help?",
        "Of wood and steel, is the latter cheaper?",
        "Which was the first paper to use replay?",
        "Does IT spending matter?",
        "Is there evidence that one agent is enough?",
    ],
)
def test_a_question_that_stands_alone_is_not_changed(text):
    assert resolve(text, COMPARED, NAMES) == (text, [], [])


def test_the_last_question_can_be_asked_of_another_paper():
    turns = [Turn(use="ask", text="Which games does it play?", meant="Which games does DQN play?", papers=["a"])]
    assert resolve("What about Double DQN?", turns, NAMES)[:2] == ("Which games does Double DQN play?", ["b"])


def test_counting_beyond_the_list_is_refused():
    with pytest.raises(BadInput, match="had 2 papers"):
        resolve("Summarise the third one", COMPARED, NAMES)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Does replay help with speed and stability?", [("search", [])]),
        ("Summarise Doe 2016", [("summarise", ["c"])]),
        ("Compare DQN and Double DQN", [("summarise", ["a"]), ("summarise", ["b"]), ("compare", ["a", "b"])]),
        ("How does DQN differ from Poe in terms of bias?", [("search", []), ("search", ["a"]), ("search", ["b"])]),
        ("Which paper is newest, and what does it find?", [("search", []), ("search", [])]),
    ],
)
def test_questions_are_split(text, parts):
    assert [(part.tool, part.papers) for part in split_question(text, NAMES, [])] == parts


def test_labels_carry_their_marks():
    assert [NAMES.cite("b", 4), NAMES.cite("c", None)] == ["Poe, 2015, p. 4, retracted", "Doe, 2016, abstract only"]


def test_a_line_that_was_cut_short_costs_no_other(tmp_path):
    folder = RunFolder(tmp_path)
    keep(folder, Turn(use="ask", text="First?"))
    with (tmp_path / "conversation.jsonl").open("ab") as file:
        file.write(b'{"use": "ask", "te\xff')
    keep(folder, Turn(use="note", text="Two\nlines"))
    kept = history(folder)
    assert ([turn.text for turn in kept.turns], [note.text for note in kept.notes]) == (["First?"], ["Two\nlines"])
