"""What every request passes first: its host, its origin, its login, and the few of Gradio's routes that are open."""

import json
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, urlsplit

from pydantic import JsonValue
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...config import Settings
from ...services.errors import BadInput
from ...services.language.ollama import is_loopback
from .uploads import MAX_BATCH_MB, Uploads

MAX_EVENT_MB = 20
_MOST_TABS = 20_000
# Gradio needs inline scripts and builds its HTML components with `new Function`.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; worker-src 'self' blob:; object-src 'none'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
_HEADERS = {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_DOORS = ("/", "/login", "/login/callback")  # where a link on another site may lead
_LOGIN = re.compile(r"/login(/oidc|/callback)?")
_STATIC = re.compile(r"/(assets|static|svelte)/.+|/theme\.css|/favicon\.ico")
_OPEN = re.compile(
    r"/|/config|/logout|/runs/.+|/gradio_api/"
    r"(queue/join|queue/data|run/predict|heartbeat/[\w-]+|upload|upload_progress|cancel|reset|info|app_id)/?"
)


class _Refused(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


class Guard:
    def __init__(
        self, app: ASGIApp, settings: Settings, host: str, uploads: Uploads, identify: Callable[[Request], str | None]
    ) -> None:
        self._app, self._settings, self._uploads, self._identify = app, settings, uploads, identify
        self._public = urlsplit(settings.ui_url or "")
        self._any_host = not is_loopback(host) and not settings.ui_url  # a login guards it, under whatever name
        self._tabs: OrderedDict[str, str | None] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            request, send = Request(scope, receive), _with_headers(scope["path"], send)
            try:
                await self._admit(request, send)
            except _Refused as refusal:
                await _refusal(request, refusal)(scope, receive, send)

    async def _admit(self, request: Request, send: Send) -> None:
        scope, receive, path = request.scope, request.receive, request.scope["path"]
        self._check_place(request)
        user = request.state.user = self._identify(request)
        if not (self._settings.has_login and _LOGIN.fullmatch(path)):
            if self._settings.has_login and not user:
                raise _Refused(401, "You are not logged in. Reload the page.")
            if not (_OPEN.fullmatch(path) or _STATIC.fullmatch(path)):
                raise _Refused(404, "There is nothing here.")
        # Gradio builds the page's addresses from these, so they come from the settings and not from the caller.
        scope["headers"] = [pair for pair in scope["headers"] if not pair[0].startswith((b"x-forwarded", b"x-gradio"))]
        self._claim_tab(request.query_params.get("session_hash") or path.partition("/heartbeat/")[2], user)
        if path.rstrip("/") == "/gradio_api/upload":
            _check_length(request, MAX_BATCH_MB)
            send = self._recording(user, send)
        elif request.method == "POST":
            _check_length(request, MAX_EVENT_MB if user or not self._settings.has_login else 1)
            body = await request.body()
            if path.startswith("/gradio_api/"):
                self._check_event(body, user)
            receive = _replaying(body, receive)
        await self._app(scope, receive, send)

    def _check_place(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name = re.sub(r":\d*$", "", host).strip("[]")
        if not (self._any_host or is_loopback(name) or name == self._public.hostname):
            raise _Refused(421, "litdeck does not answer under this name. Behind a proxy, set LITDECK_UI_URL.")
        origin = request.headers.get("origin")
        foreign = origin is not None and origin not in (f"http://{host}", f"https://{host}", self._settings.ui_url)
        foreign |= request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if foreign and not (is_link and request.scope["path"] in _DOORS):
            raise _Refused(403, "Requests from other sites are refused. Open litdeck's own page.")

    def _claim_tab(self, tab: JsonValue, user: str | None) -> None:
        """Gradio keeps a tab's state and replies under a name that the browser chooses."""
        if tab and self._settings.has_login:
            name = str(tab).rstrip("/")[:100]
            if self._tabs.setdefault(name, user) != user:
                raise _Refused(403, "This tab was opened under another login. Reload the page.")
            self._tabs.move_to_end(name)
            if len(self._tabs) > _MOST_TABS:
                self._tabs.popitem(last=False)

    def _check_event(self, body: bytes, user: str | None) -> None:
        """Gradio would take any user's upload for a file, and fetch a web address given as one."""
        try:
            event = json.loads(body)
            self._uploads.require(user, _files_in(event, self._uploads.folder.parent.name))
        except (ValueError, RecursionError):
            raise _Refused(400, "That is not JSON.") from None
        except BadInput as error:
            raise _Refused(403, str(error)) from None
        self._claim_tab(event.get("session_hash") if isinstance(event, dict) else None, user)

    def _recording(self, user: str | None, send: Send) -> Send:
        accepted, reply = False, bytearray()

        async def record(message: Message) -> None:
            nonlocal accepted
            if message["type"] == "http.response.start":
                accepted = message["status"] == 200
            elif accepted:
                reply.extend(message.get("body", b""))
                if not message.get("more_body"):
                    self._uploads.record(user, map(Path, json.loads(reply)))
            await send(message)

        return record


def _files_in(value: JsonValue, scratch: str) -> Iterator[Path]:
    """Gradio's file objects, and any text that names the folder of uploads."""
    if isinstance(value, str) and scratch in value:
        yield Path(value)
    elif isinstance(value, dict) and isinstance(path := value.get("path"), str):
        yield Path(path)
        yield from _files_in([part for key, part in value.items() if key != "url"], scratch)
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _files_in(part, scratch)


def _check_length(request: Request, megabytes: int) -> None:
    length = request.headers.get("content-length", "")
    if "transfer-encoding" in request.headers:
        raise _Refused(411, "The request must state its length.")
    if length.isdecimal() and int(length) > megabytes * 2**20:
        raise _Refused(413, f"That is more than {megabytes:,} MB at once. Send less at a time.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def _with_headers(path: str, send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in (_HEADERS | ({} if _STATIC.fullmatch(path) else {"Cache-Control": "no-store"})).items():
                headers.setdefault(name, value)
        await send(message)

    return send_with_headers


def _refusal(request: Request, refusal: _Refused) -> Response:
    path = request.scope["path"]
    if refusal.code == 401 and path == "/":
        run = request.query_params.get("run")
        return RedirectResponse("/login" + (f"?run={quote(run, safe='')}" if run else ""), 303)
    if path.startswith("/gradio_api/"):
        return JSONResponse({"detail": refusal.reason, "error": refusal.reason}, refusal.code)
    return PlainTextResponse(refusal.reason, refusal.code)
