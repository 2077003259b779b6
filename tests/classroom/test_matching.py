"""Whose each file is. The right answer is one student, or else nobody."""

from pathlib import PurePosixPath

import pytest

from snl.classroom.matching import match
from snl.classroom.roster import Student

NOBODY = None


def assert_owners(roster, expected, titles=()):
    """`roster` has "Name|key|key" for each student. `expected` has her place in it by path."""
    parts = enumerate(line.split("|") for line in roster)
    students = [Student(name, row, tuple(keys)) for row, (name, *keys) in parts]
    matches = match([*map(PurePosixPath, expected)], students, titles)
    found = [next((s.row for s in each.owners), NOBODY) for each in matches]
    assert dict(zip(expected, found, strict=True)) == expected


@pytest.mark.parametrize(
    ("student", "path"),
    [
        ("Lee, Ana", "Submitted files/Ana Lee/Week 1/Version 2/03.ipynb"),
        ("Ana Lee", "leeana_LATE_101_9001_03-1.ipynb"),
        ("Ana Lee", "Copy of lesson 3 ANA-LEE final.ipynb"),
        ("Ana Lee", "AnaLee03.ipynb"),
        ("Ana Lee", "Ana Lee homework.zip/03.ipynb"),
        ("Zoë Núñez", "zoe nunez.ipynb"),
        ("Zoe Nunez", "Zoe\u0308 Nu\u0301n\u0303ez/03.ipynb"),
        ("Łukasz Søren Weiß", "weisslukaszsoren_7_03.ipynb"),
        ("I\u015f\u0131k İnce", "ISIK INCE.ipynb"),
        ("Mary-Jo O’Neil", "oneilmaryjo_7_03.ipynb"),
        ("李 明", "李明_03.ipynb"),
        ("राम शर्मा", "शर्मा राम/03.ipynb"),
        ("Group 7", "group7/03.ipynb"),
        ("Ana Lee|alee", "Week 1_ALee_attempt_2026-09-01-10-00-00_03.ipynb"),
        ("Ana Lee|a.l@example.org", "a.l@example.org/03.ipynb"),
        ("Ana Lee|alee", "Ana Lee alee/03.ipynb"),
        ("Ana Lee|00123", "Week 1/00123.ipynb"),
    ],
)
def test_a_student_is_known_however_she_is_written(student, path):
    assert_owners(["Bo Roe|1|broe", student], {path: 1, "Bo Roe.ipynb": 0, "index.html": NOBODY})


def test_one_name_inside_another():
    roster = ["Ana Lee", "Ana Lee Smith", "Diana Lee", "Lee", "Group 1", "Group 12", "Lea Nae"]
    assert_owners(
        roster,
        {"Ana Lee/03": 0, "Smith, Ana Lee/03": 1, "leesmithana_03": 1, "leediana_03": 2}
        | {
            "Lee/03": 3,
            "Group 1_2_03": 4,
            "Group 12/03": 5,
            "Lea Nae/03": 6,
            "Group 13/03": NOBODY,
        },
    )


def test_a_strangers_name_that_holds_a_students():
    strangers = ["Diana Lee/03", "Ana Leeson/03", "Ana Lee-Smith_13_file/03", "Mary Ana Lee/03"]
    assert_owners(
        ["Ana Lee", "Bo Roe"],
        dict.fromkeys([*strangers, "leeanamaria_03", "Ana/03", "Ana Lee Poe/Ana Lee Poe.ipynb"])
        | {"Ana Lee homework/03": 0, "Bo Roe homework/03": 1, "Ana Lee/Ana Lee again/03": 0},
    )


def test_one_id_login_or_address_inside_another():
    roster = ["A A|101|alee|ana@example.org", "B B|1010|alee2|bo.ana@example.org"]
    assert_owners(
        roster,
        {"101.ipynb": 0, "1010.ipynb": 1, "10101.ipynb": NOBODY, "alee_03": 0, "alee2_03": 1}
        | {"alee3_03": NOBODY, "malee_03": NOBODY, "diana@example.org/03": NOBODY}
        | {"ana@example.org/03": 0, "bo.ana@example.org/03": 1},
    )


def test_two_of_one_name_are_told_apart_by_id_or_login_or_not_at_all():
    roster = ["Lee, Ana|1|alee", "Lee, Ana|2|alee2", "Roe, Bo|3"]
    assert_owners(roster, {"leeana_1_2_03": 0, "leeana_LATE_2_1_03-1": 1, "roebo_3_1_03": 2})
    assert_owners(roster, {"Ana Lee_alee2_03": 1, "Ana Lee_03": NOBODY})
    for paths in (
        ["Ana Lee/Week 1/Version 1/03", "Ana Lee/Week 1/Version 2/03"],
        ["71-500 - Ana Lee - Sep 2, 2026 1022 AM/03", "72-500 - Ana Lee - Sep 1, 2026 901 AM/03"],
        ["Ana Lee_2026-02-02", "Ana Lee_2026-01-01"],
        ["Ana Lee - lesson 1"],
    ):
        assert_owners(roster, dict.fromkeys(paths))


def test_a_namesake_who_is_not_in_the_list_gives_no_marks():
    expected = {"leeana_101_9001_03": 0, "roebo_102_9002_03": 1, "leeana_555_9003_03": NOBODY}
    assert_owners(["Lee, Ana|101", "Roe, Bo|102"], expected)


@pytest.mark.parametrize("number", ["1", "2", "03", "09", "500", "1022", "2026", "9001", "9003"])
@pytest.mark.parametrize(
    "layout",
    [
        "{name}_{id}_900{n}_03-1.ipynb",
        "{name}_900{n}_assignsubmission_file/03.ipynb",
        "Week 1/900{n}-500 - {name} - Sep {n}, 2026 1022 AM/03.ipynb",
        "Week 1_{login}_attempt_2026-09-0{n}-10-00-00_03.ipynb",
        "Submitted files/{name}/Week 1/Version {n}/03.ipynb",
        "Autumn 2026/03 - {name} ({n}).ipynb",
    ],
)
def test_a_date_or_a_submissions_number_that_is_an_id_moves_no_mark(layout, number):
    people = [("Ana Lee", "alee", 0), ("Bo Roe", "broe", 1), ("Di Poe", "dpoe", NOBODY)]
    expected = {
        layout.format(name=name, login=login, id=100 + n, n=n): owner
        for n, (name, login, owner) in enumerate(people, 1)
    }
    assert_owners(["Ana Lee|101|alee", "Bo Roe|102|broe", f"Cy Fox|{number}|cfox"], expected)


@pytest.mark.parametrize(
    "stray",
    ["Cy Fox/Week 1/Version {}/03", "Untitled ({}).ipynb", "Cy Fox/{}.ipynb", "hw_{}_final.ipynb"],
)
def test_a_number_that_counts_something_is_no_id(stray):
    strays = dict.fromkeys(stray.format(n) for n in (1, 2))
    assert_owners(["Ana Lee|1", "Bo Roe|2"], strays | {"Ana Lee/03": 0})
    assert_owners(["Ana Lee|1", "Ana Lee|2"], dict.fromkeys(["Ana Lee Week 1", "Ana Lee Week 2"]))


def test_ids_tell_namesakes_apart_and_serve_as_whole_names():
    roster = ["Lee, Ana|1", "Roe, Bo|2"]
    assert_owners(roster, {"leeana_1_901_03": 0, "roebo_2_902_03": 1, "leeana_77_903_03": NOBODY})
    assert_owners(["Ana Lee|11", "Ana Lee|12"], {"Ana Lee_12_assignsubmission_file/03": 1})
    assert_owners(["Ana Lee|111", "Ana Lee|112"], {"Ana Lee 111/03": 0, "Ana Lee 112/03": 1})
    assert_owners(["Ana Lee|111", "Bo Roe|112"], {"Ana Lee/03": 0, "112/03": 1})
    assert_owners(["Ana Lee|1001", "Bo Roe|1002"], {"Week 1_1001_attempt_2026-09-01_03": 0})


def test_a_word_of_what_was_set_is_no_student():
    paths = {f"{name}/02-can-you-trust-it.ipynb": n for n, name in enumerate(["Ana", "Can"])}
    assert_owners(["Ana", "Can"], paths, titles=["02-can-you-trust-it"])


def test_a_remark_after_a_name_makes_no_stranger_of_it():
    paths = ["Ana Lee late/03", "Ana Lee Week 1/03", "Ana Lee v2/03"]
    assert_owners(["Ana Lee"], dict.fromkeys(paths, 0) | {"Ana Lee van der Berg/03": NOBODY})
    assert_owners(["Ana Lee|alee"], dict.fromkeys(["j.alee/03", "alee.2_attempt/03"]))


def test_a_month_is_no_student():
    paths = {"7-5 - Ana - May 1, 2026/03": 0, "8-5 - May - May 1, 2026/03": 1}
    assert_owners(["Ana", "May"], paths)


def test_a_number_inside_a_longer_name_is_no_id():
    roster = ["A A|101", "B B|102", "C C|1"]
    assert_owners(roster, dict.fromkeys(["101_9001", "102_9002", "7_101", "Room 101/03"]))
    assert_owners(roster, dict.fromkeys(["101/B B.ipynb", "101/Di Poe.ipynb"]))
    numbered = {"101/1.ipynb": 0, "101/2.ipynb": 0, "101/3.ipynb": 0, "102/1.ipynb": 1}
    assert_owners([*roster, "D D|2", "E E|3"], numbered)
    assert_owners(roster, {"foxcy_999_101_03": NOBODY})


@pytest.mark.parametrize(
    "path",
    ["Ana Lee Smith.ipynb", "AnaLeeSmith_03.ipynb", "De'Andre Smith/03", "De’Andre Smith/03"],
)
def test_an_unlisted_student_with_a_longer_name_is_listed_with_whose_it_may_be(path):
    students = [Student("Ana Lee", 0), Student("Andre Smith", 1), Student("Bo Roe", 2)]
    (found,) = match([PurePosixPath(path)], students)
    assert not found.owners
    assert found.maybe == {students["Andre" in path]}


def test_an_umlaut_may_be_spelt_either_way():
    paths = {"Jo Mueller/03": 0, "Jo Muller/03": 0, "Bo Rö/03": 1, "muellerjo_7_8_03": 0}
    assert_owners(["Jo Müller", "Bo Roe"], paths)
    assert_owners(["Jo Müller", "Jo Mueller"], {"Jo Mueller/03": NOBODY})


@pytest.mark.parametrize("has_groups", [True, False])
def test_a_groups_work_goes_to_its_members_or_is_refused_as_a_groups(has_groups):
    groups = {"Ana Lee": "Group A", "Bo Roe": "Group A", "Cy Fox": "Group B"}
    students = [
        Student(name, n, (str(410 + n),), group * has_groups)
        for n, (name, group) in enumerate(groups.items())
    ]
    (found,) = match([PurePosixPath("Group A_412_assignsubmission_file/03.ipynb")], students)
    assert found.is_group
    assert found.owners == ({*students[:2]} if has_groups else set())


def test_a_file_that_fits_several_is_nobodys():
    paths = ["Ana Lee and Bo Roe.ipynb", "Ana Lee/from Bo Roe.ipynb", "alee_attempt_Bo Roe.ipynb"]
    assert_owners(["Ana Lee|alee", "Bo Roe"], dict.fromkeys(paths))
    assert_owners(["Ana Lee", "Lee Ana"], {"Ana Lee.ipynb": NOBODY})


def test_a_file_in_a_strangers_folder_is_nobodys():
    strangers = dict.fromkeys(["Zed Quinn/Copy of Cy Fox.ipynb", "Zed Quinn/mark.ipynb"])
    own = {"Ana Lee/03": 0, "late/Cy Fox.ipynb": 1}
    assert_owners(["Ana Lee", "Cy Fox|mark"], strangers | own)


def test_in_her_own_folder_a_name_like_a_platforms_is_hers():
    names = ["lesson_1_2_answers", "1-2 - simulation - final", "my_first_attempt_2026"]
    assert_owners(["Ana Lee"], {f"Ana Lee/{name}.ipynb": 0 for name in names})
