"""The .deb and the server's archive, each installed in a clean root."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from PIL import ImageGrab

from support.clean_root import NEXT_RELEASE, THIS_RELEASE, Root, clean_root, output
from support.processes import eventually, free_ports, provided, running
from support.provider import API_KEY
from support.scans import CHINESE, QUESTION, QUOTE, verified_quotes, write_scan
from support.window import virtual_display

pytestmark = pytest.mark.timeout(1800)

DEPLOY = Path(__file__).parents[2] / "deploy"
USER = 1000
ANSWER = "About four tonnes every day."
CHINESE_ANSWER = "每天大约四吨"


def connected(provider) -> dict[str, str]:
    return {"DEEPSEEK_BASE_URL": provider.url, "DEEPSEEK_API_KEY": API_KEY, "EMBEDDING_MODEL": "off"}


def test_the_deb_is_under_60_mb():
    assert provided("BALEEN_DEB").stat().st_size < 60_000_000


@contextmanager
def desktop(protocol: str, root: Root) -> Iterator[tuple[str, dict[str, str]]]:
    """Gives the X display that shows it, and what a session of that kind sets for its programs."""
    with ExitStack() as stack:
        display = stack.enter_context(virtual_display())
        if protocol == "x11":
            yield display, {"DISPLAY": display}
            return
        sockets = root.outside(f"/run/user/{USER}")
        sockets.mkdir(parents=True, mode=0o700)
        options = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --width=1200 --height=800"
        environment = {"DISPLAY": display, "XDG_RUNTIME_DIR": str(sockets), "PATH": os.environ["PATH"]}
        stack.enter_context(running("weston", *options.split(), "--socket=wayland-0", env=environment))
        eventually("Weston to listen", (sockets / "wayland-0").exists)
        output("chown", "--recursive", USER, sockets)
        yield display, {"WAYLAND_DISPLAY": "wayland-0", "XDG_RUNTIME_DIR": f"/run/user/{USER}"}


class TestDeb:
    @pytest.fixture(scope="class", params=[THIS_RELEASE, NEXT_RELEASE.get(THIS_RELEASE, "testing")])
    @staticmethod
    def root(request):
        with clean_root(request.param) as root:
            root.install(provided("BALEEN_DEB"))
            root.administer(f"useradd --uid {USER} someone")
            write_scan(root.outside("/srv/scan.pdf"))
            yield root

    @pytest.fixture
    def session(self, root, provider):
        home = root.run("mktemp", "--directory", user=USER).strip()
        return connected(provider) | {"HOME": home, "LANG": "C.UTF-8", "BALEEN_PORT": "0"}

    def test_the_terminal_reads_a_scan_with_what_the_package_carries(self, root, session, provider):
        checks = json.loads(root.run("baleen", "doctor", "--json", user=USER, **session))["checks"]
        assert {check["verdict"] for check in checks} == {"ok"}, checks
        assert not list(root.outside("/usr/share").glob("tess*/**/*.traineddata"))
        for quote, page in [(QUOTE, 1), (CHINESE, 2)]:
            provider.script({"content": ANSWER, "cite": quote})
            ask = ["baleen", "ask", QUESTION, "--file", "/srv/scan.pdf", "--json"]
            assert verified_quotes(root.run(*ask, user=USER, **session)) == [(quote, page)]

    @pytest.mark.parametrize("protocol", ["x11", "wayland"])
    def test_p1_the_window_shows_and_answers_about_a_scan(self, root, session, provider, protocol, request):
        """What is on the screen is read by OCR, so it was drawn, and in a font that has its letters."""
        provider.script({"content": f"# {ANSWER}\n\n# {CHINESE_ANSWER}\n\nSee", "cite": QUOTE})
        picture = provided("BALEEN_ROOTS") / f"window-{request.node.callspec.id}.png"
        with desktop(protocol, root) as (display, variables), ExitStack() as stack:

            def shows(*texts: str) -> bool:
                screen = ImageGrab.grab(xdisplay=display)
                screen.crop(screen.getbbox()).save(picture)
                shutil.copy(picture, root.outside("/srv/screen.png"))
                extract = root.command("baleen", "extract", "/srv/screen.png", user=USER)
                seen = subprocess.run(extract, capture_output=True, encoding="utf-8").stdout
                return all(text in seen for text in texts)

            def attachments() -> list[dict]:
                return json.loads(root.run("baleen", "call", "drafts.get", user=USER, **session))[
                    "attachments"
                ]

            app = root.command("baleen-desktop", "/srv/scan.pdf", user=USER, **session, **variables)
            stack.enter_context(running(*app))
            eventually(f"the interface (see {picture})", lambda: shows("New chat"))
            eventually("the file to reach the draft", attachments)
            typing = ["xdotool", "mousemove", "700", "100", "type", "--delay", "50", f"{QUESTION}\r"]
            subprocess.run(typing, env=os.environ | {"DISPLAY": display}, check=True)
            eventually(f"the answer (see {picture})", lambda: shows(ANSWER, CHINESE_ANSWER))
        assert QUOTE in json.dumps(provider.bodies()[0])

    def test_it_offers_to_open_files_and_carries_the_licences(self, root):
        entries = [path for path in root.run("dpkg", "--listfiles", "baleen").split() if ".desktop" in path]
        (opener,) = [entry for entry in entries if "MimeType=" in root.outside(entry).read_text()]
        assert "application/pdf;" in root.outside(opener).read_text()
        assert "Exec=baleen-desktop %F" in root.outside(opener).read_text()
        licences = root.outside("/usr/lib/Baleen/THIRD-PARTY-LICENSES.txt").read_text()
        for name in ["SIL OPEN FONT LICENSE", "PDFium Authors", "Tesseract", "\ntokio ", "\nreact "]:
            assert name in licences


def last_stage() -> dict[str, str]:
    """The Dockerfile's instructions, each of which its last stage has once."""
    stage = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ").rpartition("\nFROM ")[2]
    return dict(re.findall(r"^([A-Z]+) (.*)$", stage, re.MULTILINE))


class TestServer:
    @pytest.fixture(scope="class")
    @staticmethod
    def root():
        with clean_root(THIS_RELEASE) as root:
            root.administer(last_stage()["RUN"])
            with tarfile.open(provided("BALEEN_SERVER_ARCHIVE")) as archive:
                archive.extractall(root.outside("/usr/local"), filter="tar")
            write_scan(root.outside("/srv/scan.pdf"))
            yield root

    def test_the_images_last_stage_serves_reads_a_scan_and_stops(self, root, provider):
        stage, (port,) = last_stage(), free_ports(1)
        user = int(stage["USER"].partition(":")[0])
        variables = dict(pair.split("=") for pair in shlex.split(stage["ENV"]))
        variables |= connected(provider) | {"PORT": str(port)}
        health = root.command(*json.loads(stage["HEALTHCHECK"].partition("CMD ")[2]), user=user, **variables)
        assert subprocess.run(health).returncode != 0

        provider.script({"content": ANSWER, "cite": QUOTE})
        with running(*root.command(*json.loads(stage["CMD"]), user=user, **variables)) as server:
            eventually("the health check to pass", lambda: subprocess.run(health).returncode == 0)
            ask = ["baleen", "ask", QUESTION, "--file", "/srv/scan.pdf", "--json"]
            assert verified_quotes(root.run(*ask, user=user, **variables)) == [(QUOTE, 1)]
            server.terminate()
            assert server.wait() == 0
        assert root.outside(f"{stage['VOLUME']}/baleen.db").stat().st_uid == user

    def test_systemd_accepts_the_unit_and_finds_it_hardened(self, root):
        root.administer("apt-get update; apt-get install --yes --no-install-recommends systemd")
        unit = "/usr/local/lib/systemd/system/baleen.service"
        verified = subprocess.run(root.command("systemd-analyze", "verify", unit), capture_output=True)
        assert (verified.returncode, verified.stderr) == (0, b"")
        root.run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
        root.administer("userdel baleen; systemd-sysusers")
        assert root.run("getent", "passwd", "baleen").split(":")[5] == "/var/lib/baleen"
