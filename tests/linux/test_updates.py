"""Updates from a server on loopback, signed with keys that the test makes."""

import hashlib
import json
import platform
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

from support.processes import built, eventually, served_folder
from support.window import open_window

KEY_ID = b"baleen-1"


class Signer:
    """Writes minisign's formats, as Tauri wraps them."""

    def __init__(self, key: Path):
        self.key = key
        self.openssl("genpkey", "-algorithm", "ed25519", "-out", key)

    def public_key(self):
        raw = self.openssl("pkey", "-in", self.key, "-pubout", "-outform", "DER")[-32:]
        return b64encode(b"untrusted comment: key\n" + b64encode(b"Ed" + KEY_ID + raw)).decode()

    def signature(self, content, version):
        comment = f"timestamp:0\tfile:baleen\tversion:{version}".encode()
        signed = self.sign(hashlib.blake2b(content).digest())
        lines = [
            b"untrusted comment: signature",
            b64encode(b"ED" + KEY_ID + signed),
            b"trusted comment: " + comment,
            b64encode(self.sign(signed + comment)),
        ]
        return b64encode(b"\n".join(lines)).decode()

    def sign(self, message):
        path = self.key.with_suffix(".message")
        path.write_bytes(message)
        return self.openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.key, "-in", path)

    def openssl(self, *arguments):
        return subprocess.run(["openssl", *arguments], check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture
def signer(tmp_path):
    return Signer(tmp_path / "ours.pem")


@pytest.fixture
def publish(baleen, signer, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    with served_folder(site) as host:
        baleen.environment["BALEEN_UPDATE_URL"] = f"http://{host}/latest.json"
        baleen.environment["BALEEN_UPDATE_PUBLIC_KEY"] = signer.public_key()

        def publish(version, package, signature):
            (site / "package").write_bytes(package)
            platforms = {
                f"linux-{platform.machine()}": {"url": f"http://{host}/package", "signature": signature}
            }
            release = {"version": version, "notes": "Whales are <b>faster</b>.", "platforms": platforms}
            (site / "latest.json").write_text(json.dumps(release))

        yield publish


def check(window, outcome):
    window.evaluate("location.hash = '#/'")
    window.wait_until_gone("#updates")
    window.click(".sidebar-foot a")
    window.wait_for_text(".main", "PATH")
    window.click_text("Check now")
    window.wait_for_text("#updates", outcome)


def test_an_update_is_refused_unless_it_is_newer_and_signed_as_it_is(baleen, signer, publish, tmp_path):
    forged = [
        Signer(tmp_path / "theirs.pem").signature(b"new", "99.0.0"),
        signer.signature(b"other bytes", "99.0.0"),
        signer.signature(b"new", "0.0.1"),
        "not a signature",
    ]
    with open_window(baleen) as window:
        check(window, "The update did not go through")
        publish("0.0.1", b"old", signer.signature(b"old", "0.0.1"))
        check(window, "This is the latest version")
        for signature in forged:
            publish("99.0.0", b"new", signature)
            check(window, "The update was refused")
            assert "Install" not in window.text("#updates")


def test_a_signed_update_is_announced_offered_and_installed(baleen, panel, signer, publish, tmp_path):
    # The update replaces the running program, so that is a copy.
    program = Path(shutil.copy(built("baleen-desktop"), tmp_path))
    package = Path("/usr/bin/true").read_bytes()
    publish("99.0.0", package, signer.signature(package, "99.0.0"))
    with open_window(baleen, program=program) as window:
        assert eventually("word of it", lambda: panel.notifications) == [
            "Version 99.0.0 is out. Get it in Settings."
        ]
        check(window, "Version 99.0.0 is downloaded")
        assert "Whales are <b>faster</b>." in window.text("#updates")
        window.evaluate("setTimeout(() => document.querySelector('#updates .note button').click(), 200)")
        eventually("the new program", lambda: program.exists() and program.read_bytes() == package)
        eventually("the old one to stop", lambda: baleen.call("app.status")["host"] != "desktop")
