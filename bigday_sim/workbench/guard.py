"""Refuses any request that does not come from the workbench's own page."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bigday_sim.base.files import MAX_FILE_SIZE

MAX_BODY = MAX_FILE_SIZE + 10_000
"""A file, and the form around it."""
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
"""Nothing is fetched from elsewhere, and no other site may frame the page. NiceGUI needs inline scripts and eval."""


class Guard:
    def __init__(self, app: ASGIApp, address: str) -> None:
        self._app, self._address = TrustedHostMiddleware(app, ["127.0.0.1", "localhost"]), address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = POLICY
            await send(message)

        if scope["type"] == "lifespan" or not (refusal := self._refusal(Headers(scope=scope))):
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        own_origin = f"http://{headers.get('host')}"
        is_own_page = headers.get("origin", own_origin) == own_origin
        is_own_page &= headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not is_own_page:
            return PlainTextResponse(f"Type {self._address} into the address bar to open the workbench.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY:
            return PlainTextResponse(f"A file may have at most {MAX_FILE_SIZE:,} bytes.", 413)
        return None
