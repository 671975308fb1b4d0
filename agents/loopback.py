"""A lean XMPP client, which loads no certificate authorities where it verifies no certificate."""

import ssl
from functools import partialmethod
from typing import Any

import spade.agent
from slixmpp.xmlstream import XMLStream
from spade.xmpp_client import XMPPClient


class _LeanClient(XMPPClient):  # type: ignore[misc]
    def register_plugin(self, plugin: str, *args: Any, **kwargs: Any) -> None:
        if plugin != "xep_0363":  # file uploads
            super().register_plugin(plugin, *args, **kwargs)

    def session_start(self, event: Any) -> None:
        """Agents need no roster, and announce themselves."""


def _client(jid: Any, password: str, verify_security: bool, auto_register: bool) -> Any:
    """SPADE passes no TLS context on, and slixmpp's own takes 0.07 s to make for each agent."""
    stream: Any = XMLStream
    plain = stream.__init__
    if not verify_security:
        stream.__init__ = partialmethod(plain, ssl_context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    try:
        return _LeanClient(jid, password, verify_security, auto_register)
    finally:
        stream.__init__ = plain


def skip_authorities_on_loopback() -> None:
    spade.agent.XMPPClient = _client
