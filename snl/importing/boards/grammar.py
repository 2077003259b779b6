"""Gives every number a meaning, or refuses it.

A line is read in passes, from the surest meaning to the least: numbers that a label explains,
pairs (by their labels, then by the punctuation between them), counts, and last of all titles.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from snl.files.board_file import BoardFileError, refusal
from snl.importing.boards.statements import Pair, Statements, up_and_down
from snl.importing.boards.terms import (
    Heading,
    Term,
    as_one_line,
    bare_numbers,
    headings_over,
    lines_of,
)
from snl.importing.boards.tokens import (
    ARROW,
    KINDS,
    PARTNERS,
    Token,
    kind_in,
    known,
    plural,
    roles_in,
    scan,
    sense,
    senses,
)
from snl.words import counted

YEARS = range(1800, 2100)


def interpret(tokens: Sequence[Token]) -> Statements:
    """Everything that the tokens say."""
    said = Statements()
    _Scope(said, Heading(), None).read(tokens)
    return said


def stated_size(text: str) -> int:
    """The size that labels state, whatever else the text holds; 0 if none does, or they differ."""
    said = Statements()
    try:
        for line in text.split("\n"):
            for terms in lines_of([*scan(line, "")]):
                _take_labelled(terms, said)
        return said.shape()[0]
    except BoardFileError:
        return 0


class _Scope:
    """Reads the whole text, or what is between one pair of brackets."""

    def __init__(self, said: Statements, outer: Heading, opener: Term | None) -> None:
        self.said = said
        self.outer = self.heading = outer
        self.opener = opener
        self.halves: dict[str, tuple[str, list[Token]]] = {}  # By kind: a role, and its squares.
        self.lists: list[tuple[str, list[Pair]]] = []  # The groups of several pairs, by kind.
        self.ordinals: list[Term] = []
        self.kinds: set[str] = set()
        self.ended = ""  # Where other words followed a complete board.

    def read(self, tokens: Sequence[Token]) -> None:
        before = len(self.said.pairs)
        for terms in lines_of(tokens):
            self._line(terms)
        for half in self.halves.values():
            raise _unmatched(*half)
        if len(self.ordinals) == 1:
            raise _unexplained(self.ordinals[0])
        is_record = self.opener and self.opener.words[-1:] != ["board"]
        is_one_jump = is_record and len(self.said.pairs) == before + 1  # So the name is its own.
        if self.said.name is None and (not is_one_jump or any(plural(t.text) for t in tokens)):
            self.said.name = next((t.text for t in tokens if t.type == "name"), None)

    def _line(self, terms: list[Term]) -> None:
        before = len(self.said.pairs)
        _take_labelled(terms, self.said)
        self._ordinal(terms)
        headings = headings_over(terms, self.heading, self.outer)
        for index, heading in enumerate(headings[:-1]):
            if terms[index].token.type == "group":
                self._group(terms, index, heading)
            elif terms[index].is_free and terms[index].label[-1:] != ["length"]:
                self._named_end(terms, index, heading)
        for link in ("arrow", "back", "dash", "colon"):
            self._linked_pairs(terms, headings, link)
        self._runs(terms, headings)
        pairs = self.said.pairs[before:]
        if pairs:
            self._check_words(terms, pairs)
        _take_counts(terms, self.said, self.outer.kind)
        is_bare = len(terms) == 2 and terms[0].is_free and not (terms[0].words or terms[1].words)
        if is_bare and not self.opener:
            self.said.bare.append((before, terms[0].token))
        else:
            _take_title(terms, self.said, self.opener)
        self._carry_heading(terms, headings[-1], pairs)

    def _carry_heading(self, terms: list[Term], heading: Heading, pairs: list[Pair]) -> None:
        """Decide what this line leaves in force for the next."""
        words, last = terms[0].words, terms[-1]
        self.kinds.update(pair.kind for pair in pairs)
        if pairs and kind_in(last.words) and not kind_in(words) and not plural(last.unit):
            return  # The kind that came after a pair was for that pair alone.
        if len(pairs) == 1 and heading.under:
            return  # Strange words with one pair may be a title, so they cannot vouch for more.
        if any(term.token.type == "group" for term in terms):  # "unused = []" is over.
            heading = replace(heading, doubt=self.outer.doubt)
        self.heading = replace(heading, is_fresh=False) if len(terms) > 1 else heading
        is_remark = not pairs and not known(words) and kind_in(words) not in KINDS
        if is_remark and not self.opener and len(self.kinds) == 2:
            self.ended = self.ended or last.token.place

    def _check_words(self, terms: list[Term], pairs: list[Pair]) -> None:
        """The words on a line of jumps must not take them back."""
        if self.ended:
            cause = f"more jumps follow, on {pairs[0].place}, as if a second board began here."
            raise refusal(self.ended, cause)
        words = [word for term in terms for word in term.words]
        for word, following in pairwise([*words, ""]):
            if sense(word) in ("denial", "doubt") and not (word == "no" and plural(following)):
                raise _doubted(pairs[0], word)
        if any("~~" in term.marks for term in terms):
            raise _doubted(pairs[0], "~~")
        if {"board", "squares"} & {*words}:  # Perhaps "the squares run from 1 to 64".
            extents = [Token("number", "", p.place, p.second) for p in pairs if p.first == 1]
            self.said.numbers["extent"] += extents
        for term in terms:
            if term.is_free and term.label[-1:] == ["length"]:
                term.used = term.token.value in (abs(p.first - p.second) for p in pairs[:9])
                if not term.used:
                    raise pairs[0].refusal(f"does not match the length {term.token.text}.")

    def _ordinal(self, terms: list[Term]) -> None:
        """The number of an item in a list that counts up: "2. 17 to 45", "Snake 1: 27, 6"."""
        first, rest = terms[0], terms[1:-1]
        if not first.is_free or first.role or not rest:
            return
        number, last = first.token.value, self.ordinals[-1].token.value if self.ordinals else -1
        is_marked = rest[0].marks.strip("\t") in (".", ")", ":", ".)")
        is_set_off = is_marked or rest[0].link == "plain" or rest[0].role == "start"
        squares = bare_numbers(rest[0].token) if len(rest) == 1 else [t for t in rest if t.is_free]
        is_item = is_set_off and len(squares) == 2 and len(rest) < 3
        if number == last + 1 and len(self.ordinals) > 1:
            self.ordinals.append(first)  # Even if the rest of the item is amiss, this is no square.
        elif is_item and number in (last + 1, 1) and (number != last or is_marked):
            self.ordinals += [first] * (2 if is_marked else 1)  # One unmarked number is no list.
        else:
            return
        first.used = True

    def _group(self, terms: list[Term], index: int, heading: Heading) -> None:
        term, key = terms[index], terms[index - 1]
        term.used = True
        if not term.token.items and term.token.text != "(":
            self.said.numbers["empty"].append(term.token)
        if term.role and (squares := bare_numbers(term.token)):
            self._half(term.role, squares, heading)
            return
        items = as_one_line(term.token.items)
        words = [item.text for item in items if item.type == "word"]
        types = [after for word, after in pairwise(words) if sense(word) == "type"]
        if len(types) == 1 and kind_in(types) in KINDS and not heading.kind:
            heading = replace(heading, kind=kind_in(types), under=None)
        scope, before = _Scope(self.said, heading, term), len(self.said.pairs)
        is_keyed = index > 0 and key.is_free and term.link in ("colon", "arrow") and bool(words)
        if is_keyed and roles_in(words) == ["end"]:  # {3: {"to": 22}}
            scope._half("start", [key.token], heading)
        scope.read(items)
        pairs = self.said.pairs[before:]
        key.used |= is_keyed and [pair.first for pair in pairs] == [key.token.value]
        if len(pairs) > 1:
            for kind, earlier in self.lists:
                if kind == heading.kind and not up_and_down(earlier, pairs):
                    cause = f"this is a second list of {kind or 'jump'}s, after {earlier[0].place}."
                    raise refusal(term.token.place, cause)
            self.lists.append((heading.kind, pairs))

    def _named_end(self, terms: list[Term], index: int, heading: Heading) -> None:
        """A number called "from", "tail" or the like, or a whole row of such numbers."""
        term, following = terms[index], terms[index + 1]
        waiting, role = self.halves.get(heading.kind), term.role
        if not role and not waiting and following.is_free and following.role == "end":
            role = "" if re.search("[.;]", following.marks) else "start"
        elif not role and waiting and index and terms[index - 1].role and term.link == "arrow":
            role = PARTNERS[waiting[0]]
        is_year = term.token.value in YEARS and len(terms) == 2 and not known(term.words)
        if not role or (is_year and not waiting):  # "Grandma's board from 1974"
            return
        is_row = index == 0 and len(terms) > 3
        is_row = is_row and all(each.is_free and each.link == "plain" for each in terms[1:-1])
        named = terms[:-1] if is_row else [term]
        for each in named:
            each.used = True
        self._half(role, [each.token for each in named], heading)

    def _half(self, role: str, squares: list[Token], heading: Heading) -> None:
        """Keep one end of some jumps until the other comes."""
        place = squares[0].place
        if len(squares) == 2:
            both = f"{squares[0].text} and {squares[1].text}"
            raise refusal(place, f"{both} could be two squares, or a row and a column.")
        if heading.kind not in self.halves:
            self.halves[heading.kind] = role, squares
            return
        earlier_role, earlier = self.halves.pop(heading.kind)
        if earlier_role == role:
            raise _unmatched(role, earlier)
        if len(earlier) != len(squares):
            lists = f"{counted(len(earlier), earlier_role)} and {counted(len(squares), role)}"
            raise refusal(place, f"{lists} are not lists of the same length.")
        for one, other in zip(earlier, squares, strict=True):
            self._add(one, other, heading, (earlier_role, role), "arrow")

    def _linked_pairs(self, terms: list[Term], headings: list[Heading], link: str) -> None:
        for index, (one, other) in enumerate(pairwise(terms[:-1])):
            if one.is_free and other.is_free and other.link == link:
                if terms[index + 2].is_free and terms[index + 2].link == link:
                    cause = f"{one.token.text}, {other.token.text} and more are joined in a chain."
                    raise refusal(one.token.place, cause)
                one.used = other.used = True
                heading = headings[index]
                if link in ("arrow", "back"):
                    ends = (one.token, other.token) if link == "arrow" else (other.token, one.token)
                    self._add(*ends, heading, (), "arrow")
                else:
                    self._add(one.token, other.token, heading, heading.order, link)

    def _runs(self, terms: list[Term], headings: list[Heading]) -> None:
        """Numbers with mere separators between them: two, or pairs set off by another separator."""
        runs: list[list[int]] = []
        for index, term in enumerate(terms):
            if term.is_free:
                if not (runs and runs[-1][-1] == index - 1 and term.link in ("plain", "wide")):
                    runs.append([])
                runs[-1].append(index)
        for run in (run for run in runs if len(run) > 1):
            first, heading = terms[run[0]], headings[run[0]]
            inner = {terms[index].marks for index in run[1::2]}
            outer = {terms[index].marks for index in run[2::2]}
            if len(run) % 2 or len(inner) > 1 or inner & outer or terms[run[1]].link != "plain":
                cause = f"the {len(run)} numbers from {first.token.text} on do not fall into pairs."
                raise refusal(first.token.place, cause)
            label = first.words
            if label and sense(label[-1]) == "count":
                raise _unexplained(first)
            if not label and self.opener and self.opener.token.text != "(":
                label = self.opener.words
            is_plural = any(plural(word) or word == "positions" for word in label)
            link = "list" if is_plural and inner == {","} else "plain"
            for index in run[::2]:
                one, other = terms[index : index + 2]
                one.used = other.used = True
                self._add(one.token, other.token, heading, heading.order, link)

    def _add(
        self, one: Token, other: Token, heading: Heading, roles: tuple[str, ...], link: str
    ) -> None:
        pair = Pair(one.value, other.value, one.place, heading, link)
        if heading.doubt:
            raise _doubted(pair, heading.doubt)
        if heading.kind == "ladder" and {*roles} == {"head", "tail"}:  # Programs differ on this.
            pair = pair._replace(link="plain")
        elif roles:
            upper = {"ladder": "bottom", "snake": "top"}.get(heading.kind)
            starts = [role in ("start", "head", upper) for role in roles]
            if starts[0] == starts[1] or (not upper and {"top", "bottom"} & {*roles}):
                raise pair.refusal(f"as {roles[0]} and {roles[1]} could go either way.")
            start, end = (one, other) if starts[0] else (other, one)
            pair = Pair(start.value, end.value, one.place, heading, "arrow")
        self.said.pairs.append(pair)


def _unmatched(role: str, squares: list[Token]) -> Exception:
    cause = f"the {role} {squares[0].text} has no {PARTNERS[role]} to go with it."
    return refusal(squares[0].place, cause)


def _doubted(pair: Pair, words: str) -> Exception:
    return pair.refusal(f'may not be the two ends of a jump: "{words[:60]}" casts doubt on them.')


def _take_labelled(terms: list[Term], said: Statements) -> None:
    """Sizes, ids, and the numbers of titles such as "Year 7" and "2 to 4 players"."""
    for index, (term, following) in enumerate(pairwise(terms)):
        token = term.token
        if token.type == "area":
            one, other = map(int, re.findall(r"\d+", token.text))
            said.numbers["size"].append(token._replace(value=one * other))
        elif token.type == "special":
            said.numbers[token.text].append(token)
        elif term.is_free and _setting(term) and following.link not in ("arrow", "dash"):
            said.numbers[_setting(term)].append(token)
        elif token.type != "group" and senses(term.label[-1:]) == {"aside"}:
            following.used |= following.is_free and _is_range(following)
        elif term.is_free and following.unit in ("players", "player", "year", "years"):
            terms[index - 1].used |= index > 0 and _is_range(term)
        elif term.is_free and (measure := _measure(following)):
            if any(kind_in(each.words) in KINDS for each in terms[max(index - 2, 0) : index + 1]):
                raise _unexplained(term)  # "The ladder on 3 climbs 19 squares."
            said.numbers[measure].append(token)
        else:
            continue
        term.used = True


def _take_counts(terms: list[Term], said: Statements, kind: str) -> None:
    """Numbers that count jumps: "4 ladders", "snakes: 4", or "total: 4" in a list of a `kind`."""
    for term, following in pairwise(terms):
        unit, label = sense(following.unit), senses(term.label)
        if not term.is_free:
            continue
        if unit in (*KINDS, "jump") and (plural(following.unit) or term.token.value == 1):
            counted = "jump" if kind_in(following.words[:3]) == "jump" else unit
            is_title = counted == "jump" and not known(term.words)  # "Big 7 snakes and ladders"
        elif term.label and known(term.label) and ("count" in label or plural(term.label[-1])):
            counted = kind_in(term.label) or kind or "jump"
            is_title = label >= {*KINDS} and "count" not in label and not term.lead
        else:
            continue
        if not is_title:
            said.numbers[counted].append(term.token)
            term.used = True


def _take_title(terms: list[Term], said: Statements, opener: Term | None) -> None:
    """What is left must be part of a title: prose, before any jump, with at most one square."""
    left = [term for term in terms[:-1] if not term.used]
    words = [word for term in (*terms, opener) if term for word in term.words]
    kinds = senses(words) & {*KINDS}
    has_others = any(sense(word) in ("", "aside", "board") and len(word) > 1 for word in words)
    is_prose = len(kinds) == 2 or (not kinds and has_others)
    is_title = is_prose and not said.pairs and (not opener or opener.token.text == "(")
    squares = [
        t
        for t in left
        if t.token.value not in YEARS and re.fullmatch(r"[-+−]?[\d.]+", t.token.text)
    ]
    is_code = opener or any(re.search(f"=|{ARROW}", term.marks) for term in terms)
    is_data = len(squares) > 1 or any(is_code or _stands_alone(term) for term in squares)
    if left and (is_data or not is_title):
        raise _unexplained(min(left, key=lambda term: term.token.type == "number"))
    said.numbers["title"] += [term.token for term in squares]
    name = terms[-1].token.text.strip(" \t,;|\"'*_")
    is_name = (
        len(name) <= 60 and not name[:1].islower() and not re.search(r"[=:;{}\[\]\t#]|\w\(", name)
    )
    if is_title and is_name and not said.title and not any(map(_setting, terms[:-1])):
        said.title = name


def _setting(term: Term) -> str:
    """The "size", "rows" or "columns" that a number's label calls it, or ""."""
    label = term.label
    meanings = senses(label) - {"filler", "board", "count"}
    if meanings == {"square"}:  # "Squares: 64" and "last square 64", but not "square 3".
        counts = "last" in label or "count" in senses(label[:-1])
        many = label[-1].endswith("s") and not label[-1].startswith("pos")
        return "size" if counts or many else ""
    if meanings in ({"size"}, {"rows"}, {"columns"}) and label[-1] not in ("row", "column", "col"):
        return meanings.pop()
    return ""


def _unexplained(term: Term) -> BoardFileError:
    """The error for a number that nothing accounts for."""
    text, place = term.token.text[:40], term.token.place
    if term.token.type == "number":
        label = f' after "{" ".join(term.label[-3:])}"' if term.label else ""
        return refusal(place, f"{text}{label} is not half of a jump, a count or the size.")
    if term.token.type == "date":
        return refusal(place, f'"{text}" is a date or time, as a spreadsheet makes of 3-22.')
    if text[0] in "+-−":
        return refusal(place, f"{text} is signed, like a distance.")
    return refusal(place, f'"{text}" is not the number of a square, whole and in digits.')


def _measure(following: Term) -> str:
    """The setting that the next word makes of a number: "64 squares", "an 8-row board"."""
    measure = {"square": "size", "rows": "rows", "columns": "columns"}.get(
        sense(following.unit), ""
    )
    return (
        measure if following.unit.endswith("s") or "board" in senses(following.words[1:2]) else ""
    )


def _stands_alone(term: Term) -> bool:
    """Whether a number is set off like a value, as in "80 Home", "Goal: 80" or "NaN,80"."""
    return not term.words or term.lead not in "#-.(" or term.words[-1] in ("nan", "null", "none")


def _is_range(term: Term) -> bool:
    return term.link == "dash" or term.words == ["to"]
