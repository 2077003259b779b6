"""Running a notebook's cells in a kernel of their own, with a time limit."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError

from snl.classroom import sandbox
from snl.classroom.notebooks import Cell, Notebook, code_cell
from snl.course.checking import Verdict
from snl.course.own import OwnExercise

GRACE = 5  # seconds that a cell has to stop, once interrupted
_DIED = "it killed the kernel"
_IN_KERNEL = "__import__('snl.classroom.in_kernel').classroom.in_kernel"  # It sets no name.


@dataclass(frozen=True)
class Outcome:
    """What running one cell came to."""

    checks: list[tuple[Verdict, Any]]  # each with the answer, as far as that is plain data
    added: dict[str, OwnExercise]
    problem: str = ""  # completes "The cell failed: "
    fatal: bool = False  # whether the kernel is of no more use


class Kernel:
    """A running kernel for one notebook. `check` and `add_exercise` write to the file `log`."""

    def __init__(self, client: NotebookClient, manager: AsyncKernelManager, log: IO[bytes]) -> None:
        self._client, self._manager, self._log = client, manager, log
        self._reply: dict[str, Any] = {}
        client.on_cell_executed = self._keep_reply

    async def prepare(self, exercises: Mapping[str, OwnExercise]) -> None:
        """Get ready for marking. No key goes in."""
        keyless = {name: asdict(each.without_key()) for name, each in exercises.items()}
        cell = code_cell(f"{_IN_KERNEL}.prepare(get_ipython(), {keyless})", "snl")
        if problem := (await self.run(cell, 120)).problem:
            raise ValueError(f"snl failed in the kernel: {problem}")

    async def run(self, cell: Cell, seconds: float) -> Outcome:
        """Run a cell, and leave its outputs in it."""
        running = asyncio.create_task(self._execute(cell))
        await asyncio.wait([running], timeout=seconds)
        if late := not running.done():
            await self._manager.interrupt_kernel()
            await asyncio.wait([running], timeout=GRACE)
        running.cancel()
        problem = await running
        fatal = problem.startswith((_DIED, "MemoryError"))
        if late:
            problem = f"it was still running after {seconds:g} s"
        logged = [*map(json.loads, self._log.read().splitlines())]
        checks = [(Verdict(**said), value) for kind, said, value in logged if kind == "check"]
        added = {name: OwnExercise(**fields) for kind, name, fields in logged if kind == "add"}
        return Outcome(checks, added, problem, fatal)

    async def _execute(self, cell: Cell) -> str:
        # nbclient finds the outputs that a later cell updates by the place of their own.
        index, count = len(self._client.nb.cells), self._client.code_cells_executed + 1
        self._client.nb.cells.append(cell)
        self._reply = {}
        try:
            await self._client.async_execute_cell(cell, index, count)
        except DeadKernelError:  # nbclient answers a cancellation with this too.
            return _DIED
        # A UsageError is only in the reply, and a failure to display only in the outputs.
        for error in [self._reply, *cell.get("outputs", [])]:
            if error.get("ename") == "StdinNotImplementedError":
                return "it calls input(), and nobody is there to answer"
            if "ename" in error:
                return f"{error['ename']}: {error['evalue']}".removesuffix(": ")
        return ""

    def _keep_reply(self, execute_reply: dict[str, Any], **cell: object) -> None:
        self._reply = execute_reply["content"]


@asynccontextmanager
async def start_kernel(
    book: Notebook, folder: Path, home: Path, student: Literal["confined", "free", ""] = ""
) -> AsyncIterator[Kernel]:
    """A kernel in `folder`, the teacher's or a student's. It keeps its own files in `home`."""
    # With no folders to search, "python3" is the Python that runs snl, whatever else is installed.
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(home / "kernel.json"),
    )
    # It talks through files, if their paths can be that long. The sandbox has no network, and
    # another program may take a free port before the kernel does.
    if student == "confined" or (os.name == "posix" and len(bytes(home)) < 100):
        manager.transport, manager.ip = "ipc", str(home / "k")
    if student and manager.kernel_spec:
        launcher = [sys.executable, "-P", "-m", sandbox.__name__, student]
        manager.kernel_spec.argv = [*launcher, "-f", "{connection_file}"]
    variables = sandbox.furnish(home) if student else dict(os.environ)
    variables |= {"SNL_DATA_DIR": str(home), "SNL_VERDICTS": str(home / "log"), "TQDM_DISABLE": "1"}
    shell = type(book)(cells=[], metadata=book.metadata)
    client = NotebookClient(
        shell, manager, allow_errors=True, record_timing=False, store_widget_state=False
    )
    with (home / "log").open("w+b") as log:  # It stays open, since its name could be made a link.
        try:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            await client.async_start_new_kernel(cwd=folder, env=variables, **quiet)
            await client.async_start_new_kernel_client()
            yield Kernel(client, manager, log)
        finally:
            if client.kc:
                client.kc.stop_channels()
            if kernel_id := getattr(manager.provisioner, "pid", None):
                await manager.shutdown_kernel(now=True)
                sandbox.end_processes(home, kernel_id)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="snl-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def event_loop() -> asyncio.Runner:
    """A loop that ZeroMQ can use, which Windows's default is not."""
    return asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
