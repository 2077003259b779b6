"""The `snl` command and its arguments. Nothing heavy is imported here, so --help is instant."""

import io
import re
import signal
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pkgutil import resolve_name

from snl import __version__
from snl.cli.output import cause, say
from snl.engine.layouts import BOARDS
from snl.engine.rules import FINISHES, THIRDS
from snl.files.writing import expanded

BOARD = f"a board file, or one of {', '.join(BOARDS)}"
PICTURE = ".svg, .png or .pdf"
LESSONS = "1-3,mine.ipynb"
DEFAULT = "(default: %(default)s)"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit code: 0, or 1 for bad input. Bad usage exits with 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # An old console lacks many a board's letters.
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGHUP", "SIGTERM"):  # Tidy up as for Ctrl+C, unless told to ignore them.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *place, **more: say(message)
            return resolve_name(options.run)(options) or 0
    except KeyboardInterrupt:
        return 130
    except (ValueError, OSError) as error:
        say(cause(error))
        return 1


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, with the name of the command's function as `run`."""
    parser = _parser()
    if not arguments:
        parser.exit(2, parser.format_help())
    if arguments[0] != "lab":
        return parser.parse_args(arguments)
    parser.parse_known_args(arguments)  # --help need not wait for JupyterLab.
    options, others = parser.parse_known_args(_joined(arguments))
    return Namespace(**vars(options), jupyter=others)


def _joined(arguments: Sequence[str]) -> list[str]:
    """Jupyter's `--name value` as `--name=value`, so that the value is not taken for the folder."""
    from jupyterlab.labapp import LabApp

    joined = [arguments[0]]
    for argument in arguments[1:]:
        option = re.fullmatch(r"--([^=]+)", joined[-1])
        if option and option[1] not in LabApp.flags and not argument.startswith("-"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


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

    def command(run: str, about: str) -> ArgumentParser:
        """A command is named after its function."""
        name = run.partition(":")[2]
        parser = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        parser.set_defaults(run=f"snl.cli.{run}")
        return parser

    parser = command("notebooks:lab", "Copy the notebooks to a folder, and open the first.")
    add = parser.add_argument
    add("folder", metavar="DIR", type=expanded, nargs="?", default="snl-notebooks", help=DEFAULT)
    _server(parser, 8888)
    parser.epilog = "Nothing is overwritten. Other options, such as --browser, go to JupyterLab."

    parser = command("boards:play", "Serve the game on this computer, or write it as one file.")
    add = parser.add_argument
    add("board", metavar="BOARD", nargs="?", default="hillside", help=BOARD)
    add("--players", default="person,computer", help=f"one to four seats, or how many {DEFAULT}")
    add("-o", "--output", type=expanded, metavar="FILE", help="an .html file")
    _server(parser, 8866)
    _game(parser)

    parser = command("analysis:analyze", "Give the exact answers for one board or more.")
    add = parser.add_argument
    add("boards", metavar="BOARD", nargs="+", help=f"{BOARD}; or several")
    add("--players", type=int, default=1, metavar="N", help="add a race of N")
    add("--json", action="store_true", help="print JSON instead of a summary")
    add("--plot", type=expanded, metavar="FILE", help=f"save the distribution as {PICTURE}")
    _game(parser)

    parser = command("boards:draw", "Save a picture of a board, or a page to print.")
    add = parser.add_argument
    add("board", metavar="BOARD", help=BOARD)
    add("-o", "--output", type=expanded, metavar="FILE", required=True, help=PICTURE)
    _printing(parser)
    _game(parser)

    parser = command("designs:design", "Find a board with a given mean, or a class set.")
    add = parser.add_argument
    add("--ladders", type=int, default=8, metavar="N", help=DEFAULT)
    add("--snakes", type=int, default=8, metavar="N", help=DEFAULT)
    add("--mean", type=_mean, required=True, help="in turns: 30, or a range, 20-40")
    add("--tolerance", type=float, default=0.05, help=DEFAULT)
    add("--size", type=int, default=100, metavar="N", help=DEFAULT)
    add("--seed", type=int, metavar="N", help="to get the same boards again")
    add("--name", default="", help="the board's name")
    add("-o", "--output", type=expanded, metavar="PATH", help="a board file, picture or folder")

    sets = parser.add_argument_group("a set of boards, with an answer key, in the folder -o")
    add = sets.add_mutually_exclusive_group().add_argument
    add("--students", type=expanded, metavar="FILE", help="one for each name in text, CSV or xlsx")
    add("--count", type=int, metavar="N", help="N different ones, each with a PDF")
    _printing(parser, "printing, for a picture or a set")
    _rules(parser)
    parser.epilog = "With no -o, the board's file is printed."

    parser = command("notebooks:handout", "Write lessons with no outputs or solutions.")
    add = parser.add_argument
    add("folder", metavar="DIR", type=expanded, help="where they go; nobody's work is overwritten")
    add("--lessons", metavar=LESSONS, help="numbers (0 is the tour) or notebooks (default: all)")
    add("--install", metavar="REQUIREMENT", help="a wheel or git address to install snl from")
    add("--nbgrader", action="store_true", help="write source notebooks for nbgrader")

    parser = command("marking:mark", "Run students' notebooks, and write marks and feedback.")
    add = parser.add_argument
    add("downloads", metavar="DOWNLOAD", type=expanded, nargs="+", help="a folder, zip or notebook")
    add("--lessons", metavar=LESSONS, required=True, help="what was set")
    add("--students", type=expanded, metavar="FILE", required=True, help="names, or your gradebook")
    add("--column", metavar="HEADING", help="also write the totals for that gradebook's column")
    add("--scale", action="store_true", help="turn them into the maximum that it states")
    add("--no-sandbox", action="store_true", help="let the students' code run as you")
    add("-o", "--output", type=expanded, default="marks.csv", metavar="FILE", help=DEFAULT)
    add("--timeout", type=int, default=30, metavar="SECONDS", help=f"for each cell {DEFAULT}")

    parser = command("notebooks:run", "Run notebooks, and save them with their outputs.")
    add = parser.add_argument
    add("paths", metavar="NOTEBOOK", type=expanded, nargs="+", help="or a folder of notebooks")
    add("--fail-on-wrong", action="store_true", help='fail if a check says "wrong"')
    add("--require-right", action="store_true", help='fail unless every check says "right"')
    add("--timeout", type=int, default=600, metavar="SECONDS", help=f"for each cell {DEFAULT}")
    return top


def _game(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the board").add_argument
    add("--size", type=int, metavar="N", help="the last square, if the file does not say (100)")
    add("--miss-turn", metavar="SQUARES", help="squares that cost a turn, such as 13,57, or none")
    add("--roll-again", metavar="SQUARES", help="squares that earn another roll, or none")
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
