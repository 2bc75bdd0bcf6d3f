"""A Linux desktop of the test's own, in which the app is started as a user would start it."""

import re
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageGrab, ImageOps

from support.baleen import Baleen
from support.processes import built, eventually, running
from support.window import NO_DESKTOP_SERVICES, virtual_display


@dataclass
class Desktop(ABC):
    baleen: Baleen

    def launch(self, *arguments: object, **options: object) -> AbstractContextManager[subprocess.Popen[str]]:
        environment = NO_DESKTOP_SERVICES | {"BALEEN_PORT": "0"} | self.baleen.environment
        return running(*self.baleen.launcher, built("baleen-desktop"), *arguments, env=environment, **options)

    @abstractmethod
    def picture(self) -> Image.Image:
        """The whole screen, as the display server has it."""

    def wait_for_words(self, words: str) -> None:
        """Reads the screen with Tesseract, and leaves the picture as `screen.png` in the test's folder."""
        path = Path(self.baleen.environment["HOME"]) / "screen.png"

        def shown() -> bool:
            picture = self.picture()
            # Without the black of an empty desktop, and larger, it is read far better.
            ImageOps.scale(picture.crop(picture.getbbox()), 2).save(path, compress_level=1)
            read = self.run("env", "OMP_THREAD_LIMIT=1", "tesseract", path, "-", "--psm", 11)
            return words in " ".join(read.split())

        eventually(f"{words!r} on the screen", shown)

    def run(self, *command: object, cwd: str | None = None) -> str:
        options = {"env": self.baleen.environment, "capture_output": True, "encoding": "utf-8", "cwd": cwd}
        return subprocess.run([str(part) for part in command], check=False, **options).stdout


class X11(Desktop):
    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.baleen.environment["DISPLAY"])

    def windows(self, title: str = "Baleen") -> list[str]:
        """Those that the window manager has, minimised or not."""
        listed = [line.split(None, 3) for line in self.run("wmctrl", "-l").splitlines()]
        return [fields[0] for fields in listed if fields[3:] == [title]]

    def window(self, title: str = "Baleen") -> str:
        return eventually(f"a window named {title!r}", lambda: self.windows(title))[0]

    def wait_until_in_front(self, title: str = "Baleen") -> None:
        active = ("xdotool", "getactivewindow", "getwindowname")
        eventually(f"{title!r} to be in front", lambda: self.run(*active).strip() == title)

    def wait_until_closed(self, title: str = "Baleen") -> None:
        eventually(f"{title!r} to close", lambda: not self.windows(title))

    def close(self, title: str = "Baleen") -> None:
        self.run("wmctrl", "-i", "-c", self.window(title))

    def minimise(self) -> None:
        self.run("xdotool", "windowminimize", "--sync", self.window())

    def area(self) -> tuple[int, ...]:
        """The window's left, top, width and height, without its frame."""
        said = self.run("xwininfo", "-id", self.window())
        return tuple(map(int, re.findall(r"(?:Absolute upper-left .|Width|Height): +(-?\d+)", said)))

    def choose(self, dialog: str, path: Path) -> None:
        """Types a path into a file chooser, and accepts it."""
        self.wait_until_in_front(dialog)
        self.run("xdotool", "key", "ctrl+l", "ctrl+a", "type", path)

        def accepted() -> bool:
            self.run("xdotool", "key", "Return", "sleep", 1)
            return not self.windows(dialog)

        eventually(f"{dialog!r} to close", accepted)


class Wayland(Desktop):
    def picture(self) -> Image.Image:
        with tempfile.TemporaryDirectory() as folder:
            self.run("weston-screenshooter", cwd=folder)
            (path,) = Path(folder).iterdir()
            return Image.open(path).convert("RGB")


@contextmanager
def x11(baleen: Baleen) -> Iterator[X11]:
    with virtual_display() as display:
        baleen.environment["DISPLAY"] = display
        desktop = X11(baleen)
        with running("openbox", env=baleen.environment, stderr=subprocess.DEVNULL):
            eventually("the window manager", lambda: "Openbox" in desktop.run("wmctrl", "-m"))
            yield desktop


@contextmanager
def wayland(baleen: Baleen) -> Iterator[Wayland]:
    # `--debug` is what allows screenshots.
    options = ["--backend=headless-backend.so", "--use-pixman", "--debug", "--no-config", "--idle-time=0"]
    # Not in the test's folder, whose path may be too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        environment = baleen.environment | {"XDG_RUNTIME_DIR": folder}
        screen = ["--socket=wayland-0", "--width=1600", "--height=1000"]
        with running("weston", *options, *screen, env=environment, stderr=subprocess.DEVNULL):
            eventually("the compositor", (Path(folder) / "wayland-0").exists)
            baleen.environment = environment | {"WAYLAND_DISPLAY": "wayland-0"}
            yield Wayland(baleen)
