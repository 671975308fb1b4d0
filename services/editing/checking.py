"""Whether the papers support what the user wrote."""

from collections.abc import Mapping, Sequence

from ..checking.judge import Judge
from ..checking.models import Check, Context, Pair
from ..checking.verification import check_pairs
from ..claims.models import Claim
from .models import Support


async def support_for(
    text: str, claims: Sequence[Claim], contexts: Mapping[str, Context], judge: Judge | None
) -> Support:
    """Against each quote alone, so that the right page is cited; then against them all. The nearest claim is first."""
    if not claims:
        return Support(reason="no quote here speaks of it")
    sentence = text if text.endswith((".", "?", "!")) else f"{text}."  # titles have no full stop
    if same := next((claim for claim in claims if claim.text in (text, sentence)), None):
        return Support(claims=[same.id], reason="it is a checked claim")
    checks: dict[str, Check] = {}
    for paper in dict.fromkeys(claim.paper for claim in claims):
        own = [claim for claim in claims if claim.paper == paper]
        pairs = [Pair(claim=sentence, evidence=claim.quote) for claim in own]
        for claim, check in zip(own, await check_pairs(pairs, judge, contexts[paper]), strict=True):
            if check.supported:
                return Support(claims=[claim.id], reason=check.reason)
            checks[claim.id] = check
    if len(claims) > 1 and not any(check.verdict == "refuted" for check in checks.values()):
        context = contexts[claims[0].paper] if len({claim.paper for claim in claims}) == 1 else Context()
        together = Pair(claim=sentence, evidence=" ".join(claim.quote for claim in claims))
        if (check := (await check_pairs([together], judge, context))[0]).supported:
            return Support(claims=[claim.id for claim in claims], reason=check.reason)
    nearest = checks[claims[0].id]
    unjudged = nearest.needs_judge and judge is None
    return Support(reason="with no model, only a paper's own wording can be confirmed" if unjudged else nearest.reason)
