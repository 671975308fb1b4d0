"""A loopback language model that speaks the OpenAI and Ollama protocols, errors included.

    with ModelServer([fenced({"answer": 1}), failure(429)]) as server: ...  # a script; its last reply repeats
    with ModelServer(lambda request: {"echo": request.material}) as server: ...

A reply is a dict, list or pydantic model (sent as JSON), a string (sent as it is), or an `Answer`. To invent, reply
with well-formed content that the material does not hold. Use the model names `openai/NAME` or `ollama/NAME` with
`model_url=server.url`. The gateway's opening call is answered here, and uses up no reply unless `script_ping` is set.
A judge's control claims are answered rightly here, and hidden from `Request.material`, unless `script_controls` is set.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import BaseModel

from litdeck.services.checking.controls import EXAM, FALSE_CONTROLS

PROMPT_TOKENS, COMPLETION_TOKENS = 120, 30
_KNOWN = {pair.claim: "not_enough_info" if pair in FALSE_CONTROLS else "supported" for pair in EXAM}


@dataclass
class Answer:
    text: str | None = ""
    finish: str = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    raw: bytes | None = None  # the whole body, in place of the protocol's


@dataclass
class Request:
    path: str
    body: dict
    key: str | None
    hides_controls: bool = False

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def instructions(self):
        return self.messages[0]["content"]

    @property
    def material(self):
        material = self._sent
        if self.control_verdicts:
            material["items"] = [item for item in material["items"] if item["claim"] not in _KNOWN]
        return material

    @property
    def control_verdicts(self):
        items = self._sent["items"] if self.hides_controls and self.schema == "Judgements" else []
        return [{"id": item["id"], "verdict": _KNOWN[item["claim"]]} for item in items if item["claim"] in _KNOWN]

    @property
    def is_exam(self):
        return bool(self.control_verdicts) and not self.material["items"]

    @property
    def _sent(self):
        return json.loads(next(message["content"] for message in self.messages if message["role"] == "user"))

    @property
    def schema(self):
        """The name of the reply's class."""
        return re.findall(r"JSON schema, named (\S+):", self.instructions)[-1]

    @property
    def max_tokens(self):
        body = self.body
        return body.get("max_tokens") or body.get("max_completion_tokens") or body["options"]["num_predict"]


def as_text(content):
    if isinstance(content, BaseModel):
        return content.model_dump_json()
    return content if isinstance(content, str) else json.dumps(content)


def fenced(content):
    return Answer(f"Sure! Here is the {{result}}:\n```json\n{as_text(content)}\n```\nAnything else?")


def empty():
    return Answer(None)


def cut_off(content):
    text = as_text(content)
    return Answer(text[: len(text) // 2], finish="length")


def failure(status, message="The request failed.", retry_after=None):
    return Answer(message, status=status, headers={} if retry_after is None else {"Retry-After": str(retry_after)})


def stall(seconds=600, content=""):
    """Ends early when the server closes."""
    return Answer(as_text(content), delay=seconds)


class ModelServer:
    def __init__(
        self,
        replies=("{}",),
        *,
        key=None,
        models=None,
        json_schema=True,
        script_ping=False,
        script_controls=False,
        one_at_a_time=True,
    ):
        self.replies = replies if callable(replies) else list(replies)
        self.key = key
        self.models = models  # None: any name
        self.json_schema = json_schema
        self.script_ping = script_ping
        self.script_controls = script_controls
        self.one_at_a_time = one_at_a_time  # False: replies are worked out side by side, and may wait
        self.requests = []  # chat requests, without the opening call and the judge's exam
        self.exams = []
        self.pings = []
        self.paths = []  # everything asked for
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        with self._lock:
            request.hides_controls = not self.script_controls
            (self.pings if request.schema == "Ping" else self.exams if request.is_exam else self.requests).append(
                request
            )
            answer = self._choose(request) if self.one_at_a_time else None
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        answer = answer if self.one_at_a_time else self._choose(request)
        answer = answer if isinstance(answer, Answer) else Answer(as_text(answer))
        if request.control_verdicts and answer.text:
            added = "".join(f"{json.dumps(verdict)}, " for verdict in request.control_verdicts)
            text = answer.text if request.is_exam else re.sub(r'("verdicts": ?\[)', rf"\1{added}", answer.text)
            answer = replace(answer, text=text)
        self._closing.wait(answer.delay)
        with self._lock:
            self._at_once -= 1
        return answer

    def _choose(self, request):
        if self.key and request.key != self.key:
            return failure(401, f"Incorrect API key provided: {request.key}")
        if self.models is not None and not {request.body["model"], request.body["model"] + ":latest"} & {*self.models}:
            return failure(404, f"model '{request.body['model']}' not found")
        if not self.json_schema and "response_format" in request.body:
            return failure(400, "This response_format type is unavailable.")
        if request.schema == "Ping" and not self.script_ping:
            return {"ok": True}
        if request.is_exam:
            return {"verdicts": request.control_verdicts}
        if callable(self.replies):
            return self.replies(request)
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        owner = self.server.owner
        owner.paths.append(self.path)
        if self.path == "/api/tags":
            self._send(200, {"models": [{"name": name, "model": name} for name in owner.models or []]})
        else:
            self._send(404, {"error": "not found"})

    def do_POST(self):
        owner = self.server.owner
        owner.paths.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self._send(200, {"template": "", "model_info": {}, "capabilities": ["completion"]})
        elif self.path in ("/api/chat", "/v1/chat/completions"):
            key = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
            answer = owner.answer(Request(self.path, body, key))
            wrap = _as_ollama if self.path == "/api/chat" else _as_openai
            self._send(answer.status, answer.raw or wrap(answer, body["model"]), answer.headers)
        else:
            self._send(404, {"error": "not found"})

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # the client gave up on a stall
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **(headers or {}),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)


def _as_openai(answer, model):
    if answer.status != 200:
        return {"error": {"message": answer.text, "type": "error", "code": None}}
    message = {"role": "assistant", "content": answer.text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
        "usage": {
            "prompt_tokens": PROMPT_TOKENS,
            "completion_tokens": COMPLETION_TOKENS,
            "total_tokens": PROMPT_TOKENS + COMPLETION_TOKENS,
        },
    }


def _as_ollama(answer, model):
    if answer.status != 200:
        return {"error": answer.text}
    return {
        "model": model,
        "message": {"role": "assistant", "content": answer.text or ""},
        "done": True,
        "done_reason": answer.finish,
        "prompt_eval_count": PROMPT_TOKENS,
        "eval_count": COMPLETION_TOKENS,
    }
