"""The window against an empty Tauri window: time until typing works, and memory once settled.

Both are treated alike and from outside. From launch, a letter and Shift+Home are typed every few
milliseconds. Only when the letter has reached a text box can it be selected, which X11 reports.
"""

import statistics
import time
from contextlib import suppress

import psutil
from _report import figure, finish
from _setup import scratch
from Xlib import XK, X, Xatom
from Xlib.display import Display
from Xlib.error import XError
from Xlib.ext.xtest import fake_input

from support.processes import built, running
from support.window import NO_DESKTOP_SERVICES, virtual_display

ROUNDS = 15
TYPING_PAUSE = 0.01
# Long enough for the app to load what it loads when idle.
SETTLE_SECONDS = 4


def press(display: Display, *keys: int) -> None:
    codes = [display.keysym_to_keycode(key) for key in keys]
    for code in codes:
        fake_input(display, X.KeyPress, code)
    for code in reversed(codes):
        fake_input(display, X.KeyRelease, code)


def focus_window(display: Display) -> bool:
    """Does what a window manager would."""
    for window in display.screen().root.query_tree().children:
        with suppress(XError):
            if window.get_attributes().map_state == X.IsViewable and window.get_geometry().width > 1000:
                window.set_input_focus(X.RevertToParent, X.CurrentTime)
                return True
    return False


def launch(program: str, environment: dict[str, str], display: Display) -> tuple[float, float]:
    """Milliseconds until it takes input, and the MiB (PSS) of all its processes."""
    started, focused = time.perf_counter(), False
    with running(built(program), env=environment) as process:
        while display.get_selection_owner(Xatom.PRIMARY) == X.NONE:
            if time.perf_counter() - started > 30:
                raise TimeoutError(f"{program} took no input.")
            if focused := focused or focus_window(display):
                press(display, XK.XK_x)
                press(display, XK.XK_Shift_L, XK.XK_Home)
            display.sync()
            time.sleep(TYPING_PAUSE)
        elapsed = time.perf_counter() - started
        time.sleep(SETTLE_SECONDS)
        app = psutil.Process(process.pid)
        memory = sum(member.memory_full_info().pss for member in [app, *app.children(recursive=True)])
    time.sleep(0.3)
    return elapsed * 1000, memory / 2**20


with scratch() as (baleen, _, _), virtual_display() as name:
    for number in range(30):
        baleen.run("ask", f"Question {number}")
    environment = baleen.environment | NO_DESKTOP_SERVICES | {"DISPLAY": name, "BALEEN_PORT": "0"}
    display = Display(name)
    runs: dict[str, list[tuple[float, float]]] = {"empty-window": [], "baleen-desktop": []}
    for _ in range(ROUNDS + 1):
        for program, results in runs.items():
            results.append(launch(program, environment, display))
        # Otherwise the letters typed would come back as a draft, and pass for new input.
        baleen.call("drafts.save", draft={"text": "", "attachments": []})

# The first round fills the font and shader caches.
empty, own = ([statistics.median(column) for column in zip(*rows[1:], strict=True)] for rows in runs.values())
for index, (what, unit) in enumerate([("takes input", "ms"), ("memory", "MiB")]):
    figure(f"{what}, empty Tauri window", empty[index], unit)
    figure(f"{what}, Baleen", own[index], unit)
    figure(f"{what}, ratio", own[index] / empty[index], "x", 1.3)
finish()
