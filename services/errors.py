"""The ways a command can end early. Each message names the cause and the way out."""


class LitdeckError(Exception):
    """The work failed, and what was done so far is kept."""

    exit_code = 1


class BadInput(LitdeckError):
    exit_code = 2


class NoEvidence(LitdeckError):
    exit_code = 3


class WaitingAtGate(LitdeckError):
    exit_code = 4


class BudgetSpent(LitdeckError):
    """The next model call could pass the budget. Unlike a model's failure, it is never a cause to fall back."""


class PriceUnknown(BadInput):
    """There is a budget, and no price by which to keep it."""
