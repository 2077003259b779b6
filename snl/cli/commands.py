"""What each command does. Its docstring is its help, and it imports only what it needs."""

import json
from argparse import Namespace

from snl.cli.games import chosen_game, chosen_rules, matches
from snl.cli.output import cause, say
from snl.engine.arguments import whole
from snl.engine.board import headline
from snl.engine.rules import changed
from snl.files.notation import items
from snl.progress import progress
from snl.words import counted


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

    (board, rules, origin), players = chosen_game(options.board, options), items(options.players)
    if options.players.isdecimal():
        others = whole(int(options.players), "--players", 1, MAX_PLAYERS) - 1
        players = ["person", *["computer"] * others]
    seats, port = checked_players(players), _port(options)
    print(f"{headline(board)}. {origin}".strip(), flush=True)
    serve(board, rules, players=seats, port=port, open_browser=not options.no_browser)


def analyze(options: Namespace) -> int:
    """Give the exact answers for a board, or a table of them for several."""
    from snl.cli import report

    names = [name for pattern in options.boards for name in matches(pattern)]
    if len(names) == 1:
        analysis = report.Analysis(names[0], options)
        if options.plot:
            analysis.save_plot(options.plot)
        print(_json(analysis.figures()) if options.json else analysis.summary())
        return 0
    if options.plot:
        raise ValueError(f"--plot is for one board, not {len(names)}.")
    found = []
    for name in progress(names, "Solving", len(names)):
        try:
            analysis = report.Analysis(name, options)
            found.append(analysis.figures() if options.json else analysis.row())
        except (ValueError, OSError) as error:  # One student's bad file must not cost the table.
            say(cause(error) if name in cause(error) else f"{name}: {error}")
    if found or options.json:
        print(_json(found) if options.json else report.table(found))
    return int(len(found) < len(names))


def draw(options: Namespace) -> None:
    """Save a picture of a board, or a page to print."""
    from snl.cli.printing import is_page, save_picture

    board, rules, origin = chosen_game(options.board, options)
    save_picture(options.output, [board], rules, options)
    print(*filter(None, [f"{headline(board)}.", origin, f"Saved {options.output}."]))
    if changed(rules) and not is_page(options.output, options):
        say("Only a page states the rules. For one, add --paper a4.")


def design(options: Namespace) -> None:
    """Find a tidy board with a given mean, or one for each student."""
    from snl.cli import designs

    is_single = options.count is None and options.students is None
    (designs.one if is_single else designs.class_set)(options, chosen_rules(options))


def _json(value: object) -> str:
    return json.dumps(value, indent=2, allow_nan=False)


def _port(options: Namespace) -> int | None:
    return None if options.port is None else whole(options.port, "--port", 0, 65_535)
