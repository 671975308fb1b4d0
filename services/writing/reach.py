"""Whether enough papers address the question: the one rule for the run's warning, the report and the deck."""

FEWEST_PAPERS = 3
SMALLEST_SHARE = 0.5


def is_thin(addressing: int, on_topic: int) -> bool:
    """Of the `on_topic` papers with a checked claim, `addressing` have one on the question itself."""
    return addressing < FEWEST_PAPERS or addressing < SMALLEST_SHARE * on_topic
