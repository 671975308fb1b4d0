"""Qualities that questions ask about in any field, each with other words for having or lacking it."""

from .cues import cue

# The first pattern is looked for in the question, the second in the paper.
KIN = [
    (cue(rf"\b(?:{asked})"), cue(rf"\b(?:{said})"))
    for asked, said in [
        (
            r"(?:un|in)?stab(?:le|il)",
            r"diverg(?:e|es|ed|ing)\b|(?<!KL )divergence (?:of|in|iss)|oscillat"
            r"|(?:reduc\w+|lower|high) (?:the )?variance|variance reduc|monotonic|collaps",
        ),
        (
            r"(?:in)?efficien",
            r"(?:energy|fuel|time|cost|water) (?:sav|consum|use\b)|(?:heat|energy|power) loss"
            r"|load reduc|wast(?:e|ed|eful)\b",
        ),
        (
            r"(?:un)?reliab|dependab",
            r"failures?\b|faults?\b|outages?\b|leak(?:s|ages?)?\b|breakdowns?\b|downtime"
            r"|interruptions?\b|service life|durab",
        ),
        (
            r"generali[sz]|transfer",
            r"zero-shot|out-of-(?:domain|distribution|sample)|cross-(?:domain|dataset)|unseen"
            r"|domain shift|external valid",
        ),
        (
            r"(?:un)?safe|harm|side.effect",
            r"adverse|side.effects?|toxic|tolera(?:ted|bility)|complications?\b|accidents?\b",
        ),
        (r"mortality|surviv|death", r"mortality|surviv|deaths?\b|died\b|fatal"),
        (r"costs?\b|cheap|afford|expens", r"costs?\b|costly|cheap|expens|prices?\b|spending"),
        (r"accura|precis", r"errors?\b|accura|misclassif"),
        (r"fast|speed|quick|slow", r"faster|slower|speed|latency|throughput|run ?time"),
        (r"cool|warm", r"cool|warm|(?:lower|rais|reduc)\w+ (?:\w+ ){0,4}temperature"),
        (r"pain", r"analges|aches?\b"),
        (r"memory|remember|retention", r"recall|retention|forg[eo]t"),
        (r"wages?\b|income|earning", r"wages?\b|income|earnings|salar"),
        (r"fair|inequ|equit", r"disparit|inequ|discriminat|unfair"),
    ]
]
