"""The other ways in which papers write a question's words: acronyms, long forms and spellings."""

import re

from ..evidence.acronyms import acronyms_in

# Only those that mean one thing in a research question. Others are learnt from the papers that are found.
_COMMON = {
    "ADHD": "attention deficit hyperactivity disorder",
    "AI": "artificial intelligence",
    "BMI": "body mass index",
    "CBT": "cognitive behavioral therapy",
    "CKD": "chronic kidney disease",
    "CNN": "convolutional neural network",
    "COPD": "chronic obstructive pulmonary disease",
    "EEG": "electroencephalography",
    "GAN": "generative adversarial network",
    "GDP": "gross domestic product",
    "GHG": "greenhouse gas",
    "GNN": "graph neural network",
    "HIV": "human immunodeficiency virus",
    "ICU": "intensive care unit",
    "IoT": "internet of things",
    "LLM": "large language model",
    "ML": "machine learning",
    "MRI": "magnetic resonance imaging",
    "NLP": "natural language processing",
    "NSAID": "nonsteroidal anti-inflammatory drug",
    "PTSD": "posttraumatic stress disorder",
    "RAG": "retrieval-augmented generation",
    "RCT": "randomized controlled trial",
    "RL": "reinforcement learning",
    "SSRI": "selective serotonin reuptake inhibitor",
    "UAV": "unmanned aerial vehicle",
    "VR": "virtual reality",
}
_IZE = r"(\b\w*(?:al|an|ar|ic|il|im|om|on|or|et|it|at|bin|ern|ogn|ner|las|ter|ard|un))i{}(e[sdr]?|ing|ations?)\b"
_OUR = r"\b(behavio|colo|tumo|labo|neighbo|odo|vapo|flavo)"
_BRITISH = [
    (_IZE.format("s"), r"\1iz\2"),
    (_OUR + "ur", r"\1r"),
    (r"\b(cent|fib)re(s?)\b", r"\1er\2"),
    (r"\b(p|h|an|isch|leuk|glyc|hypoglyc|orthop)ae(?=[dms])", r"\1e"),
    (r"\bmodell(?=ing|ed)", "model"),
    (r"\bageing\b", "aging"),
]
_AMERICAN = [(_IZE.format("z"), r"\1is\2"), (_OUR + r"r(?=s?\b|al\b|hood)", r"\1ur")]
_ALWAYS_ISE = re.compile(r"(?:ar|sunr|surpr|compr|enterpr|prom|comprom|pract|expert|treat)is", re.IGNORECASE)

_LONGEST_SPELT = 200  # characters; the rules take time by the square of a word's length


def acronyms_of(topic: str) -> dict[str, str]:
    """Short forms with their long ones; the topic's own definition goes first."""
    return _COMMON | acronyms_in([topic])


def other_spelling(text: str) -> str:
    """American for British and the reverse; the same text if there is no difference."""
    if len(text) > _LONGEST_SPELT or _ALWAYS_ISE.match(text):
        return text
    for rules in (_BRITISH, _AMERICAN):
        changed = text
        for pattern, replacement in rules:
            changed = re.sub(pattern, replacement, changed, flags=re.IGNORECASE)
        if changed != text:
            return changed
    return text
