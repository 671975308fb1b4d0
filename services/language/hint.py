"""One line for a run with no model: what a model would add, and how to set one."""

import os

from ...config import Settings
from .ollama import installed_models

_GAIN = (
    "No language model is set, so claims are quoted. One would answer the question with a synthesis across the papers"
)
_MODEL_FOR_KEY = {
    "OPENAI_API_KEY": "openai/gpt-5.4-mini",
    "ANTHROPIC_API_KEY": "anthropic/claude-haiku-4-5",
    "GEMINI_API_KEY": "gemini/gemini-flash-latest",
    "MISTRAL_API_KEY": "mistral/mistral-small-latest",
    "DEEPSEEK_API_KEY": "deepseek/deepseek-flash-latest",
    "GROQ_API_KEY": "groq/openai/gpt-oss-120b",
    "OPENROUTER_API_KEY": "openrouter/openai/gpt-5.4-mini",
}


def model_hint(settings: Settings) -> str:
    """Names a running Ollama or a provider's key, and uses neither."""
    if settings.model_url:
        return f"{_GAIN}: LITDECK_MODEL_URL is set, so add --model openai/NAME or --model ollama/NAME."
    ways = [f"Ollama is running, so add --model ollama/{name}" for name in installed_models()[:1]]
    ways += [f"{key} is set, so add --model {model}" for key, model in _MODEL_FOR_KEY.items() if os.environ.get(key)][
        :1
    ]
    return f"{_GAIN}: {'; or '.join(ways) or 'add --model NAME, such as ollama/llama3.2 or openai/gpt-5.4-mini'}."
