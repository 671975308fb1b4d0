"""Typed settings: flags over the environment (LITDECK_*) over .env over defaults."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"

Strictness = Literal["loose", "normal", "strict"]


class Settings(BaseSettings):
    """What belongs to the machine and its user. What belongs to one review is in its run.json."""

    model_config = SettingsConfigDict(env_prefix="LITDECK_", env_ignore_empty=True, extra="ignore", frozen=True)

    out: Path = Path("knowledge_bases")
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("litdeck") / "cache")
    model_dir: Path = Field(default_factory=lambda: user_cache_path("litdeck") / "models")
    plans_dir: Path | None = None
    cache_mb: int = Field(default=5000, ge=0)

    xmpp: str | None = None
    xmpp_account: str | None = None  # NAME@DOMAIN, which all agents share
    xmpp_password: SecretStr | None = None
    xmpp_ca: Path | None = None  # the authority that signed the server's certificate, if the system does not know it
    cluster: str | None = None  # a Dask scheduler
    qdrant_url: str | None = None
    qdrant_key: SecretStr | None = None

    max_papers: int = Field(default=10, ge=1, le=1000)
    strictness: Strictness = "normal"
    search_budget: int = Field(default=40, ge=1)  # requests to the sources, for one run
    slides: int = Field(default=15, ge=5, le=200)
    citation_style: str = "apa"

    model: str | None = None
    vision_model: str | None = None
    model_url: str | None = None
    model_key: SecretStr | None = None
    model_timeout: float = Field(default=180, gt=0)
    model_context: int = Field(default=8192, ge=2048)
    model_concurrency: int = Field(default=4, ge=1)
    budget: float | None = Field(default=None, ge=0, allow_inf_nan=False)  # US dollars, for one run's model calls

    embedding_model: str = DEFAULT_EMBEDDING_MODEL
    pdf_reader: Literal["geometry", "docling"] = "geometry"
    judge: Literal["model", "local"] = "model"

    openalex_url: str = "https://api.openalex.org"
    openalex_key: SecretStr | None = None
    arxiv_url: str | None = None  # stands for both arxiv.org and its query host
    europepmc_url: str = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    tavily_url: str = "https://api.tavily.com"
    tavily_key: SecretStr | None = None

    download_timeout: float = Field(default=90, gt=0)
    max_file_mb: int = Field(default=200, ge=1)
    parse_timeout: float = Field(default=180, gt=0)

    ui_url: str | None = None  # the app's address as browsers see it, when a proxy stands in front
    ui_passwords: SecretStr | None = None
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_emails: str | None = None

    @property
    def has_login(self) -> bool:
        return bool(self.ui_passwords or self.oidc_issuer)

    @field_validator("out", "cache_dir", "model_dir", "plans_dir", "xmpp_ca")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator(
        "model_url", "openalex_url", "arxiv_url", "europepmc_url", "tavily_url", "qdrant_url", "ui_url", "oidc_issuer"
    )
    @classmethod
    def _require_web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url := url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an address such as http://localhost:8080")
        return url.rstrip("/")
