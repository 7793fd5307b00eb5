"""Starting the workbench, on this computer alone."""

import socket
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.loading.registry import find_bot
from bigday_sim.studies.common.arguments import game_count, player_counts
from bigday_sim.workbench.guard import Guard, token_in, write_privately
from bigday_sim.workbench.pages.layout import draw_page
from bigday_sim.workbench.pages.widgets import TICK_SECONDS
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.user_files import UserFiles
from bigday_sim.workbench.verdicts import Judging
from bigday_sim.workbench.workbench import Workbench

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765
FILE_SECONDS = 1


def serve(
    files: UserFiles,
    port: int | None,
    open_browser: bool,
    *,
    players: str | None = None,
    games: str | None = None,
    check: str | None = None,
    bots: Sequence[str] = (),
) -> None:
    """Print the address, and answer until Ctrl-C."""
    game = files.find_game()
    counts = player_counts(players, game) if players else ()
    judging = Judging(counts, game_count(games) if games else None, check, files.game)
    for bot in filter(None, [check, *bots]):
        find_bot(bot, game)
    with (
        _listen(port) as listening,
        Project.opened(files) as project,
        closing(Workbench(project, judging, bots)) as bench,
    ):
        port, token = int(listening.getsockname()[1]), token_in(project.folder)
        site = _site(bench, sha256(token.encode()).hexdigest()[:12])
        address = f"http://{LOOPBACK}:{port}/?token={token}"
        print(f"The workbench is at {address}", flush=True)
        print(f"It keeps your work in {project.folder}. Press Ctrl-C to stop it.", flush=True)
        if open_browser:
            _open(address, project.folder)
        config = uvicorn.Config(
            Guard(site, token, port), ws="wsproto", log_level="warning", timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listening])


def _site(bench: Workbench, name: str) -> FastAPI:
    """`name` tells a browser this work from any other that is served at the same address."""

    def page(tab: str = "") -> None:
        draw_page(bench, tab, name)

    site = FastAPI(openapi_url=None)
    # Until it has started, NiceGUI holds every object there is, which breaks a tuple that another thread is building.
    app.on_startup(bench.start)
    app.timer(TICK_SECONDS, bench.look)
    app.timer(FILE_SECONDS, bench.look_at_files)
    app.on_shutdown(bench.close)
    ui.run_with(
        site,
        root=page,
        title="bigday-sim workbench",
        favicon="🎲",
        language="en-US",
        tailwind=False,
        reconnect_timeout=30,
        show_welcome_message=False,
    )
    return site


def _open(address: str, folder: Path) -> None:
    """Other users can read a browser's command line, so the token goes by way of a private file."""
    write_privately(page := folder / "open.html", f'<meta http-equiv="refresh" content="0;url={address}">')
    # It needs a thread, since a browser in the terminal does not return.
    Thread(target=webbrowser.open, args=(page.resolve().as_uri(),), daemon=True).start()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, whole_number("--port", port or 0, 0, 65535)))
    except OSError:
        raise InputError(f"--port {port} is in use, or is not allowed; name another, or leave it out.") from None
