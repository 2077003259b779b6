"""What words say about the pairs under them: their kind, their order, or that they are suspect."""

from dataclasses import dataclass, replace
from itertools import pairwise

from snl.files.errors import refusal
from snl.files.reading.phrases import Term, numbers_in
from snl.files.reading.vocabulary import KINDS, kind_in, known, order_in, plural, roles_in, sense


@dataclass(frozen=True)
class Heading:
    """It lasts until the next heading, or until its brackets close."""

    kind: str = ""  # "ladder" or "snake", if it says which.
    under: str | None = ""  # Its words, unless they are words for jumps.
    order: tuple[str, ...] = ()  # Such as ("end", "start").
    doubt: str = ""  # A word such as "offsets".


def headings_over(
    terms: list[Term], heading: Heading, outer: Heading, *, is_fresh: bool
) -> list[Heading]:
    """The heading over each term of a line.

    `heading` is in force as the line begins, and `outer` outside its brackets. A heading that
    `is_fresh` has had nothing under it yet, so a remark does not end it.
    """
    headings = []
    for index, term in enumerate(terms):
        if term.words:
            alone = len(terms) == 1
            if not (alone and is_fresh and not kind_in(term.words)):
                heading = _kind_after(heading, outer, term, first=index == 0, alone=alone)
            heading = _order_after(heading, term.words, alone=alone)
        headings.append(heading)
    tail = terms[-1].words
    if len(terms) == 1 or terms[-2].used or kind_in(terms[0].words) or not tail:
        return headings
    if kind_in(tail) in KINDS:  # The kind comes after its pair: "6,27,snake".
        for index in reversed(range(len(terms) - 1)):
            named = kind_in(terms[index + 1].words) or headings[index + 1].kind
            headings[index] = replace(headings[index], kind=named, under=None)
    elif not known(tail) and len(terms) == 3 and terms[1].link:  # "1-6 on the die"
        headings[:2] = [replace(headings[1], under=" ".join(tail))] * 2
    return headings


def _kind_after(
    heading: Heading, outer: Heading, term: Term, *, first: bool, alone: bool
) -> Heading:
    words, is_group = term.words, term.token.type == "group"
    senses = {sense(word) for word in words}
    is_list = is_group and len(numbers_in(term.token)) != 2
    named = kind_in(words, initials=not is_list)  # A list called `l` need not be of ladders.
    is_title = "board" in senses or (len(words) > 1 and not known(words) and not term.marks)
    if alone and is_title and not any(map(plural, words)):
        named = ""  # "My snake board", "Snake pit"
    if named in KINDS and outer.kind not in ("", named):
        if not term.role and not alone:
            cause = f"this {named} is in a list of {outer.kind}s. Move it, or rename one."
            raise refusal(term.token.place, cause)
        named = ""
    is_stray = term.token.type == "number" and len(words[-1]) > 1 and not sense(words[-1])
    if is_stray and (named == "jump" or ":" not in term.marks):
        named = ""  # "Snakes and ladders for pupils 7-9"
    if named:
        keeps_order = heading.kind in ("", named) or {*heading.order} == {"start", "end"}
        order = heading.order if keeps_order else outer.order
        return Heading(named if named in KINDS else outer.kind, None, order, outer.doubt)
    if is_group and senses & {"size", "rows", "columns"}:
        return Heading(under=" ".join(words))
    if not known(words) and (first or is_group or is_stray or "." in term.marks):
        inherits = outer.under is None or (outer.under and not is_list)
        return replace(heading, kind=outer.kind, under=outer.under if inherits else " ".join(words))
    return heading


def _order_after(heading: Heading, words: list[str], *, alone: bool) -> Heading:
    senses = {sense(word) for word in words}
    if order := order_in(words):
        if known(words) or kind_in(words) in KINDS:
            heading = replace(heading, order=order)
        elif order != ("start", "end") and (
            not {"to", "from"} & {*words} or ("to", "from") in pairwise(words)
        ):
            heading = replace(heading, doubt=", ".join(roles_in(words)))
    if alone and senses == {"rows", "columns"}:
        return replace(heading, doubt=", ".join(words))
    suspect = ("doubt", "length") if known(words) and "board" not in senses else ("doubt",)
    return next((replace(heading, doubt=w) for w in words if sense(w) in suspect), heading)
