"""A board as data: TOML, such as our own files, JSON, or Python's literals. Nothing is run.

    {"size": 64, "ladders": {"4": 25}, "snakes": [[31, 9], {"from": 58, "to": 37}]}

JSON is all but Python, and TOML is turned into it, so one syntax tree serves for all three.
"""

import ast
import re
import tomllib
import warnings

from snl.engine.board import SPECIALS
from snl.engine.die import Die
from snl.engine.rules import FINISHES
from snl.files.board_parts import Parts, heading, meaning, setting, words_in
from snl.files.notation import written

_CALLS = ("Board", "Rules", "explore", "play", "dict")
_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*')|//.*|/\*.*\*/""")  # but not in a string
_LITERAL = re.compile(r"\{|\[\s*[\[(]|\bBoard\(")

Entries = list[tuple[str, ast.expr]]


def read_data(text: str, parts: Parts) -> bool:
    """Read a text into `parts`, and say so, if it is data."""
    if statements := _toml(text):
        keys = [re.match(r"\W*(\w*)", line) for line in text.split("\n")]
        lines = {key[1]: n for n, key in reversed([*enumerate(keys, 1)]) if key}
    else:
        statements, lines = _python(_COMMENT.sub(r"\1", text)), {}
    reader = _Reader(parts, lines)
    for statement in statements:
        match statement:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                reader.entry(ast.unparse(target), value, "")
            case ast.Expr(value):
                reader.jumps(value, "")
    return bool(statements)


def _toml(text: str) -> list[ast.stmt]:
    try:  # A key with very many dots would take minutes.
        data = tomllib.loads(text) if text.count(".") < 10_000 else {}
        return ast.parse(repr(data)).body if data else []
    except (ValueError, SyntaxError, RecursionError) as error:
        if re.search(r"(?m)^snl_format *= *[2-9]", text):  # Format 1 may be edited freely.
            raise ValueError(f"this saved board is damaged: {error}.") from None
        return []


def _python(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about backslashes
            statements = ast.parse(text.lstrip(" \t")).body if _LITERAL.search(text) else []
    except (SyntaxError, RecursionError, MemoryError) as error:
        if re.match(r'\s*(\[\s*)?\{\s*"', text):
            raise ValueError(f"this JSON is damaged: {error}.") from None
        return []
    return statements if all(map(_is_data, statements)) else []


def _is_data(statement: ast.stmt) -> bool:
    """A title, or "Ladders: [(4, 25)]", may be Python too, by chance."""
    match statement:
        case ast.Expr(ast.List([ast.Name()])):  # [rules]
            return False
        case ast.Expr(ast.Dict() | ast.List() | ast.Call()) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Assign([_]) | ast.AnnAssign(value=ast.expr()):
            return True
    return False


class _Reader:
    def __init__(self, parts: Parts, lines: dict[str, int]) -> None:
        self._parts, self._lines, self._kinds = parts, lines, set[str]()

    def jumps(self, node: ast.expr, label: str) -> None:
        """Read a mapping, a call such as Board(...), or a list of those or of pairs."""
        self._at(node)
        match node:
            case ast.Dict(keys, values) if None not in keys:
                self._mapping([*zip(map(_text, filter(None, keys)), values, strict=True)], label)
            case ast.Call(function, arguments, named) if _name(function) in _CALLS:
                for argument in arguments:
                    self.jumps(argument, label)
                self._mapping([(str(each.arg), each.value) for each in named], label)
            case ast.List(items) | ast.Tuple(items):
                for item in items:
                    if not self._pair(item, label):
                        self.jumps(item, label)
            case _:
                found = ast.unparse(node)[:40]
                raise ValueError(f"{found} is not a jump. Write {{4: 25}}, or [(4, 25)].")

    def _pair(self, node: ast.expr, label: str) -> bool:
        match node:
            case ast.List([ast.Constant(), *_] as items) | ast.Tuple([ast.Constant(), *_] as items):
                self._at(node)
                texts = [*map(_text, items)]
                ends = [text for text in texts if not meaning(text)]
                if len(ends) != 2 or len(texts) > 3:
                    raise ValueError(f"these are {len(ends)} items, and a jump is a pair: (4, 25).")
                own = "".join(map(meaning, texts))
                self._parts.jump(ends[0], ends[1], own or label, is_directed=False)
                return True
        return False

    def _mapping(self, entries: Entries, label: str) -> None:
        cells = [(each, value) for key, value in entries if (each := heading(key)) and each.role]
        # A start and a finish may be rules.
        roles = {h.role for h, value in cells if ast.unparse(value).lower()[1:-1] not in FINISHES}
        if len(cells) == len(entries) and (roles >= {"from", "to"} or roles >= {"top", "bottom"}):
            self._at(entries[0][1], entries[0][0])
            self._parts.record([(h, _text(v)) for h, v in cells if h.role != "note"], label)
            return
        for key, value in entries:
            self.entry(key, value, label)

    def entry(self, key: str, value: ast.expr, label: str) -> None:
        """Read what a key or a variable holds."""
        self._at(value, key)
        parts, words = self._parts, " ".join(words_in(key))
        if key[:1].isdecimal():
            parts.jump(key, _text(value), label, is_directed=True)
        elif name := setting(key):
            parts.fact(name, _text(value))
        elif (special := meaning(words.removesuffix(" squares"))) in SPECIALS:
            parts.special(special, filter(None, _text(value).split(",")))
        elif (column := heading(key)) and column.role == "note":
            return
        elif (column and not column.role) or words in ("rules", "editor"):
            own = column.kind if column else ""
            if own in self._kinds:
                raise ValueError(f"this is a second list of {own}s. Keep to one board a file.")
            self._kinds |= {own} - {""}
            self.jumps(value, own or label)
        else:
            known = "ladders, snakes, jumps, size, name, miss_turn, roll_again or a rule"
            raise ValueError(f"“{key[:40]}” is not understood. Make it {known}.")

    def _at(self, node: ast.expr, key: str = "") -> None:
        self._parts.line = self._lines.get(key, self._parts.line) if self._lines else node.lineno


def _name(function: ast.expr) -> str:
    return ast.unparse(function).removeprefix("snl.")


def _text(node: ast.expr) -> str:
    """A plain value, as it would be typed."""
    match node:
        case ast.Constant(str(text)):  # JSON writes an emoji as two halves.
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case ast.Constant(None) | ast.Name("null"):
            return ""
        case ast.Constant() | ast.Name("true" | "false"):
            return ast.unparse(node)
        case ast.List(items) | ast.Tuple(items):
            return ",".join(map(_text, items))
        case ast.Call(function, [sides]) if _name(function) == "Die.fair":
            return _text(sides)
        case ast.Call(function, [weights]) if _name(function) == "Die":
            return written(Die(ast.literal_eval(weights)))
    raise ValueError(f"{ast.unparse(node)[:40]} is not a plain value, and nothing is run.")
