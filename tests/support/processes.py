"""Starts programs so that none outlives its test."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import requests

T = TypeVar("T")

PATIENCE_SECONDS = 60

# No proxy, whatever the environment says: every peer is on loopback.
http = requests.Session()
http.trust_env = False


def provided(variable: str) -> Path:
    """A path that xtask sets up. Without it a test fails: it is never skipped."""
    if variable not in os.environ:
        raise RuntimeError(f"{variable} is not set. Run these tests with `cargo xtask test clients`.")
    return Path(os.environ[variable])


def built(name: str) -> Path:
    return provided("BALEEN_BIN_DIR") / (f"{name}.exe" if os.name == "nt" else name)


@contextmanager
def running(*arguments: object, **options: object) -> Iterator[subprocess.Popen[str]]:
    """The program gets a process group of its own, so that its children end with it."""
    command = [str(argument) for argument in arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, encoding="utf-8", start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            if os.name == "posix":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


def eventually(what: str, probe: Callable[[], T | None]) -> T:
    """Polls until `probe` gives something true. A refused connection means not yet."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if found := probe():
                return found
        time.sleep(0.05)
    raise TimeoutError(f"Gave up waiting for {what}.")


@contextmanager
def served_folder(folder: Path) -> Iterator[str]:
    """Gives the host and port at which the folder's files can be fetched."""
    (port,) = free_ports(1)
    with running(sys.executable, "-m", "http.server", port, "--bind", "127.0.0.1", "--directory", folder):
        eventually("the file server", lambda: http.get(f"http://127.0.0.1:{port}/").ok)
        yield f"127.0.0.1:{port}"


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [bound.getsockname()[1] for bound in sockets]
    for bound in sockets:
        bound.close()
    return ports
