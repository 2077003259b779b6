"""The fewest rolls in which a person has won, for each layout and set of rules.

The runners-up are kept too, since one of them is the record once a better win is taken back.

The file is changed only under a lock, and replaced in one step. Trouble with it never raises:
the record is remembered in memory, and a notice says what happened. docs/playing.md gives the
format.
"""

import errno
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from snl.engine.board import Board, specials
from snl.engine.rules import Rules, changed
from snl.files.writing import expanded, free_name, write_atomically

VERSION = 2
LOCK_SECONDS = 3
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


class Records:
    """The records file. Whatever goes wrong with it is added to `notices`, in words."""

    def __init__(self) -> None:
        self.path = records_path()
        self.notices: list[str] = []
        self._unsaved: list[tuple[str, int, bool]] = []  # key, rolls, and whether the win stands

    def best(self, board: Board, rules: Rules) -> int | None:
        """The record in rolls, or None if nobody has won yet."""
        return min(self._wins().get(fingerprint(board, rules), []), default=None)

    def submit(self, board: Board, rules: Rules, rolls: int, stands: bool = True) -> int | None:
        """Keep a win, or take back one that no longer `stands`. Return the best other win."""
        self._unsaved.append((key := fingerprint(board, rules), rolls, stands))
        wins = self._wins().get(key, [])
        return min(wins[1:] if stands and wins[0] == rolls else wins, default=None)

    def _wins(self) -> Wins:
        """All the wins. Any that are unsaved are saved now, if they can be."""
        if not (self._unsaved or self.path.exists()):
            return {}  # Looking creates nothing.
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Readers lock too, because Windows cannot replace a file that is being read.
            with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS):
                wins = self._amended(self._read())
                if self._unsaved:
                    text = json.dumps({"version": VERSION, "records": wins})
                    write_atomically(self.path, f"{text}\n".encode())
                    self._unsaved = []
                return wins
        except OSError as error:
            why = "another program holds its lock" if isinstance(error, Timeout) else error.strerror
            notice = f"The records could not be saved ({self.path}: {why}). You can go on playing."
            if self._unsaved and notice not in self.notices:
                self.notices.append(notice)
        with suppress(OSError):  # A read-only folder has no room for a lock, but can be read.
            return self._amended(self._read())
        return self._amended({})

    def _amended(self, wins: Wins) -> Wins:
        for key, rolls, stands in self._unsaved:
            if stands:
                wins[key] = sorted([*wins.get(key, []), rolls])[:MOST_WINS]
            elif rolls in wins.get(key, []):
                wins[key].remove(rolls)
        return {key: own for key, own in wins.items() if own}

    def _read(self) -> Wins:
        try:
            content = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except (ValueError, RecursionError):
            content = None
        match content:
            case {"version": int(version)} if version > VERSION:
                raise OSError(errno.EPERM, "it was written by a newer version of snl")
            case {"version": 1, "records": dict(records)} if _are_rolls([*records.values()]):
                return {key: [rolls] for key, rolls in records.items()}
            case {"version": 2, "records": dict(wins)} if all(map(_are_rolls, wins.values())):
                return wins
        aside = self.path.rename(free_name(self.path, "-damaged-"))
        self.notices.append(f"The records file was damaged, so it was set aside as {aside}.")
        return {}


def _are_rolls(wins: object) -> bool:
    return isinstance(wins, list) and all(type(rolls) is int and rolls > 0 for rolls in wins)
