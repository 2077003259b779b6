"""`read_lengths`: it reads a teacher's table rightly, or it asks.

The files in data/lengths were typed in with openpyxl, formulas included, and then saved by
LibreOffice 7.4: `soffice --headless --convert-to xlsx`, or `csv`. german.csv was saved with
semicolons, in Windows-1252, from cells with a German number format.
"""

import csv
import io
import random
import re
from collections import Counter
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from snl import Sample, read_lengths

DATA = Path(__file__).parents[1] / "data" / "lengths"
EIGHT = [34, 41, 22, 108, 19, 27, 56, 13]
TALLY = [7 + game * 37 % 101 for game in range(300)]


@pytest.mark.parametrize("name", ["form.csv", "form.xlsx", "german.csv", "tally.csv", "tally.xlsx"])
def test_files_saved_by_libreoffice(name):
    assert read_lengths(DATA / name).values.tolist() == (TALLY if "tally" in name else EIGHT)


@pytest.mark.parametrize("name", ["frequencies.csv", "frequencies.xlsx"])
def test_a_frequency_table_saved_by_libreoffice(name):
    assert read_lengths(str(DATA / name)).counts().to_dict() == {7: 1, 9: 4, 12: 3}


def test_it_says_what_it_used_and_skipped(capsys):
    read_lengths(DATA / "tally.csv")
    read_lengths("Name,Turns\nAda,34\nBen,\nCat,gave up")
    assert capsys.readouterr().out.splitlines() == [
        "Read 300 games from columns B ('1'), C ('2'), D ('3'), E ('4'), F ('5'), G ('6'), "
        "H ('7'), I ('8'), J ('9') and K ('10'), row 3 ('Student 1') to row 32 ('Student 30').",
        "Skipped columns A ('Name') and L ('Mean'); row 1 ('How long is a game?') and row 33 "
        "('Total').",
        "Read 1 game from column B ('Turns'), row 2 ('Ada') to row 4 ('Cat').",
        "Skipped column A ('Name'); B4 ('gave up'); 1 blank cell.",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "Week 2\nAda 34\nBen 41\nCat 22",
        "Snakes and ladders 2025\n34\n41\n22",
        "Turns: 34, 41, 22",
        "Name,Turns,Games played\nAda,34,2\nBen,41,3\nCat,22,1",
        "Name,Total turns,Snakes\nA,34,2\nB,41,5\nC,22,1",
        "34, 41, 22",
        "Name;Turns\nA;34,0\nB;41,0\nC;22,0",
        "Name Turns\nAda Lee 34\nBen 41\nCat 22",
        "Ada: 34\nBen: 41\nCat: 22",
        "Name,Turns\nAda,34 turns\nBen,4.1E+01\nCat,22.0",
        "sep=;\nNr.;Züge\n3;34\n5;41\n9;22",
        "Year,2025\n\nName,Turns\nAda,34\nBen,41\nCat,22",
        "Our games\n34,41,22",
        "Name,Age,Result\nAda,12,34\nBen,13,41\nCat,12,22\nMean,12,32\nMin,12,22\nMax,13,41",
        "Name,Turns\nAda,34\nBen,41\nCat,22\nNumber of games,3\nHighest,41\nLowest,22",
        "Name,Turns\nA,34\nB,41\nC,22\nShortest game,22\nLongest game,41",
        "Name,Turns\nA,34\nB,41\nC,22\nGames played,3\nGroup 1 total,97\nOur average,32.3",
        "Name,Turns\nA,34\nB,41\nTotal of group 1,75\nC,22",
        "Name,Turns\nA,34\nB,41\nC,22\nQuickest,22\nSlowest,41\nMedia,32",
        "Nom;Tours\nA;34\nB;41\nC;22\nMédiane;34",
        "Name,Notes,Turns\nAda,up; down,34\nBen,down; up,41\nCat,up; up,22",
        "Name,Turns\nAda,34\nMin,41\nMax,22",
        "Guess the turns,Rolls,Turns\n20,40,34\n25,47,41\n30,25,22",
        "Name,Game 1,Game 2,Total turns\nAda,34,41,75\nBen,22,,22",
        "Game,One mark for each turn,Turns,Game,One mark for each turn,Turns\n1,||,34,6,,41\n2,,22",
        "Name,Turns\nAda,34\nMean,34\nName,Turns\nBen,41\nCat,22",
        pd.DataFrame({"name": list("abcd"), "turns": [34, None, 41, 22]}),
        pd.read_csv(io.StringIO("Our games,\nName,Turns\nAda,34\nBen,41\nCat,22")),
        pd.Series([34, 41, 22]),
    ],
    ids=lambda source: repr(source)[:30],
)
@pytest.mark.filterwarnings("error")
def test_tables_of_three_games(source):
    assert read_lengths(source).values.tolist() == [34, 41, 22]


@pytest.mark.parametrize(
    ("text", "words", "column", "lengths"),
    [
        ("Ada,Ben\n34,41", "Which column holds the turns", "a:b", [34, 41]),
        ("Name,Period,Rolls\nA,3,34\nB,3,51", "or give unit='rolls'", "rolls", [34, 51]),
        ("Turns before,Turns after\n34,41", "Which column", "after", [41]),
        ("Name,Guess the turns,Actual\nA,20,34", "Which column", "actual", [34]),
        ("Game 1,Gmae 2,Game 3\n34,41,22", "Which column", "A:C", [34, 41, 22]),
        ("Ada,12,34\nBen,13,41", "Which column", "C", [34, 41]),
        ("1\t34\n2\t41\n3\t22", "Column 1 .* not look like games", "B", [34, 41, 22]),
        ("7 1\n9 2\n12 5", "does not look like games", {"A": "B"}, [7, 9, 9, *[12] * 5]),
        ("34 4625200\n32 8835975\n60 7677110", "not look like games", "A", [34, 32, 60]),
        ("Maths 7\nAda 34\nBen 41", r"row 1 \('Maths'\) a title", ["B"], [7, 34, 41]),
        ("Name,Turns\nAda,34,5\nBen,41", "C has numbers and no heading", ["B"], [34, 41]),
        ("Züge;Anzahl\n7;1\n9;2", "Which column", {"Züge": "Anzahl"}, [7, 9, 9]),
        ("Turns;Anzahl\n7;1\n8;0\n9;2", "how many games had each", {"A": "B"}, [7, 9, 9]),
        ("ID,Turns,Games\n5,34,2\n6,7,1\n7,9,1", "count the games", ["B"], [7, 9, 34]),
        ("Turns\n34\n41\n22\n23\n120", "row 6 the sum", ["A"], [22, 23, 34, 41, 120]),
        ("Name,Turns\nA,34\nB,22\nMAX,34", "Is MAX a player", ["B"], [22, 34, 34]),
        ("Name,Turns,Snakes\nA,,2\nB,,5", "no game lengths in column B", "C", [2, 5]),
        ("Turns,Tally\n7,|\n8,||\n9,|", "how many games had each", ["A"], [7, 8, 9]),
    ],
)
def test_it_asks_for_a_column_when_that_is_unclear(text, words, column, lengths):
    with pytest.raises(ValueError, match=f"{words}.* column="):
        read_lengths(text)
    assert read_lengths(text, column=column) == Sample(lengths)


def test_a_column_that_is_named_still_has_its_frequencies():
    assert read_lengths("Turns,Tally,Total\n7,I,1\n8,II,2") == Sample([7, 8, 8])
    assert read_lengths("Games,Turns\n3,7\n1,9\n4,Total", column="Turns") == Sample([7, 7, 7, 9])
    assert read_lengths(Sample([7, 7, 9], unit="rolls").counts(), unit="rolls").mean() == 23 / 3


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("34\n1,204", None, "1,204 one game or two"),
        ("Name;Turns\nAda;1.000", None, "Cell B2 holds '1.000'"),
        ("Name;Turns\nAda;34,5", None, "Cell B2 holds '34,5'"),
        ("Name,Turns\nA,34\nB,about 30", None, "Cell B3 holds 'about 30'"),
        ("Turns\n34\n0", None, "Cell A3 holds '0'"),
        ("Turns\n34\n41 rolls", None, "Cell A3 holds '41 rolls'"),
        ("Turns,Games\n7,3\nmore,2", None, "one is blank"),
        ("Game,1,2\nTurns,34,51\nSnakes,2,5", None, "Row 2 runs across"),
        ('Name,Turns\n"Ada,34\nBen,41', None, "line 2: a quotation mark"),
        ("Name,Turns\nAda,", None, "no game lengths"),
        ("Name,Turns\nAda,34", "Name", r"no game lengths in column A \('Name'\)"),
        pytest.param("34\n" * 4_000_000, None, "over 10 MB", id="pasted text has the limit too"),
        ("Name,Turns\nAda,34", 1, r"No one column is 1. There are A \('Name'\) and B"),
    ],
)
def test_refusals_name_the_cause(text, column, words):
    with pytest.raises(ValueError, match=words):
        read_lengths(text, column=column)


def test_a_workbook_of_several_classes(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "classes.xlsx"
    book.active.append(["Collected in 2025"])
    for title, length in (("7A", 34), ("7B", 41)):
        book.create_sheet(title).append([length, length + 1])
    book.save(path)
    with pytest.raises(ValueError, match="sheets '7A' and '7B' all hold numbers"):
        read_lengths(path)
    assert read_lengths(path, column="7A") == Sample([34, 35])
    assert read_lengths(path, column="7B!B") == Sample([42])


def test_it_says_which_sheet_it_read_and_leaves_a_hidden_one(tmp_path, capsys):
    book = openpyxl.Workbook()
    book.active.append([34, 41])
    (old := book.create_sheet("Old")).append([22])
    old.sheet_state = "hidden"
    book.save(tmp_path / "games.xlsx")
    assert read_lengths(tmp_path / "games.xlsx") == Sample([34, 41])
    assert "columns A and B of 'Sheet'" in capsys.readouterr().out


def test_what_is_no_table():
    with pytest.raises(FileNotFoundError, match=r"clas\.csv"):
        read_lengths("clas.csv")
    with pytest.raises(FileNotFoundError, match="~draft"):
        read_lengths("~draft.csv")
    for path in ("data/week 12", "week 12", "C:\\Year 7\\week 1, 2"):
        with pytest.raises(OSError, match="week 1"):
            read_lengths(path)
    with pytest.raises(TypeError, match="not a list"):
        read_lengths([34, 41])


def random_table(rng):
    """The text of a table in some layout that a class might use, and the lengths in it."""

    def length():
        return 7 + int(rng.gammavariate(2, 15))

    students, games = rng.randint(8, 30), rng.choice([1, 1, 1, 4, 10])
    grid = [
        [length() if rng.random() > 0.05 else "" for _ in range(games)] for _ in range(students)
    ]
    lengths = [cell for row in grid for cell in row if cell]
    heading = rng.choice(["Game {}", "{}"] if games > 1 else ["Turns", "How many turns?", "Züge"])
    columns = [[heading.format(n + 1), *column] for n, column in enumerate(zip(*grid, strict=True))]
    extras = {
        "Name": lambda n: rng.choice(["Ada", "Lee, Ben", "Cat O'Hara", f"Student {n}"]),
        "No.": lambda n: n + 1,
        "Timestamp": lambda n: f"04/03/2025 09:{n:02}:00",
        "ID": lambda n: rng.randrange(10**6, 10**7),
        "Age": lambda n: rng.randint(11, 13),
        "Mean": lambda n: round(sum(filter(None, grid[n])) / games, 1),
    }
    headed = rng.random() < 0.8
    if games == 1 and rng.random() < 0.3:
        table = sorted(Counter(lengths).items())
        rows = [
            [heading.format(1), rng.choice(["Games", "Frequency", "Anzahl"])],
            *map(list, table),
        ]
    else:
        for name in rng.sample([*extras][: 6 if headed else 4], rng.randint(0, 3)):
            columns.insert(
                rng.choice([0, len(columns)]), [name, *map(extras[name], range(students))]
            )
        rows = [*map(list, zip(*columns, strict=True))]
    rows = rows if headed else rows[1:]
    rows = rng.choice([[], [["Class 7B"]], [["Snakes and ladders, 2025"], []]]) + rows
    rows.insert(rng.randint(len(rows) // 2, len(rows)), [])
    text, delimiter = io.StringIO(), rng.choice(",;\t")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue(), lengths


def test_random_tables_are_read_rightly_or_refused():
    rng, read = random.Random(1), 0
    for _ in range(400):
        text, lengths = random_table(rng)
        try:
            sample = read_lengths(text)
        except ValueError as refusal:
            assert re.search("column=|whole number", str(refusal)), text
        else:
            assert sample == Sample(lengths), text
            read += 1
    assert read > 280


def test_damaged_tables_are_read_or_refused_and_never_crash():
    rng, outcomes = random.Random(2), Counter()
    for _ in range(400):
        text = list(random_table(rng)[0][: rng.choice([30, 100, 2_000])])
        for _ in range(rng.randint(1, 6)):
            text[rng.randrange(len(text))] = rng.choice([*',;\t\n" .-0²٣é\0', "", "9" * 400, "e99"])
        try:
            outcomes[len(read_lengths("".join(text) + "\n")) > 0] += 1
        except ValueError as refusal:
            outcomes[False] += 1
            assert str(refusal).endswith(".")
    assert min(outcomes[True], outcomes[False]) > 40


@pytest.mark.parametrize("last", ["Best,22", "Worst,41", ",32"])
def test_a_last_row_that_may_be_no_game_raises_a_doubt(last):
    text = f"Name,Turns\nA,34\nB,41\nC,22\n{last}"
    with pytest.raises(ValueError, match=r"column=\['B'\]"):
        read_lengths(text)
    assert len(read_lengths(text, column=["B"])) == 4


def test_a_range_may_run_past_the_table():
    assert [*read_lengths("Name,a,b\nA,34,41\nB,22,50", column="B:K").values] == [34, 41, 22, 50]
