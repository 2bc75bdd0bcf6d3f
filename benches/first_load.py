"""The bytes that Chromium receives on a first visit, headers and idle prefetching included."""

import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress

from _report import figure, finish
from _setup import scratch

from support.baleen import TOKEN
from support.processes import eventually, running

SETTLE_SECONDS = 5
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"

requests: list[bytes] = []
responses: list[bytes] = []


def pump(source: socket.socket, sink: socket.socket, record: list[bytes]) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 16):
            record.append(chunk)
            sink.sendall(chunk)


def relay(listener: socket.socket, port: int) -> None:
    while True:
        browser, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        for direction in [(browser, server, requests), (server, browser, responses)]:
            threading.Thread(target=pump, args=direction, daemon=True).start()


with scratch() as (baleen, _, folder), baleen.serve() as address:
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=relay, args=(listener, int(address.rsplit(":", 1)[1])), daemon=True).start()
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or "chromium-browser"
    flags = [*QUIET.split(), "--disable-component-update", f"--user-data-dir={folder / 'browser'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    link = f"http://127.0.0.1:{listener.getsockname()[1]}/?token={TOKEN}"
    # The debugging port keeps a headless browser open.
    with running(
        chromium, "--headless", "--remote-debugging-port=0", *flags, link, stderr=subprocess.DEVNULL
    ):
        eventually("the UI to start", lambda: b"/api/conversations.list" in b"".join(requests))
        time.sleep(SETTLE_SECONDS)
figure("first load, gzipped", sum(map(len, responses)) / 1000, "KB", 250)
finish()
