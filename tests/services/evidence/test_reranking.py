import pytest

from litdeck.services.evidence.asked import read_question
from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.evidence.names import papers_named, proper_names
from litdeck.services.evidence.priors import lacks_number
from litdeck.services.evidence.reranking import RERANKER, load_reranker
from litdeck.tests.services.evidence.papers import MODEL


def test_the_reranker_tells_an_answer_from_its_subject_whatever_stands_beside_it():
    scorer, question = load_reranker(MODEL.folder), "How often was each hive weighed?"
    texts = ["Hives are wooden boxes in which bees are kept.", "Each hive was weighed once a week."]
    subject, answer = scorer.scores(question, texts)
    assert subject < 0 < answer
    assert scorer.scores(question, texts[1:]) == pytest.approx([answer], abs=1e-3)


def test_a_damaged_reranker_is_named_and_done_without(tmp_path, caplog):
    files = EmbeddingModel(name=RERANKER, folder=tmp_path).files
    files.mkdir()
    (files / "tokenizer.json").write_text("{")
    assert load_reranker(tmp_path) is None
    assert f"{files} is damaged" in caplog.text


@pytest.mark.parametrize(
    ("question", "papers"),
    [
        ("How long does double-dqn train?", ["double"]),
        ("Is Double DQN steadier than DQN?", ["double", "plain"]),
        ("What does Long find?", ["plain"]),
    ],
)
def test_the_longest_name_picks_the_paper(question, papers):
    assert sorted(papers_named(question, {"plain": ["DQN", "Long"], "double": ["Double DQN"]})) == papers


def test_capitals_mark_names_only_where_they_are_rare():
    assert proper_names("Compare MuZero and td3 on Breakout. Explain why.") == ["MuZero", "td3", "Breakout"]
    assert proper_names("WHICH GAMES ARE HARD?") == []


@pytest.mark.parametrize(
    ("text", "lacks"), [("Figure 2 shows hives (Imker, 2019) [4] in 3 rows.", True), ("We kept nine hives.", False)]
)
def test_a_count_is_not_answered_by_a_citation_or_the_questions_own_number(text, lacks):
    assert lacks_number(read_question("How many hives stood in the 3 rows?"), text) is lacks
