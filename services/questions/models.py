"""What litdeck understood of a question."""

from pydantic import BaseModel


class Limits(BaseModel):
    """Only ever what the user stated. Both years are inclusive."""

    from_year: int | None = None
    to_year: int | None = None
    min_citations: int | None = None
    open_access: bool = False

    def under(self, other: "Limits") -> "Limits":
        """These limits, with the other's in their place wherever it sets one."""
        return self.model_copy(update=other.model_dump(exclude_defaults=True))

    def describe(self) -> str:
        """The limits in words; empty if there are none."""
        parts = []
        if self.from_year and self.to_year:
            same = self.from_year == self.to_year
            parts.append(f"published in {self.to_year}" if same else f"published {self.from_year} to {self.to_year}")
        elif self.from_year:
            parts.append(f"published in {self.from_year} or later")
        elif self.to_year:
            parts.append(f"published in {self.to_year} or earlier")
        if self.min_citations:
            parts.append(f"cited at least {self.min_citations:,} times")
        return ", ".join(parts + ["open access"] * self.open_access)


class Query(BaseModel):
    """A search in no source's syntax: every group must match, through any one of its words or phrases."""

    groups: list[list[str]]
    round: int = 1

    def describe(self) -> str:
        return " + ".join(" / ".join(group) for group in self.groups)


class Understanding(BaseModel):
    question: str
    topic: str  # the question without its limits and politeness
    keywords: list[str]  # its topical words and phrases, in order
    limits: Limits = Limits()
    queries: list[Query] = []
    include: list[str] = []  # the user's criteria, in words
    exclude: list[str] = []

    def describe(self, searching: bool = True) -> str:
        """What was understood, for the user to check."""
        parts = [", ".join(self.keywords), self.limits.describe()]
        parts += [f"include: {criterion}" for criterion in self.include]
        parts += [f"exclude: {criterion}" for criterion in self.exclude]
        parts += [f"query: {query.describe()}" for query in self.queries if searching and query.round == 1]
        return "; ".join(filter(None, parts))
