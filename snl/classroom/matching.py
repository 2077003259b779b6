"""Whose a file is, by the name, login, address or id in its path. In any doubt it is no one's.

A name must be whole: "Ana Lee Smith" and "De'Andre Smith" are not Ana Lee and Andre Smith. A number
is an id only if it is a whole name. Inside a longer one, it can only tell namesakes apart.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from anyascii import anyascii

from snl.classroom.roster import Student

_PLATFORMS = (  # Each says who handed a file in, and all but the last give her a number.
    r"(?P<who>[^\W_A-Z]+)_(?:LATE_)?(?P<id>\d+)_\d+_",  # Canvas
    r"(?P<who>.+?)_(?P<id>\d+)_assignsubmission",  # Moodle
    r"(?P<id>\d+)-\d+ - (?P<who>.+?) - ",  # Brightspace
    r"[^_]*_(?P<who>.+?)_attempt_\d{4}(?P<id>)",  # Blackboard
)
_REMARK = re.compile(  # Words beside a name that make no longer name of it
    r"\d.*|(?:s|v|of|by|for|my|copy|final|late|new|fixed|draft|version|attempt|submission|homework|hw"
    r"|work|week|lesson|lab|exercises?|assignment|answers|solutions?|notebook|snakes|snl)\d*"
)
_WORD = re.compile(r"[A-Z][a-z]+|[^\s!-/:-@\[-`{-~’]+")
_ENDINGS = re.compile(r"(\.(ipynb|zip|tar))?\.[a-z0-9]{1,5}$", re.IGNORECASE)
_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}
_UMLAUTS |= {letter.upper(): pair.title() for letter, pair in _UMLAUTS.items()}
_GROUP = re.compile(r"(?i)(?<![a-z])(group|team|gruppe|groupe)(?![a-z])")

Who = frozenset[Student]


class Match(NamedTuple):
    """A path's owners, and how many of its parts it takes to say so; or else whose it may be."""

    owners: Who
    depth: int = 0
    maybe: Who = Who()
    is_group: bool = False


class _Sign(NamedTuple):
    """Words of a path that name a student or a group."""

    students: Who
    depth: int
    is_whole: bool
    is_group: bool


def match(
    paths: Sequence[PurePosixPath], students: Sequence[Student], titles: Iterable[str] = ()
) -> list[Match]:
    """Whose each path of one download is. The words of `titles` name nobody."""
    index = _Index(students, titles)
    split = [_split(path, index) for path in paths]
    matches = [index.match(parts, number) for parts, number in split]
    pairs = [*zip(split, matches, strict=True)]
    numbers = defaultdict(set)  # that the platform gives to the files of each student
    for (_, number), each in pairs:
        if number and not each.is_group:
            numbers[each.owners].add(number)
    listed = [who for who, own in numbers.items() if any(index.ids[n] & who for n in own)]
    are_ids = 2 * len(listed) >= len(numbers.keys() - {Who()})
    people = {p[: m.depth - 1] for (p, _), m in pairs if m.depth and not m.is_group}
    homes = {p[: m.depth - 1] for (p, _), m in pairs if 0 < m.depth < len(p) and not m.is_group}
    disputed = {p[:depth] for (p, _), m in pairs if not m.owners for depth in range(1, len(p))}
    for n, ((parts, number), each) in enumerate(pairs):
        if each.is_group:  # A folder named after a group may hold its members' own work.
            is_doubtful = parts[: each.depth] in people
        elif parts[each.depth - 1].isdecimal():  # A folder that holds others' work may be a year.
            is_doubtful = parts[: each.depth] in disputed
        else:  # Another number is a namesake's, who is not in the list.
            is_strange = bool(number) and not index.ids[number] & each.owners
            is_doubtful = is_strange and (are_ids or len(numbers[each.owners]) > 1)
        for depth, folder in enumerate(parts[: each.depth - 1]):  # It may be a stranger's.
            is_name = not (_GROUP.search(folder) or all(map(_REMARK.fullmatch, _words(folder))))
            is_doubtful |= is_name and parts[:depth] in homes
        if is_doubtful and each.owners:
            matches[n] = Match(Who(), maybe=each.owners)
    return matches


def _split(path: PurePosixPath, index: "_Index") -> tuple[tuple[str, ...], str]:
    """The parts that can say whose a file is, and the number that a platform gave her."""
    for depth, part in enumerate(path.parts):
        for form in _PLATFORMS:  # In her own folder, lesson_1_2_mine.ipynb is no name of Canvas's.
            if (found := re.match(form, part)) and not index.match(path.parts[:depth], "").owners:
                return (*[""] * depth, found["who"]), found["id"].lstrip("0")
    parts = (re.sub(r"(?i)\.zip$", "", part) for part in path.parent.parts)
    return (*parts, _ENDINGS.sub("", path.name)), ""


class _Index:
    """The class list, for looking up a run of words."""

    def __init__(self, students: Sequence[Student], titles: Iterable[str]) -> None:
        self.ids: dict[str, Who] = defaultdict(Who)
        self._people: dict[str, Who] = defaultdict(Who)
        self._groups: dict[str, Who] = defaultdict(Who)
        self._words = {s: {*_words(_spellings(s.name)[0])} for s in students}
        escaped = "|".join(map(re.escape, sorted(titles, key=len, reverse=True))) or "/"
        self._titles = re.compile(rf"(?<![^\W_])({escaped})(?![^\W_])", re.IGNORECASE)
        for student in students:
            for words in map(_words, _spellings(student.name)):
                # Either name may come first, but "Group 1" is not in "Week 1 Group 2".
                for turn in range(1 if re.search(r"\d", student.name) else len(words)):
                    self._people[_joined(words[turn:] + words[:turn])] |= {student}
            for key in student.keys:
                if key.isdecimal():
                    self.ids[key.lstrip("0")] |= {student}
                else:
                    self._people[_joined(_words(_spellings(key)[0]))] |= {student}
            if group := _joined(_words(_spellings(student.group)[0])):
                for name in [group] if len(group) > 2 else [f"group{group}", f"team{group}"]:
                    self._groups[name] |= {student}

    def match(self, parts: tuple[str, ...], number: str) -> Match:
        signs = [sign for depth, part in enumerate(parts) for sign in self._signs(part, depth)]
        people = [sign for sign in signs if not sign.is_group]
        numbers = [number] if number else re.findall(r"\d{3,}", "/".join(parts))
        numbered = Who().union(*(self.ids[each.lstrip("0")] for each in numbers))
        if signs:
            fits = Who.intersection(*(sign.students for sign in signs))
            fits = fits & numbered if people and len(fits) > 1 else fits
            depth = min(sign.depth for sign in people or signs)
            is_whole = any(sign.is_whole for sign in people or signs if sign.depth == depth)
            if fits and (is_whole or fits == numbered) and (len(fits) == 1 or not people):
                return Match(fits, depth + 1, is_group=not people)
        words = {word for part in parts for word in _words(_spellings(part)[0])}
        alike = [student for student, own in self._words.items() if len(own & words) > 1]
        is_group = not people and any(map(_GROUP.search, parts))
        maybe = Who(alike).union(*(sign.students for sign in signs))
        return Match(Who(), 0, maybe or (Who() if is_group else numbered), is_group)

    def _signs(self, part: str, depth: int) -> Iterator[_Sign]:
        """Each run of words that names somebody, unless it is inside a longer one that does."""
        if part.isdecimal() and len(part) > 2 and (students := self.ids[part.lstrip("0")]):
            yield _Sign(students, depth, True, False)
        for text in _spellings(self._titles.sub(" / ", part)):
            words, reach = [*_WORD.finditer(text)], 0
            for first in range(len(words)):
                for last in range(min(first + 10, len(words)), max(first, reach), -1):
                    run = _joined(word[0] for word in words[first:last])
                    if students := self._people.get(run) or self._groups.get(run, Who()):
                        is_whole = self._is_whole(text, words, first, last)
                        yield _Sign(students, depth, is_whole, run not in self._people)
                        reach = last
                        break

    def _is_whole(self, text: str, words: list[re.Match[str]], first: int, last: int) -> bool:
        """Whether no word beside a run could be more of the same name."""
        is_spaced = " " in text[words[first].start() : words[last - 1].end()]
        for outer, (left, right) in ((first - 1, (first - 1, first)), (last, (last - 1, last))):
            if 0 <= outer < len(words):
                joint = text[words[left].end() : words[right].start()]
                word = words[outer][0].lower()
                is_joined = joint in ("", ", ", ". ", *" -.'’") or (joint == "_" and not is_spaced)
                is_login = first + 1 == last and joint in ("", ".")  # alee.2 is not alee.
                is_apart = word in self._people or (_REMARK.fullmatch(word) and not is_login)
                if is_joined and not is_apart:
                    return False
        return True


def _spellings(text: str) -> list[str]:
    """Without accents, as Muller and as Mueller. Other scripts stay, as their names sound alike."""
    text = unicodedata.normalize("NFC", text)
    both = dict.fromkeys([text, "".join(_UMLAUTS.get(c, c) for c in text)])
    return [re.sub("[\x80-\u036f\u1e00-\u1eff]", lambda c: anyascii(c[0]), each) for each in both]


def _joined(words: Iterable[str]) -> str:
    """Platforms run words together. Numbers stay apart, or "Group 1_2" would be Group 12."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words).lower())


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
