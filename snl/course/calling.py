"""Calling a student's function, which may fail, loop for ever or return anything."""

import dis
import io
import re
import sys
import threading
from collections.abc import Collection, Iterable
from contextlib import redirect_stdout
from inspect import isfunction
from numbers import Real
from queue import SimpleQueue
from types import FrameType, GeneratorType
from typing import Any

from snl.course.judging import NotTried, Wrong, described, one_number, require_an_attempt
from snl.words import listed

Case = tuple[Any, ...]  # the arguments of one call of a student's function

MAX_STEPS = 200_000  # lines that one call of a student's function may run
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # a jump to itself


class Endless(Wrong):
    """The student's function was stopped before it had finished."""

    def __init__(self, hint: str = "Does all that its loop depends on change inside it?") -> None:
        super().__init__(f"Your function was still running after a very long time. {hint}")


def refuse_luck(function: Any, cases: Iterable[Case], mend: str) -> None:
    """For a function that should roll no dice. If it does, nothing else about it can be judged."""
    for case in cases:
        # Two objects may differ in nothing but the address that they show.
        if len({re.sub(r"0x\w+", "", repr(run(function, *case))) for _ in range(3)}) > 1:
            raise Wrong(f"Your function's answer changes from call to call. {mend}")


def call(function: Any, *arguments: object) -> float:
    """The number that a student's function returns."""
    result = run(function, *arguments)
    try:
        return one_number(result)
    except Wrong:
        raise Wrong(f"Your function should return one number, not {described(result)}.") from None


def strategy(function: Any, cases: list[Case], choices: Collection[str]) -> dict[Case, str]:
    """What a student's function chooses in each case. Give a `Model` this, not the function."""
    refuse_luck(function, cases, "Choose by the position, and not by chance.")
    chosen = {case: run(function, *case) for case in cases}
    for case, choice in chosen.items():
        if not (isinstance(choice, str) and choice in choices):
            offer = listed((f'"{each}"' for each in choices), "or")
            raise Wrong(f"Return {offer}. Given {listed(case)}, you return {described(choice)}.")
    return chosen


def run(function: Any, *arguments: object) -> Any:
    """What a student's function returns, or a list of what it yields, even if it fails or loops.

    A bare `except:` would swallow any exception sent to stop a loop. So the function runs in a
    thread, which is put to sleep for good when it has used up its steps.
    """
    if not callable(function):
        raise Wrong(f"Give the function itself, with no brackets, not {described(function)}.")
    outcome: SimpleQueue[Any] = SimpleQueue()
    steps, notebook = iter(range(MAX_STEPS)), None

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal notebook
        notebook = notebook or frame.f_globals
        if frame.f_globals is not notebook and frame.f_globals.get("__name__") != "__main__":
            return None  # A library's first import could use up the steps.
        if event == "call":  # Python 3.11 sees no new line in `while True: pass`.
            frame.f_trace_opcodes = _SPIN in frame.f_code.co_code
        if next(steps, None) is None:
            outcome.put(Endless())
            threading.Event().wait()
        return count

    def attempt() -> None:
        sys.settrace(count)
        try:
            result = function(*arguments)
            # A generator's code has not run yet. No other Python may run first, as a test for
            # abc.Generator would, or its module would be taken for the notebook.
            outcome.put(list(result) if isinstance(result, GeneratorType) else result)
        except BaseException as error:
            outcome.put(Wrong(f"Your function stopped with {type(error).__name__}: {error}"))

    with redirect_stdout(io.StringIO()) as printed:
        threading.Thread(target=attempt, daemon=True).start()
        result = outcome.get()
    if isinstance(result, Wrong):
        raise result
    require_an_attempt(result)
    if result is None:
        if is_empty(function):
            raise NotTried
        plain = arguments and all(isinstance(each, Real | str | tuple) for each in arguments)
        when = f" when given {listed(map(described, arguments))}" if plain else ""
        raise Wrong(
            f"Your function returned nothing{when}. Every way through it must come to a `return`. "
            + ("Printing is not enough." if printed.getvalue() else "Is an `else` missing?")
        )
    return result


def is_empty(function: Any) -> bool:
    """Whether its body does nothing, as the `...` that a handout leaves."""
    if not isfunction(function):
        return False
    steps = (i for i in dis.get_instructions(function) if i.argval not in (None, ...))
    return all(step.opname == "RESUME" for step in steps)
