"""Running a notebook's cells in a kernel of their own, with a time limit."""

import asyncio
import json
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError

from snl.classroom.notebooks import Notebook, code_cell
from snl.course.checking import Verdict

GRACE = 5  # seconds that a cell has to stop, once interrupted
_DIED = "it killed the kernel"
_PREAMBLE = (
    "from snl.classroom import in_kernel as _snl; _snl.prepare(get_ipython(), {exercises!r})"
)
_MARKING = {
    "OMP_NUM_THREADS": "1",  # Each core has a notebook of its own.
    # However a student calls an installer, it must not change the teacher's Python.
    "PIP_DRY_RUN": "1",
    "PIP_NO_INDEX": "1",
    "CONDA_DRY_RUN": "1",
    "UV_CONFIG_FILE": "uv-is-off-while-marking",
}


@dataclass(frozen=True)
class Outcome:
    """What running one cell came to."""

    verdicts: list[Verdict]
    points: dict[str, float]  # what the notebook says that their exercises are worth
    problem: str = ""  # completes "The cell failed: "
    fatal: bool = False  # whether the kernel is of no more use


class Kernel:
    """A running kernel for one notebook. `check` writes its verdicts to the file `log`."""

    def __init__(self, client: NotebookClient, manager: AsyncKernelManager, log: Path) -> None:
        self._client, self._manager, self._log = client, manager, log
        self._reply: dict[str, Any] = {}
        client.on_cell_executed = self._keep_reply

    async def run(self, index: int, seconds: float) -> Outcome:
        """Run one cell of the notebook, and leave its outputs in it."""
        self._log.write_bytes(b"")
        running = asyncio.create_task(self._execute(index))
        await asyncio.wait([running], timeout=seconds)
        if late := not running.done():
            await self._manager.interrupt_kernel()
            await asyncio.wait([running], timeout=GRACE)
        running.cancel()
        problem = await running
        fatal = problem.startswith((_DIED, "MemoryError"))
        if late:
            problem = f"it was still running after {seconds:g} s"
        logged = [json.loads(line) for line in self._log.read_bytes().splitlines()]
        verdicts = [Verdict(**verdict) for verdict, _ in logged]
        return Outcome(verdicts, {v["exercise"]: points for v, points in logged}, problem, fatal)

    async def _execute(self, index: int) -> str:
        cell, count = self._client.nb.cells[index], self._client.code_cells_executed + 1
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
async def start_kernel(book: Notebook, folder: Path, **variables: str) -> AsyncIterator[Kernel]:
    """A kernel in `folder`, with these environment variables. It never touches real records."""
    # With no folders to search, "python3" is the Python that runs snl, whatever else is installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        book,
        manager,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
    )
    with TemporaryDirectory(prefix="snl-", ignore_cleanup_errors=True) as scratch:
        log = Path(scratch, "verdicts")
        variables |= {"SNL_DATA_DIR": scratch, "SNL_VERDICTS": str(log), "TQDM_DISABLE": "1"}
        try:
            await client.async_start_new_kernel(
                cwd=folder,
                env=os.environ | variables,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            await client.async_start_new_kernel_client()
            yield Kernel(client, manager, log)
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


@asynccontextmanager
async def marking_kernel(
    book: Notebook, folder: Path, exercises: Path | None
) -> AsyncIterator[Kernel]:
    """A kernel for a copy of `book`, whose cells it counts from 1. See `in_kernel.prepare`."""
    book = deepcopy(book)
    book.cells.insert(0, code_cell(_PREAMBLE.format(exercises=str(exercises or "")), "snl-first"))
    async with start_kernel(book, folder, **_MARKING) as kernel:
        if problem := (await kernel.run(0, 120)).problem:
            raise ValueError(f"snl could not be loaded: {problem}")
        yield kernel


def event_loop() -> asyncio.Runner:
    """A loop that ZeroMQ can use, which Windows's default is not."""
    return asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
