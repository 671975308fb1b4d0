"""The PRISMA 2020 flow: its counts, and the boxes in which the report and the deck show them."""

from typing import Literal

from pydantic import BaseModel

Phase = Literal["Identification", "Screening", "Included"]


class Count(BaseModel):
    label: str
    count: int | None  # None for a source that failed

    def __str__(self) -> str:
        return f"{self.label} ({'failed' if self.count is None else f'n = {self.count:,}'})"


def total(counts: list[Count]) -> int:
    return sum(it.count or 0 for it in counts)


class Entry(BaseModel):
    """A heading in a box, with what it is made of."""

    head: Count
    parts: list[Count] = []

    def __str__(self) -> str:
        return f"{self.head}: {', '.join(map(str, self.parts))}" if self.parts else str(self.head)


class Stage(BaseModel):
    """A box of the flow, and the one beside it for what left there."""

    phase: Phase
    box: list[Entry]
    lost: list[Entry] = []


class PrismaFlow(BaseModel):
    """Only what came in and what left is stored, so the stages cannot fail to add up."""

    databases: list[Count] = []  # exports too
    other_methods: list[Count] = []
    duplicates: int = 0
    unreadable: int = 0  # the user's files
    excluded_by_automation: list[Count] = []  # by reason
    excluded_by_user: int = 0
    not_retrieved: int = 0
    reports_excluded: list[Count] = []
    included_as: list[Count] = []  # what a reader must know of some of those included; they may overlap
    judged_by_model: int = 0
    screening_model: str | None = None
    kept_by_user: int = 0
    seen_by_user: bool = False  # a person passed the papers gate

    @property
    def identified(self) -> int:
        return total(self.databases) + total(self.other_methods)

    @property
    def screened(self) -> int:
        return self.identified - self.duplicates - self.unreadable

    @property
    def sought(self) -> int:
        return self.screened - total(self.excluded_by_automation) - self.excluded_by_user

    @property
    def assessed(self) -> int:
        return self.sought - self.not_retrieved

    @property
    def included(self) -> int:
        return self.assessed - total(self.reports_excluded)

    def stages(self) -> list[Stage]:
        origins = {"from databases": self.databases, "by other methods": self.other_methods}
        removed = present({"Duplicate records": self.duplicates, "Unreadable files": self.unreadable})
        excluded = [_sum("Records excluded by automation", self.excluded_by_automation)]
        if self.excluded_by_user:
            excluded.append(_entry("Records excluded by the reviewer", self.excluded_by_user))
        included = Entry(head=Count(label="Studies included in review", count=self.included), parts=self.included_as)
        return [
            Stage(
                phase="Identification",
                box=[_sum(f"Records identified {how}", counts) for how, counts in origins.items() if counts],
                lost=[_sum("Records removed before screening", removed)],
            ),
            Stage(phase="Screening", box=[_entry("Records screened", self.screened)], lost=excluded),
            Stage(
                phase="Screening",
                box=[_entry("Reports sought for retrieval", self.sought)],
                lost=[_entry("Reports not retrieved", self.not_retrieved)],
            ),
            Stage(
                phase="Screening",
                box=[_entry("Reports assessed for eligibility", self.assessed)],
                lost=[_sum("Reports excluded", self.reports_excluded)],
            ),
            Stage(phase="Included", box=[included]),
        ]

    def described(self) -> str:
        """All that the diagram says, as its alt text."""
        entries = (entry for stage in self.stages() for entry in (*stage.box, *stage.lost))
        return f"PRISMA 2020 flow diagram. {'. '.join(map(str, entries))}."


def present(counts: dict[str, int]) -> list[Count]:
    return [Count(label=label, count=count) for label, count in counts.items() if count]


def _entry(label: str, count: int) -> Entry:
    return Entry(head=Count(label=label, count=count))


def _sum(label: str, parts: list[Count]) -> Entry:
    return Entry(head=Count(label=label, count=total(parts)), parts=parts)
