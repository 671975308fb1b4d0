"""The user's choice among checked claims and their runners-up."""

from collections.abc import Sequence

from .models import Claim


def chosen_claims(
    claims: Sequence[Claim], alternatives: Sequence[Claim], drop: Sequence[str], keep: Sequence[str]
) -> list[Claim]:
    """A kept runner-up takes the place of the first dropped claim of its paper and kind; with none, it comes last."""
    known, offered = {claim.id: claim for claim in claims}, {claim.id: claim for claim in alternatives}
    places: dict[str, Claim | None] = {name: None for name in drop if name in known}
    added: list[Claim] = []
    for new in (offered[name] for name in dict.fromkeys(keep) if name in offered):
        free = (known[name] for name, filled in places.items() if filled is None)
        if old := next((old for old in free if (old.paper, old.kind) == (new.paper, new.kind)), None):
            places[old.id] = new
        else:
            added.append(new)
    return [standing for claim in claims if (standing := places.get(claim.id, claim))] + added
