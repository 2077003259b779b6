"""The `snl` command. It exits with 0, with 1 for bad input, or with 2 for bad usage."""

import io
import sys
import warnings
from collections.abc import Sequence

from snl.cli.output import cause, say
from snl.cli.parser import parse


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # An old console lacks many a board's letters.
            stream.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *place, **more: say(message)
            return options.run(options) or 0
    except KeyboardInterrupt:
        return 130
    except (ValueError, OSError) as error:
        say(cause(error))
        return 1
