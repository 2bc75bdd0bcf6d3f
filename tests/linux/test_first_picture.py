"""The window draws on X11 and on Wayland, with no GPU and no help from the user."""

import json
from pathlib import Path

import psutil
import pytest

from support.desktop import wayland, x11
from support.mounts import private_mounts
from support.processes import eventually

REMEDIES = {"WEBKIT_DISABLE_DMABUF_RENDERER", "__NV_DISABLE_EXPLICIT_SYNC", "WEBKIT_DISABLE_COMPOSITING_MODE"}


def remedies_in(app):
    """As WebKit's own process has them."""

    def page():
        return [child for child in psutil.Process(app.pid).children(True) if "WebKitWeb" in child.name()]

    environment = eventually("the page's process", page)[0].environ()
    return {name: environment[name] for name in REMEDIES & environment.keys()}


@pytest.mark.parametrize("session", [x11, wayland])
def test_a_screenshot_shows_the_interface(baleen, session):
    baleen.call("projects.create", name="Humpback survey")
    with session(baleen) as desktop, desktop.launch():
        desktop.wait_for_words("Humpback survey")


@pytest.mark.parametrize(
    ("session", "driver", "given", "expected"),
    [
        (x11, "i915", {}, {}),
        (x11, "nvidia", {}, {"WEBKIT_DISABLE_DMABUF_RENDERER": "1"}),
        (x11, "nvidia", {"WEBKIT_DISABLE_DMABUF_RENDERER": "0"}, {"WEBKIT_DISABLE_DMABUF_RENDERER": "0"}),
        (wayland, "nvidia", {}, {"__NV_DISABLE_EXPLICIT_SYNC": "1"}),
    ],
)
def test_only_nvidias_driver_gets_its_remedy(baleen, session, driver, given, expected):
    baleen.environment |= given
    with private_mounts(baleen) as shell, session(baleen) as desktop:
        shell('mount -t tmpfs drivers /sys/module; mkdir "/sys/module/$1"', driver)
        with desktop.launch() as app:
            assert remedies_in(app) == expected


def test_on_wayland_the_window_does_not_grow_from_start_to_start(baleen):
    preferences = Path(baleen.environment["BALEEN_DATA_DIR"]) / "desktop.json"
    baleen.call("projects.create", name="Humpback survey")
    sizes = []
    with wayland(baleen) as desktop:
        for _ in range(2):
            with desktop.launch():
                desktop.wait_for_words("Humpback survey")
            area = json.loads(preferences.read_text())["window"]["area"]
            sizes.append((area["width"], area["height"]))
    assert sizes[0] == sizes[1]
