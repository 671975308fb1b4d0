"""Who may log in, as the settings say, and whether they say enough for the address."""

import re
from urllib.parse import urlsplit

from ...config import Settings
from ...services.errors import BadInput
from ...services.language.ollama import is_loopback

SHORTEST_PASSWORD = 10
_OIDC = ("oidc_issuer", "oidc_client_id", "oidc_client_secret", "oidc_emails")


def passwords_of(settings: Settings) -> dict[str, str]:
    """By name, in lower case."""
    passwords: dict[str, str] = {}
    entries = re.split(r"[,\n]", settings.ui_passwords.get_secret_value()) if settings.ui_passwords else []
    for number, entry in enumerate(filter(str.strip, entries), 1):
        name, _, password = (part.strip() for part in entry.partition(":"))
        if not name or len(password) < SHORTEST_PASSWORD or name.lower() in passwords:
            raise BadInput(
                f"Entry {number} of LITDECK_UI_PASSWORDS is not valid. Write NAME:PASSWORD, with commas between users, "
                f"each name once, and passwords of at least {SHORTEST_PASSWORD} characters with no comma."
            )
        passwords[name.lower()] = password
    return passwords


def emails_of(settings: Settings) -> set[str]:
    emails = set(re.findall(r"[^\s,;]+", (settings.oidc_emails or "").lower()))
    if odd := sorted(email for email in emails if not re.fullmatch(r"[^@*]+@[^@*]+", email)):
        raise BadInput(f"“{odd[0]}” in LITDECK_OIDC_EMAILS is not an e-mail address. List each address in full.")
    return emails


def is_protected(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname or ""))


def check_access(settings: Settings, host: str) -> None:
    missing = [name for name in _OIDC if not getattr(settings, name)]
    if missing and len(missing) < len(_OIDC):
        raise BadInput(f"Logging in with OIDC also needs LITDECK_{missing[0].upper()}; see docs/serving.md.")
    if settings.oidc_issuer and not is_protected(settings.oidc_issuer):
        raise BadInput("LITDECK_OIDC_ISSUER must begin with https://.")
    public = urlsplit(settings.ui_url or "http://localhost")
    if public.path or public.query:
        raise BadInput("LITDECK_UI_URL must have no path. Give litdeck a host name or a port of its own.")
    anyone = bool(passwords_of(settings)) | bool(emails_of(settings))
    if settings.has_login and not anyone:
        raise BadInput("The login's settings name nobody. Fill in LITDECK_UI_PASSWORDS or LITDECK_OIDC_EMAILS.")
    for name in (host, public.hostname or ""):
        if not anyone and not is_loopback(name):
            raise BadInput(
                f"Other people could reach litdeck at {name or 'every address'}, so it needs a login. Set "
                "LITDECK_UI_PASSWORDS=NAME:PASSWORD or the LITDECK_OIDC_ settings; see docs/serving.md."
            )
