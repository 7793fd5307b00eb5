"""Refuses any request that does not come from the workbench's own page, in the browser of the user who started it."""

import secrets
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bigday_sim.base.files import MAX_FILE_SIZE, replacing, writing

MAX_BODY = MAX_FILE_SIZE + 10_000
"""A file, and the form around it."""
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
"""Nothing is fetched from elsewhere, and no other site may frame the page. NiceGUI needs inline scripts and eval."""
TOKEN_FILE, TOKEN_BYTES = "token", 24
REFUSAL = "To open the workbench, use the whole address that it printed in the terminal, with its token."


def token_in(folder: Path) -> str:
    """It outlasts a restart, so that a page which is open carries on."""
    with writing(path := folder / TOKEN_FILE):
        token = path.read_text("ascii", errors="replace") if path.exists() else ""
    if not (len(token) == 2 * TOKEN_BYTES and token.isalnum()):
        token = secrets.token_hex(TOKEN_BYTES)
    write_privately(path, token)
    return token


def write_privately(path: Path, text: str) -> None:
    with writing(path), replacing(path) as unfinished:
        unfinished.touch(mode=0o600)
        unfinished.write_text(text, encoding="utf-8")


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = TrustedHostMiddleware(app, ["127.0.0.1", "localhost"]), token
        self._cookie = f"workbench-{port}"  # A browser shares its cookies among all the ports of a host.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        brings_token = self._is_the_token(request.query_params.get("token"))

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"], headers["Referrer-Policy"] = POLICY, "same-origin"
                if brings_token:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        has_cookie = self._is_the_token(request.cookies.get(self._cookie))
        if not (brings_token or (has_cookie and _is_own_page(request.headers))):
            refusal = PlainTextResponse(REFUSAL, 403)
        elif "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > MAX_BODY:
            refusal = PlainTextResponse(f"A file may have at most {MAX_FILE_SIZE:,} bytes.", 413)
        else:
            await self._app(scope, receive, send_with_policy)
            return
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)

    def _is_the_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())


def _is_own_page(headers: Headers) -> bool:
    own_origin = f"http://{headers.get('host')}"
    is_from_here = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    return is_from_here and headers.get("origin", own_origin) == own_origin
