"""How a board's file or text is refused."""


class BoardFileError(ValueError):
    """The input is not a board, or not certainly one board."""

    advice = ""  # For a caller in Python. A form, which can offer better, shows `args[0]` alone.

    def __str__(self) -> str:
        return f"{self.args[0]} {self.advice}".rstrip()


def refusal(place: str, cause: str) -> BoardFileError:
    """The error for a `cause` at a `place` such as "line 7"."""
    return BoardFileError(f"{place}: {cause}")


def line_at(text: str, offset: int) -> str:
    """The place of a character, such as "line 7"."""
    breaks = text.count("\n", 0, offset)
    return f"line {breaks + 1}"
