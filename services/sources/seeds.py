"""Looking up the papers that the user names by DOI or arXiv id."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime

import aiohttp

from ...config import Settings
from .arxiv import Arxiv
from .failures import LookUpFailed
from .identifiers import arxiv_id_in, bare_doi
from .models import SEED_SOURCE, Paper, Search, SearchResult
from .openalex import OpenAlex


class SeedResult(SearchResult):
    missing: list[str]  # as the user wrote them; `search.error` says if a failure may be why


async def look_up_seeds(seeds: Sequence[str], session: aiohttp.ClientSession, settings: Settings) -> SeedResult:
    """OpenAlex's record is preferred, as it knows the citations. arXiv has the preprints that it lacks."""
    openalex, arxiv = OpenAlex(session, settings), Arxiv(session, settings)
    arxiv_ids = {seed: arxiv_id for seed in seeds if (arxiv_id := arxiv_id_in(seed))}
    found: dict[str, Paper] = {}

    async def ask_openalex() -> None:
        for seed in seeds:
            doi = f"10.48550/arxiv.{arxiv_ids[seed]}" if seed in arxiv_ids else bare_doi(seed)
            if doi and (paper := await openalex.work(doi)):
                found[seed] = paper.model_copy(update={"arxiv_id": paper.arxiv_id or arxiv_ids.get(seed)})

    async def ask_arxiv() -> None:
        preprints = {paper.arxiv_id: paper for paper in await arxiv.look_up(list(arxiv_ids.values()))}
        for seed, arxiv_id in arxiv_ids.items():
            if arxiv_id in preprints:
                found.setdefault(seed, preprints[arxiv_id])

    errors = []
    for outcome in await asyncio.gather(ask_openalex(), ask_arxiv(), return_exceptions=True):
        if isinstance(outcome, LookUpFailed):
            errors.append(str(outcome))
        elif outcome:
            raise outcome
    papers = [found[seed].model_copy(update={"source": SEED_SOURCE}) for seed in seeds if seed in found]
    missing = [seed for seed in seeds if seed not in found]
    search = Search(
        source=SEED_SOURCE,
        kind="seeds",
        query=", ".join(seeds),
        round=1,
        date=datetime.now(UTC),
        hits=len(papers),
        retrieved=len(papers),
        error=" ".join(errors) if errors and missing else None,
    )
    return SeedResult(search=search, papers=papers, missing=missing)
