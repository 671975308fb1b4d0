"""The user's choice among checked claims and their runners-up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .models import Claim


@dataclass
class Place:
    claim: Claim  # as it was drawn
    kept: bool = True


class Selection:
    def __init__(self, claims: Sequence[Claim], alternatives: Sequence[Claim]) -> None:
        self.proposed, self.offered = claims, alternatives
        self.places = [Place(claim) for claim in claims]
        self.wordings: dict[str, str] = {}
        self._known = {claim.id: claim for claim in (*claims, *alternatives)}
        self._by_quote = {_source(claim): claim for claim in reversed(self._known.values())}

    def named(self, ids: Iterable[str]) -> list[Claim]:
        return [self._known[name] for name in dict.fromkeys(ids) if name in self._known]

    def _today(self, claim: Claim) -> Claim | None:
        """A paper that is read anew numbers its claims anew."""
        namesake = self._known.get(claim.id)
        return namesake if namesake and _source(namesake) == _source(claim) else self._by_quote.get(_source(claim))

    def choose(self, drop: Sequence[Claim], keep: Sequence[Claim]) -> None:
        """A kept runner-up takes the place of the first claim of its paper and kind in `drop`, or else comes last."""
        placed = {place.claim.id: place for place in self.places}
        dropped = [claim.id for claim in map(self._today, drop) if claim]
        free = [placed[name] for name in dropped if name in placed]
        for place in free:
            place.kept = False
        for new in (claim for claim in map(self._today, keep) if claim and claim.id not in dropped):
            if new.id not in placed:
                placed[new.id] = self._place_for(new, free)
            placed[new.id].claim, placed[new.id].kept = new, True

    def _place_for(self, new: Claim, free: list[Place]) -> Place:
        for place in free:
            if not place.kept and (place.claim.paper, place.claim.kind) == (new.paper, new.kind):
                return place
        self.places.append(Place(new))
        return self.places[-1]

    def reword(self, worded: Sequence[Claim], unworded: Sequence[Claim]) -> None:
        for claim in filter(None, map(self._today, unworded)):
            self.wordings.pop(claim.id, None)
        self.wordings |= {today.id: claim.text for claim in worded if (today := self._today(claim))}

    def worded(self, claim: Claim) -> Claim:
        text = self.wordings.get(claim.id)
        return claim.model_copy(update={"text": text, "written_by": "user"}) if text else claim

    def _kept(self) -> list[Claim]:
        return [self.worded(place.claim) for place in self.places if place.kept]

    def claims(self) -> list[Claim]:
        return [claim for claim in self._kept() if claim.kind != "remark"]

    def remarks(self) -> list[Claim]:
        return [claim for claim in self._kept() if claim.kind == "remark"]

    def removed(self) -> list[Claim]:
        kept = {place.claim.id for place in self.places if place.kept}
        return [claim for claim in self.proposed if claim.id not in kept]

    def unplaced(self) -> list[Claim]:
        """The runners-up, and the claims that gave way to one."""
        placed = {place.claim.id for place in self.places}
        return [claim for claim in self._known.values() if claim.id not in placed]


def _source(claim: Claim) -> tuple[str, str | None, str]:
    return claim.paper, claim.about, claim.quote
