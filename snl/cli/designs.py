"""What `snl design` makes: one board, or a class set with its answer key."""

import re
from argparse import Namespace
from dataclasses import replace
from typing import Any

from snl import designing
from snl.classroom.notebooks import is_clutter
from snl.classroom.roster import read_roster
from snl.cli.boards import given_flags, save_picture
from snl.cli.output import save, say
from snl.engine.arguments import generator, whole
from snl.engine.board import Board, headline
from snl.engine.rules import PLAIN, Rules
from snl.files.board_file import board_text
from snl.files.notation import RULE_NAMES, amended
from snl.files.writing import csv_bytes, file_stem
from snl.pictures.drawing import ENDINGS
from snl.progress import progress
from snl.solving.solution import solve
from snl.words import counted, figure, settled

KEY, PAGES = "answers.csv", "boards.pdf"
# A board's file may have any ending but one that promises another format.
OTHER_FORMATS = re.compile(
    r"\.(jpe?g|gif|bmp|tiff?|webp|heic|e?ps|xls[xmb]?|docx?|pptx?|od[stp]|numbers|rtf|[ct]sv"
    r"|json|ya?ml|xml|html?|ipynb|py|zip)"
)


def design(options: Namespace) -> None:
    rules = amended(PLAIN, given_flags(options, RULE_NAMES))
    (_one if options.count is None and options.students is None else _class_set)(options, rules)


def _one(options: Namespace, rules: Rules) -> None:
    """Print the board's file, or save it, or print it and save its picture."""
    path = options.output
    suffix = path.suffix.lower() if path else ""
    if OTHER_FORMATS.fullmatch(suffix):
        raise ValueError(f"{path} cannot be written. End it in .toml, or in .svg, .png or .pdf.")
    if suffix not in ENDINGS and (options.paper or options.grey or options.tally or options.note):
        raise ValueError("--paper, --grey, --tally and --note are for a picture, such as -o b.pdf.")
    mean = {rules: sum(options.mean) / 2}
    board = replace(designing.design(mean=mean, **_search(options)), name=options.name)
    if suffix in ENDINGS:
        save_picture(path, [board], options)
    if suffix in ENDINGS or path is None:
        print(board_text(board), end="")
        return
    save(path, board_text(board).encode())
    found = solve(board).turns.mean()
    print(f"{headline(board)}, with a mean of {figure(found)} turns. Saved {path}.")


def _class_set(options: Namespace, rules: Rules) -> None:
    """Fill a new folder with the boards' files, their pages and the answer key."""
    folder = options.output
    present = folder.iterdir() if folder and folder.exists() else ()
    if folder is None or not all(is_clutter(path.relative_to(folder)) for path in present):
        raise ValueError("A set of boards needs a new or empty folder. Name one with -o.")
    roster = read_roster(options.students) if options.students else None
    for note in roster.notes()[1:] if roster else ():
        say(note)
    students = roster.names() if roster else []
    boards = _named(_boards(len(students) or options.count, options, rules), students, options.name)

    folder.mkdir(parents=True, exist_ok=True)
    if students:
        save_picture(folder / PAGES, [*boards.values()], options, jumps=True)
        print(f"Print {folder / PAGES}. Its pages run from {students[0]} to {students[-1]}.")
    else:
        for stem, board in progress(boards.items(), "Printing", len(boards)):
            save_picture(folder / f"{stem}.pdf", [board], options, jumps=True)
    for stem, board in boards.items():
        save(folder / f"{stem}.toml", board_text(board).encode())
    save(folder / KEY, csv_bytes(_answer_key(boards, students, rules)))
    print(f"Saved {counted(len(boards), 'board')} and {KEY} in {folder}.")


def _boards(count: int, options: Namespace, rules: Rules) -> list[Board]:
    """Different boards. In a range of means each has a share of its own, in no telling order."""
    (low, high), search = options.mean, _search(options)
    if not low < high:
        return designing.design_many(count, mean={rules: low}, **search)
    share = (high - low) / whole(count, "count", 1, designing.MAX_BOARDS)
    rng = generator(options.seed)
    search |= {"rng": rng, "tolerance": min(options.tolerance, 0.49 * share)}
    means = progress(low + share * (rng.permutation(count) + 0.5), "Designing", count)
    return [designing.design(mean={rules: mean}, **search) for mean in means]


def _search(options: Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("ladders", "snakes", "size", "tolerance")}
    return given | {"rng": options.seed}


def _named(boards: list[Board], students: list[str], title: str) -> dict[str, Board]:
    """The boards, named after their students or else numbered, by the stems of their files."""
    named, digits = {}, len(str(len(boards)))
    for n, board in enumerate(boards, 1):
        student = students[n - 1] if students else ""
        name = ": ".join(filter(None, [title, student])) if student else f"{title or 'Board'} {n}"
        named[file_stem(f"board {n:0{digits}} {student}")] = replace(board, name=name)
    return named


def _answer_key(boards: dict[str, Board], students: list[str], rules: Rules) -> list[list[object]]:
    rows: list[list[object]] = [["board", "mean", "std", "shortest", "mode", "median", "rules"]]
    stated = rules.describe().replace("\n", " ")
    for stem, board in boards.items():
        turns = solve(board).turns
        moments = (f"{settled(value):.6f}" for value in (turns.mean(), turns.std()))
        rows.append([stem, *moments, turns.min(), turns.mode(), turns.median(), stated])
    if students:
        return [[name, *row] for name, row in zip(["student", *students], rows, strict=True)]
    return rows
