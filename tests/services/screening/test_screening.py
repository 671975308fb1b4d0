import csv
import io
import itertools

import pytest

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel, embed
from litdeck.services.language.models import ModelFailed
from litdeck.services.questions.understanding import understand
from litdeck.services.screening.kinship import reconsider
from litdeck.services.screening.ledger import Assessment, Candidate, Ledger
from litdeck.services.screening.pool import Pool, without_genre
from litdeck.services.screening.second_opinion import SecondOpinion
from litdeck.services.screening.vectors import Embedder
from litdeck.services.screening.wording import Vocabulary
from litdeck.services.sources.models import Paper
from litdeck.services.stages.run import Run
from litdeck.services.stages.screening import rerank_reserve, screen

QUESTION = understand("Does vitamin D prevent hip fractures?", 2026)
PLACES = ["Norway", "Japan", "Chile", "Kenya", "Canada", "Spain", "India", "Peru", "Ghana", "Korea"]
GROUPS = ["nursing homes", "older women", "veterans", "dialysis clinics", "stroke survivors"]
OTHERS = ["Rainfall and maize", "Railway timetables", "Folk songs", "Tax evasion", "Glacier retreat"]


def paper(title, id="p", source="openalex", **fields):
    return Paper(id=id, title=title, source=source, **fields)


def relevant():
    pairs = itertools.product(PLACES, GROUPS)
    return [paper(f"Vitamin D to prevent hip fractures in {g} of {p}", abstract="Fewer bones broke.") for p, g in pairs]


def irrelevant():
    return [paper(f"{o} in {p}", abstract="A trial found 5% more than before.") for p in PLACES for o in OTHERS]


class InProcess:
    """Stands for the workers, to spare the tests their start-up."""

    side_by_side = 2

    def __init__(self):
        self.texts = []

    async def offload(self, seconds, task, *arguments):
        self.texts += arguments[1] if task is embed else []
        return task(*arguments)

    run = offload


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    settings = Settings()
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    return Embedder(model, InProcess(), tmp_path_factory.mktemp("vectors"))


async def assessed(papers, embedder=None, question=QUESTION, strictness="normal", kept=None):
    pool = Pool(papers, question)
    await pool.score(embedder)
    return pool.assess(strictness, kept or {})[0]


def decisions(assessments):
    return [assessment.decision for assessment in assessments]


async def test_meaning_and_words_order_the_papers_and_each_reason_is_its_own(embedder):
    titles = ["Vitamin D for the prevention of hip fracture", "Cholecalciferol and broken bones in the elderly"]
    results = await assessed([*map(paper, titles), paper("Hydraulic fractures in shale")], embedder)
    assert results[0].score > results[1].score > results[2].score
    assert (results[0].verdict, results[2].verdict) == ("include", "exclude")
    assert "“shale”" in results[2].reason


@pytest.mark.parametrize("with_vectors", [True, False])
async def test_one_sided_pools_stay_one_sided(embedder, with_vectors):
    embedder = embedder if with_vectors else None
    assert set(decisions(await assessed(relevant(), embedder))) == {"include"}
    assert set(decisions(await assessed(irrelevant(), embedder))) == {"exclude"}
    haystack = await assessed([*irrelevant() * 8, relevant()[0]], embedder)
    assert [result.verdict for result in haystack] == ["exclude"] * 400 + ["include"]


async def test_a_record_that_resembles_the_best_outranks_its_equal_in_key_words():
    best = [paper(f"Vitamin D prevents hip fractures in {p}", abstract="Cholecalciferol for bone.") for p in PLACES]
    equals = [paper("Fractures", abstract="Cholecalciferol for bone."), paper("Fractures", abstract="Shale gas wells.")]
    akin, foreign = (await assessed([*equals, *best, *irrelevant() * 2]))[:2]
    assert akin.score > foreign.score


async def test_strictness_moves_the_line():
    words = ["vitamin", "D", "prevent", "hip", "fractures"]
    papers = [paper(" ".join(words[:count]) or "Other", abstract="Text.") for count in range(6)]
    levels = [decisions(await assessed(papers, strictness=level)) for level in ("loose", "normal", "strict")]
    assert [level.count("exclude") for level in levels] == [1, 2, 3]


async def test_a_title_alone_is_not_excluded_for_the_words_it_has_no_room_for():
    bare, whole = await assessed([paper("Fractures in care"), paper("Fractures in care", abstract="On rotas.")])
    assert (bare.decision, whole.decision) == ("unsure", "exclude")


async def test_retractions_and_limits_exclude_and_an_unknown_year_does_not():
    title, question = "Vitamin D prevents hip fractures", understand("Vitamin D and hip fractures since 2015", 2026)
    papers = [paper(title, retracted=True), paper(title, year=2014), paper(title), paper(title, "o", "user", year=1999)]
    retracted, old, undated, own = await assessed(papers, question=question)
    assert (retracted.decision, retracted.ground) == ("exclude", "retracted")
    assert (old.decision, old.ground) == ("exclude", "limits")
    assert "2014" in old.reason
    assert decisions([undated, own]) == ["include", "include"]


@pytest.mark.parametrize(
    ("kind", "criterion", "abstract", "decision"),
    [
        ("exclude", "animal studies", "We fed rats. The rats grew.", "exclude"),
        ("exclude", "animal studies", "Unlike earlier work in mice, we enrolled women.", "unsure"),
        ("exclude", "children", "Children were excluded.", "include"),
        ("exclude", "cancer", "Non-cancer pain, and non-cancer falls.", "include"),
        ("exclude", "reviews or editorials", "This review is a meta-analysis.", "exclude"),
        ("exclude", "case reports", "We report that in each case it held; one case was reported.", "include"),
        ("include", "randomised controlled trials", "Women were randomly assigned.", "include"),
        ("include", "randomised controlled trials", "A cohort.", "unsure"),
        ("include", "peer reviewed", "A cohort.", "include"),
    ],
)
async def test_criteria(kind, criterion, abstract, decision):
    question = QUESTION.model_copy(update={kind: [criterion]})
    (result,) = await assessed([paper("Vitamin D prevents hip fractures", abstract=abstract)], question=question)
    assert result.decision == decision
    assert decision == "include" or criterion in result.reason


async def test_decisions_move_similar_records_and_leave_the_topic_alone(embedder):
    papers = relevant() + irrelevant()
    before, after = await assessed(papers, embedder), await assessed(papers, embedder, kept={2: True, 3: False})
    assert min(result.score for result in after[7:50:5]) > max(result.score for result in after[8:50:5])
    assert after[8].score < before[8].score
    assert set(decisions(after[50:])) == {"exclude"}


class Model:
    def __init__(self, **reply):
        self.reply, self.asked = reply, []

    async def ask(self, prompt, schema, check=None):
        self.asked.append(prompt.material)
        if not self.reply:
            raise ModelFailed("No reply.")
        return schema(reason="It is about shale", **self.reply)


async def settled(model, papers, question=QUESTION):
    pool = Pool(papers, question)
    await pool.score(None)
    results, bands = pool.assess("normal", {})
    await SecondOpinion(model, question, bands).settle(papers, results, range(len(papers)), lambda done, total: None)
    return results


async def test_only_the_doubtful_go_to_the_model_and_never_more_than_half():
    doubtful, model = paper("Hip fractures", abstract="Text."), Model(relevant=False)
    results = await settled(model, [relevant()[0], irrelevant()[0], *[doubtful] * 6])
    assert [material.title for material in model.asked] == ["Hip fractures"] * 4
    assert decisions(results) == ["include", *["exclude"] * 5, "unsure", "unsure"]
    assert [result.by for result in results].count("model") == 4


async def test_a_failed_call_excludes_nothing():
    result = (await settled(Model(), [paper("Hip fractures", abstract="Text."), irrelevant()[0]]))[0]
    assert (result.decision, result.verdict, result.by) == ("unsure", "include", "rules")


async def test_the_model_applies_criteria_to_clear_cases_too():
    model, question = Model(relevant=True, breaks_criteria=True), QUESTION.model_copy(update={"exclude": ["Nordic"]})
    result = (await settled(model, [relevant()[0], irrelevant()[0]], question))[0]
    assert (result.decision, result.ground, model.asked[0].must_not_be) == ("exclude", "criteria", ["Nordic"])


async def test_later_rounds_embed_only_the_new_and_keep_what_the_user_decided(bench):
    bench.set(max_papers=2)
    bench.start()
    run = Run(bench.folder, bench.settings, workers := InProcess(), lambda event: None)
    run.folder.understanding.save(QUESTION)
    candidates = [Candidate(paper=p.model_copy(update={"id": str(n)})) for n, p in enumerate(relevant()[:16])]
    run.folder.ledger.save(ledger := Ledger(candidates=candidates[:15]))
    await screen(run)
    ledger.apply(keep=["2"], drop=["3"])
    rerank_reserve(run, ledger)
    veterans, dialysis = (candidates[place::5] for place in (7, 8))
    assert all(c.paper.relevance_score < c.assessment.score for c in dialysis if c.in_reserve)
    assert all(c.paper.relevance_score > d.paper.relevance_score for c in veterans for d in dialysis if c.in_reserve)

    workers.texts.clear()
    ledger.candidates.append(candidates[15])
    await screen(run)
    assert workers.texts == [f"{candidates[15].paper.title}. Fewer bones broke."]
    assert (candidates[2].chosen, candidates[3].chosen) == (True, False)


def test_near_copies_give_way_to_another_side_of_the_question():
    def found(id, title, score):
        assessment = Assessment(score=score, verdict="include", reason="Close.")
        return Candidate(paper=paper(title, id, relevance_score=score), assessment=assessment)

    copies = [found(f"copy{n}", f"Daily vitamin D tablets in nursing homes, part {n}", 0.9 - n / 100) for n in range(3)]
    others = [found("other", "Annual injections and falls", 0.8), found("weak", "Sunlight", 0.5)]
    ledger = Ledger(candidates=[*copies, *others, Candidate(paper=paper("A seed", "seed"), seed=True)])
    ledger.choose(2)
    assert {candidate.paper.id for candidate in ledger.chosen()} == {"copy0", "other", "seed"}


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Statins in old age: a systematic review and meta-analysis", "Statins in old age"),
        ("Falls: a review of exercise", "Falls: a review of exercise"),
        ("Modern code review", "Modern code review"),
    ],
)
def test_a_titles_genre_is_not_its_subject(title, subject):
    assert without_genre(title) == subject


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("stable", "its stability", True),
        ("generalise", "generalization", True),
        ("RL", "deep reinforcement learning", True),
        ("postmenopausal", "post-menopausal women", True),
        ("non-cancer", "noncancer pain", True),
        ("heat", "heavy", False),
        ("cell", "cellulose", False),
    ],
)
def test_word_forms(term, text, found):
    assert Vocabulary(text).has(term) is found


def test_an_own_paper_that_uses_the_questions_phrase_is_not_flagged():
    doubted = Assessment(score=0.2, verdict="exclude", reason="Far.")
    body = "A hip fracture is costly. Hip fractures recur."
    assert reconsider(doubted, QUESTION.keywords, body, None).verdict == "include"
    assert reconsider(doubted, QUESTION.keywords, "Shale fractures.", 3.0).verdict == "exclude"


def test_own_papers_are_always_chosen_and_the_table_runs_no_formula():
    relevant = Assessment(score=0.9, verdict="include", reason="Close.")
    ledger = Ledger(
        candidates=[
            Candidate(paper=paper("=cmd()", "own", "user")),
            Candidate(paper=paper("Closed", "closed", relevance_score=0.85), assessment=relevant),
            Candidate(paper=paper("Open", "open", relevance_score=0.8, pdf_urls=["x"]), assessment=relevant),
        ]
    )
    ledger.choose(1)
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(ledger.as_csv()))}
    assert [name for name, row in rows.items() if row["decision"] == "include"] == ["open", "own"]
    assert "--max-papers" in rows["closed"]["reason"]
    assert rows["own"]["title"] == "'=cmd()"
