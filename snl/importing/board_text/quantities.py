"""Numbers that are not squares: sizes, counts, ids, and the numbers of items and of titles."""

import re
from itertools import pairwise

from snl.files.board_file import BoardFileError, refusal
from snl.importing.board_text.draft import Draft
from snl.importing.board_text.terms import Term
from snl.importing.board_text.tokens import ARROW
from snl.importing.board_text.vocabulary import KINDS, kind_in, known, plural, sense, senses

YEARS = range(1800, 2100)


def take_labelled(terms: list[Term], draft: Draft) -> None:
    """Sizes, ids, and the numbers of titles such as "Year 7" and "2 to 4 players"."""
    for index, (term, following) in enumerate(pairwise(terms)):
        token = term.token
        if token.type == "grid":
            one, other = map(int, re.findall(r"\d+", token.text))
            draft.numbers["size"].append(token._replace(value=one * other))
        elif token.type == "special":
            draft.numbers[token.text].append(token)
        elif term.is_free and setting(term) and following.link not in ("arrow", "dash"):
            draft.numbers[setting(term)].append(token)
        elif token.type != "group" and senses(term.label[-1:]) == {"aside"}:
            following.used |= following.is_free and _is_range(following)
        elif term.is_free and following.unit in ("players", "player", "year", "years"):
            terms[index - 1].used |= index > 0 and _is_range(term)
        elif term.is_free and (measure := _measure(following)):
            if any(kind_in(each.words) in KINDS for each in terms[max(index - 2, 0) : index + 1]):
                raise unexplained(term)  # "The ladder on 3 climbs 19 squares."
            draft.numbers[measure].append(token)
        else:
            continue
        term.used = True


def take_counts(terms: list[Term], draft: Draft, kind: str) -> None:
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
            draft.numbers[counted].append(term.token)
            term.used = True


def take_title(terms: list[Term], draft: Draft, opener: Term | None) -> None:
    """What is left must be part of a title: prose, before any jump, with at most one square."""
    left = [term for term in terms[:-1] if not term.used]
    words = [word for term in (*terms, opener) if term for word in term.words]
    kinds = senses(words) & {*KINDS}
    has_others = any(sense(word) in ("", "aside", "board") and len(word) > 1 for word in words)
    is_prose = len(kinds) == 2 or (not kinds and has_others)
    is_title = is_prose and not draft.pairs and (not opener or opener.token.text == "(")
    squares = [
        t
        for t in left
        if t.token.value not in YEARS and re.fullmatch(r"[-+−]?[\d.]+", t.token.text)
    ]
    is_code = opener or any(re.search(f"=|{ARROW}", term.marks) for term in terms)
    is_data = len(squares) > 1 or any(is_code or _stands_alone(term) for term in squares)
    if left and (is_data or not is_title):
        raise unexplained(min(left, key=lambda term: term.token.type == "number"))
    draft.numbers["title"] += [term.token for term in squares]
    name = terms[-1].token.text.strip(" \t,;|\"'*_")
    is_name = (
        len(name) <= 60 and not name[:1].islower() and not re.search(r"[=:;{}\[\]\t#]|\w\(", name)
    )
    if is_title and is_name and not draft.title and not any(map(setting, terms[:-1])):
        draft.title = name


def setting(term: Term) -> str:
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


def unexplained(term: Term) -> BoardFileError:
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
