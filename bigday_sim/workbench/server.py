"""Starting the workbench, on this computer alone."""

import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI
from nicegui import ui

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.base.files import user_path
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.loading.registry import find_bot
from bigday_sim.studies.common.arguments import game_count, main_count, player_counts
from bigday_sim.workbench.guard import Guard
from bigday_sim.workbench.pages.layout import draw_page
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.user_files import UserFiles
from bigday_sim.workbench.verdicts import Verdicts
from bigday_sim.workbench.workbench import Workbench

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765


def serve(
    rules: Path | None,
    cards: Path | None,
    port: int | None,
    open_browser: bool,
    *,
    players: str | None = None,
    games: str | None = None,
    check: str | None = None,
) -> None:
    """Print the address, and answer until Ctrl-C."""
    counts = player_counts(players or BIG_DAY.players, BIG_DAY)
    verdicts = Verdicts(counts, main_count(counts, BIG_DAY), game_count(games) if games else None, check)
    if check:
        find_bot(check, BIG_DAY)
    files = UserFiles(rules and user_path(rules), cards and user_path(cards))
    with _listen(port) as listening, Project.opened(files) as project:
        bench, port = Workbench(project, verdicts), int(listening.getsockname()[1])

        def page(tab: str = "") -> None:
            draw_page(bench, tab)

        app = FastAPI(openapi_url=None)
        ui.run_with(
            app,
            root=page,
            title="bigday-sim workbench",
            favicon="🎲",
            language="en-US",
            tailwind=False,
            reconnect_timeout=30,
            show_welcome_message=False,
        )
        address = f"http://{LOOPBACK}:{port}"
        print(f"The workbench is at {address}", flush=True)
        print(f"It keeps your work in {project.folder}. Press Ctrl-C to stop it.", flush=True)
        if open_browser:  # on a thread, since a browser in the terminal does not return
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        config = uvicorn.Config(Guard(app, address), ws="wsproto", log_level="warning", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listening])


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, whole_number("--port", port or 0, 0, 65535)))
    except OSError:
        raise InputError(f"--port {port} is in use, or is not allowed; name another, or leave it out.") from None
