"""The only routes by which anything from a run folder reaches a browser."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from .desk import Desk
from .outputs import output_path, write_zip
from .studio import Studio

_REPORT = "report.html"
_TEXT = "text/plain; charset=utf-8"
_SHOWN = {".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_SHOWN |= dict.fromkeys((".md", ".txt", ".json", ".jsonl", ".csv", ".bib", ".ris"), _TEXT)
_INERT = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'"
# Without allow-same-origin, the report's script has no cookie and no way into the app.
_SANDBOX = (
    "sandbox allow-scripts allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox; default-src 'none'; "
    "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; form-action 'none'; frame-ancestors 'self'"
)
_PICTURE = {"Cache-Control": "private, max-age=60"}


def download_routes(studio: Studio) -> APIRouter:
    router = APIRouter(prefix="/runs/{name}")

    def desk_of(request: Request) -> Desk:
        return studio.desk_of(request.state.user)

    @router.get("/files/{relative:path}")
    def file(desk: Annotated[Desk, Depends(desk_of)], name: str, relative: str, download: bool = False) -> Response:
        path = output_path(desk.folder(name), relative)
        kind = "text/html; charset=utf-8" if relative == _REPORT else _SHOWN.get(path.suffix.lower())
        return FileResponse(
            path,
            media_type=kind or "application/octet-stream",
            filename=path.name,
            content_disposition_type="inline" if kind and not download else "attachment",
            headers={"Content-Security-Policy": _SANDBOX if relative == _REPORT else _INERT},
        )

    @router.get("/zip")
    def everything(desk: Annotated[Desk, Depends(desk_of)], name: str) -> Response:
        archive = studio.scratch / f"{secrets.token_hex(8)}.zip"
        write_zip(desk.folder(name), archive)
        return FileResponse(archive, filename=f"{name}.zip", background=BackgroundTask(archive.unlink))

    @router.get("/slides/{number:int}.png")
    def slide(desk: Annotated[Desk, Depends(desk_of)], name: str, number: int) -> Response:
        return Response(desk.slide_picture(name, number), media_type="image/png", headers=_PICTURE)

    @router.get("/quotes/{claim}.png")
    def quote(desk: Annotated[Desk, Depends(desk_of)], name: str, claim: str, close_up: bool = False) -> Response:
        return Response(desk.quote_picture(name, claim, close_up), media_type="image/png", headers=_PICTURE)

    @router.get("/cited/{paper}/{page:int}.png")
    def cited(
        desk: Annotated[Desk, Depends(desk_of)], name: str, paper: str, page: int, quote: str, close_up: bool = False
    ) -> Response:
        picture = desk.cited_picture(name, paper, page, quote, close_up)
        return Response(picture, media_type="image/png", headers=_PICTURE)

    return router
