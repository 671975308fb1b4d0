"""OpenID Connect's code flow, with state, nonce and PKCE. It ends in a verified, allowed e-mail address."""

import hashlib
import hmac
import secrets
from base64 import b64encode, urlsafe_b64encode
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
from itsdangerous import BadData, URLSafeTimedSerializer
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from pydantic import BaseModel

from ...config import Settings
from ...services.errors import LitdeckError
from .accounts import is_protected

ATTEMPT_SECONDS = 600
_TIMEOUT = aiohttp.ClientTimeout(total=15)
_CLOCK_SLACK = 60
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]


class _Discovery(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class _Attempt(BaseModel):
    """Kept in a signed cookie, so that only the browser that began a login can finish it."""

    state: str
    nonce: str
    verifier: str
    callback: str
    run: str


class _Tokens(BaseModel):
    id_token: str
    access_token: str = ""


class _Person(BaseModel):
    sub: str
    email: str = ""
    email_verified: bool = False


class Provider:
    def __init__(self, settings: Settings, emails: set[str]) -> None:
        self._issuer, self._client, self._emails = settings.oidc_issuer, settings.oidc_client_id or "", emails
        self._secret = settings.oidc_client_secret.get_secret_value() if settings.oidc_client_secret else ""
        self._signer = URLSafeTimedSerializer(secrets.token_bytes(32))

    async def begin(self, callback: str, run: str) -> tuple[str, str]:
        """Where to send the browser, and the cookie that it must bring back."""
        endpoint = (await self._discover()).authorization_endpoint
        state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
        attempt = _Attempt(state=state, nonce=nonce, verifier=verifier, callback=callback, run=run[:200])
        query = {
            "response_type": "code",
            "scope": "openid email",
            "client_id": self._client,
            "redirect_uri": callback,
            "state": state,
            "nonce": nonce,
            "code_challenge": urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"="),
            "code_challenge_method": "S256",
        }
        return f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(query)}", self._signer.dumps(dict(attempt))

    async def finish(self, cookie: str, state: str, code: str) -> tuple[str, str]:
        """The e-mail address, and the run that was open."""
        try:
            attempt = _Attempt.model_validate(self._signer.loads(cookie, max_age=ATTEMPT_SECONDS))
        except BadData:
            attempt = None
        if not attempt or not hmac.compare_digest(state.encode(), attempt.state.encode()):
            raise LitdeckError("This login began elsewhere, or too long ago. Log in again.")
        if not code:
            raise LitdeckError("The login was refused or cancelled at the provider.")
        try:
            person = await self._person(attempt, code)
        except (JoseError, ValueError, KeyError, TypeError):
            raise LitdeckError("The provider's answer did not pass its check. Log in again.") from None
        if not person.email or not person.email_verified:
            raise LitdeckError("The provider has not verified an e-mail address for you. Verify it there first.")
        # Outside ASCII, two different addresses can have the same lower case.
        if (email := person.email.lower() if person.email.isascii() else person.email) not in self._emails:
            raise LitdeckError(f"{person.email} may not use this litdeck. Ask whoever runs it to add the address.")
        return email, attempt.run

    async def _person(self, attempt: _Attempt, code: str) -> _Person:
        provider = await self._discover()
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": attempt.callback}
        form["code_verifier"], headers = attempt.verifier, {}
        if "client_secret_basic" in provider.token_endpoint_auth_methods_supported:
            pair = f"{quote(self._client, safe='')}:{quote(self._secret, safe='')}"
            headers["Authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
        else:
            form |= {"client_id": self._client, "client_secret": self._secret}
        tokens = _Tokens.model_validate(await _ask(provider.token_endpoint, headers, form))
        claims = jwt.decode(tokens.id_token, KeySet.import_key_set(await _ask(provider.jwks_uri)), _ALGORITHMS).claims
        jwt.JWTClaimsRegistry(
            leeway=_CLOCK_SLACK,
            iss={"essential": True, "value": provider.issuer},
            aud={"essential": True, "value": self._client},
            azp={"value": self._client},
            nonce={"essential": True, "value": attempt.nonce},
            exp={"essential": True},
        ).validate(claims)
        person = _Person.model_validate(claims)
        if "email_verified" not in claims and provider.userinfo_endpoint:
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            told = _Person.model_validate(await _ask(provider.userinfo_endpoint, bearer))
            return told if told.sub == person.sub else person
        return person

    async def _discover(self) -> _Discovery:
        try:
            provider = _Discovery.model_validate(await _ask(f"{self._issuer}/.well-known/openid-configuration"))
        except ValueError:
            provider = None
        if not provider or provider.issuer.rstrip("/") != self._issuer:
            raise LitdeckError("LITDECK_OIDC_ISSUER is not the issuer that the provider names. Tell whoever runs this.")
        return provider


async def _ask(url: str, headers: dict[str, str] | None = None, form: dict[str, str] | None = None) -> Any:
    if not is_protected(url):
        raise LitdeckError("The login provider names an address without HTTPS, which is not used.")
    try:
        async with (
            aiohttp.ClientSession(timeout=_TIMEOUT, headers=headers) as session,
            session.request("POST" if form else "GET", url, data=form, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise LitdeckError(f"The login provider refused (HTTP {response.status}). Log in again.")
            return await response.json(content_type=None)
    except (aiohttp.ClientError, TimeoutError):
        raise LitdeckError("The login provider does not answer. Try again later.") from None
