"""Where a student's code runs: a folder of its own, and the operating system's sandbox around it.

Run as a module, this is the kernel's launcher. The sandbox is Landlock on Linux and Seatbelt on
macOS. It holds for every process that the kernel starts, and cannot be lifted.
"""

import os
import shutil
import site
import sys
from contextlib import suppress
from pathlib import Path

MAX_FILE, MAX_MEMORY = 100 * 10**6, 2**31  # bytes
PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM = """/bin /sbin /lib /lib64 /usr /etc /nix/store /opt/homebrew /System /Library
/private/var/db /dev/urandom /dev/zero /proc/self /proc/cpuinfo /proc/meminfo /proc/stat
/sys/devices/system/cpu"""
SCRATCH = "/dev/null /dev/shm"  # multiprocessing keeps its locks in the second.


def require_sandbox() -> None:
    with suppress(ImportError):
        import nono_py

        if nono_py.is_supported():
            return
    raise ValueError(
        "This computer has no sandbox for the students' code. Mark on Linux (WSL will do) or "
        "macOS. To let their code run as you, with all your files in its reach, add --no-sandbox."
    )


def furnish(home: Path) -> dict[str, str]:
    """Make `home` ready for a kernel, and give all of that kernel's environment variables."""
    # No kernel can keep bytecode or the list of fonts, so they are made here, by importing.
    import pandas  # noqa: F401
    from matplotlib import get_cachedir, pyplot  # noqa: F401

    for fonts in Path(get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, home)
    with suppress(OSError):  # The folder around a checkout's package holds the teacher's work.
        (home / "snl").symlink_to(PACKAGE)
    (home / "tmp").mkdir()  # To empty that must not cost the kernel its own files.
    user_site = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return {
        **dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR"), str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(home / "tmp")),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(home), *user_site]),
        "PYTHONPYCACHEPREFIX": sys.pycache_prefix or "",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Python needs it on Windows.
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "OMP_NUM_THREADS": "1",  # Each core has a notebook of its own.
    }


def end_processes(home: Path, kernel_id: int) -> None:
    """End what a kernel left running, even in a session of its own."""
    import psutil

    def ended(process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            is_its = process.environ().get("HOME") == str(home)
            if sys.platform == "linux":  # A process can drop its variables, but not its limits.
                is_its |= process.rlimit(psutil.RLIMIT_FSIZE)[1] == MAX_FILE + kernel_id
            if is_its and process.status() != psutil.STATUS_ZOMBIE:
                process.kill()
                return True
        return False

    while sum(map(ended, psutil.process_iter())):
        pass  # One may have started another meanwhile.


def _confine(home: Path) -> None:
    import resource

    import nono_py as nono

    # Not the whole of a prefix: an environment may have been made in the course's own folder.
    parts = ("bin", "lib", "lib64", "etc", "share", "pyvenv.cfg", "Python")
    python = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in parts]
    python += [PACKAGE, *map(Path, os.environ["PYTHONPATH"].split(os.pathsep)[1:])]
    python += map(Path, filter(None, [sys.pycache_prefix]))
    allowed = nono.CapabilitySet()
    for paths, mode in (
        ([*python, *map(Path, SYSTEM.split())], nono.AccessMode.READ),
        ([home, *map(Path, SCRATCH.split())], nono.AccessMode.READ_WRITE),
    ):
        for path in filter(Path.exists, paths):
            (allowed.allow_path if path.is_dir() else allowed.allow_file)(str(path), mode)
    allowed.block_network()
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE + os.getpid(),) * 2)  # See end_processes.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        nono.apply_seccomp(allowed)  # Landlock alone lets UDP through.
    else:
        allowed.platform_rule(f'(allow network* (subpath "{home}"))')  # The kernel's own sockets
        nono.apply(allowed)


if __name__ == "__main__":
    sys.modules.update(debugpy=None, jedi=None)  # type: ignore[call-overload]  # Both slow a start.
    # These come first, so that Python can keep their bytecode and no student's file stands in.
    from ipykernel import kernelapp

    import snl.classroom.in_kernel  # noqa: F401

    if sys.argv.pop(1) == "confined":
        _confine(Path.home())
        # ipykernel would open a port for what a forked process prints, and ZeroMQ then aborts.
        thread = vars(kernelapp)["IOPubThread"]
        vars(kernelapp)["IOPubThread"] = lambda socket, pipe, **more: thread(socket, **more)
    kernelapp.launch_new_instance()
