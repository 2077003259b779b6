"""What each command does. Its docstring is its help, and it imports only what it needs."""

import json
from argparse import Namespace
from pathlib import Path

from snl.engine.board import Board, headline
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import Rules
from snl.engine.values import counted, listed, whole
from snl.files.notation import RULE_NAMES, items, read_rule


def lab(options: Namespace) -> None:
    """Copy the notebooks to a folder, and open the first in JupyterLab."""
    from snl.cli.notebooks import copy_notebooks, open_lab

    port = _port(options)
    if copied := copy_notebooks(options.folder):
        print(f"Copied {counted(copied, 'notebook')} to {options.folder}.", flush=True)
    open_lab(options.folder, port, not options.no_browser, options.jupyter)


def play(options: Namespace) -> None:
    """Serve the game as a page on this computer."""
    from snl.widgets.game.page import serve
    from snl.widgets.game.setups import MAX_PLAYERS, checked_players

    board, rules, players = _board(options), _rules(options), items(options.players)
    if options.players.isdecimal():
        others = whole(int(options.players), "--players", 1, MAX_PLAYERS) - 1
        players = ["person", *["computer"] * others]
    seats, port = checked_players(players), _port(options)
    print(f"{headline(board)}.", flush=True)
    serve(board, rules, players=seats, port=port, open_browser=not options.no_browser)


def analyze(options: Namespace) -> None:
    """Give the exact answers for a board."""
    from snl.cli import report
    from snl.solving.solution import solve

    solution = solve(_board(options), _rules(options))
    race = solution.race(options.players) if options.players != 1 else None
    if options.json:
        text = json.dumps(report.figures(solution, race), indent=2, allow_nan=False)
    else:
        text = report.summary(solution, race)
    if options.plot:
        report.save_plot(race.rounds if race else solution.turns, options.plot)
    print(text)


def draw(options: Namespace) -> None:
    """Save a picture of a board, or a page to print."""
    from snl.pictures import drawing

    board = _board(options)
    picture = drawing.draw(board, grey=options.grey)
    picture.save(options.output, paper=options.paper, tally=options.tally)
    print(f"{headline(board)}. Saved {options.output}.")


def design(options: Namespace) -> None:
    """Find a tidy board with a given mean, or one for each group in a class."""
    from snl.cli import designs

    (designs.one if options.count is None else designs.class_set)(options, _rules(options))


def _board(options: Namespace) -> Board:
    """A built-in name comes first, so that a stray file cannot change what it means."""
    try:
        board = as_board(options.board)
    except ValueError:
        if not Path(options.board).exists():
            known = f"a built-in board ({listed(BOARDS, 'or')})"
            raise ValueError(f"{options.board!r} is neither a file nor {known}.") from None
        from snl.files.reader import read_board

        try:
            return read_board(options.board, size=options.size)
        except ValueError as error:
            raise ValueError(f"{options.board}: {error}") from None
    if options.size in (None, board.size):
        return board
    name = f"{board.name} on {options.size} squares"
    return Board(board.jumps, size=options.size, name=name)


def _rules(options: Namespace) -> Rules:
    chosen = {}
    for name in RULE_NAMES:
        if (text := getattr(options, name)) is not None:
            try:
                chosen[name] = read_rule(name, text)
            except ValueError as error:
                raise ValueError(f"--{name.replace('_', '-')}: {error}") from None
    return Rules(**chosen)


def _port(options: Namespace) -> int | None:
    return None if options.port is None else whole(options.port, "--port", 0, 65_535)
