"""The files in a folder or a zip, and a copy of those that one notebook may read."""

import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from tempfile import mkstemp

from snl.classroom.notebooks import files_in, is_clutter
from snl.engine.arguments import prefixed

TOP = PurePosixPath()
WHOLE, INNER = (50_000, 4_000), (2_000, 200)  # files and MB, of the download and of a zip in it
DEEPEST = 3  # zips, one inside another
_MENTION = re.compile(r"""["']([^"'\n]{1,200}\.\w+)["']|^ *(?:import|from) (\w+)""", re.MULTILINE)
_JOINT = re.compile(r"""["']\)? *[/,] *["']""")  # in Path("data") / "n.txt", or os.path.join


@dataclass
class _Room:
    """How much a zip may unpack, together with the zips inside it."""

    files: int
    megabytes: int
    sizes: list[int] = field(default_factory=list)

    def take(self, parts: list[zipfile.ZipInfo]) -> None:
        self.sizes += [part.file_size for part in parts]
        if len(self.sizes) > self.files or sum(self.sizes) > self.megabytes * 1e6:
            raise OverflowError(f"it holds over {self.files:,} files or {self.megabytes:,} MB")


@dataclass(frozen=True)
class File:
    name: PurePosixPath  # its path in the download, where a zip is also a folder
    stored: Path
    archive: PurePosixPath = TOP  # the zip in the download that holds it
    problem: str = ""


def read_download(
    download: Path, scratch: Path, ignored: set[Path], within: str = ""
) -> list[File]:
    """Every file, at any depth and inside zips, named as if it were `within` a folder."""
    top = PurePosixPath(within)
    if download.is_dir():
        # Each entry is searched apart, since a student's folder may be a link.
        entries = (p for p in sorted(download.iterdir()) if not is_clutter(Path(p.name)))
        files = [
            File(top / path.relative_to(download).as_posix(), path)
            for entry in entries
            for path in ([entry] if entry.is_file() else files_in(entry))
            if ignored.isdisjoint([path.resolve(), path.parent.resolve()])
        ]
    elif zipfile.is_zipfile(download):
        with prefixed(str(download)):
            files = _unpack(File(top, download), scratch, _Room(*WHOLE))
    elif ".ipynb" in download.name.lower() and download.is_file():
        folder = download.resolve().parent.name if within else ""
        files = [File(PurePosixPath(folder, download.name), download)]
    else:
        raise ValueError(f"{download} is not a folder, a whole zip or a notebook.")
    return [found for file in files for found in _opened(file, scratch, _Room(*INNER), DEEPEST)]


def _opened(file: File, scratch: Path, room: _Room, levels: int) -> Iterator[File]:
    """A file, and whatever it holds if it is a zip."""
    inside = []
    if levels and file.name.suffix.lower() == ".zip":
        try:
            inside = _unpack(file, scratch, room)
        except ValueError as error:
            file = replace(file, problem=f"{file.name.name} {error}")
    yield file
    for each in inside:
        yield from _opened(each, scratch, room, levels - 1)


def _unpack(file: File, scratch: Path, room: _Room) -> list[File]:
    """The names in a zip are not trusted, so its files are stored under names of ours."""
    found = []
    try:
        with _open_zip(file.stored) as archive:
            listed = (p for p in archive.infolist() if not p.filename.endswith(("/", "\\")))
            names = {part: _tamed(part.filename) for part in listed}
            parts = [part for part, name in names.items() if name.parts and not is_clutter(name)]
            room.take(parts)
            for part in parts:
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError  # Only these stop at the size that they declare.
                descriptor, stored = mkstemp(dir=scratch)
                with os.fdopen(descriptor, "wb") as copy, archive.open(part) as packed:
                    shutil.copyfileobj(packed, copy)
                found.append(File(file.name / names[part], Path(stored), file.name))
    except (OverflowError, OSError) as error:
        raise ValueError(f"cannot be unpacked: {error}.") from None
    except Exception:  # Which one depends on the damage.
        raise ValueError("cannot be unpacked: it is damaged, locked or oddly packed.") from None
    return found


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # macOS uses it without saying so.
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _tamed(name: str) -> PurePosixPath:
    """A path that leads only downwards, on any system."""
    return PurePosixPath(*(p for p in re.split(r"[/\\]", name.replace(":", "_")) if p.strip(". ")))


def mentioned(code: str) -> list[str]:
    """The files that code may read or import. Her my_random.py must not stand in for a library."""
    found = _MENTION.findall(code + "\n" + _JOINT.sub("/", code))
    libraries = sys.path[1:]  # The first is our own folder.
    own = (name for _, name in found if name and not PathFinder.find_spec(name, libraries))
    return [path for path, _ in found if path] + [f"{name}.py" for name in own]


def lay_out(
    notebook: File, home: int, files: list[File], code: str, data: dict[str, Path], scratch: Path
) -> Path:
    """Copy a notebook's surroundings to `scratch`, and give the folder in which to run it.

    The first `home` parts of its path are its student's own folder or zip, which is copied whole.
    A flat download has renamed her files, so each of `files` that the `code` mentions is also put
    where the code looks for it. The teacher's `data` comes last.
    """
    root = PurePosixPath(*notebook.name.parts[: max(home, len(notebook.archive.parts))])
    folder = base = scratch / "handed" / "in"  # deep enough for ../data

    def copy(stored: Path, target: Path) -> None:
        with suppress(OSError, ValueError):  # That fails only the cell that needs the file.
            target = target.resolve()
            if target.is_relative_to(scratch.resolve()) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(stored, target)

    if root != notebook.name:
        for file in files:
            if file.archive == notebook.archive and root in file.name.parents:
                copy(file.stored, base / file.name.relative_to(root))
        copied = base / notebook.name.relative_to(root)
        folder = copied.parent if os.path.isfile(copied) else base  # noqa: PTH113
    folder.mkdir(parents=True, exist_ok=True)
    for wanted in map(PurePosixPath, mentioned(code)):
        stem, ending = re.escape(wanted.stem).replace(r"\.", r"(-\d+)?\."), re.escape(wanted.suffix)
        form = re.compile(rf"(.*[\W_])?{stem}([ -].*)?{ending}", re.IGNORECASE)
        if fits := [file for file in files if form.fullmatch(file.name.name)]:
            copy(max(fits, key=lambda file: _nearness(file, notebook)).stored, folder / wanted)
    for name, stored in data.items():
        copy(stored, folder / name)
    return folder


def _nearness(file: File, notebook: File) -> tuple[bool, int, int]:
    """Best is the same upload (-1), then the least added to the name, then the most in common."""
    own, its = (re.findall(r"(?:-| \()\d\)?\.", each.name.name) for each in (file, notebook))
    shared = os.path.commonprefix([str(file.name), str(notebook.name)])  # noqa: RUF071
    return own == its, -len(file.name.name), len(shared)
