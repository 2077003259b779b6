"""What a student wrote is told from what was handed out."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from snl.classroom.answers import HandedOut

QUESTION = (
    "### Exercise B.1, for two points\nWrite one of:\n\nmean\n\nmedian\n\n#### Your answer\n{}"
)
REST = (
    "### Exercise B.2\nIs it the\nmode\n\n## The end\n[Worked solutions](solutions/1.ipynb) · Next"
)


def book(answer, rest=REST, *code):
    prose = map(new_markdown_cell, [QUESTION.format(answer), rest])
    return new_notebook(cells=[next(prose), *map(new_code_cell, code), *prose])


GIVEN = HandedOut([book("### BEGIN SOLUTION\nThe median.\n### END SOLUTION")])


@pytest.mark.parametrize(
    "words", ["mean", "mode", "Next: add them.", "One.\n\n# My heading\n$$\nx\n$$"]
)
def test_her_words_are_found_whatever_they_look_like(words):
    answers = GIVEN.answers_in(book(words))
    assert (answers["B.1"].words.strip(), answers["B.1"].is_tried) == (words, True)
    assert not answers["B.2"].is_tried


@pytest.mark.parametrize("blank", ["*Write your answer here.*", "YOUR ANSWER HERE", ""])
def test_an_untouched_handout_has_no_answers(blank):
    answers = GIVEN.answers_in(book(blank, REST.partition("[")[0] + "Next"))
    assert [name for name, answer in answers.items() if answer.is_tried or answer.words] == []


def test_her_own_function_may_be_called_expect():
    code = "def expect(n):\n    return n / 2"
    assert GIVEN.answers_in(book("", REST, code))["B.1"].code == [code]
