"""The agents at work, from a run's trace: their messages, their beliefs and the plans they chose."""

from collections import defaultdict, deque
from functools import lru_cache
from html import escape
from pathlib import Path
from threading import Lock

from pydantic import ValidationError

from ...services.runs.trace import TraceLine

_ROLES = {
    "QueryUnderstanding": "reads the question",
    "Retrieval": "searches",
    "Verifier": "screens and checks",
    "Acquisition": "fetches and reads",
    "Summarizer": "draws the claims",
    "Outliner": "plans the deck",
    "Renderer": "makes the files",
    "Validator": "inspects the deck",
}
_MESSAGES_SHOWN = 13
_BELIEFS_SHOWN = 20


def _words(name: object) -> str:
    return escape(str(name).replace("_", " "))


class _Activity:
    """Reads only what was added since the last look."""

    def __init__(self, path: Path) -> None:
        self._path, self._read, self._lock = path, 0, Lock()
        self._messages: deque[TraceLine] = deque(maxlen=_MESSAGES_SHOWN)
        self._plans: dict[str, str] = {}
        self._beliefs: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._latest = ""

    def html(self) -> str:
        with self._lock:
            self._catch_up()
            first, *others = (self._beliefs[name] for name in _ROLES)
            shared = [belief for belief in first if all(belief in held for held in others)]
            agents = "".join(self._agent(name, shared) for name in _ROLES)
            feed = "".join(map(self._message, reversed(self._messages))) or '<li class="muted">None yet.</li>'
        common = f'<p class="hint shared">All of them believe: {escape(", ".join(shared))}</p>' if shared else ""
        return (
            f'<div class="activity"><section><h2>The agents</h2><div class="agents">{agents}</div>{common}</section>'
            f'<section><h2>Their latest messages</h2><ol class="feed card">{feed}</ol></section></div>'
        )

    def _catch_up(self) -> None:
        if not self._path.is_file():
            return
        with self._path.open("rb") as file:
            file.seek(self._read)
            for line in file:
                if not line.endswith(b"\n"):  # still being written
                    break
                self._read += len(line)
                try:
                    self._note(TraceLine.model_validate_json(line))
                except ValidationError:
                    continue

    def _note(self, line: TraceLine) -> None:
        details = line.model_extra or {}
        if line.event == "message":
            self._messages.append(line)
        elif line.event == "plan":
            self._plans[line.sender], self._latest = str(details.get("plan")), line.sender
        elif "belief" in details:
            self._beliefs[line.sender].pop(details["belief"], None)
            if details.get("change") == "added":
                self._beliefs[line.sender][details["belief"]] = None

    def _agent(self, name: str, shared: list[str]) -> str:
        own = [belief for belief in reversed(self._beliefs[name]) if belief not in shared]
        beliefs = escape(", ".join(own[:_BELIEFS_SHOWN]))
        return (
            f'<div class="agent card{" latest" * (name == self._latest)}">'
            f'<p><b>{name}</b> <span class="muted">{_ROLES[name]}</span></p>'
            f'<p><span class="muted">Plan</span> {_words(self._plans.get(name, "–"))}</p>'
            f'<p title="{beliefs}"><span class="muted">Believes</span> {beliefs or "–"}</p></div>'
        )

    @staticmethod
    def _message(line: TraceLine) -> str:
        details = ", ".join(f"{_words(key)} {escape(str(value))}" for key, value in (line.model_extra or {}).items())
        return (
            f'<li title="{details}"><time>{escape(line.time[11:19])}</time>{escape(line.sender)} → {escape(line.to)}: '
            f'<b>{_words(line.type)}</b> <span class="muted">{details}</span></li>'
        )


_activity_of = lru_cache(maxsize=32)(_Activity)


def activity(trace: Path) -> str:
    return _activity_of(trace).html()
