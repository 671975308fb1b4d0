"""`litdeck runs`."""

from pathlib import Path

from pydantic import BaseModel

from ..services.runs.library import Listing
from .console import open_console


class _Runs(BaseModel):
    runs: list[Listing]


def show_runs(listings: list[Listing], out: Path, as_json: bool) -> None:
    console = open_console()
    if as_json:
        print(_Runs(runs=listings).model_dump_json(ensure_ascii=True))
    elif not listings:
        console.print(f"There is no run in {out} yet. Try `litdeck demo`.")
    else:
        for listing in listings:
            console.print(listing.run.name, style="bold", end="  ")
            console.print(listing.state, style="green" if listing.state == "done" else "yellow")
            console.print(f"  {listing.question}")
