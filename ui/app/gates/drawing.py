"""The gates' templates. They escape every value, so text from papers, models and users stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ....services.text import counted

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["counted"] = counted


def draw(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)
