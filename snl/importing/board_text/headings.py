"""What words say about the pairs under them: their kind, their order, or that they are suspect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from snl.files.board_file import refusal
from snl.importing.board_text.terms import Term, numbers_in
from snl.importing.board_text.vocabulary import (
    KINDS,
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
    is_list = is_group and len(numbers_in(term.token)) != 2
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
        return Heading(kind, None, order, heading.doubt, is_fresh=alone and named in KINDS)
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
