"""A minimal Debian, in which packages are installed as on a new machine."""

import os
import platform
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.processes import provided

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
THIS_RELEASE = platform.freedesktop_os_release()["VERSION_CODENAME"]
# Each release's successor.
NEXT_RELEASE = {"bookworm": "trixie", "trixie": "forky", "noble": "resolute"}


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def mirror() -> str:
    """The one from which this machine's apt takes its own release."""
    origin = platform.freedesktop_os_release()["ID"].capitalize()
    wanted = [f"Codename: {THIS_RELEASE}", f"Origin: {origin}"]
    found = output("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted).split()
    if not found:
        raise RuntimeError(f"apt knows no mirror of {THIS_RELEASE}. Run `apt-get update`.")
    return found[0]


@dataclass
class Root:
    path: Path

    def command(self, *words: object, user: int = 0, **variables: str) -> list[str]:
        """Runs with only the variables given."""
        assignments = [f"{name}={value}" for name, value in ({"PATH": PATH} | variables).items()]
        chroot = [shutil.which("chroot", path=PATH), f"--userspec={user}:{user}", "--groups=", self.path]
        return [str(word) for word in [*chroot, "env", "--ignore-environment", *assignments, *words]]

    def run(self, *words: object, user: int = 0, **variables: str) -> str:
        return output(*self.command(*words, user=user, **variables))

    def administer(self, script: str) -> None:
        proxies = {name: os.environ[name] for name in ["http_proxy", "https_proxy"] if name in os.environ}
        self.run("sh", "-ec", script, DEBIAN_FRONTEND="noninteractive", **proxies)

    def install(self, deb: Path) -> None:
        shutil.copy(deb, self.path / "tmp")
        package = shlex.quote(f"/tmp/{deb.name}")
        self.administer(f"apt-get update; apt-get install --yes --no-install-recommends {package}")

    def outside(self, path: str) -> Path:
        return self.path / path.lstrip("/")


def base_system(release: str) -> Path:
    """Made once, and never written to again."""
    base = provided("BALEEN_ROOTS") / release
    if not base.exists():
        partial = base.with_suffix(".partial")
        # An earlier run's mounts ended with its namespace. Were one left, this would not enter it.
        output("rm", "--recursive", "--force", "--one-file-system", partial)
        partial.mkdir(parents=True)
        options = ["--variant=minbase"]
        options += ["--components=main,universe"] * (platform.freedesktop_os_release()["ID"] == "ubuntu")
        output("unshare", "--mount", "/usr/sbin/debootstrap", *options, release, partial, mirror())
        partial.rename(base)
    return base


@contextmanager
def mounted(place: Path, *arguments: object) -> Iterator[Path]:
    place.mkdir(parents=True, exist_ok=True)
    output("mount", *arguments, place)
    try:
        yield place
    finally:
        output("umount", "--lazy", place)


@contextmanager
def clean_root(release: str) -> Iterator[Root]:
    """Changes go to memory, over the base system, so that no root is ever deleted."""
    if os.getpid() != 1:
        raise RuntimeError("These tests need namespaces of their own. Run `cargo xtask release-check deb`.")
    roots, base = provided("BALEEN_ROOTS"), base_system(release)
    downloads = roots / f"{release}-downloads"
    downloads.mkdir(exist_ok=True)
    with ExitStack() as mounts:
        memory = mounts.enter_context(mounted(roots / "in-use", "-t", "tmpfs", "-o", "mode=755", "tmpfs"))
        for name in ["changes", "work"]:
            (memory / name).mkdir()
        layers = f"lowerdir={base},upperdir={memory}/changes,workdir={memory}/work"
        root = Root(mounts.enter_context(mounted(memory / "root", "-t", "overlay", "-o", layers, "overlay")))
        mounts.enter_context(mounted(root.outside("/proc"), "-t", "proc", "proc"))
        mounts.enter_context(mounted(root.outside("/dev/shm"), "-t", "tmpfs", "tmpfs"))
        mounts.enter_context(mounted(root.outside("/var/cache/apt/archives"), "--bind", downloads))

        for name in ["/etc/hosts", "/etc/resolv.conf"]:
            shutil.copy(name, root.outside(name))
        reaching_the_mirror = output("apt-config", "dump", "Acquire::http", "Acquire::https")
        root.outside("/etc/apt/apt.conf.d/50mirror").write_text(reaching_the_mirror)
        # Keeps packages from starting their services.
        root.outside("/usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        root.outside("/usr/sbin/policy-rc.d").chmod(0o755)
        yield root
