"""Mounts that only the test's own programs see."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.baleen import Baleen
from support.processes import running

Shell = Callable[..., None]


@contextmanager
def private_mounts(baleen: Baleen) -> Iterator[Shell]:
    """Moves Baleen into a mount namespace, and gives the way to run a script there."""
    holder = ["unshare", "--map-root-user", "--mount", "sh", "-c", "echo ready; exec cat"]
    with running(*holder, stdout=subprocess.PIPE) as process:
        if not process.stdout.readline():
            raise RuntimeError("These tests need unprivileged user namespaces.")
        enter = ["nsenter", f"--target={process.pid}", "--user", "--mount", "--preserve-credentials"]
        baleen.launcher = enter

        def shell(script: str, *arguments: object) -> None:
            subprocess.run([*enter, "sh", "-ec", script, "sh", *map(str, arguments)], check=True)

        yield shell


@dataclass
class Disk:
    """A small one that holds the data folder."""

    path: Path
    shell: Shell

    def fill(self) -> None:
        self.shell('cat /dev/zero >> "$1/filler" 2> /dev/null || true', self.path)

    def make_read_only(self) -> None:
        """Covers the disk, because one with files open for writing cannot be remounted."""
        self.shell('mount --bind -o ro "$1" "$1"', self.path)

    def mend(self) -> None:
        self.shell('if [ -w "$1" ]; then rm "$1/filler"; else umount --lazy "$1"; fi', self.path)


@contextmanager
def small_disk(baleen: Baleen, path: Path) -> Iterator[Disk]:
    path.mkdir()
    baleen.environment["BALEEN_DATA_DIR"] = str(path / "data")
    with private_mounts(baleen) as shell:
        shell('mount -t tmpfs -o size=16m small "$1"', path)
        yield Disk(path, shell)
