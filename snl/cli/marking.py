"""What `snl mark` does. All that can be refused is refused before the long wait."""

import re
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryFile

from snl.classroom.assignment import read_assignment
from snl.classroom.by_hand import ByHand, earlier_marks
from snl.classroom.downloads import read_download
from snl.classroom.gradebook import Gradebook
from snl.classroom.kernel import scratch_folder
from snl.classroom.marks import Results, mark_class, tidy
from snl.classroom.notebooks import choose
from snl.classroom.reports import Reports, page_names
from snl.classroom.roster import read_roster
from snl.classroom.sandbox import require_sandbox
from snl.classroom.submissions import Work, share_out
from snl.cli.output import cause, save, say
from snl.engine.arguments import whole
from snl.files.writing import csv_bytes, free_name
from snl.words import counted, listed, some

_RESULTS = r"((-by-hand|-gradebook|-summary)?(\.old\d+|-\d+)?\.(csv|html)|-feedback(\.old\d+)?)"


def mark(options: Namespace) -> None:
    Marking(options).run()


class Marking:
    """One run, in its stages: read what she gave, collect the work, mark it, and write."""

    def __init__(self, options: Namespace) -> None:
        self.options, self.table = options, options.output
        self.seconds = whole(options.timeout, "--timeout", 1)
        if self.table.suffix.lower() != ".csv":
            raise ValueError(f"The marks go in a .csv file, and {self.table} is not one.")
        if options.scale and options.column is None:
            raise ValueError("--scale is for the gradebook. Name its column with --column.")
        if not options.no_sandbox:
            require_sandbox()
        roster, self.lessons = read_roster(options.students), choose(options.lessons)
        for note in roster.notes():
            say(note)
        self.names = roster.names(by_key=True)
        self.works = dict(zip(roster.students, map(Work, self.names), strict=True))
        self.assignment = read_assignment(self.lessons)
        self.gradebook, most = None, sum(self.assignment.points.values())
        if options.column is not None:
            self.gradebook = Gradebook(roster, options.column, most, options.scale)
        self.before = earlier_marks(self.table, self.names, self.assignment.points)
        self.strays: dict[str, str] = {}

    def run(self) -> None:
        works, confined = [*self.works.values()], not self.options.no_sandbox
        with scratch_folder() as scratch:
            self._collect(scratch)
            self._refuse_to_blank(self._by_hand())
            self.table.parent.mkdir(parents=True, exist_ok=True)
            for path in [self.table, *map(self._beside, ["summary.html", "gradebook.csv"])]:
                _require_writable(path)
            results = mark_class(works, self.assignment, self.seconds, confined)
        by_hand = self._by_hand()  # She may have added to it meanwhile.
        by_hand.overrule(results)
        self._write(results, by_hand)

    def _beside(self, name: str) -> Path:
        path: Path = self.table.with_name(f"{self.table.stem}-{name}")
        return path

    def _by_hand(self) -> ByHand:
        return ByHand(self._beside("by-hand.csv"), self.names, self.assignment.points)

    def _collect(self, scratch: Path) -> None:
        form = re.compile(re.escape(self.table.stem) + _RESULTS)
        results = (path for path in self.table.parent.glob("*") if form.fullmatch(path.name))
        ours = {path.resolve() for path in [*results, *self.lessons, self.options.students]}
        for download in self.options.downloads:
            for within in ("", download.resolve().name):  # A late hand-in may be Ana Lee.zip.
                files = read_download(download, scratch, ours, within)
                strays = share_out(files, self.works, self.assignment)
                if len(strays) < len(files):
                    break
            self.strays |= strays
        if not any(work.submissions or work.unmarked for work in self.works.values()):
            example = [f" For example, {name}: {why}" for name, why in self.strays.items()][:1]
            raise ValueError(f"No file in the download is one student's.{''.join(example)}")

    def _refuse_to_blank(self, by_hand: ByHand) -> None:
        absent = {work.name for work in self.works.values() if not work.submissions}
        earlier = ((name, marked) for name, (_, marked) in self.before.items() if name in absent)
        if lost := [name for name, marked in earlier if not by_hand.covers(name, marked)]:
            raise ValueError(
                f"This would blank {some(lost)} in {self.table}. Give the earlier download too, "
                "as in snl mark first.zip late.zip, or start afresh with another -o."
            )

    def _write(self, results: Results, by_hand: ByHand) -> None:
        reports, remarks = Reports(results, self.assignment), self._remarks(results, by_hand)
        saved = [_save(self.table, csv_bytes(reports.table()))]
        if extended := by_hand.extended(results.waiting()):
            _save(by_hand.path, extended)
        if self.gradebook:
            totals = {s: t for s, w in self.works.items() if (t := results.total(w)) is not None}
            saved.append(_save(self._beside("gradebook.csv"), self.gradebook.filled(totals)))
            if replaced := self.gradebook.replaced(totals):
                remarks.append(f"{saved[-1]} replaces {counted(replaced, 'earlier mark')}.")
        elif (stale := self._beside("gradebook.csv")).exists():
            aside = stale.rename(free_name(stale, ".old"))
            remarks.append(f"With no --column there is no upload. The last is kept as {aside}.")
        names = page_names([*results.marks])
        folder = self._beside("feedback")
        _save_pages(folder, {name: reports.feedback(work) for work, name in names.items()})
        links = {work: Path(folder.name, name) for work, name in names.items()}
        summary = reports.summary(links, remarks, self.strays)
        saved.append(_save(self._beside("summary.html"), summary))
        for work in results.marks:
            for note in [*work.notes, *(f"{name} earned nothing." for name in work.unmarked)]:
                print(f"{work.name}: {note}")
        remarks[:0] = (f"{name}: {why}" for name, why in self.strays.items())
        marked = counted(sum(bool(work.submissions) for work in results.marks), "student")
        print(*remarks, f"Marked {marked}. See {listed([*saved, folder])}.", sep="\n")

    def _remarks(self, results: Results, by_hand: ByHand) -> list[str]:
        """What she should know before she hands the marks back."""
        totals = {work.name: results.total(work) for work in results.marks}
        absent = [work.name for work in results.marks if not (work.submissions or work.unmarked)]
        unread = [work.name for work in results.marks if work.unmarked and not work.submissions]
        members = {(s.group, bool(work.submissions)) for s, work in self.works.items() if s.group}
        split = sorted(
            group for group, has_work in members if has_work and (group, False) in members
        )
        late = [work.name for work in results.marks if work.is_late]
        before = {name: tidy(total) for name, (total, _) in self.before.items()}
        changed = [
            f"{name} from {before.get(name, 'none')} to {total}"
            for name, total in totals.items()
            if before and total != before.get(name)
        ]
        waiting, data = len(results.waiting()), self.assignment.data
        is_unbounded = self.gradebook and not self.gradebook.maximum
        remarks = {
            f"Nothing was handed in by {'; '.join(absent)}.": absent,
            f"No notebook could be marked for {'; '.join(unread)}.": unread,
            f"Only some of {listed(split)} have work. Name a group's file after it.": split,
            f"Handed in late: {'; '.join(late)}.": late,
            f"Whoever did not hand in {listed(data)} was given yours.": data,
            "The gradebook states no maximum. See that it is the same as ours.": is_unbounded,
            f"Totals that changed: {listed(changed)}.": changed,
            f"The totals lack {counted(waiting, 'written answer')}. Give their points in "
            f"{by_hand.path}, and mark again.": waiting,
        }
        return [remark for remark, applies in remarks.items() if applies]


def _save_pages(folder: Path, pages: dict[str, bytes]) -> None:
    """Fill a folder with these and nothing else. One that holds anything else is set aside."""
    if folder.exists():
        if {p.name: p.is_file() and p.read_bytes() for p in folder.iterdir()} == pages:
            return
        aside = folder.rename(free_name(folder, ".old"))
        say(f"The last feedback is kept as {aside}.")
    folder.mkdir()
    for name, page in pages.items():
        (folder / name).write_bytes(page)


def _require_writable(path: Path) -> None:
    try:
        TemporaryFile(dir=path.parent).close()
        if path.exists():
            path.open("r+b").close()
    except OSError as error:
        raise ValueError(f"{path} cannot be written: {error.strerror}. Is it open?") from None


def _save(path: Path, data: bytes) -> Path:
    """A file that was opened in Excel during the marking must not cost the marks."""
    try:
        save(path, data)
    except OSError as error:
        save(path := free_name(path), data)
        say(f"{cause(error)} It is saved as {path} instead.")
    return path
