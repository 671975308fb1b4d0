"""Reading a .env file as people write it."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from .bounded import read_at_most
from .decoding import decoded
from .errors import BadInput

MAX_ENV_MB = 1

_NAME = r"[ \t]*(?:export[ \t]+)?[^\s=#]+[ \t]*="
_OTHER_SHELLS = re.compile(r"^[ \t]*(?:set[ \t]+|\$env:)(?=\w+[ \t]*=)|^```\w*$", re.I | re.M)
_CURLY = re.compile(rf"^({_NAME}[ \t]*)[“”„‘’«](.*?)[“”‘’»](?=[ \t]*$|[ \t]+#)", re.M)
_ONLY_A_COMMENT = re.compile(rf"^({_NAME})[ \t]+#.*", re.M)
_QUOTED_PATH = re.compile(
    r"""^([ \t]*(?:export[ \t]+)?LITDECK_(?:OUT|\w+_DIR|XMPP_CA|CITATION_STYLE)[ \t]*=[ \t]*)(["'])(.*?)\2""",
    re.I | re.M,
)
_READ_IN_CAPITALS = re.compile(r"litdeck_\w+|\w+_api_(?:key|base)|ollama_host", re.I | re.A)


def read_env_file(path: Path) -> dict[str, str | None]:
    """The value is None for a name that stands alone on its line."""
    values: dict[str, str | None] = {}
    for entry in parse_stream(io.StringIO(_in_dotenv_syntax(_text_of(path)))):
        if entry.error or "=" in (entry.key or "") or "\0" in entry.original.string:
            line = entry.original.line + entry.original.string.removesuffix(entry.original.string.lstrip()).count("\n")
            raise BadInput(f"Line {line} of {path} is not of the form NAME=value. Correct it or remove it.")
        if entry.key:
            values[entry.key.upper() if _READ_IN_CAPITALS.fullmatch(entry.key) else entry.key] = entry.value
    return values


def _text_of(path: Path) -> str:
    try:
        data = read_at_most(path, MAX_ENV_MB * 2**20)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if data is None:
        raise BadInput(f"{path} is larger than {MAX_ENV_MB} MB, so it is no file of settings. Move it away.")
    return re.sub(r"\r\n?", "\n", decoded(data))


def _in_dotenv_syntax(text: str) -> str:
    text = _CURLY.sub(r'\1"\2"', _OTHER_SHELLS.sub("", text))
    return _QUOTED_PATH.sub(_with_literal_backslashes, _ONLY_A_COMMENT.sub(r"\1", text))


def _with_literal_backslashes(line: re.Match[str]) -> str:
    """Or "C:\\new" would hold a line break. A path whose backslashes are all doubled is already escaped."""
    start, quote, path = line.groups()
    is_escaped = "\\" not in path.replace("\\\\", "")
    return line[0] if is_escaped else start + quote + path.replace("\\", "\\\\") + quote
