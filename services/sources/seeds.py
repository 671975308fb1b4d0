"""Looking up the papers that the user names by DOI or arXiv id."""

from collections.abc import Sequence
from datetime import UTC, datetime

import aiohttp

from ...config import Settings
from .arxiv import Arxiv
from .failures import LookUpFailed, SourceFailed
from .identifiers import arxiv_id_in, bare_doi
from .models import SEED_SOURCE, Paper, Search, SearchResult
from .openalex import OpenAlex


class SeedResult(SearchResult):
    missing: list[str]  # as the user wrote them; `search.error` says if a failure may be why


async def look_up_seeds(seeds: Sequence[str], session: aiohttp.ClientSession, settings: Settings) -> SeedResult:
    """OpenAlex is asked first, as it knows the citations; arXiv for the ids that are then left."""
    found: dict[str, Paper] = {}
    errors: list[str] = []
    openalex = OpenAlex(session, settings)
    try:
        for seed in seeds:
            arxiv_id = arxiv_id_in(seed)
            doi = f"10.48550/arxiv.{arxiv_id}" if arxiv_id else bare_doi(seed)
            if doi and (paper := await openalex.work(doi)):
                found[seed] = paper.model_copy(update={"arxiv_id": paper.arxiv_id or arxiv_id})
    except LookUpFailed as failure:
        errors.append(str(failure))
    if left := {seed: arxiv_id for seed in seeds if seed not in found and (arxiv_id := arxiv_id_in(seed))}:
        try:
            preprints = {p.arxiv_id: p for p in await Arxiv(session, settings).look_up(list(left.values()))}
        except (LookUpFailed, SourceFailed) as failure:
            errors.append(str(failure))
        else:
            found |= {seed: preprints[arxiv_id] for seed, arxiv_id in left.items() if arxiv_id in preprints}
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
