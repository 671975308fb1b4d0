"""`litdeck ui`: taking the address, putting the app together behind its guard, and stopping it cleanly."""

import asyncio
import contextlib
import errno
import gc
import itertools
import logging
import os
import signal
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...config import Settings
from ...services.errors import BadInput, LitdeckError
from ...services.language.ollama import is_loopback
from .accounts import check_access

if TYPE_CHECKING:
    from gradio import Blocks
    from starlette.types import ASGIApp

    from .studio import Studio

FIRST_PORT = 7860
_PORTS_TRIED = 20
_WARM_UP_AFTER = 2.0  # seconds, so that importing the agents does not slow the first page


def serve(settings: Settings, host: str, port: int | None) -> None:
    """Until Ctrl-C or SIGTERM, after which every run can be resumed."""
    host = host.strip().strip("[]")
    check_access(settings, host)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        name = f"[{host}]" if ":" in host else host
        address = settings.ui_url or f"http://{name}:{listener.getsockname()[1]}"
        print(f"litdeck is at {address}  (Ctrl-C stops it)", flush=True)
        if settings.has_login and not is_loopback(host) and not address.startswith("https:"):
            print("Logins and keys travel unencrypted. Put an HTTPS proxy in front; see docs/serving.md.", flush=True)
        gc.disable()  # the imports make no garbage, and searching them for it takes a third of the start
        from .studio import Studio

        with Studio(settings) as studio:
            app = build_app(studio, host)
            gc.freeze()
            gc.enable()
            asyncio.run(_answer(app, listener, studio))
    print("Stopped. Unfinished reviews can be resumed from the library.")


def listen(host: str, port: int | None) -> socket.socket:
    """With no port, the first free one from FIRST_PORT. A browser that comes early waits in the socket's queue."""
    for tried in itertools.count():
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host, FIRST_PORT + tried if port is None else port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = (error.strerror or str(error)).partition(" (while")[0]
                raise BadInput(f"Cannot listen on {host}: {cause}. Check --host and --port.") from None
            if port is not None or tried == _PORTS_TRIED:
                break
    raise BadInput(f"Port {port or FIRST_PORT} is in use, perhaps by another litdeck. Choose another with --port.")


def build_app(studio: "Studio", host: str, build: "Callable[[Studio], Blocks] | None" = None) -> "ASGIApp":
    """`build` makes the page, if it is not litdeck's own."""
    _take_over_gradio_settings(studio)
    import gradio
    from fastapi import FastAPI
    from starlette.responses import PlainTextResponse

    from . import look
    from .downloads import download_routes
    from .guard import Guard
    from .login import Login
    from .page import build_page
    from .uploads import MAX_UPLOAD_MB

    page = (build or build_page)(studio)
    page.analytics_enabled = page.api_open = False
    for event in page.fns.values():
        event.api_visibility = "private"
    login = Login(studio.settings)
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(LitdeckError, lambda _, error: PlainTextResponse(str(error), 404))
    app.include_router(download_routes(studio))
    app.include_router(login.routes())
    gradio.mount_gradio_app(
        app,
        page,
        "/",
        server_name=host,
        root_path=studio.settings.ui_url,
        auth_dependency=(lambda request: request.state.user) if studio.settings.has_login else None,
        max_file_size=f"{MAX_UPLOAD_MB}mb",
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        pwa=False,
        mcp_server=False,
        theme=look.THEME,
        css=look.CSS,
        head=look.HEAD,
    )
    return Guard(app, studio.settings, host, studio.uploads, login.user_of)


def _take_over_gradio_settings(studio: "Studio") -> None:
    """Variables set for other Gradio apps could share this one, open folders or switch on its editor."""
    for name in [name for name in os.environ if name.startswith("GRADIO_")]:
        del os.environ[name]
    os.environ.update(
        GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(studio.uploads.folder), HF_HUB_DISABLE_TELEMETRY="1"
    )


async def _answer(app: "ASGIApp", listener: socket.socket, studio: "Studio") -> None:
    import uvicorn

    config = uvicorn.Config(app, log_level="error", ws="none", server_header=False, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    # An open tab holds a stream that never ends, so the wait for requests is short, and cutting them is no error.
    logging.getLogger("uvicorn.error").addFilter(lambda _: not server.should_exit)
    asyncio.get_running_loop().call_later(_WARM_UP_AFTER, studio.engine.warm_up)
    await server.serve([listener])
    if not server.started:
        raise LitdeckError("The app's server did not start; the cause is above.")
