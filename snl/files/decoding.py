"""A file's bytes as text, whichever program saved it."""

import codecs
import re

_MARKS = {  # UTF-32's mark begins with UTF-16's, so it is tried first.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "rich text",
}


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 as `plain` text; a ValueError for anything else."""
    for start, what in _OTHER_FILES.items():
        if data.startswith(start):
            raise ValueError(f"this is {what}. Save it as plain text, CSV or xlsx.")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 4:  # UTF-16 without its mark.
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise ValueError("this is not text, or is cut short. Save it as UTF-8.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return plain(text)


def plain(text: str) -> str:
    """Text with one kind of line end and no byte order mark; a ValueError if it is binary."""
    text = re.sub("\r{1,2}\n|[\r\f\v\x85\u2028\u2029]", "\n", text)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(f"line {line}: this is not text. Save it as plain text, CSV or xlsx.")
    return text
