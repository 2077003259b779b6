"""A line as terms (numbers and groups), each with the words and marks that lead up to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from snl.importing.board_text.tokens import ARROW, Token
from snl.importing.board_text.vocabulary import KINDS, PARTNERS, order_in, sense, senses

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
    """A number, grid, date, odd token or group; or the line's break, with its last words."""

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


def numbers_in(group: Token) -> list[Token]:
    """The numbers of a group that holds nothing else; otherwise []."""
    if all(i.type in ("number", "break", "comment") or i.text in ",;\t" for i in group.items):
        return [item for item in group.items if item.type == "number"]
    return []
