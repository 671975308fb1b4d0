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
