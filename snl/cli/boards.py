"""`snl play` and `snl draw`, and the board and rules that any command's flags choose."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from snl.cli.output import save, say
from snl.engine.arguments import prefixed, whole
from snl.engine.board import SPECIALS, Board, headline
from snl.engine.layouts import as_board
from snl.engine.rules import changed
from snl.files.board_file import read_board
from snl.files.notation import RULE_NAMES, amended, items, read_field
from snl.files.writing import expanded
from snl.pictures import drawing
from snl.pictures.printout import Printout
from snl.words import listed


def play(options: Namespace) -> None:
    """Serve the game, or write it as one file. No other command waits for these imports."""
    from snl.widgets.game.page import serve
    from snl.widgets.game.portable import save_page
    from snl.widgets.game.setups import MAX_SEATS, Setup

    (board, origin), players = chosen_board(options.board, options), items(options.players)
    if options.players.isdecimal():
        others = whole(int(options.players), "--players", 1, MAX_SEATS) - 1
        players = ["person", *["computer"] * others]
    setup, port = Setup(board, board.rules, tuple(players)), chosen_port(options)
    print(f"{headline(board)}. {origin}".strip(), flush=True)
    if options.output:
        save_page(setup, options.output)
        print(f"Saved {options.output}.")
    else:
        serve(setup, port, not options.no_browser)


def draw(options: Namespace) -> None:
    board, origin = chosen_board(options.board, options)
    save_picture(options.output, [board], options)
    print(*filter(None, [f"{headline(board)}.", origin, f"Saved {options.output}."]))
    is_page = options.paper or options.tally or options.note
    if changed(board.rules) and not is_page and options.output.suffix.lower() != ".pdf":
        say("Only a page states the rules. For one, add --paper a4.")


def save_picture(path: Path, boards: list[Board], options: Namespace, jumps: bool = False) -> None:
    """Save a picture of a board, or a PDF with a page for each of several."""
    printout = Printout(options.paper, options.tally, None, options.note, jumps)
    drawings = [drawing.draw(board, grey=options.grey) for board in boards]
    save(path, drawing.file_content(path, drawings, printout))


def chosen_port(options: Namespace) -> int | None:
    return None if options.port is None else whole(options.port, "--port", 0, 65_535)


def chosen_board(name: str, options: Namespace) -> tuple[Board, str]:
    """The board called `name` with the flags applied, and a sentence if its file has rules."""
    board, flags = _stored(name, options.size), given_flags(options, RULE_NAMES)
    overridden = f", with your {listed(map(_flag, flags))}" if flags else ""
    origin = f"The rules are those in {name}{overridden}." if changed(board.rules) else ""
    with prefixed(origin):
        rules = amended(board.rules, flags)
        return replace(board, rules=rules, **given_flags(options, SPECIALS)), origin


def _stored(name: str, size: int | None) -> Board:
    """A built-in name comes first, so that a stray file cannot change what it means."""
    try:
        board = as_board(name)
    except ValueError as unknown:
        if not expanded(name).exists():
            raise ValueError(f"There is no file {name}. {unknown}") from None
        with prefixed(f"{name}:"):
            return read_board(name, size=size)
    if size is None or size == board.size:
        return board
    return Board(board.jumps, size=size, name=f"{board.name} on {size} squares")


def given_flags(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of those flags that were given."""
    values = {}
    for name in names:
        if (given := getattr(options, name)) is not None:
            text = str(given).lower()
            with prefixed(f"{_flag(name)}:"):
                values[name] = read_field(name, "" if text == "none" else text)
    return values


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
