"""One board, as people write it. Each text was written from BOARD, not by the reader."""

from snl import Board

LADDERS = [(4, 25), (13, 46), (42, 63)]
SNAKES = [(31, 9), (58, 37), (92, 71)]
BOTH = LADDERS + SNAKES
LOW_FIRST = [(tail, head) for head, tail in SNAKES]
BOARD = Board(BOTH)


def each(form, pairs=BOTH, joint="\n"):
    """Fill `form` for each pair: {a} and {b} are its squares, {n} counts, {k} is its kind."""
    rows = [
        form.format(a=a, b=b, n=n, i=n - 1, k="ladder" if b > a else "snake", d=b - a)
        for n, (a, b) in enumerate(pairs, 1)
    ]
    return joint.join(rows)


def both(outer, form, joint=", ", snakes=SNAKES):
    """Fill `outer` once for the ladders and once for the snakes, with their pairs in place of @."""
    return "\n".join(
        outer.replace("KIND", kind).replace("@", each(form, pairs, joint))
        for kind, pairs in (("ladder", LADDERS), ("snake", snakes))
    )


def beside(form, snakes=SNAKES):
    return "\n".join(form.format(*up, *down) for up, down in zip(LADDERS, snakes, strict=True))


PAIRS = each("{a} {b}")

LISTS = {
    "pairs": PAIRS,
    **{
        f"joined by {joint!r}": each("{a}" + joint + "{b}")
        for joint in (*",;\t|:=-–>→?/", ", ", " - ", " -> ", " => ", "-->", " to ", "to", "\xa0")
    },
    "arrows pointing back": each("{b} <- {a}"),
    "quoted": each('"{a}","{b}"'),
    "decimal points": each("{a}.0,{b}.00"),
    "decimal commas": each("{a},0;{b},0"),
    "exponents": each("{a:.18e} {b:.2E}"),
    "a quoted comment": each('"{k}={a}","{b}"') + '\n"# snake=99","2 spoiled the game"',
    "leading zeros": each("{a:03} {b:03}"),
    "trailing separators": each("{a};{b};;"),
    "commas between pairs": each("{a} {b}", joint=", "),
    "spaces between pairs": each("{a},{b}", joint=" "),
    "semicolons between pairs": each("{a},{b}", joint=";"),
    "dashes on one line": each("{a}-{b}", joint=" "),
    "bullets": each("- {a} to {b}"),
    "numbered": each("{n}. {a} to {b}"),
    "numbered with brackets": each("{n}) {a} {b}"),
    "numbered by a bare column": each("{i},{a},{b}"),
    "numbered by kind": both("@", "KIND {n}: {a} -> {b}".replace("KIND", "{k}"), "\n"),
    "numbered with a hash": both("@", "{k} #{n}: {a}, {b}", "\n"),
    "number signs": both("KINDs: @", "#{a} to #{b}"),
    "number signs alone": each("#{a} -> #{b}"),
    "numbered with number signs": each("#{n} {a} to {b}"),
    "up and down": f"Up: {each('{a}-{b}', LADDERS, ', ')}\nDown: {each('{a}-{b}', SNAKES, ', ')}",
    "ids": each("j{n},{a},{b}"),
    "kind first": each("{k} {a} {b}"),
    "kind last": each("{a},{b},{k}"),
    "kind in brackets": each("{a} {b} ({k})"),
    "kind last and low first": each("{a} {b} L", LADDERS) + "\n" + each("{a} {b} S", LOW_FIRST),
    "initials and low first": each("L {a} {b}", LADDERS) + "\n" + each("C {a} {b}", LOW_FIRST),
    "settings": each("{k}={a},{b}") + "\n# snake=99,2 spoiled 3 games",
    "sections": both("KINDs\n@", "{a} {b}", "\n"),
    "sections, low first": both("KINDs:\n@", "{a}-{b}", "\n", LOW_FIRST),
    "sections in comments": both("# KINDs\n@", "{a} {b}", "\n", LOW_FIRST),
    "sections in brackets": both("[KINDs]\n@", "{a},{b}", "\n", LOW_FIRST),
    "sections with counts": both("KINDs (3)\n@", "{a} {b}", "\n"),
    "sections with an order": both("KINDs (end, start)\n@", "{b} {a}", "\n"),
    "sections in another language": f"Leitern\n{each('{a} {b}', LADDERS)}\n"
    f"Schlangen\n{each('{a} {b}', SNAKES)}",
    "emoji": f"🪜 {each('{a}-{b}', LADDERS, ' ')}\n🐍 {each('{a}-{b}', LOW_FIRST, ' ')}",
    "counts": both("3\n@", "{a} {b}", "\n"),
    "size, then counts": "100\n" + both("3\n@", "{a} {b}", "\n"),
    "a total below": PAIRS + "\nTotal: 6",
    "a header in a comment": "# to from\n" + each("{b} {a}"),
}

PROSE = {
    "counted": f"We drew 3 ladders ({each('{a}→{b}', LADDERS, ', ')}) and 3 slides: "
    f"{each('{a} to {b}', SNAKES, ', ')}.",
    "a sentence each": each("There is a {k} from square {a} to square {b}.", joint=" "),
    "takes you": each("The {k} on {a} takes you to {b}."),
    "end first": each("to {b} from {a}", joint=", "),
    "kind after": each("{a}→{b} is a {k}", joint=" and "),
    "labelled lines": both("KINDs: @", "{a}-{b}"),
    "wrapped": "Ladders: 4 to 25, 13 to\n46, 42 to 63. Snakes: 31 to 9,\n58 to 37, 92 to 71.",
}

CODE = {
    "Python dict": "board = {" + each("{a}: {b}", joint=",\n    ") + "}",
    "bare dict": "{" + each("{a}: {b}", joint=", ") + "}",
    "dict with comments": "d = {\n" + each("    {a}: {b},  # a {k}, worth {d}") + "\n}",
    "dicts": both("self.KINDs_map = {@}", "{a}: {b}"),
    "typed dicts": both("KINDs: dict[int, int] = {@}", "{a}: {b}"),
    "tuples": both("KINDs = [@]", "({a}, {b})"),
    "tuples, low first": both("KINDs = [@]", "({a}, {b})", snakes=LOW_FIRST),
    "tuples with kinds": "[" + each("({a}, {b}, '{k}')", joint=", ") + "]",
    "repr": repr(BOARD),
    "keyword arguments": "[" + each("Jump(end={b}, start={a})", joint=", ") + "]",
    "JavaScript": both("export const KINDs = [\n@\n];", "  {{ from: {a}, to: {b} }},", "\n"),
    "TypeScript": "export const BOARD_SIZE = 100\n"
    + both("// KINDs move you\nconst KINDs: Record<number, number> = {@}", "{a}: {b}"),
    "heads and feet": "const ladders = ["
    + each("{{ top: {b}, foot: {a} }}", LADDERS, ", ")
    + "];\nconst snakes = ["
    + each("{{\n tail: {b},\n head: {a},\n color: '#00ff00',\n}}", SNAKES, ", ")
    + "];",
    "keyed records": "{" + each("{a}: {{to: {b}, type: '{k}'}}", joint=", ") + "}",
    "JavaScript Map": both("const KINDs = new Map([@]);", "[{a}, {b}]"),
    "Java map": both(
        "Map<Integer, Integer> KINDs = new HashMap<>();\n@", "{k}s.put({a}, {b});", "\n"
    ),
    "Java objects": each("board.add(new {k}({a}, {b}));"),
    "C arrays": "#define SIZE 100\n/* 2 tables,\n 3 rows each */\n"
    + both("int KINDs[3][2] = {@};", "{{{a}, {b}}}"),
    "assignments": each("board[{a}] = {b};"),
    "R pairs": both("KINDs <- list(@)", "c({a}, {b})"),
    "R vectors": f"from <- c({each('{a}', joint=', ')})\nto <- c({each('{b}', joint=', ')})",
    "parallel arrays": both("int KINDStart[] = {@};", "{a}")
    + "\n"
    + both("int KINDEnd[] = {@};", "{b}"),
    "MATLAB": "T = [" + each("{a} {b}", joint="; ") + "];",
    "NumPy": "array([" + each("[{a:2}, {b:2}]", joint=",\n       ") + "])",
    "Ruby": "{ " + each("{a} => {b}", joint=", ") + " }",
    "fenced": "```python\njumps = {" + each("{a}: {b}", joint=", ") + "}\n```",
}

TABLES = {
    "from, to": "from,to\n" + each("{a},{b}"),
    "to, from": "to,from\n" + each("{b},{a}"),
    "spaces": "End Start\n" + each("{b} {a}"),
    "aligned": "End square   Start square\n" + each("{b:<12} {a}"),
    "type in the middle": "End;Type;Start\n" + each("{b};{k};{a}"),
    "type, spaces": "Type From To\n" + each("{k} {a} {b}"),
    "title and blank rows": "Room 12 board;;\n;;\nType;Start;End\n" + each("{k}; {a};{b}\n;;"),
    "Excel's separator line": "sep=;\nfrom;to\n" + each("{a};{b}"),
    "pandas index": ",start,end\n" + each("{i},{a}.0,{b}.0"),
    "ids": "#,From,To\n" + each("{n},{a},{b}"),
    "any ids": "from,id,to\n" + each("{a},{b}7,{b}"),
    "notes": "from,to,notes\n" + each('{a},{b},"moved from 5 to 6,\nin 2024"'),
    "odd titles": "To,From,Notes & remarks!\n" + each("{b},{a},fine"),
    "colours": "shade,from,to\n" + each("#00ff0{n},{a},{b}"),
    "numbered kinds": "type,from,to\n" + each("{k} {n},{a},{b}"),
    "other text": "from,to,Drawn by\n" + each("{a},{b},Red table"),
    "lengths that match": "start,length,end\n" + each("{a},{d},{b}"),
    "goes to": "Square,Goes to\n" + each("{a},{b}"),
    "top and bottom": "Kind,Top,Bottom\n"
    + each("L,{b},{a}", LADDERS)
    + "\n"
    + each("S,{a},{b}", SNAKES),
    "merged cells": both("KINDs,@", "{a},{b}", "\n,").join(["type,from,to\n", ""]),
    "Markdown": "| To | Kind | From |\n|:--|---|--:|\n" + each("| {b} | {k} | {a} |"),
    "two tables": both("KINDs\nto,from\n@\n", "{b},{a}", "\n"),
    "side by side": "Ladders\t\tSnakes\t\nfrom\tto\tfrom\tto\n" + beside("{}\t{}\t{}\t{}"),
    "side by side, spaces": "Ladders Snakes\nfrom to from to\n" + beside("{} {} {} {}"),
    "side by side, one header": "Ladders,,Snakes,\n" + beside("{},{},{},{}", LOW_FIRST),
    "side by side, in cells": "Ladders | Snakes\n" + beside("{}-{} | {}-{}", LOW_FIRST),
    "side by side, named": "ladder_bottom,snake_head,ladder_top,snake_tail\n"
    + beside("{0},{2},{1},{3}"),
    "side by side, ragged": "Ladders,,,Snakes\nfrom,to,,from,to\n"
    "4,25,,31,9\n13,46,,,\n42,63,,58,37\n,,,92,71",
    "on its side": f"from,{each('{a}', joint=',')}\nto,{each('{b}', joint=',')}",
    "a column for each kind": "Square,Ladder to,Snake to\n1,,\n"
    + each("{a},{b},", LADDERS)
    + "\n"
    + each("{a},-,{b}", SNAKES),
    "German, end first": "nach;von\n" + each("{b};{a}"),
    "size below": "from,to\n" + each("{a},{b}") + "\nsize,100",
}

DOCUMENTS = {
    "JSON map": "{" + each('"{a}": {b}', joint=", ") + "}",
    "JSON pairs": "[" + each("[{a}.0, {b}.0]", joint=", ") + "]",
    "JSON strings": "[" + each('{{"from": "{a}", "to": "{b}"}}', joint=", ") + "]",
    "JSON objects": '{"version": 3, "board": {"rows": 10, "cols": 10, "jumps": ['
    + each('{{"id": {n}0, "to": {b}, "from": {a}, "color": [9, 8, 7]}}', joint=", ")
    + "]}}",
    "JSON with marks in its strings": '{"theme": "a (b // c # d", "mood": "caf\\u00e9 /*", '
    + '"//": "3 remarks", "jumps": {'
    + each('"{a}": {b}', joint=", ")
    + "}}",
    "YAML with a bracket in a string": "theme: a (b\njumps:\n" + each("  {a}: {b}"),
    "JSON under a title": "Our board\n{" + each('"{a}": {b}', joint=", ") + "}",
    "JSON lines": each('{{"type": "{k}", "start": {a}, "end": {b}}}'),
    "YAML maps": "size: 100\n" + both("KINDs:\n@", "  {a}: {b}", "\n"),
    "YAML records": "---\njumps:\n" + each("- to: {b}\n  from: {a}\n  type: {k}"),
    "YAML records under a title": "Our board\n\njumps:\n" + each("- to: {b}\n  from: {a}"),
    "YAML pairs": both("KINDs:\n@", "  - - {a}\n    - {b}", "\n"),
    "YAML's octals": both("KINDs:\n@", "  0{a}: 0{b}", "\n"),
    "YAML's sexagesimals": both("KINDs:\n@", "  - {a}:{b}", "\n"),
    "YAML's folded lines": both("KINDs:\n@", "  {a} {b}", "\n"),
    "TOML tables": "size = 100\n" + both("[KINDs]\n@", "{a} = {b}", "\n"),
    "YAML lists": f"from:\n{each('- {a}')}\nto:\n{each('- {b}')}",
    "YAML with players": "players:\n- name: Ann\n  position: 3\njumps:\n"
    + each("  {a}:\n    to: {b}"),
    "TOML, type last": each('[[jumps]]\nfrom = {a}\nto = {b}\ntype = "{k}"'),
    "TOML records": each("[[{k}s]]\nto = {b}\nfrom = {a}"),
    "XML": '<?xml version="1.0" encoding="UTF-8"?>\n<board>\n'
    + each('<{k} from="{a}" to="{b}"/>')
    + "\n</board>",
}

EVERY = LISTS | PROSE | CODE | TABLES | DOCUMENTS
# These are not among the reader's forms, and go to guess_boards.
OTHERS = """joined by '?'; joined by '/'; arrows pointing back; numbered by a bare column; counts
numbered with number signs; sections in another language; size, then counts; a total below
end first; wrapped; dict with comments; keyword arguments; JavaScript; TypeScript; heads and feet
keyed records; JavaScript Map; Java map; Java objects; C arrays; assignments; R pairs; R vectors
parallel arrays; MATLAB; NumPy; colours; numbered kinds; other text; on its side
JSON with marks in its strings; YAML records; YAML records under a title; YAML pairs; YAML lists
YAML with players; XML"""
GUESSED = {form: EVERY[form] for form in OTHERS.replace("\n", "; ").split("; ")}
FORMS = {form: text for form, text in EVERY.items() if form not in GUESSED}

TITLES = [
    "Snakes and Ladders",
    "Snakes & Ladders 2024",
    "Chutes and Ladders (1952 edition)",
    "Year 7 Snakes and Ladders",
    "Snakes and Ladders, ages 3-8",
    "Snakes and ladders for 2 to 4 players",
    "Snakes and Ladders 10x10",
    "Class 5C, board 2",
    "Board 2",
    "Snakes and Ladders 3/12",
    "Maths club 2024-25",
    "Exported 2024-03-12 10:30",
    "Grandma's board from 1974",
    "From the attic",
    "My snake board",
    "Snake pit",
    "Back to school",
    "// Snakes take you back, and ladders forward",
    "# drawn by Ann, in May",
    "Snakes and Ladders 2",
    "Board 12 (2019)",
    "Welcome to the café",
    "Title: Lesson 3 of 12",
    "# 7 8",
]
