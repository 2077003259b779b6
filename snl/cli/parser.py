"""The commands' arguments. Nothing heavy is imported here, so --help is instant."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from snl import __version__
from snl.cli import commands, teacher
from snl.engine.layouts import BOARDS
from snl.engine.rules import FINISHES, THIRDS


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, with the command's function as `run`."""
    parser = _parser()
    if not arguments:
        parser.exit(2, parser.format_help())
    if arguments[0] != "lab":
        return parser.parse_args(arguments)
    options, others = parser.parse_known_args(arguments)
    return Namespace(**vars(options), jupyter=others)


def _parser() -> ArgumentParser:
    top = ArgumentParser("snl", description="Snakes and Ladders as a probability laboratory.")
    top.add_argument("--version", action="version", version=f"snl {__version__}")
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[Namespace], None]) -> ArgumentParser:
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
    lab.epilog = "Any other --name=value goes to JupyterLab."

    play = command(commands.play)
    _board(play, default="hillside")
    play.add_argument(
        "--players",
        default="person,computer",
        help="one to four seats, or a number: a person, then computers (default: %(default)s)",
    )
    _server(play, 8866)
    _rules(play)

    analyze = command(commands.analyze)
    _board(analyze)
    analyze.add_argument("--players", type=int, default=1, metavar="N", help="add a race of N")
    analyze.add_argument("--json", action="store_true", help="print JSON instead of a summary")
    analyze.add_argument(
        "--plot", type=Path, metavar="FILE", help="save the distribution as .png, .svg or .pdf"
    )
    _rules(analyze)

    draw = command(commands.draw)
    _board(draw)
    draw.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=True, help=".svg, .png or .pdf"
    )
    _printing(draw)

    design = command(commands.design)
    for kind in ("ladders", "snakes"):
        design.add_argument(f"--{kind}", type=int, default=8, metavar="N", help="(default: 8)")
    design.add_argument("--mean", type=float, required=True, help="the target, in turns")
    design.add_argument("--tolerance", type=float, default=0.05, help="(default: %(default)s)")
    design.add_argument("--size", type=int, default=100, metavar="N", help="(default: 100)")
    design.add_argument("--seed", type=int, metavar="N", help="to get the same boards again")
    design.add_argument("--name", default="", help="the board's name")
    design.add_argument(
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
        help="a board file or a picture (default: print the file)",
    )
    _printing(design, "printing, for a picture or with --count")
    _rules(design)

    teacher.add_commands(subparsers)
    return top


def _board(parser: ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "board",
        metavar="BOARD",
        nargs="?" if default else None,
        default=default,
        help=f"a board file, or one of {', '.join(BOARDS)}",
    )
    parser.add_argument(
        "--size", type=int, metavar="N", help="the last square, if the file does not say (100)"
    )


def _server(parser: ArgumentParser, port: int) -> None:
    parser.add_argument("--port", type=int, help=f"(default: {port}, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _printing(parser: ArgumentParser, title: str = "printing") -> None:
    add = parser.add_argument_group(title).add_argument
    add("--paper", type=str.lower, choices=["a4", "letter"], help="fill a page (a PDF: a4)")
    add("--grey", "--gray", action="store_true", help="for a printer without colour")
    add("--tally", action="store_true", help="add a table for recording ten games")


def _rules(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--finish", choices=[*FINISHES], help="what a roll too big does (default: overshoot)")
    add("--die", help="sides (8), a sum of dice (2d6), or faces and weights (1:1,2:1,6:3)")
    add("--start", metavar="SQUARE", help="where tokens start (default: 0, off the board)")
    add("--enter-on", metavar="FACES", help="faces that let a token onto the board, such as 1,6")
    add("--again-on", metavar="FACES", help="faces that roll again, such as 6")
    add("--third-in-a-row", choices=[*THIRDS], help="what a turn's third such face costs")
    add("--chain-jumps", action="store_const", const="true", help="take jump after jump")
