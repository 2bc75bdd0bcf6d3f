"""The real window on a virtual display, driven over WebDriver."""

import base64
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from support.baleen import Baleen
from support.processes import built, eventually, free_ports, http, provided, running

CONTROL = "\ue009"
ENTER = "\ue007"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"

# Otherwise GTK starts a message bus and its services, which outlive the test.
NO_DESKTOP_SERVICES = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}


def webdriver(url: str, body: dict | None = None, method: str = "POST") -> object:
    response = http.request(method, url, json=body)
    if not response.ok:
        raise RuntimeError(f"{url}: {response.text}")
    return response.json()["value"]


@dataclass
class Window:
    """Finds elements by CSS selector, waiting for them to appear."""

    session: str
    environment: dict[str, str]

    def click(self, selector: str) -> None:
        webdriver(f"{self._element(selector)}/click", {})

    def click_text(self, words: str) -> None:
        query = {"using": "xpath", "value": f"//button[contains(., '{words}')]"}
        first, *_ = eventually(words, lambda: webdriver(f"{self.session}/elements", query))
        webdriver(f"{self.session}/element/{first[ELEMENT]}/click", {})

    def type(self, selector: str, keys: str) -> None:
        webdriver(f"{self._element(selector)}/value", {"text": keys})

    def text(self, selector: str) -> str:
        """The text of all that matches now."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent).join('')"
        return self.evaluate(script, selector)

    def evaluate(self, script: str, *arguments: object) -> object:
        return webdriver(f"{self.session}/execute/sync", {"script": script, "args": arguments})

    def wait_for_text(self, selector: str, words: str) -> None:
        eventually(f"{words!r} in {selector}", lambda: words in self.text(selector))

    def wait_until_gone(self, selector: str) -> None:
        eventually(f"{selector} to go", lambda: not self._elements(selector))

    def drop(self, file: Path) -> None:
        """Drags the file in from another program with the real pointer, which WebDriver cannot do."""
        source = [sys.executable, Path(__file__).with_name("drag_source.py"), file, 1400, 0]
        with running(*source, env=self.environment, stdout=subprocess.PIPE) as program:
            program.stdout.readline()
            self._pointer("mousemove 1500 50 mousedown 1")

            def hover() -> list[dict]:
                self._pointer("mousemove 1450 80 mousemove 600 300 mousemove 620 320")
                return self._elements(".drop-hint")

            eventually("the window to offer to take the file", hover)
            self._pointer("mouseup 1")
            program.stdout.readline()

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(webdriver(f"{self.session}/screenshot", method="GET")))

    def _pointer(self, actions: str) -> None:
        subprocess.run(["xdotool", *actions.split()], env=self.environment, check=True)

    def _elements(self, selector: str) -> list[dict]:
        return webdriver(f"{self.session}/elements", {"using": "css selector", "value": selector})

    def _element(self, selector: str) -> str:
        first, *_ = eventually(selector, lambda: self._elements(selector))
        return f"{self.session}/element/{first[ELEMENT]}"


@contextmanager
def virtual_display() -> Iterator[str]:
    options = ["-displayfd", 1, "-screen", 0, "1600x900x24", "-nolisten", "tcp", "-noreset"]
    with running("Xvfb", *options, stdout=subprocess.PIPE) as server:
        yield f":{server.stdout.readline().strip()}"


@contextmanager
def open_window(
    baleen: Baleen, any_port: bool = True, arguments: Sequence[object] = (), program: Path | None = None
) -> Iterator[Window]:
    """On a new display unless Baleen has one. Leaves its last picture as `window.png` in its home."""
    driver_port, native_port = free_ports(2)
    driver = f"http://127.0.0.1:{driver_port}"
    command = [provided("BALEEN_TAURI_DRIVER"), "--port", driver_port, "--native-port", native_port]
    app = {"application": str(program or built("baleen-desktop")), "args": list(map(str, arguments))}
    with ExitStack() as stack:
        environment = NO_DESKTOP_SERVICES | baleen.environment | ({"BALEEN_PORT": "0"} if any_port else {})
        if "DISPLAY" not in environment:
            environment["DISPLAY"] = stack.enter_context(virtual_display())
        stack.enter_context(running(*baleen.launcher, *command, env=environment))
        eventually("tauri-driver to listen", lambda: http.get(f"{driver}/status").ok)
        session = webdriver(f"{driver}/session", {"capabilities": {"alwaysMatch": {"tauri:options": app}}})
        window = Window(f"{driver}/session/{session['sessionId']}", environment)
        try:
            yield window
        finally:
            # The test may have made the app quit.
            with suppress(RuntimeError):
                window.screenshot(Path(baleen.environment["HOME"]) / "window.png")
                webdriver(window.session, method="DELETE")
