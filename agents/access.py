"""How the agents are let in to an XMPP server: as whom, and whether its certificate is checked."""

import secrets
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from slixmpp import JID, InvalidJID
from slixmpp.util.sasl.client import saslprep
from slixmpp.util.stringprep_profiles import StringPrepError

from ..config import Settings
from ..services.errors import BadInput
from .server import Address


@dataclass(frozen=True)
class Access:
    address: Address
    is_embedded: bool
    account: str | None = None  # with none, each agent registers one of its own
    password: str = field(default="", repr=False)
    authority: Path | None = None

    @classmethod
    def to(cls, address: Address, settings: Settings) -> "Access":
        """The account and the authority belong to the server that --xmpp names, and never go to the embedded one."""
        if not settings.xmpp:
            return cls(address, is_embedded=True)
        password = settings.xmpp_password.get_secret_value() if settings.xmpp_password else ""
        if bool(settings.xmpp_account) != bool(password):
            raise BadInput("Set both LITDECK_XMPP_ACCOUNT and LITDECK_XMPP_PASSWORD, or neither.")
        if settings.xmpp_ca:
            _check_authority(settings.xmpp_ca)
        account = _account(settings.xmpp_account) if settings.xmpp_account else None
        return cls(address, False, account, _usable(password), settings.xmpp_ca)

    @property
    def verifies(self) -> bool:
        return self.authority is not None or not self.address.is_loopback

    @property
    def domain(self) -> str:
        """What the server must serve, and its certificate name."""
        return self.account.partition("@")[2] if self.account else self.address.domain

    def credentials(self, name: str) -> tuple[str, str]:
        """The address and password of the agent called `name`, which no other run uses."""
        if self.account:
            return f"{self.account}/{name}", self.password
        return f"{name}@{self.domain}/agent", secrets.token_urlsafe(24)


def _account(text: str) -> str:
    try:
        jid = JID(text.strip())
        if jid.user and not jid.resource:
            return str(jid.bare)
    except InvalidJID:
        pass
    # Not quoted, as it may hold a password.
    raise BadInput("LITDECK_XMPP_ACCOUNT is not an account. Write NAME@DOMAIN, such as litdeck@example.org.")


def _usable(password: str) -> str:
    try:
        saslprep(password)
    except (StringPrepError, UnicodeError):
        raise BadInput("LITDECK_XMPP_PASSWORD holds a character that XMPP forbids, such as a line break.") from None
    return password


def _check_authority(file: Path) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadInput(f"Cannot use {file}: {cause}. Set LITDECK_XMPP_CA to a certificate in PEM format.") from error
