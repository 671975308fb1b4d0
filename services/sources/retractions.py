"""Retractions that a record states in words and not with a flag."""

import re

_GONE = r"(?:retracted|withdrawn)"
_MARKED_TITLE = re.compile(
    rf"^(?:{_GONE}(?: article| chapter| paper)?|retraction(?: note| notice)?(?: to| of| for)?|notice of retraction"
    rf"|temporary removal) ?(?::|[-–—] )|^(?-i:RETRACTED|WITHDRAWN) (?=.*(?-i:[a-z]))|^{_GONE}\.?$"
    rf"|[\[(]{_GONE}(?: article)?(?:[\])]|\. see)",
    re.IGNORECASE,
)
_WORK = r"(?:paper|article|manuscript|submission|preprint|work|draft|version|note|entry)"
_NOT_FROM_A_VENUE = r"(?! from (?!arxiv))"
_NOTICE = re.compile(
    rf"\bthis {_WORK} (?:has been|is being|is|was|should be|needs to be) (?:\w+ )?{_GONE}{_NOT_FROM_A_VENUE}"
    rf"|^\W{{0,3}}(?:the )?{_WORK} (?:has been |is |was )?(?:\w+ly )?{_GONE}{_NOT_FROM_A_VENUE}"
    rf"|^\W{{0,3}}{_GONE}(?:$| ?[.,:;!(\]-]| (?:by|due|because|for|since|as|pending|owing)\b)"
    rf"|\b(?:withdraw|withdrawn|withdrawing|retract|retracting) (?:this|our) {_WORK}{_NOT_FROM_A_VENUE}"
    r"|\bthis (?:submission|article|version) has been removed by arxiv",
    re.IGNORECASE,
)
_IN_A_COMMENT = re.compile(
    rf"(?:^|[.;:,] )(?:(?:the )?{_WORK} (?:has been |is )?)?{_GONE}(?:$|[.;]| (?:by|due|because)\b)"
    rf"|\b(?:withdraw|withdrawn|withdrawing|retract) the {_WORK}{_NOT_FROM_A_VENUE}",
    re.IGNORECASE,
)


def marked_retracted(title: str) -> bool:
    """As in "RETRACTED: ...", but not "Retracted nipples in ..."."""
    return bool(_MARKED_TITLE.search(title))


def announces_withdrawal(abstract: str, comment: str) -> bool:
    """arXiv has no flag: the authors say so in the comment or in place of the abstract."""
    return bool(_NOTICE.search(abstract) or _NOTICE.search(comment) or _IN_A_COMMENT.search(comment))
