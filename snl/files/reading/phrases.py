"""A line as terms (numbers and groups), each with the words and marks that lead up to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from snl.files.errors import BoardFileError, refusal
from snl.files.reading.tokens import ARROW, DATE, Token
from snl.files.reading.vocabulary import KINDS, PARTNERS, known, order_in, sense

_LINKS = {
    "arrow": re.compile(rf"[,;|\t]?(?:{ARROW})[,;|\t]?"),
    "back": re.compile(r"<--?|[←⟵⇐]"),
    "dash": re.compile(r"--?|[–—−]|<-+>|↔"),
    "colon": re.compile(r"[:=]"),
    "plain": re.compile(r"\t*[,;|/?\n]?\t*"),  # "?" is what Windows-1252 makes of an arrow.
    "wide": re.compile(r"[,;|\t\n]+"),
}


@dataclass(slots=True)
class Term:
    """A number, grid, odd token or group; or the line's break, which carries its last words."""

    token: Token
    words: list[str]  # All since the term before.
    label: list[str]  # Those since the last comma or full stop.
    unit: str  # The first, unless punctuation comes before it: "4 ladders".
    marks: str
    lead: str  # The mark just before it, if no word comes between.
    used: bool = False

    @property
    def is_free(self) -> bool:
        """Whether this is a number that has no meaning yet."""
        return self.token.type == "number" and not self.used

    @property
    def link(self) -> str:
        """How punctuation alone joins this to the term before: a key of `_LINKS`, or ""."""
        if any(sense(word) != "square" for word in self.words):
            return ""
        name = next((name for name, link in _LINKS.items() if link.fullmatch(self.marks)), "")
        return name if not self.words or name == "arrow" else ""

    @property
    def role(self) -> str:
        """The end of a jump that the label calls this, or ""."""
        if order_in(self.label):
            return ""
        for word in reversed(self.label):
            if sense(word) in PARTNERS:
                return sense(word)
            if sense(word) not in ("filler", "square", "count", *KINDS):
                break
        return ""

    @property
    def setting(self) -> str:
        """The "size", "rows", "columns" or "snl_format" that the label calls this, or ""."""
        if self.label == ["snl", "format"]:
            return "snl_format"
        senses = {sense(word) for word in self.label} - {"filler", "board", "count"}
        if senses == {"square"}:  # "Squares: 64" and "last square 64", but not "square 3".
            counts = "last" in self.label or "count" in map(sense, self.label[:-1])
            many = self.label[-1].endswith("s") and not self.label[-1].startswith("pos")
            return "size" if counts or many else ""
        if senses in ({"size"}, {"rows"}, {"columns"}) and known(self.label):
            return "" if self.label[-1] in ("row", "column", "col") else senses.pop()
        return ""


def lines_of(tokens: Sequence[Token], place: str) -> Iterator[list[Term]]:
    """Each line's terms. The last of them is always its break."""
    terms: list[Term] = []
    words: list[str] = []
    label: list[str] = []
    unit = marks = lead = ""
    for token in (*tokens, Token("break", "", tokens[-1].place if tokens else place)):
        if token.type == "word":
            if not words and marks in ("", "-"):
                unit = token.text
            label = [] if label[-1:] == [""] else label
            words.append(token.text)
            label.append(token.text)
            lead = ""
        elif token.type == "mark":
            marks, lead = marks[-20:] + token.text, token.text
            if token.text in ",;." and terms and label == [unit]:
                label = []  # In "100 squares, 8 ladders" the squares belong to the 100.
            elif token.text in ",;." and label[-1:] != [""]:
                label.append("")  # The next word starts afresh, but "size,100" keeps its label.
        elif token.type == "break" and token.text and words == ["to"] and not marks and terms:
            continue  # A sentence that wraps in the middle of a jump.
        elif token.type != "name":
            terms.append(Term(token, words, [word for word in label if word], unit, marks, lead))
            words, label, unit, marks, lead = [], [], "", "", ""
            if token.type == "break":
                yield terms
                terms = []


def as_one_line(items: Sequence[Token]) -> Sequence[Token]:
    """A group's items, without line breaks if it is one record or a mere list of numbers."""
    types = [item.type for item in items]
    marks = {item.text for item in items if item.type == "mark"}
    is_list = "word" not in types and marks <= {",", ";", "\t"}
    if "group" in types or not (is_list or types.count("number") == 2):
        return items
    joined: list[Token] = []
    for item in items:
        if item.type != "break":
            joined.append(item)
        elif joined and joined[-1].type != "mark":
            joined.append(Token("mark", "\n", item.place))
    return joined


def numbers_in(group: Token) -> list[Token]:
    """The numbers of a group that holds nothing else; otherwise []."""
    if all(item.type in ("number", "break") or item.text in ",;\t" for item in group.items):
        return [item for item in group.items if item.type == "number"]
    return []


def unexplained(term: Term) -> BoardFileError:
    """The error for a number that nothing accounts for."""
    text, place = term.token.text[:40], term.token.place
    if term.token.type == "number":
        label = f' after "{" ".join(term.label[-3:])}"' if term.label else ""
        cause = f"{text}{label} is not half of a jump, a count or the size."
        return refusal(place, f"{cause} Complete it, remove it, or make it a comment with #.")
    if text[0] in "+-−":
        cause = f"{text} is signed, like a distance. Give the square where each jump ends."
    elif re.fullmatch(DATE, text, re.IGNORECASE):
        cause = f'"{text}" is a date or time. A spreadsheet makes those of 3-22: use two columns.'
    else:
        cause = f'"{text}" is not the number of a square. Write a whole number, in digits.'
    return refusal(place, cause)
