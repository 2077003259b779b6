"""The fewest rolls in which a person has won, for each layout and set of rules.

The runners-up are kept too, since one of them is the record once a better win is taken back.

The file is changed only under a lock, and replaced in one step. Trouble with it never raises:
the record is remembered in memory, and a notice says what happened. docs/playing.md gives the
format.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from snl.engine.board import Board, specials
from snl.engine.rules import Rules, changed
from snl.files.writing import expanded, free_name, write_atomically

VERSION = 2
LOCK_SECONDS = 10
MOST_WINS = 50  # that are kept for one layout and its rules

Wins = dict[str, list[int]]  # for each fingerprint, the rolls that its best wins took


def records_path() -> Path:
    """Where the records are kept: in `SNL_DATA_DIR`, or else in the user's data folder."""
    folder = os.environ.get("SNL_DATA_DIR") or user_data_path("snl", appauthor=False)
    return expanded(folder).absolute() / "records.json"


def fingerprint(board: Board, rules: Rules) -> str:
    """The key of a record. A board's name and columns do not change its game, so are left out.

    So are rules at their defaults, and special squares where there are none, so that a new rule
    will not orphan old records.
    """
    game = {"size": board.size, "jumps": [*board.jumps.items()]} | specials(board) | changed(rules)
    if "die" in game:
        game["die"] = [*rules.die.weights.items()]
    text = json.dumps(game, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


class _DamagedError(Exception):
    """The file is not a records file."""


class _NewerError(Exception):
    """The file belongs to a later version, which this one must leave alone."""


class Records:
    """The records file. Whatever goes wrong with it is added to `notices`, in words."""

    def __init__(self) -> None:
        self.path = records_path()
        self.notices: list[str] = []
        self._unsaved: Wins = {}

    def best(self, board: Board, rules: Rules) -> int | None:
        """The record in rolls, or None if nobody has won yet."""
        key = fingerprint(board, rules)
        try:
            saved = self._look()
        except (OSError, _DamagedError, _NewerError) as error:
            self._note("The records could not be read", error)
            saved = {}
        return min(_joined(saved, self._unsaved).get(key, []), default=None)

    def submit(self, board: Board, rules: Rules, rolls: int) -> int | None:
        """Keep a win. Return the record that stood before."""
        key = fingerprint(board, rules)
        before = self._change(lambda wins: _joined(wins, {key: [rolls]}))
        return min(before.get(key, []), default=None)

    def withdraw(self, board: Board, rules: Rules, rolls: int) -> None:
        """Undo a `submit`."""
        key = fingerprint(board, rules)

        def without(wins: Wins) -> Wins:
            left = [*wins.get(key, [])]
            with suppress(ValueError):
                left.remove(rolls)
            return wins | {key: left}

        self._change(without)

    def _change(self, edit: Callable[[Wins], Wins]) -> Wins:
        """Save the edited wins, and return them as they were."""
        saved = {}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock(LOCK_SECONDS):
                saved = self._read_or_set_aside()
                before = _joined(saved, self._unsaved)
                after = {key: wins for key, wins in edit(before).items() if wins}
                if after != saved:
                    text = json.dumps({"version": VERSION, "records": after})
                    write_atomically(self.path, f"{text}\n".encode())
            self._unsaved = {}
        except (OSError, _NewerError) as error:
            self._note("The records could not be saved", error)
            with suppress(OSError, _DamagedError, _NewerError):
                saved = self._read()
            before = _joined(saved, self._unsaved)
            self._unsaved = edit(self._unsaved)
        return before

    def _look(self) -> Wins:
        if not self.path.exists():
            return {}  # Looking creates nothing.
        # Readers lock too, because Windows cannot replace a file that is being read.
        with suppress(OSError), self._lock(1):
            return self._read_or_set_aside()
        return self._read()  # A read-only folder has no room for a lock.

    def _lock(self, seconds: float) -> FileLock:
        return FileLock(self.path.with_suffix(".lock"), timeout=seconds)

    def _read(self) -> Wins:
        try:
            content = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (ValueError, RecursionError):
            content = None
        match content:
            case {"version": int(version)} if version > VERSION:
                raise _NewerError("it was written by a newer version of snl")
            case {"version": 1, "records": dict(records)} if _are_rolls([*records.values()]):
                return {key: [rolls] for key, rolls in records.items()}
            case {"version": 2, "records": dict(wins)} if all(map(_are_rolls, wins.values())):
                return wins
        raise _DamagedError("it is damaged")

    def _read_or_set_aside(self) -> Wins:
        try:
            return self._read()
        except _DamagedError:
            aside = self.path.rename(free_name(self.path, "-damaged-"))
            self.notices.append(f"The records file was damaged, so it was set aside as {aside}.")
            return {}

    def _note(self, what: str, error: Exception) -> None:
        why = getattr(error, "strerror", None) or error
        if isinstance(error, Timeout):
            why = "another program holds its lock"
        self.notices.append(f"{what} ({self.path}: {why}). You can go on playing.")


def _are_rolls(wins: object) -> bool:
    return isinstance(wins, list) and all(type(rolls) is int and rolls > 0 for rolls in wins)


def _joined(one: Wins, other: Wins) -> Wins:
    return one | {key: sorted(one.get(key, []) + wins)[:MOST_WINS] for key, wins in other.items()}
