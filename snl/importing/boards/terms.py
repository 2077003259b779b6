"""A line as terms (numbers and groups, with the words that lead up to them) under headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from snl.files.board_file import refusal
from snl.importing.boards.tokens import (
    ARROW,
    KINDS,
    PARTNERS,
    Token,
    caveat_in,
    hinted_kind,
    kind_in,
    known,
    order_in,
    plural,
    sense,
    senses,
    words_in,
)

_LINKS = {
    "arrow": re.compile(rf"[,;|\t]?{ARROW}[,;|\t]?"),
    "back": re.compile(r"<--?|[←⟵⇐]"),
    "dash": re.compile(r"--?|[–—−]|<-+>|↔"),
    "colon": re.compile(r"[:=]"),
    "plain": re.compile(r"\t*[,;|/?\n]?\t*"),  # "?" is what Windows-1252 makes of an arrow.
    "wide": re.compile(r"[,;|\t\n]+"),
}


@dataclass(slots=True)
class Term:
    """A number, area, date, odd token or group; or the line's break, with its last words."""

    token: Token = Token("break", "", "")  # noqa: RUF009 (a Token is frozen)
    words: list[str] = field(default_factory=list)  # All since the term before.
    label: list[str] = field(default_factory=list)  # Those since the last comma or full stop.
    unit: str = ""  # The first, unless punctuation comes before it: "4 ladders".
    marks: str = ""
    lead: str = ""  # The mark just before it, if no word comes between.
    comment: str = ""
    used: bool = False

    @property
    def is_free(self) -> bool:
        """Whether this is a number that has no meaning yet."""
        return self.token.type == "number" and not self.used

    @property
    def link(self) -> str:
        """How punctuation alone joins this to the term before: a key of `_LINKS`, or ""."""
        if senses(self.words) - {"square"}:
            return ""
        name = next((name for name, link in _LINKS.items() if link.fullmatch(self.marks)), "")
        return name if not self.words or name == "arrow" else ""

    @property
    def role(self) -> str:
        """The end of a jump that the label calls this, or ""."""
        meanings = [sense(word) for word in self.label]
        telling = [m for m in meanings if m not in ("filler", "square", "count", *KINDS)]
        return (
            telling[-1] if telling and telling[-1] in PARTNERS and not order_in(self.label) else ""
        )


def lines_of(tokens: Sequence[Token]) -> Iterator[list[Term]]:
    """Each line's terms. The last of them is always its break."""
    terms: list[Term] = []
    term, new_clause = Term(), False
    for token in (*tokens, Token("break", "", tokens[-1].place if tokens else "")):
        if token.type == "word":
            if not term.words and term.marks in ("", "-"):
                term.unit = token.text
            if new_clause:
                term.label = []
            term.words.append(token.text)
            term.label.append(token.text)
            term.lead, new_clause = "", False
        elif token.type == "mark":
            term.marks, term.lead = term.marks[-20:] + token.text, token.text
            new_clause |= token.text in ",;."  # For the next word: "size,100" keeps its label.
            if token.text in ",;." and term.label == [term.unit] and terms:
                term.label = []  # In "100 squares, 8 ladders" the squares belong to the 100.
        elif token.type == "comment":
            term.comment = token.text
        elif (
            token.type == "break"
            and token.text
            and terms
            and (term.words, term.marks) == (["to"], "")
        ):
            continue  # A sentence that wraps in the middle of a jump.
        elif token.type != "name":
            term.token = token
            terms.append(term)
            term = Term()
            if token.type == "break":
                yield terms
                terms = []


def as_one_line(items: Sequence[Token]) -> Sequence[Token]:
    """A group's items, without line breaks if it is one record or a mere list of numbers."""
    types = [item.type for item in items]
    is_list = "word" not in types and all(i.text in ",;\t" for i in items if i.type == "mark")
    if "group" in types or not (is_list or types.count("number") == 2):
        return items
    joined: list[Token] = []
    for item in items:
        if item.type not in ("break", "comment"):
            joined.append(item)
        elif joined and joined[-1].type != "mark":
            joined.append(Token("mark", "\n", item.place))
    return joined


def bare_numbers(group: Token) -> list[Token]:
    """The numbers of a group that holds nothing else; otherwise []."""
    if all(i.type in ("number", "break", "comment") or i.text in ",;\t" for i in group.items):
        return [item for item in group.items if item.type == "number"]
    return []


@dataclass(frozen=True)
class Heading:
    """It lasts until the next heading, or until its brackets close."""

    kind: str = ""  # "ladder" or "snake", if it says which.
    under: str | None = ""  # Its words, unless they are words for jumps.
    order: tuple[str, ...] = ()  # Such as ("end", "start").
    doubt: str = ""  # Words such as "offsets".
    hint: str = ""  # Words that suggest a kind, such as "Snake pit". The pairs must bear them out.
    is_fresh: bool = False  # Whether it names a kind, and has had nothing under it yet.


def headings_over(terms: list[Term], heading: Heading, outer: Heading) -> list[Heading]:
    """The heading over each term. `heading` is in force before the line, `outer` outside it."""
    alone, tail = len(terms) == 1, terms[-1].words
    comment = words_in(terms[-1].comment)
    if alone or not heading.kind:
        heading = _with_warnings(heading, comment or tail)
    headings = []
    for term in terms:
        if term.words:
            heading = _with_kind(heading, outer, term, terms)
            heading = _with_order(_with_warnings(heading, term.words), term)
        headings.append(heading)
    if alone or terms[-2].used or kind_in(terms[0].words):
        return headings
    if kind_in(tail) in KINDS:  # The kind comes after its pair: "6,27,snake".
        for index in reversed(range(len(terms) - 1)):
            named = kind_in(terms[index + 1].words) or headings[index + 1].kind
            headings[index] = replace(headings[index], kind=named, under=None)
    elif not known(tail) and len(terms) == 3 and terms[1].link:  # "1-6 on the die"
        headings[:2] = [replace(headings[1], under=" ".join(tail))] * 2
    return headings


def _with_kind(heading: Heading, outer: Heading, term: Term, line: list[Term]) -> Heading:
    first, alone = term is line[0], len(line) == 1
    words, is_group = term.words, term.token.type == "group"
    is_list = is_group and len(bare_numbers(term.token)) != 2
    named = kind_in(words, initials=not is_list)  # A list called `l` need not be of ladders.
    if alone and heading.is_fresh and not named:
        return heading  # A remark between a heading and its list.
    is_phrase = "board" in senses(words) or (len(words) > 1 and not known(words) and not term.marks)
    if alone and is_phrase and not any(map(plural, words)):
        named = ""  # "My snake board", "Snake pit"
    if named in KINDS and outer.kind not in ("", named):
        if not term.role and not alone:
            raise refusal(term.token.place, f"this {named} is in a list of {outer.kind}s.")
        named = ""
    is_stray = term.token.type == "number" and len(words[-1]) > 1 and not sense(words[-1])
    if is_stray and (named == "jump" or ":" not in term.marks):
        named = ""  # "Snakes and ladders for pupils 7-9"
    if named:
        keeps_order = heading.kind in ("", named) or {*heading.order} == {"start", "end"}
        order = heading.order if keeps_order else outer.order
        kind = named if named in KINDS else outer.kind
        is_call = is_group and term.token.text == "(" and not is_list and not sense(words[-1])
        is_computed = is_call and "=" in term.marks and "new" not in words  # moves = randint(1, 6)
        under = words[-1] if is_computed else None
        return Heading(kind, under, order, heading.doubt, is_fresh=alone and named in KINDS)
    if is_group and senses(words) & {"size", "rows", "columns"}:
        return Heading(under=" ".join(words))
    if not known(words) and (first or is_group or is_stray or {*term.marks} & {*".:"}):
        inherits = outer.under is None or (outer.under and not is_list)
        return replace(heading, kind=outer.kind, under=outer.under if inherits else " ".join(words))
    return heading


def _with_warnings(heading: Heading, words: Sequence[str]) -> Heading:
    """What even a comment may say: that the pairs are distances, or of one kind."""
    if hinted_kind(words):
        heading = replace(heading, hint=" ".join(words))
    return replace(heading, doubt=caveat) if (caveat := caveat_in(words)) else heading


def _with_order(heading: Heading, term: Term) -> Heading:
    words, order = term.words, order_in(term.words)
    is_clear = known(words) or kind_in(words) in KINDS
    if order and is_clear:
        heading = replace(heading, order=order)
    doubts = [word for word in words if sense(word) == "doubt"]
    if known(words) and "board" not in senses(words) and not term.is_free:
        doubts += [word for word in words if sense(word) == "length"]
    is_sentence = {"to", "from"} & {*words} and "to from" not in " ".join(words)
    is_listed = "," in term.marks or words[0] == "square"
    is_legend = is_listed and "square" in senses(words[-3:-1]) and not known(words[-1:])
    if order not in ((), ("start", "end")) and not is_clear and not is_sentence:
        doubts.append(" ".join(words))  # "Target cellule, source cellule"
    elif is_legend or (term.token.type == "break" and senses(words) == {"rows", "columns"}):
        doubts.append(", ".join(words[-2:]))  # "Snakes (square, penalty)"
    return replace(heading, doubt=doubts[0]) if doubts else heading
