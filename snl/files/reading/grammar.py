"""Gives every number a meaning, or refuses it.

A line is read in passes, from the surest meaning to the least: numbers that a label explains,
pairs (by their labels, then by the punctuation between them), counts, and last of all titles.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from snl.engine.board import kind
from snl.engine.values import counted
from snl.files.errors import refusal
from snl.files.reading.findings import Findings, Pair, up_and_down
from snl.files.reading.headings import Heading, headings_over
from snl.files.reading.phrases import Term, as_one_line, lines_of, numbers_in, unexplained
from snl.files.reading.tokens import ARROW, Token
from snl.files.reading.vocabulary import (
    KINDS,
    PARTNERS,
    kind_in,
    known,
    plural,
    roles_in,
    sense,
)

_YEARS = range(1800, 2100)


def interpret(tokens: Sequence[Token]) -> Findings:
    """Everything that the tokens say."""
    findings = Findings()
    _Scope(findings, Heading(), None).read(tokens)
    return findings


class _Scope:
    """Reads the whole text, or what is between one pair of brackets."""

    def __init__(self, found: Findings, outer: Heading, opener: Term | None) -> None:
        self.found = found
        self.outer = self.heading = outer
        self.opener = opener
        self.halves: dict[str, tuple[str, list[Token]]] = {}  # By kind: a role, and its squares.
        self.lists: list[tuple[str, list[Pair]]] = []
        self.ordinals: list[Term] = []
        self.is_fresh = False  # Whether the heading has had nothing under it yet.
        self.ended = ""  # Where other words followed a complete board.

    def read(self, tokens: Sequence[Token]) -> None:
        before = len(self.found.pairs)
        for terms in lines_of(tokens, ""):
            self._line(terms)
        for role, squares in self.halves.values():
            cause = f"the {role} {squares[0].text} has no {PARTNERS[role]} to go with it."
            raise refusal(squares[0].place, f"{cause} Add one, or remove it.")
        if len(self.ordinals) == 1:
            raise unexplained(self.ordinals[0])
        if self.found.name is None and (not self.opener or len(self.found.pairs) != before + 1):
            self.found.name = next((t.text for t in tokens if t.type == "name"), None)

    def _line(self, terms: list[Term]) -> None:
        before = len(self.found.pairs)
        self._labelled_numbers(terms)
        self._ordinal(terms)
        headings = headings_over(terms, self.heading, self.outer, is_fresh=self.is_fresh)
        for index, heading in enumerate(headings[:-1]):
            if terms[index].token.type == "group":
                self._group(terms, index, heading)
            elif terms[index].is_free:
                self._named_end(terms, index, heading)
        for link in ("arrow", "back", "dash", "colon"):
            self._linked_pairs(terms, headings, link)
        self._runs(terms, headings)
        self._counts(terms)
        pairs = self.found.pairs[before:]
        self._leftovers(terms, is_early=not self.found.pairs)
        if pairs:
            self._check_words(terms, pairs[0])
        if any(word in ("board", "squares") for term in terms for word in term.words):
            self.found.extents += [pair for pair in pairs if pair.first == 1]
        self._carry_heading(terms, headings[-1], len(pairs))

    def _carry_heading(self, terms: list[Term], heading: Heading, pairs: int) -> None:
        """Decide what this line leaves in force for the next."""
        words = terms[0].words
        if len(terms) == 1 and not words:
            return
        if pairs and kind_in(terms[-1].words) and not kind_in(words) and not plural(terms[-1].unit):
            return  # The kind that came after a pair was for that pair alone.
        if pairs == 1 and heading.under:
            return  # Strange words with one pair may be a title, so they cannot vouch for more.
        self.heading = heading
        self.is_fresh = len(terms) == 1 and (self.is_fresh or kind_in(words) in KINDS)
        is_remark = not pairs and not known(words) and kind_in(words) not in KINDS
        if is_remark and not self.opener and not self.ended and len(self.found.ways) == 2:
            self.ended = terms[0].token.place

    def _check_words(self, terms: list[Term], pair: Pair) -> None:
        if self.ended:
            cause = f"more jumps follow, on {pair.place}, as if a second board began here."
            raise refusal(self.ended, f"{cause} Give one board, or make this a comment with #.")
        for term in terms:
            for word, following in pairwise([*term.words, ""]):
                denies = sense(word) == "denial" and not (word == "no" and plural(following))
                if denies or sense(word) == "doubt" or "~~" in term.marks:
                    raise _doubted(pair, word)
            if "~~" in term.marks:
                raise _doubted(pair, "~~")

    # Numbers that are not squares

    def _labelled_numbers(self, terms: list[Term]) -> None:
        """Sizes, ids, and the numbers of titles such as "Year 7" and "2 to 4 players"."""
        for index, (term, following) in enumerate(pairwise(terms)):
            token = term.token
            if token.type == "grid":
                one, other = map(int, re.findall(r"\d+", token.text))
                self.found.state("size", token._replace(value=one * other))
                term.used = True
            elif term.is_free and term.setting and following.link not in ("arrow", "dash"):
                self.found.state(term.setting, token)
                term.used = True
            elif token.type != "group" and term.label and sense(term.label[-1]) == "aside":
                term.used = True
                following.used |= following.is_free and _is_range(following)
            elif term.is_free and following.unit in ("players", "player", "year", "years"):
                term.used = True
                terms[index - 1].used |= index > 0 and _is_range(term)
            elif term.is_free and (measure := _measure(following)):
                if any(
                    kind_in(each.words) in KINDS for each in terms[max(index - 2, 0) : index + 1]
                ):
                    raise unexplained(term)  # "The ladder on 3 climbs 19 squares."
                self.found.state(measure, token)
                term.used = True

    def _ordinal(self, terms: list[Term]) -> None:
        """The number of an item in a list that counts up: "2. 17 to 45", "Snake 1: 27, 6"."""
        first = terms[0]
        inner = numbers_in(terms[1].token) if len(terms) == 3 else []
        if not first.is_free or first.role:
            return
        last = self.ordinals[-1].token.value if self.ordinals else -1
        if len(self.ordinals) > 1 and first.token.value == last + 1 and len(terms) > 2:
            first.used = True  # Even if the rest of the item is amiss, this is no square.
            self.ordinals.append(first)
            return
        if len(inner) != 2 and (len(terms) != 4 or not (terms[1].is_free and terms[2].is_free)):
            return
        is_marked = terms[1].marks.strip("\t") in (".", ")", ":", ".)")
        if not is_marked and terms[1].link != "plain" and terms[1].role != "start":
            return
        if first.token.value in (last + 1, 1) and (first.token.value != last or is_marked):
            first.used = True
            self.ordinals += [first] * (2 if is_marked else 1)  # One unmarked number is no list.
        elif first.token.value == last == 1 and kind_in(first.words) != self.heading.kind:
            first.used = True

    def _counts(self, terms: list[Term]) -> None:
        """Numbers that count: "4 ladders", "snakes: 4", "64 squares", or one alone on its line."""
        for term, following in pairwise(terms):
            if not term.is_free:
                continue
            unit, senses = sense(following.unit), [*map(sense, term.label)]
            if unit in (*KINDS, "jump") and (plural(following.unit) or term.token.value == 1):
                both = kind_in(following.words[:3]) == "jump"
                if both and term.words and not known(term.words):
                    continue  # A title: "Year 7 snakes and ladders".
                self.found.counts.append(("jump" if both else unit, term.token))
            elif known(term.label) and ("count" in senses or plural("".join(term.label[-1:]))):
                if {*KINDS} <= {*senses} and "count" not in senses and not term.lead:
                    continue  # A title: "Snakes and Ladders 2".
                self.found.counts.append(
                    (kind_in(term.label) or self.outer.kind or "jump", term.token)
                )
            elif len(terms) == 2 and not term.words and not following.words and not self.opener:
                self.found.bare.append((len(self.found.pairs), term.token))
            else:
                continue
            term.used = True

    def _leftovers(self, terms: list[Term], *, is_early: bool) -> None:
        """What is left must be part of a title: prose, before any jump, with at most one square."""
        left = [term for term in terms[:-1] if not term.used]
        words = [word for term in terms for word in term.words]
        if self.opener:
            is_early = is_early and self.opener.token.text == "(" and self.outer.kind == ""
            words += self.opener.words
        kinds = {sense(word) for word in words} & {*KINDS}
        is_prose = len(kinds) == 2 or (
            not kinds and any(sense(w) in ("", "aside", "board") and len(w) > 1 for w in words)
        )
        is_title = is_early and is_prose
        squares = [
            term
            for term in left
            if term.token.value not in _YEARS and re.fullmatch(r"[-+−]?[\d.]+", term.token.text)
        ]
        is_data = any(map(_stands_alone, squares)) or (
            squares and (self.opener or any(re.search(f"=|{ARROW}", term.marks) for term in terms))
        )
        if left and (not is_title or len(squares) > 1 or is_data):
            raise unexplained(min(left, key=lambda term: term.token.type == "number"))
        self.found.in_titles += [term.token for term in squares]
        if is_title and not self.found.title and not any(term.setting for term in terms[:-1]):
            self.found.title = _as_name(terms[-1].token.text)

    # Pairs

    def _group(self, terms: list[Term], index: int, heading: Heading) -> None:
        term, key = terms[index], terms[index - 1]
        term.used = True
        self.found.has_empty_list |= not term.token.items and term.token.text != "("
        if term.role and (squares := numbers_in(term.token)):
            self._half(term.role, squares, heading)
            return
        items = as_one_line(term.token.items)
        words = [item.text for item in items if item.type == "word"]
        types = [after for word, after in pairwise(words) if sense(word) == "type"]
        if len(types) == 1 and (named := kind_in(types)) in KINDS and not heading.kind:
            heading = replace(heading, kind=named, under=None)
        scope = _Scope(self.found, heading, term)
        before = len(self.found.pairs)
        is_keyed = index > 0 and key.is_free and term.link in ("colon", "arrow")
        if is_keyed and roles_in(words) == ["end"]:  # {3: {"to": 22}}
            scope._half("start", [key.token], heading)
            key.used = True
        scope.read(items)
        pairs = self.found.pairs[before:]
        if is_keyed and len(pairs) == 1 and key.token.value == pairs[0].first and words:
            key.used = True
        if len(pairs) > 1:
            for named, earlier in self.lists:
                if named == heading.kind and not up_and_down(earlier, pairs):
                    cause = (
                        f"this is a second list of {named or 'jump'}s, after {earlier[0].place}."
                    )
                    raise refusal(term.token.place, f"{cause} Join them, or give one board.")
            self.lists.append((heading.kind, pairs))

    def _named_end(self, terms: list[Term], index: int, heading: Heading) -> None:
        """A number called "from", "tail" or the like, or a whole row of such numbers."""
        term, following = terms[index], terms[index + 1]
        waiting = heading.kind in self.halves
        role = term.role
        if not role and not waiting and following.is_free and following.role == "end":
            role = "" if re.search("[.;]", following.marks) else "start"
        elif not role and waiting and index and terms[index - 1].role and term.link == "arrow":
            role = PARTNERS[self.halves[heading.kind][0]]
        if not role:
            return
        stop = index + 1
        while terms[stop].is_free and terms[stop].link == "plain" and index == 0:
            stop += 1
        if terms[stop].token.type != "break" or stop - index < 3:
            stop = index + 1
        is_year = term.token.value in _YEARS and len(terms) == 2 and not known(term.words)
        if is_year and not waiting and not self.found.pairs:
            return  # A title: "Grandma's board from 1974".
        for each in terms[index:stop]:
            each.used = True
        self._half(role, [each.token for each in terms[index:stop]], heading)

    def _half(self, role: str, squares: list[Token], heading: Heading) -> None:
        """Keep one end of some jumps until the other comes."""
        place = squares[0].place
        if len(squares) == 2:
            cause = f"{squares[0].text} and {squares[1].text} could be two squares, or a row and"
            raise refusal(place, f'{cause} a column. Write each jump as "start to end".')
        if heading.kind not in self.halves:
            self.halves[heading.kind] = role, squares
            return
        earlier_role, earlier = self.halves.pop(heading.kind)
        if earlier_role == role:
            cause = f"the {role} {earlier[0].text} has no {PARTNERS[role]} to go with it."
            raise refusal(earlier[0].place, f"{cause} Add one, or remove it.")
        if len(earlier) != len(squares):
            lists = f"{counted(len(earlier), earlier_role)} and {counted(len(squares), role)}"
            raise refusal(place, f"there are {lists}. Make the lists the same length.")
        for one, other in zip(earlier, squares, strict=True):
            self._add(one, other, heading, (earlier_role, role))

    def _linked_pairs(self, terms: list[Term], headings: list[Heading], link: str) -> None:
        for index, (one, other) in enumerate(pairwise(terms[:-1])):
            if one.is_free and other.is_free and other.link == link:
                if terms[index + 2].is_free and terms[index + 2].link == link:
                    cause = f"{one.token.text}, {other.token.text} and more are joined in a chain."
                    raise refusal(one.token.place, f"{cause} Put a comma between the jumps.")
                one.used = other.used = True
                heading = headings[index]
                roles = {
                    "arrow": ("start", "end"),
                    "back": ("end", "start"),
                    "colon": heading.order or ("start", "end"),
                    "dash": heading.order,
                }
                self._add(one.token, other.token, heading, roles[link])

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
                raise refusal(
                    first.token.place,
                    f"the {len(run)} numbers from {first.token.text} on do not fall plainly into "
                    'pairs. Write one jump a line, or each as "start to end".',
                )
            label = first.words
            if label and sense(label[-1]) == "count":
                raise unexplained(first)
            if self.opener and self.opener.token.text != "(":
                label = label or self.opener.words
            many = any(plural(word) or word == "positions" for word in label) and inner == {","}
            for index in run[::2]:
                one, other = terms[index : index + 2]
                one.used = other.used = True
                self._add(one.token, other.token, heading, heading.order, maybe_starts=many)

    def _add(
        self,
        one: Token,
        other: Token,
        heading: Heading,
        roles: tuple[str, ...],
        *,
        maybe_starts: bool = False,
    ) -> None:
        pair = Pair(one.value, other.value, one.place, heading.kind, False, heading.under)
        if heading.doubt:
            raise _doubted(pair, heading.doubt)
        if roles and not (heading.kind == "ladder" and {*roles} == {"head", "tail"}):
            upper = {"ladder": "bottom", "snake": "top"}.get(heading.kind)
            starts = [role in ("start", "head", upper) for role in roles]
            if starts[0] == starts[1] or (not upper and {"top", "bottom"} & {*roles}):
                cause = f"{roles[0]} {one.value} and {roles[1]} {other.value} could go either way."
                raise refusal(one.place, f'{cause} Say "ladder" or "snake", or "from" and "to".')
            start, end = (one, other) if starts[0] else (other, one)
            pair = pair._replace(first=start.value, second=end.value, directed=True)
        self.found.ways.add(pair.kind or kind(pair.first, pair.second))
        self.found.pairs.append(pair._replace(maybe_starts=maybe_starts and not roles))


def _measure(following: Term) -> str:
    """The setting that the next word makes of a number: "64 squares", "8 rows"."""
    unit = following.unit
    if sense(unit) not in ("square", "rows", "columns"):
        return ""
    if not unit.endswith("s") and "board" not in map(sense, following.words[1:2]):
        return ""
    return "size" if sense(unit) == "square" else sense(unit)


def _as_name(title: str) -> str:
    """A title as the board's name; "" if it looks more like code or a sentence."""
    name = title.strip(" \t,;|\"'*_")
    is_code = name[:1].islower() or re.search(r"[=:;{}\[\]\t#]|\w\(", name)
    return "" if is_code or len(name) > 60 else name


def _stands_alone(term: Term) -> bool:
    """Whether a number is set off like a value, as in "80 Home", "Goal: 80" or "NaN,80"."""
    return (
        not term.words
        or term.lead not in "#-.("
        or term.words[-1] in ("nan", "null", "none", "inf")
    )


def _is_range(term: Term) -> bool:
    return term.link == "dash" or term.words == ["to"]


def _doubted(pair: Pair, word: str) -> Exception:
    cause = f'with "{word}", {pair.first} and {pair.second} may not be the two ends of a jump.'
    return refusal(pair.place, f'{cause} List only real jumps, each as "start to end".')
