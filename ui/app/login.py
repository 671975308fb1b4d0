"""Logging in and out. Sessions are kept in memory, so a restart ends them all."""

import hashlib
import hmac
import secrets
import time
from collections import deque
from html import escape
from urllib.parse import parse_qs, urlencode

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ...config import Settings
from ...services.deck.design import PALETTE
from ...services.errors import LitdeckError
from .accounts import emails_of, passwords_of
from .oidc import ATTEMPT_SECONDS, Provider

SESSION_SECONDS = 7 * 86400
GUESS_SECONDS = 900
GUESSES_FOR_A_NAME = 5  # from one address
GUESSES_IN_ALL = 30  # from one address for any names, and for one name from any addresses
_SESSION, _ATTEMPT = "litdeck_session", "litdeck_attempt"
_STYLE = """:root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}
main{max-width:20rem;margin:18vh auto}h1{font:600 2rem Georgia,serif}label{display:block;margin:.8rem 0}
input,button,a{box-sizing:border-box;display:block;width:100%;padding:.6rem;font:inherit;border-radius:.5rem}
input{border:1px solid #888}[role=alert]{border-left:4px solid #c2410c;padding-left:.8rem}
button,a{margin-top:1.2rem;border:0;background:var(--accent);color:#fff;text-align:center;text-decoration:none}"""
_FORM = """<form method="post" action="/login{query}">
<label>Name<input name="name" value="{name}" autocomplete="username" required autofocus></label>
<label>Password<input name="password" type="password" autocomplete="current-password" required></label>
<button>Log in</button></form>"""


class Guesses:
    """The wrong passwords of the last GUESS_SECONDS."""

    def __init__(self) -> None:
        self._wrong: deque[tuple[float, str, str]] = deque()

    def are_spent(self, name: str, address: str, now: float) -> bool:
        while self._wrong and self._wrong[0][0] <= now - GUESS_SECONDS:
            self._wrong.popleft()
        from_there = [guessed for _, guessed, place in self._wrong if place == address]
        for_name = sum(guessed == name for _, guessed, _ in self._wrong)
        return from_there.count(name) >= GUESSES_FOR_A_NAME or max(len(from_there), for_name) >= GUESSES_IN_ALL

    def count(self, name: str, address: str, now: float) -> None:
        self._wrong.append((now, name, address))


class Login:
    def __init__(self, settings: Settings) -> None:
        self._public = settings.ui_url
        self._passwords = passwords_of(settings)
        self._provider = Provider(settings, emails_of(settings)) if settings.oidc_issuer else None
        self._sessions: dict[bytes, tuple[str, float]] = {}
        self._guesses = Guesses()

    def user_of(self, request: Request) -> str | None:
        user, ends = self._sessions.get(_digest(request.cookies.get(_SESSION, "")), (None, 0.0))
        return user if time.time() < ends else None

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.add_api_route("/login", self._show)
        router.add_api_route("/login", self._with_password, methods=["POST"])
        router.add_api_route("/login/oidc", self._to_provider)
        router.add_api_route("/login/callback", self._from_provider)
        router.add_api_route("/logout", self._leave, methods=["GET", "POST"])
        return router

    async def _show(self, run: str = "") -> Response:
        return self._page(run)

    async def _with_password(self, request: Request, run: str = "") -> Response:
        form = parse_qs((await request.body()).decode(errors="replace"))
        name, password = form.get("name", [""])[0].strip().lower()[:200], form.get("password", [""])[0].strip()
        attempt = name, request.client.host if request.client else "", time.monotonic()
        if self._guesses.are_spent(*attempt):
            return self._page(run, f"Too many wrong passwords. Try again in {GUESS_SECONDS // 60} minutes.", 429, name)
        if not hmac.compare_digest(_digest(password), _digest(self._passwords.get(name) or secrets.token_hex())):
            self._guesses.count(*attempt)
            return self._page(run, "The name or the password is wrong.", 401, name)
        return self._admit(request, name, run)

    async def _to_provider(self, request: Request, run: str = "") -> Response:
        if not self._provider:
            return self._page(run, code=404)
        try:
            url, attempt = await self._provider.begin(f"{self._address(request)}/login/callback", run)
        except LitdeckError as error:
            return self._page(run, str(error), 502)
        return self._with_cookie(RedirectResponse(url, 303), request, _ATTEMPT, attempt, ATTEMPT_SECONDS)

    async def _from_provider(self, request: Request, code: str = "", state: str = "") -> Response:
        if not self._provider:
            return self._page("", code=404)
        try:
            email, run = await self._provider.finish(request.cookies.get(_ATTEMPT, ""), state, code)
        except LitdeckError as error:
            return self._page("", str(error), 403)
        return self._with_cookie(self._admit(request, email, run), request, _ATTEMPT, "", 0)

    async def _leave(self, request: Request) -> Response:
        self._sessions.pop(_digest(request.cookies.get(_SESSION, "")), None)
        return self._with_cookie(RedirectResponse("/", 303), request, _SESSION, "", 0)

    def _admit(self, request: Request, user: str, run: str) -> Response:
        token, now = secrets.token_urlsafe(32), time.time()
        self._sessions = {key: session for key, session in self._sessions.items() if now < session[1]}
        self._sessions[_digest(token)] = user, now + SESSION_SECONDS
        return self._with_cookie(RedirectResponse(f"/{_query(run)}", 303), request, _SESSION, token, SESSION_SECONDS)

    def _address(self, request: Request) -> str:
        return self._public or str(request.base_url).rstrip("/")

    def _with_cookie(self, response: Response, request: Request, name: str, value: str, seconds: int) -> Response:
        secure = self._address(request).startswith("https:")
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)
        return response

    def _page(self, run: str, problem: str = "", code: int = 200, name: str = "") -> Response:
        parts = [
            f'<p role="alert">{escape(problem)}</p>' if problem else "",
            _FORM.format(query=_query(run), name=escape(name)) if self._passwords else "",
            f'<a href="/login/oidc{_query(run)}">Log in with your organisation</a>' if self._provider else "",
        ]
        return HTMLResponse(
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Log in to litdeck</title>'
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
            f"<style>{_STYLE}:root{{--accent:#{PALETTE['accent1']}}}</style>"
            f"<main><h1>litdeck</h1>{''.join(parts)}</main></html>",
            code,
        )


def _query(run: str) -> str:
    return f"?{urlencode({'run': run})}" if run else ""


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
