"""The game alone in a browser, served to this machine only. `page.js` is the other end.

The page is three fixed files. Its script then opens a WebSocket, and only that starts a game.
"""

import asyncio
import errno
import json
import socket
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.routing import HostMatches
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from snl.engine.arguments import one_of
from snl.widgets.base import script
from snl.widgets.game.match import Match
from snl.widgets.game.playable import Playable
from snl.widgets.game.scenery import STYLES
from snl.widgets.game.setups import Setup, read_address

MEMORY_VERSION = 2
LONGEST_ADDRESS = 30_000  # well within the 64 kB that servers allow a request's headers


class PageGame(Playable):
    """A game whose one view is at the end of `post`, and not of a Jupyter kernel.

    It lasts as long as its connection. So each change goes out with a memory of the games so far,
    which the tab keeps, and hands to a new PageGame after a reload, Back or a restart.
    """

    def __init__(
        self, query: str, default: str, memory: str | None, post: Callable[[str], object]
    ) -> None:
        self._post, self._is_ready = post, False
        super().__init__(*read_address(query, default))
        self.close()  # ipywidgets would hold on to it for ever, for a kernel that is not there.
        try:
            if memory:
                self._recall(json.loads(memory))
        except (ValueError, TypeError, LookupError):
            self._notices.append("This tab’s last game could not be read, so a new one has begun.")
        self._is_ready = True
        self._show(table=True)

    def hear(self, request: dict[str, Any]) -> None:
        """Do what the view asks, and reply."""
        problem = self._answer(request["action"], **request["details"])
        self._post(json.dumps({"answers": request["id"], "problem": problem}))

    def _show(self, table: bool = False) -> None:
        if self._is_ready:
            traits = {"_table": self._describe_table()} if table else {}
            traits["_state"] = self._describe_state()
            fits = len(traits["_state"]["address"]) <= LONGEST_ADDRESS
            self._post(json.dumps({"traits": traits, "fits": fits, "memory": self._memory()}))

    def _memory(self) -> str:
        return json.dumps(
            {
                "version": MEMORY_VERSION,
                "games": [game.remembered() for game in (*self._earlier, self._game)],
                "custom": self._custom and replace(self._setup, board=self._custom).address(),
                "exact_finish": self._exact_finish,
            }
        )

    def _recall(self, memory: dict[str, Any]) -> None:
        one_of(memory["version"], "the version", range(1, MEMORY_VERSION + 1))
        games = [*map(Match.recalled, memory["games"])]
        *earlier, game = games
        if memory["version"] == 1:  # Records then kept the better of two wins. Undo needs both.
            for won in games:
                if won.submitted and won.beaten:
                    self._records.submit(won.board, won.rules, max(won.submitted, won.beaten))
        self._custom = memory["custom"] and read_address(memory["custom"])[0].board
        self._exact_finish = memory["exact_finish"]
        self._earlier.extend(earlier)
        asked = self._setup
        self._switch_to(game)
        if all((each.board, each.rules) != (asked.board, asked.rules) for each in games):
            self._start(asked)  # The bare address stands for another game than it did.


HOST = "127.0.0.1"
# Another site could point a name of its own at this machine, and so pass for this one.
HOST_NAMES = r"(127\.0\.0\.1|localhost|\[::1\])"
USUAL_PORTS = range(8866, 8886)
MAX_OPEN_GAMES = 40
FULL = f"{MAX_OPEN_GAMES} games are open, the most that snl play allows. Close one to start this."
TRY_AGAIN_LATER = 1013  # a WebSocket's closing code

# The browser itself then loads nothing from elsewhere, and lets no other site frame the page.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)


def serve(setup: Setup, port: int | None, open_browser: bool) -> None:
    """Print the game's address, and serve it until interrupted.

    With no `port` the first free one from 8866 is taken; with 0, any free one.
    """
    address = setup.address()

    async def run(listener: socket.socket) -> None:
        HTTPServer(application(address)).add_socket(listener)
        query = address if len(address) <= LONGEST_ADDRESS else ""
        link = f"http://{HOST}:{listener.getsockname()[1]}/{query}"
        print(f"Play at {link}\nPress Ctrl+C to stop.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        await asyncio.Event().wait()

    with _listen(port) as listener, suppress(KeyboardInterrupt):
        listener.setblocking(False)
        asyncio.run(run(listener))


def application(default: str) -> Application:
    """The page and its socket. An address with no set-up stands for `default`."""
    page = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    head = '<link rel="stylesheet" href="game.css" /><script type="module" src="game.js"></script>'
    routes: list[Any] = [
        ("/", _File, {"kind": "html", "text": page.format(head=head)}),
        (r"/game\.css", _File, {"kind": "css", "text": STYLES}),
        (r"/game\.js", _File, {"kind": "javascript", "text": script("game/page.js")}),
        ("/socket", _GameSocket, {"default": default, "open_games": set()}),
    ]
    return Application([(HostMatches(HOST_NAMES), routes)], log_function=lambda _: None)


class _File(RequestHandler):
    def initialize(self, kind: str, text: str) -> None:
        self.kind, self.text = kind, text

    def get(self) -> None:
        self.set_header("Content-Type", f"text/{self.kind}; charset=utf-8")
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("X-Frame-Options", "SAMEORIGIN")
        self.set_header("Cache-Control", "no-cache")
        self.write(self.text)


class _GameSocket(WebSocketHandler):
    """One tab's game. Tornado refuses a socket that another site's page opens."""

    def initialize(self, default: str, open_games: set[RequestHandler]) -> None:
        self.default, self.open_games = default, open_games
        self.game: PageGame | None = None
        self.loop = asyncio.get_running_loop()
        self.worker = ThreadPoolExecutor(1)  # so that a slow solve holds up no other tab

    async def on_message(self, message: str | bytes) -> None:
        if not self.game and len(self.open_games) >= MAX_OPEN_GAMES:
            return self.close(TRY_AGAIN_LATER, FULL)
        self.open_games.add(self)
        self.set_nodelay(True)
        with suppress(asyncio.CancelledError):  # by Ctrl+C, which Tornado would log as an error
            await self.loop.run_in_executor(self.worker, self.hear, json.loads(message))

    def hear(self, request: dict[str, Any]) -> None:
        if self.game:
            self.game.hear(request)
        else:
            self.game = PageGame(request["query"], self.default, request["memory"], self.post)

    def post(self, message: str) -> None:
        with suppress(RuntimeError):  # Ctrl+C has closed the loop.
            self.loop.call_soon_threadsafe(self.write_if_open, message)

    def write_if_open(self, message: str) -> None:
        with suppress(WebSocketClosedError):  # The tab may close at any moment.
            self.write_message(message).add_done_callback(asyncio.Future.exception)

    def on_close(self) -> None:
        self.open_games.discard(self)
        self.worker.shutdown(wait=False)


def _listen(wanted: int | None) -> socket.socket:
    for port in [*USUAL_PORTS, 0] if wanted is None else [wanted]:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            why = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
    raise ValueError(f"The game cannot be served on port {port}: {why}. Choose another port.")
