"""What `snl design` makes: one board, or a class set with its answer key."""

import csv
from argparse import Namespace
from dataclasses import replace
from typing import Any

from snl.designing.designer import design, design_many
from snl.engine.board import headline
from snl.engine.rules import Rules
from snl.engine.values import counted
from snl.files.writer import board_text
from snl.pictures.drawing import ENDINGS, draw
from snl.progress import progress
from snl.solving.solution import solve

KEY = "answers.csv"


def one(options: Namespace, rules: Rules) -> None:
    """Print the board's file, or save it, or print it and save its picture."""
    path = options.output
    picture = path is not None and path.suffix.lower() in ENDINGS
    if not picture and (options.paper or options.grey or options.tally):
        raise ValueError("--paper, --grey and --tally are for a picture, such as -o board.pdf.")
    board = replace(design(**_target(options, rules)), name=options.name)
    if picture:
        draw(board, grey=options.grey).save(path, paper=options.paper, tally=options.tally)
    if picture or path is None:
        print(board_text(board), end="")
        return
    board.save(path)
    mean = solve(board, rules).turns.mean()
    print(f"{headline(board)}, with a mean of {mean:.4f} turns. Saved {path}.")


def class_set(options: Namespace, rules: Rules) -> None:
    """Fill a new folder with a file and a page for each board, and the answer key."""
    folder = options.output
    if folder is None or (folder.exists() and any(folder.iterdir())):
        raise ValueError("--count needs a new or empty folder for the boards. Name one with -o.")
    boards = design_many(options.count, **_target(options, rules))
    folder.mkdir(parents=True, exist_ok=True)
    rows: list[list[object]] = [["board", "mean", "std", "shortest", "mode", "median"]]
    for number, board in progress(enumerate(boards, 1), "Printing", len(boards)):
        stem = f"board-{number:0{len(str(len(boards)))}}"
        named = replace(board, name=f"{options.name or 'Board'} {number}")
        named.save(folder / f"{stem}.toml")
        page = draw(named, grey=options.grey)
        page.save(folder / f"{stem}.pdf", paper=options.paper, tally=options.tally)
        turns = solve(board, rules).turns
        moments = (f"{value:.6f}" for value in (turns.mean(), turns.std()))
        rows.append([stem, *moments, turns.min(), turns.mode(), turns.median()])
    with (folder / KEY).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    print(f"Saved {counted(len(boards), 'board')} and {KEY} in {folder}.")


def _target(options: Namespace, rules: Rules) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("ladders", "snakes", "size", "tolerance")}
    return given | {"mean": {rules: options.mean}, "rng": options.seed}
