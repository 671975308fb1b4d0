"""Logging one client in, over TLS only, or saying why that failed and what to do about it."""

import asyncio
import contextlib
import os
import ssl
from typing import Any

from slixmpp.exceptions import IqError, IqTimeout
from slixmpp.stanza import StreamFeatures

from .access import Access

_GREETING_SECONDS = 15
_UNREGISTER_SECONDS = 2
_USE_AN_ACCOUNT = "Set LITDECK_XMPP_ACCOUNT and LITDECK_XMPP_PASSWORD to an account on it."
_CHECK_THE_ADDRESS = "Check that it runs and takes XMPP clients there, or leave out --xmpp to use the embedded one."
_OUT_OF_DATE = (9, 10)  # OpenSSL's codes
_WRONG_NAME = (62, 64)


class Refused(Exception):
    """Its text is the cause, then the way out."""


def unanswered(access: Access, cause: str) -> Refused:
    way_out = "Try again when the machine is less busy." if access.is_embedded else _CHECK_THE_ADDRESS
    return Refused(f"{cause.rstrip('.')}. {way_out}")


class Login:
    """In place of SPADE's, which dials the account's domain, retries for ever and hides the cause of a refusal."""

    def __init__(self, client: Any, access: Access) -> None:
        self._client = client
        self._access = access
        self._greeted = False
        self._registered = False
        self._outcome: asyncio.Future[Refused | None] = asyncio.get_running_loop().create_future()

    async def complete(self) -> None:
        client, access = self._client, self._access
        client.ca_certs = access.authority
        client.add_filter("in", self._check_offer)
        if not access.account:
            client.unregister_feature("register", client["xep_0077"].order)
            client.register_feature("register", self._register, order=client["xep_0077"].order)
        for event, handler in {
            "session_start": lambda _: self._end(None),
            "connection_failed": self._on_lost,
            "disconnected": self._on_lost,
            "ssl_invalid_chain": self._on_lost,
            "stream_error": self._on_stream_error,
            "failed_auth": self._on_failed_auth,
            "failed_all_auth": lambda _: self._refuse("it offers no login by password. Check its configuration."),
        }.items():
            client.add_event_handler(event, handler)
        client.connect(access.address.host, access.address.port)
        await asyncio.wait([self._outcome], timeout=_GREETING_SECONDS)
        if not self._greeted and not access.is_embedded:
            self._end(unanswered(access, f"no answer within {_GREETING_SECONDS} s"))
        if refusal := await self._outcome:
            raise refusal

    async def unregister(self) -> None:
        """Remove an account that was made for this run from a server that outlives it."""
        client = self._client
        # pyjabber, which gives itself away by choosing its own resource, never answers this request.
        if self._registered and client.is_connected() and client.boundjid == client.requested_jid and client.bound:
            with contextlib.suppress(IqError, IqTimeout):
                await client["xep_0077"].cancel_registration(timeout=_UNREGISTER_SECONDS)

    def _end(self, refusal: Refused | None) -> None:
        if not self._outcome.done():
            self._outcome.set_result(refusal)
            if refusal:
                self._client.abort()

    def _refuse(self, text: str) -> None:
        self._end(Refused(text))

    def _refuse_plain_text(self) -> None:
        self._refuse(f"it offers no TLS, so no password was sent. Give it a certificate for {self._access.domain}.")

    def _check_offer(self, stanza: Any) -> Any:
        """Drops an offer that must not be taken up, so that no password follows it."""
        if not isinstance(stanza, StreamFeatures) or self._client.authenticated:
            return stanza
        self._greeted = True
        offered, encrypted = stanza["features"], isinstance(self._client.socket, ssl.SSLObject)
        if not encrypted and "starttls" not in offered:
            self._refuse_plain_text()
        elif encrypted and not self._access.account and "register" not in offered:
            self._refuse(f"it does not let the agents register. {_USE_AN_ACCOUNT}")
        return None if self._outcome.done() else stanza

    async def _register(self, _: Any) -> None:
        if self._client.authenticated:
            return
        request = self._client.Iq(stype="set")
        request["register"]["username"] = self._client.requested_jid.user
        request["register"]["password"] = self._client.password
        try:
            await request.send()
            self._registered = True
        except (IqError, IqTimeout) as error:
            self._refuse(f"it does not let the agents register ({error.condition}). {_USE_AN_ACCOUNT}")

    def _on_failed_auth(self, failure: Any) -> None:
        if self._client["feature_mechanisms"].mech.name.endswith("-PLUS"):
            return  # it may be the channel binding that failed, and the next mechanism has none
        if account := self._access.account:
            way_out = "Check LITDECK_XMPP_ACCOUNT and LITDECK_XMPP_PASSWORD."
            self._refuse(f"it refused the account {account} or its password ({failure['condition']}). {way_out}")
        else:
            self._refuse(f"it refused an agent that had just registered. {_USE_AN_ACCOUNT}")

    def _on_stream_error(self, error: Any) -> None:
        if error["condition"] == "host-unknown":
            way_out = "Set LITDECK_XMPP_ACCOUNT to NAME@DOMAIN, with a domain that it serves."
            self._refuse(f"it does not serve the domain {self._access.domain}. {way_out}")
        elif error["condition"] == "undefined-condition" and not self._greeted:
            # Prosody, when it insists on TLS and has no certificate to offer it with.
            self._refuse_plain_text()
        else:
            self._end(unanswered(self._access, f"it closed the connection ({error['condition']})"))

    def _on_lost(self, cause: object) -> None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            self._refuse(_distrust(cause, self._access.domain))
        elif isinstance(cause, ssl.SSLError):
            self._refuse(f"TLS failed ({cause.reason}). Check its certificate for {self._access.domain}.")
        elif isinstance(cause, OSError) and cause.errno:
            self._end(unanswered(self._access, os.strerror(cause.errno).lower()))
        elif isinstance(cause, str) and "DNS" in cause:
            self._end(unanswered(self._access, "no host has that name"))
        elif isinstance(cause, OSError) and not self._greeted:  # each of the host's addresses failed
            self._end(unanswered(self._access, "nothing answers there"))
        else:
            self._end(unanswered(self._access, "it closed the connection"))


def _distrust(error: ssl.SSLCertVerificationError, domain: str) -> str:
    if error.verify_code in _OUT_OF_DATE:
        return f"its {error.verify_message}. Renew it, or check this machine's clock."
    if error.verify_code in _WRONG_NAME:
        return f"its certificate is not for {domain}. Give it one that is, or check LITDECK_XMPP_ACCOUNT."
    way_out = "Set LITDECK_XMPP_CA to the certificate of the authority that signed it."
    return f"its certificate is not trusted ({error.verify_message}). {way_out}"
