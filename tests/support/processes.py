"""Starting the command and other programs, on loopback only."""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from rootcall.cli.main import main

ROOT = Path(__file__).parents[2]
ROOTCALL = [sys.executable, "-m", "rootcall.cli"]
# Where .ci/setup.d installs programs that do not come from the system's packages, one prefix each.
PROGRAMS = Path(os.environ.get("ROOTCALL_TEST_PROGRAMS", "/opt/rootcall-test"))
# A server takes its port some time after it was chosen. So each worker has its own, below the outgoing ones.
# Zabbix, besides, refuses any above 32767.
_FIRST_PORT = 12_000 + 2_500 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw7")[2:]) % 8)
_PORTS = itertools.cycle(range(_FIRST_PORT, _FIRST_PORT + 2_500))


def rootcall(*arguments, **options):
    command = [*ROOTCALL, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=180, check=False, **options)


def rootcall_here(*arguments, cwd=".", stdin=""):
    """The command in this process, which saves a second. It has a thread, so that async tests can call it."""
    with (
        patch("sys.argv", ["rootcall", *map(str, arguments)]),
        patch("sys.stdin", StringIO(stdin)),
        patch("rootcall.cli.main.gc"),
        patch("rootcall.cli.main.atexit"),
        chdir(cwd),
        redirect_stdout(StringIO()) as stdout,
        redirect_stderr(StringIO()) as stderr,
        ThreadPoolExecutor() as pool,
    ):
        try:
            status = pool.submit(main).result()
        except SystemExit as ended:
            status = ended.code
    return subprocess.CompletedProcess(arguments, status or 0, stdout.getvalue(), stderr.getvalue())


def missing(what):
    """A real server that is absent fails in CI, and skips elsewhere."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed; .ci/run must install it")
    pytest.skip(f"{what} is not installed; .ci/setup.d shows how to install it")


def program(name):
    folders = [*PROGRAMS.glob("*/bin"), os.environ["PATH"], "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or missing(name)


def free_port():
    for port in _PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no port is free")


def wait_until(ready, what, seconds=120):
    """Poll something outside this process until `ready` returns a true value, and return that value."""
    deadline = time.monotonic() + seconds
    while not (value := ready()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def running(command, log, port=None, **options):
    """A process that writes to the file `log`, listens on `port` by the time this yields, and is ended after."""
    with Path(log).open("ab") as output:
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=output, **options)

    def up():
        assert process.poll() is None, f"{command[0]} exited:\n{Path(log).read_text(errors='replace')[-3000:]}"
        return listening(port)

    try:
        if port:
            wait_until(up, f"{command[0]} on port {port}", 240)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
