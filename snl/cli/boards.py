"""The commands about boards. Each has its help as a docstring, and imports only what it needs."""

import glob
import json
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from snl.cli.output import cause, is_page, save_picture, say
from snl.engine.arguments import whole
from snl.engine.board import SPECIALS, Board, headline
from snl.engine.layouts import BOARDS, as_board
from snl.engine.rules import PLAIN, changed
from snl.files.notation import RULE_NAMES, amended, items, read_rule
from snl.files.writing import expanded
from snl.progress import progress
from snl.words import listed


def play(options: Namespace) -> None:
    """Serve the game as a page on this computer, or write it as one file."""
    from snl.widgets.game.page import serve
    from snl.widgets.game.portable import save_page
    from snl.widgets.game.setups import MAX_SEATS, Setup

    (board, origin), players = chosen_board(options.board, options), items(options.players)
    if options.players.isdecimal():
        others = whole(int(options.players), "--players", 1, MAX_SEATS) - 1
        players = ["person", *["computer"] * others]
    setup, port = Setup.of(board, None, players), chosen_port(options)
    print(f"{headline(board)}. {origin}".strip(), flush=True)
    if options.output:
        save_page(setup, options.output)
        print(f"Saved {options.output}.")
    else:
        serve(setup, port, not options.no_browser)


def analyze(options: Namespace) -> int:
    """Give the exact answers for a board, or a table of them for several."""
    from snl.cli.analysis import Analysis, table

    names = [name for pattern in options.boards for name in matches(pattern)]
    if len(names) == 1:
        analysis = Analysis(names[0], *chosen_board(names[0], options), options.players)
        if options.plot:
            analysis.save_plot(options.plot)
        print(_json(analysis.figures()) if options.json else analysis.summary())
        return 0
    if options.plot:
        raise ValueError(f"--plot is for one board, not {len(names)}.")
    found = []
    for name in progress(names, "Solving", len(names)):
        try:
            analysis = Analysis(name, *chosen_board(name, options), options.players)
            found.append(analysis.figures() if options.json else analysis.row())
        except (ValueError, OSError) as error:  # One student's bad file must not cost the table.
            say(cause(error) if name in cause(error) else f"{name}: {error}")
    if found or options.json:
        print(_json(found) if options.json else table(found))
    return int(len(found) < len(names))


def draw(options: Namespace) -> None:
    """Save a picture of a board, or a page to print."""
    board, origin = chosen_board(options.board, options)
    save_picture(options.output, [board], options)
    print(*filter(None, [f"{headline(board)}.", origin, f"Saved {options.output}."]))
    if changed(board.rules) and not is_page(options.output, options):
        say("Only a page states the rules. For one, add --paper a4.")


def design(options: Namespace) -> None:
    """Find a tidy board with a given mean, or one for each student."""
    from snl.cli import designs

    is_single = options.count is None and options.students is None
    rules = amended(PLAIN, _flags(options, RULE_NAMES))
    (designs.one if is_single else designs.class_set)(options, rules)


def chosen_port(options: Namespace) -> int | None:
    return None if options.port is None else whole(options.port, "--port", 0, 65_535)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, allow_nan=False)


def chosen_board(name: str, options: Namespace) -> tuple[Board, str]:
    """The board called `name` with the flags applied, and a sentence if its file has rules."""
    board, flags = _stored(name, options.size), _flags(options, RULE_NAMES)
    overridden = f", with your {listed(map(_flag, flags))}" if flags else ""
    origin = f"The rules are those in {name}{overridden}." if changed(board.rules) else ""
    try:
        rules = amended(board.rules, flags)
        return replace(board, rules=rules, **_flags(options, SPECIALS)), origin
    except ValueError as error:
        raise ValueError(f"{origin} {error}".strip()) from None


def matches(name: str) -> list[str]:
    """The files that a pattern stands for, since not every shell expands one. Or just `name`."""
    path = expanded(name)
    return [name] if path.exists() else sorted(glob.glob(str(path))) or [name]  # noqa: PTH207


def _stored(name: str, size: int | None) -> Board:
    """A built-in name comes first, so that a stray file cannot change what it means."""
    try:
        board = as_board(name)
    except ValueError:
        return _read(name, size)
    if size is None or size == board.size:
        return board
    return Board(board.jumps, size=size, name=f"{board.name} on {size} squares")


def _read(name: str, size: int | None) -> Board:
    from snl.files.board_file import read_board

    if not expanded(name).exists():
        known = f"a built-in board ({listed(BOARDS, 'or')})"
        raise ValueError(f"{name!r} is neither a file nor {known}.")
    try:
        return read_board(name, size=size)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _flags(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of those flags that were given."""
    values = {}
    for name in names:
        if (given := getattr(options, name)) is not None:
            text = str(given).lower()
            # Squares are written as faces are.
            reader = "again_on" if name in SPECIALS else name
            try:
                values[name] = read_rule(reader, "" if text == "none" else text)
            except ValueError as error:
                raise ValueError(f"{_flag(name)}: {error}") from None
    return values


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
