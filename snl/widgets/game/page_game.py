"""The game on a page of its own. `page.py` is the server around it, and `page.js` the other end."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from snl.widgets.game.match import Match
from snl.widgets.game.playable import Playable
from snl.widgets.game.setups import read_address

MEMORY_VERSION = 1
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
        if memory["version"] != MEMORY_VERSION:
            raise ValueError("It is another version's.")
        *earlier, game = map(Match.recalled, memory["games"])
        self._custom = memory["custom"] and read_address(memory["custom"])[0].board
        self._exact_finish = memory["exact_finish"]
        self._earlier.extend(earlier)
        self._switch_to(game)
