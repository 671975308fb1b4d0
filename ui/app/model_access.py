"""Which key and address a model chosen in the page may use."""

import re

from pydantic import SecretStr

from ...config import Settings
from ...services.errors import BadInput
from ...services.language.ollama import installed_models

# These sign in with the given key alone. Others, such as Bedrock, would fall back on the server's own credentials.
GUEST_PROVIDERS = ("openai", "anthropic", "gemini", "mistral", "deepseek", "groq", "openrouter", "xai")
_LOCAL = ("ollama", "ollama_chat")
_NAME = re.compile(r"\w[\w./:@+-]{0,199}", re.ASCII)
_KEY = re.compile(r"[!-~]{1,4096}")


def typed_key(key: str | SecretStr | None) -> SecretStr | None:
    text = (key.get_secret_value() if isinstance(key, SecretStr) else key or "").strip()
    if text and (not _KEY.fullmatch(text) or text.startswith("os.environ/")):  # LiteLLM's way to name a variable
        raise BadInput("That key holds a space or a character that no key has. Copy the key again.")
    return SecretStr(text) if text else None


def with_model(settings: Settings, model: str | None, key: SecretStr | None, *, guest: bool) -> Settings:
    """A guest is someone who logged in, and so is not known to own the server's keys."""
    model = (model or "").strip()
    if not model:
        return settings.model_copy(update={"model": None, "vision_model": None})
    if not _NAME.fullmatch(model) or "//" in model or ".." in model:
        raise BadInput("That is not a model's name. Give it as PROVIDER/NAME, such as ollama/llama3.2.")
    provider, _, name = model.partition("/")
    if provider in _LOCAL:
        key = None
    if model == settings.model:
        return settings.model_copy(update={"model_key": key or settings.model_key})
    if guest and provider in _LOCAL:
        if not {name, f"{name}:latest"} & set(installed_models()):
            raise BadInput(f"{model} is not installed on this server. Choose one from the list.")
    elif guest and (provider not in GUEST_PROVIDERS or not name):
        raise BadInput(f"This server does not offer {model}. Begin the name with one of: {', '.join(GUEST_PROVIDERS)}.")
    elif guest and not key:
        raise BadInput(f"{model} needs your own key on this server. Enter it; it is kept only until litdeck stops.")
    # The configured address and key belong to the configured provider, and go to no other.
    configured = settings.model.partition("/")[0] if settings.model else None if provider in _LOCAL else provider
    inherits = provider == configured and not guest
    return settings.model_copy(
        update={
            "model": model,
            "model_key": key or (settings.model_key if inherits else None),
            "model_url": settings.model_url if inherits else None,
            "vision_model": None if guest or not inherits else settings.vision_model,
        }
    )
