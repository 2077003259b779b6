"""The game as one file, which needs no Python. `portable.js` is the other end.

Every roll from every state is played here, and the page only looks them up. So it knows no rule.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from snl.engine.board import Board
from snl.engine.layouts import BOARDS
from snl.engine.moves import played
from snl.engine.rules import Rules
from snl.engine.step import State, lumped
from snl.files.records import fingerprint
from snl.files.writing import expanded, write_keeping
from snl.pictures.grid import Grid, steps
from snl.widgets.base import script
from snl.widgets.game import commentary, scenery
from snl.widgets.game.setups import Setup

MEGABYTES = 5  # of moves, in the whole page
_TOO_LARGE = (
    f"This game's moves take over {MEGABYTES} MB, which is too much for a phone. "
    "Use a smaller board or die, or play it with snl play."
)


def save_page(setup: Setup, path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The game goes in an .html file, and {path} is not one.")
    write_keeping(expanded(path), _page(setup))


def _page(setup: Setup) -> bytes:
    """It opens on `setup`, and has each built-in board that suits its rules and finds room."""
    finish, room = setup.rules.finish, MEGABYTES * 10**6
    finishes = ["overshoot", "exact" if finish == "overshoot" else finish]
    games, boards = {}, dict[str, Any]()

    def add(key: str, board: Board, finish: str) -> None:
        nonlocal room
        game = _game(replace(board, rules=replace(setup.rules, finish=finish)), room)
        games[f"{key} {finish}"], room = game, room - len(_json(game))
        boards[key] = boards.get(key) or _board(board)

    add(setup.board_key, setup.board, finish)
    for key, board in {setup.board_key: setup.board, **BOARDS}.items():
        for other in (each for each in finishes if f"{key} {each}" not in games):
            with suppress(ValueError):
                add(key, board, other)
    data = {
        "setup": {"board": setup.board_key, "players": ",".join(setup.players), "finish": finish},
        "finishes": finishes,
        "boards": boards,
        "games": games,
        "verdicts": [*commentary.VERDICTS.items()],
        "stuck": commentary.STUCK,
    }
    code = f"{script('game/portable.js')}\nopenPage({_json(data)});"
    inline = (
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;"""
        """ style-src 'unsafe-inline'; script-src 'unsafe-inline'" />"""
        f'<style>{scenery.STYLES}</style><script type="module">{code}</script>'
    )
    html = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return html.format(head=inline).encode()


def _json(value: object) -> str:
    """With no < in it, no name can end the script."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _board(board: Board) -> dict[str, Any]:
    grid, squares = Grid(board), range(board.size + 1)
    return {
        "table": scenery.of_board(board),
        "name": board.name or "Your board",
        "spots": [scenery.xy(grid.spot(square)) for square in squares],
        "jumps": {start: scenery.jump(grid, start, end) for start, end in board.jumps.items()},
        # For one to four tokens: how they queue off the board, and how they share square 1.
        "crowds": [[scenery.tokens(grid, [square] * n) for n in range(1, 5)] for square in (0, 1)],
    }


def _game(board: Board, room: int) -> dict[str, Any]:
    from snl.solving.solution import solve  # A served page starts without SciPy.

    rules, states = board.rules, []
    for state in _states(board, rules):
        states.append(state)
        if (room := room - len(_json(state))) < 0:
            raise ValueError(_TOO_LARGE)
    traps, weights = {*solve(board).traps}, rules.die.weights.values()
    return {
        "table": scenery.of_rules(rules),
        "key": fingerprint(board, rules),
        "chances": [weight / sum(weights) for weight in weights],
        "states": [state | {"trapped": state["square"] in traps} for state in states],
    }


def _states(board: Board, rules: Rules) -> Iterator[dict[str, Any]]:
    """Each state that rolls lead to, the start first, with a move for each face."""
    found = [State(rules.start)]
    numbers = {found[0]: 0}
    for state in found:
        moves = []
        for face in rules.die.faces if state.square < board.size else ():
            move, after = played(board, rules, state, face, 0)
            if (after := lumped(after, rules)) not in numbers:
                numbers[after] = len(found)
                found.append(after)
            words = commentary.told(move, board.size, rules).removeprefix("Player 1 ")
            route = steps(move, board.size), [start for start, _ in move.jumps], move.special
            moves.append([numbers[after], int(move.again), words, *route])
        where = commentary.whereabouts(state.square)
        yield {"square": state.square, "where": where, "waits": state.waits, "moves": moves}
