"""Understanding the question, and finding other words for it."""

from collections.abc import Collection

from ..language.models import ModelFailed
from ..questions.queries import learnt_queries, wider_queries
from ..questions.understanding import propose_query, understand
from ..screening.scoring import summary_of
from .run import Run


async def understand_question(run: Run, with_synonyms: bool) -> None:
    understanding = understand(run.manifest.question, run.manifest.created.year)
    understanding.limits = understanding.limits.under(run.options.limits)
    understanding.include, understanding.exclude = run.options.include, run.options.exclude
    if with_synonyms and run.model:
        try:
            query = await propose_query(understanding, run.model)
        except ModelFailed as error:
            run.warn(f"The model proposed no usable query, so only the question's own words were searched. {error}")
        else:
            understanding.queries += [query] * (query not in understanding.queries)
    run.folder.understanding.save(understanding)
    run.progress(understanding.describe(searching=bool(run.options.sources)))


def refine_queries(run: Run, round: int, strategies: Collection[str]) -> int:
    """Add the queries of a further round, and return how many there are."""
    understanding = run.folder.understanding.load()
    understanding.queries = [query for query in understanding.queries if query.round < round]
    if "learn" in strategies:
        candidates = run.folder.ledger.load().candidates
        relevant = [summary_of(candidate.paper) for candidate in candidates if candidate.relevant]
        others = [summary_of(candidate.paper) for candidate in candidates if not candidate.relevant]
        understanding.queries += learnt_queries(understanding, relevant, others, round)
    if "widen" in strategies:
        understanding.queries += wider_queries(understanding, round)
    run.folder.understanding.save(understanding)
    return sum(query.round == round for query in understanding.queries)
