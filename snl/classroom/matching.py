"""Whose a file is, by the id, login, address or name in its path. No platform is known here.

Words are strong evidence: a file is the student's whom all the words that name anybody agree on.
A bare number is weak, since it may be a date, a version or a submission's. It counts only at the
place in the paths where the download as a whole is seen to keep its ids.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from snl.classroom.roster import Student

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(?<!\d)\d{{4}}(-\d\d){{2,}}(?!\d)|\b{_MONTH} \d\d?, \d{{4}}( \d+ [ap]m)?")
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "\u0131": "i"})
_LONGEST = 10  # words in a name or an address
SMALL = 2  # digits. Such a number mostly counts something: "Week 1", "Untitled (2)", "03-chains".
_APART = re.compile(r"(?<![^_])\d+(?![^_.])")
_REMARK = re.compile(r"(?<![^\W_])[a-z]+(?![a-z -]*[A-Z])")  # "late", but not "van" in "van Dijk"

Who = frozenset[int]  # places in the class list
Place = tuple[int, int, bool]  # of a number: how deep, after how many others, and whether first


class Match(NamedTuple):
    """The students that a path fits, and how many of its parts it takes to say so."""

    students: Who
    depth: int
    is_sure: bool  # or else the name may be part of a longer one


class _Sign(NamedTuple):
    """Words of a path that name somebody."""

    students: Who
    depth: int
    beside: set[str]  # words that may make a longer name of it, as in "Ana Lee-Smith"


def match(
    paths: Sequence[PurePosixPath], students: Sequence[Student], titles: Iterable[str] = ()
) -> list[Match]:
    """For each path in one download, the students that it fits. Words of `titles` name nobody."""
    for title in titles:  # There may be a student called Can, and a lesson "can-you-trust-it".
        form = re.compile(rf"(?<![^\W_]){re.escape(title)}(?![^\W_])", re.IGNORECASE)
        paths = [PurePosixPath(form.sub("_", str(path))) for path in paths]
    index, top = _Index(students), len(os.path.commonprefix([p.parent.parts for p in paths]))  # noqa: RUF071
    signs = [[*index.signs(path)] for path in paths]
    numbers = [
        dict(_numbers(path, {top, *(sign.depth for sign in found)}, index.name_words))
        for path, found in zip(paths, signs, strict=True)
    ]
    trusted = _places_of_ids(signs, numbers, index.ids)
    company = defaultdict(set)
    for sign in (sign for found in signs for sign in found):
        for word in sign.beside:
            company[word].add(sign.students)
    # A word that stands beside other names too, such as "homework", is part of none.
    common = {word for word, names in company.items() if len(names) > 1}
    matches = []
    for path, found, held in zip(paths, signs, numbers, strict=True):
        # An id that is not in the list is a stranger's, who may have a student's name.
        ids = [
            _Sign(index.ids.get(number, Who()), place[0], set())
            for place, number in held.items()
            if place in trusted
        ]
        matches.append(_agreement(path, found + ids, common))
    return matches


def _agreement(path: PurePosixPath, signs: list[_Sign], common: set[str]) -> Match:
    """People add words to the names of files, but a folder with a longer name is a stranger's."""
    fits, depth = [s.students for s in signs], min((s.depth for s in signs), default=0)
    is_sure = any(sign.beside <= common for sign in signs if sign.depth == depth)
    is_folder = path.parts[depth + 1 :] and not path.parts[depth].lower().endswith(".zip")
    if not fits or not all(fits) or (is_folder and not is_sure):
        return Match(Who(), 0, False)
    return Match(Who.intersection(*fits) or Who.union(*fits), depth + 1, is_sure)


class _Index:
    """The class list, for looking up a run of words."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.ids: dict[str, Who] = {}
        self.name_words: set[str] = set()
        self._keys: dict[str, set[int]] = defaultdict(set)
        self._names: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)  # by their letters
        for n, student in enumerate(students):
            words, keys = _words(student.name), [*student.keys]
            if any(map(str.isdecimal, "".join(words))):  # The order of "Group 1" matters.
                keys += [student.name, "".join(words)]
            else:
                self._names[_letters(words)].append((n, words))
                self.name_words.update(words)
            for key in (" ".join(_words(key)) for key in keys):
                if key.isdecimal():
                    self.ids[key] = self.ids.get(key, Who()) | {n}
                else:
                    self._keys[key].add(n)

    def signs(self, path: PurePosixPath) -> Iterator[_Sign]:
        """Each run of words that names somebody, unless it is inside a longer one that does."""
        for depth, part in enumerate(path.parts):
            text, reach = _undated(part), 0
            plain, remarks = _spaced(text), [] if part.islower() else _REMARK.findall(part)
            spans = [word.span() for word in re.finditer(r"\S+", plain)]
            for first, (start, _) in enumerate(spans):
                for _, end in reversed(spans[first : first + _LONGEST]):
                    if end > reach and (students := self._named(plain[start:end].split())):
                        beside = _beside(text[:start], text[end:]) - {*remarks}
                        yield _Sign(students, depth, {w for w in beside if w not in self._keys})
                        reach = end

    def _named(self, words: list[str]) -> Who:
        text = " ".join(words)
        keyed = self._keys.get(text, set())
        if not keyed:
            text = re.sub(r"^\d+(?=[^\d ])|(?<=[^\d ])\d+$", "", text)  # as in AnaLee03
        alike = self._names.get(_letters(text.split()), [])
        return Who(keyed | {n for n, name in alike if _spells(text, name)})


def _beside(before: str, after: str) -> set[str]:
    """What may belong to the name between: Lee-Smith, j.alee or alee.2, but not "Lee week 1"."""
    ahead = re.findall(r"([^\W\d_]+)[ -]$|([^\W_]\.)$", before)
    behind = re.findall(r"^[ -]([^\W\d_]++)(?! ?\d)|^(\.[^\W_]+)_", after)
    return {"".join(groups) for groups in ahead + behind}


def _places_of_ids(
    signs: list[list[_Sign]], numbers: list[dict[Place, str]], ids: dict[str, Who]
) -> set[Place]:
    """The places where most numbers are the ids of their files' students."""
    agree, differ, has_names = defaultdict(set), defaultdict(set), any(signs)
    for found, held in zip(signs, numbers, strict=True):
        for place, number in held.items():
            beside = [sign.students for sign in found if sign.depth == place[0]]
            if number not in ids or (found and not any(ids[number] & who for who in beside)):
                differ[place].add((number, *(sign.students for sign in found)))
            elif found or not (has_names and len(number) <= SMALL and not place[2]):
                agree[place].add(number)
    clashes = {  # with the names in the same paths
        place: sum(bool(names) for _, *names in differ[place])
        for place, seen in agree.items()
        if len(seen) > len(differ[place])
        if len(seen) > 1 or place[1] == 0  # One agreement may be luck, if other numbers come first.
    }
    return {place for place in clashes if clashes[place] == min(clashes.values())}


def _numbers(path: PurePosixPath, depths: set[int], names: set[str]) -> Iterator[tuple[Place, str]]:
    """Those that could be ids. A small one stands apart or after a name, at one of the `depths`."""
    for depth, part in enumerate(path.parts):
        text = _undated(part)
        after_name = (n for n in re.finditer(r"(\w+) \d", text) if n[1] in names)
        apart = {n.start() for n in _APART.finditer(text)} | {n.end() - 1 for n in after_name}
        apart = apart if depth in depths else set()
        words = (w for w in re.finditer(r"\S+", _spaced(text)) if w[0].isdecimal())
        for count, word in enumerate(w for w in words if len(w[0]) > SMALL or w.start() in apart):
            yield (depth, count, word.start() == 0), word[0]


def _spells(text: str, words: list[str]) -> bool:
    """Whether `text` is these words in some order, with spaces between them or without."""
    return not text or any(
        _spells(text[len(word) :].lstrip(), words[:n] + words[n + 1 :])
        for n, word in enumerate(words)
        if text.startswith(word) and word not in words[:n]
    )


def _letters(words: list[str]) -> str:
    return "".join(sorted("".join(words)))


def _undated(part: str) -> str:
    return _DATE.sub("_", _folded(part))


def _folded(text: str) -> str:
    """In lower case, and without accents, even those that Unicode does not part from a letter."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return re.sub("[^\0-\x7f]", _unstroked, text.translate(_LETTERS))


def _unstroked(letter: re.Match[str]) -> str:
    base = re.match(r"LATIN SMALL LETTER (\w) WITH", unicodedata.name(letter[0], ""))
    return base[1].lower() if base else letter[0]


def _spaced(text: str) -> str:
    """With a space for each character that is no part of a word."""
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text)


def _words(text: str) -> list[str]:
    return _spaced(_folded(text)).split()
