"""The commands' arguments. Nothing heavy is imported here, so --help is instant."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from snl import __version__
from snl.cli import commands, teacher
from snl.engine.layouts import BOARDS
from snl.engine.rules import FINISHES, THIRDS
from snl.files.paths import expanded

BOARD = f"a board file, or one of {', '.join(BOARDS)}"


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, with the command's function as `run`, and with ~ expanded in every path."""
    parser = _parser()
    if not arguments:
        parser.exit(2, parser.format_help())
    if arguments[0] == "lab":
        options, options_for_jupyter = parser.parse_known_args(_joined(arguments))
        options.jupyter = options_for_jupyter
    else:
        options = parser.parse_args(arguments)
    return Namespace(**{name: _at_home(value) for name, value in vars(options).items()})


def _at_home(value: object) -> object:
    if isinstance(value, list):
        return [*map(_at_home, value)]
    return expanded(value) if isinstance(value, Path) else value


def _joined(arguments: Sequence[str]) -> list[str]:
    """Jupyter's `--name value` as `--name=value`, so that the value is not taken for the folder."""
    joined = [arguments[0]]
    for argument in arguments[1:]:
        if not argument.startswith("-") and _takes_a_value(joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _takes_a_value(argument: str) -> bool:
    if not re.fullmatch(r"--[^=]+", argument) or argument in ("--no-browser", "--help"):
        return False
    from jupyterlab.labapp import LabApp

    return argument[2:] not in LabApp.flags


def _mean(text: str) -> tuple[float, float]:
    """The lowest and highest mean: the two ends of a range, or one number twice."""
    ends = re.fullmatch(r"([\d.]+?) *(?:-|–|\.\.) *([\d.]+)", text)
    try:
        low, high = sorted(map(float, ends.groups() if ends else (text, text)))
    except ValueError:
        raise ArgumentTypeError(f"must be like 30 or 20-40, not {text!r}") from None
    return low, high


def _parser() -> ArgumentParser:
    top = ArgumentParser("snl", description="Snakes and Ladders as a probability laboratory.")
    top.add_argument("--version", action="version", version=f"snl {__version__}")
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[Namespace], int | None]) -> ArgumentParser:
        about = run.__doc__
        parser = subparsers.add_parser(
            run.__name__, help=about, description=about, allow_abbrev=False
        )
        parser.set_defaults(run=run)
        return parser

    lab = command(commands.lab)
    lab.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        default=Path("snl-notebooks"),
        help="where the notebooks go; none is ever overwritten (default: %(default)s)",
    )
    _server(lab, 8888)
    lab.epilog = "Any other option, such as --browser firefox, goes to JupyterLab."

    play = command(commands.play)
    play.add_argument("board", metavar="BOARD", nargs="?", default="hillside", help=BOARD)
    play.add_argument(
        "--players",
        default="person,computer",
        help="one to four seats, or a number: a person, then computers (default: %(default)s)",
    )
    _server(play, 8866)
    _game(play)

    analyze = command(commands.analyze)
    analyze.add_argument("boards", metavar="BOARD", nargs="+", help=f"{BOARD}; or several")
    analyze.add_argument("--players", type=int, default=1, metavar="N", help="add a race of N")
    analyze.add_argument("--json", action="store_true", help="print JSON instead of a summary")
    analyze.add_argument(
        "--plot", type=Path, metavar="FILE", help="save the distribution as .png, .svg or .pdf"
    )
    _game(analyze)

    draw = command(commands.draw)
    draw.add_argument("board", metavar="BOARD", help=BOARD)
    draw.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=True, help=".svg, .png or .pdf"
    )
    _printing(draw)
    _game(draw)

    design = command(commands.design)
    for kind in ("ladders", "snakes"):
        design.add_argument(f"--{kind}", type=int, default=8, metavar="N", help="(default: 8)")
    design.add_argument("--mean", type=_mean, required=True, help="in turns: 30, or a range, 20-40")
    design.add_argument("--tolerance", type=float, default=0.05, help="(default: %(default)s)")
    design.add_argument("--size", type=int, default=100, metavar="N", help="(default: 100)")
    design.add_argument("--seed", type=int, metavar="N", help="to get the same boards again")
    design.add_argument("--name", default="", help="the board's name")
    sets = design.add_mutually_exclusive_group()
    sets.add_argument(
        "--students",
        type=Path,
        metavar="FILE",
        help="a list of names (text, CSV or xlsx): make a board for each in the folder -o, "
        "with one PDF and an answer key",
    )
    sets.add_argument(
        "--count",
        type=int,
        metavar="N",
        help="make N different boards in the folder -o, each with a PDF, and an answer key",
    )
    design.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="a board file, a picture, or a set's folder (default: print the file)",
    )
    _printing(design, "printing, for a picture or a set")
    _rules(design)

    teacher.add_commands(subparsers)
    return top


def _game(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the board").add_argument
    add("--size", type=int, metavar="N", help="the last square, if the file does not say (100)")
    add("--miss-turn", metavar="SQUARES", help="squares that cost a turn, such as 13,57, or none")
    add("--roll-again", metavar="SQUARES", help="squares that earn another roll, or none")
    parser.add_argument("--plain-rules", action="store_true", help="leave out a file's rules")
    _rules(parser, "Each overrides the board file's. FACES may be none.")


def _server(parser: ArgumentParser, port: int) -> None:
    parser.add_argument("--port", type=int, help=f"(default: {port}, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _printing(parser: ArgumentParser, title: str = "printing") -> None:
    add = parser.add_argument_group(title).add_argument
    add("--paper", type=str.lower, choices=["a4", "letter"], help="fill a page (a PDF: a4)")
    add("--grey", "--gray", action="store_true", help="for a printer without colour")
    add("--tally", action="store_true", help="add a table for recording ten games")
    add("--note", default="", metavar="TEXT", help="a few lines to print under the board")


def _rules(parser: ArgumentParser, about: str | None = None) -> None:
    add = parser.add_argument_group("rules", about).add_argument
    add("--finish", choices=[*FINISHES], help="what a roll too big does (default: overshoot)")
    add("--die", help="sides (8), a sum of dice (2d6), or faces and weights (1:1,2:1,6:3)")
    add("--start", metavar="SQUARE", help="where tokens start (default: 0, off the board)")
    add("--enter-on", metavar="FACES", help="faces that let a token onto the board, such as 1,6")
    add("--again-on", metavar="FACES", help="faces that roll again, such as 6")
    add("--third-in-a-row", choices=[*THIRDS, "none"], help="what a turn's third such face costs")
    add("--chain-jumps", action=BooleanOptionalAction, help="take jump after jump")
