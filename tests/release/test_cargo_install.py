"""`cargo install` from the repository's last commit, outside the checkout."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.baleen import TOKEN
from support.documents import write_pdf
from support.processes import http, provided
from support.provider import API_KEY
from support.scans import QUESTION, QUOTE, verified_quotes, write_scan

REPOSITORY = Path(__file__).parents[2]


def wrapper_for_this_commit(target: Path) -> Path:
    """Cargo takes its checkouts to be unchanging, and would reuse Baleen's crates from any other commit.

    It names their files after the wrapper's path, so one that does nothing keeps each commit's apart.
    """
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True).strip()
    wrapper = target / "package" / "wrappers" / commit / "env"
    if not wrapper.exists():
        wrapper.parent.mkdir(parents=True, exist_ok=True)
        wrapper.symlink_to("/usr/bin/env")
    return wrapper


@pytest.mark.timeout(3600)
def test_it_serves_the_ui_and_answers_once_doctors_command_is_run(baleen, provider, tmp_path, monkeypatch):
    installed = tmp_path / "cargo"
    target = provided("BALEEN_BIN_DIR").parent
    shell = os.environ | {
        "PATH": f"{installed / 'bin'}{os.pathsep}{os.environ['PATH']}",
        # Reuses the compiled dependencies, and leaves the checkout's own programs as they are.
        "CARGO_BUILD_BUILD_DIR": str(target),
        "CARGO_TARGET_DIR": str(target / "package" / "cargo-install"),
        "RUSTC_WORKSPACE_WRAPPER": str(wrapper_for_this_commit(target)),
    }
    shell = {name: value for name, value in shell.items() if not re.match("CARGO_(PKG|MANIFEST)_", name)}
    install = ["cargo", "install", "--locked", "--git", REPOSITORY.as_uri(), "baleen", "--root", installed]
    install += ["--debug"] * ("BALEEN_INSTALL_DEBUG" in os.environ)
    subprocess.run(install, cwd=tmp_path, env=shell, check=True)

    monkeypatch.setenv("BALEEN_BIN_DIR", str(installed / "bin"))
    baleen.environment.pop("BALEEN_PDFIUM", None)
    baleen.environment["DEEPSEEK_API_KEY"] = API_KEY
    with baleen.serve() as address:

        def get(path: str):
            return http.get(f"{address}{path}", headers={"Authorization": f"Bearer {TOKEN}"})

        script = re.search(r'<script[^>]* src="(/assets/[^"]+)"', get("/").text)[1]
        assert "javascript" in get(script).headers["Content-Type"]

        with pytest.raises(subprocess.CalledProcessError) as doctor:
            baleen.run("doctor")
        (remedy,) = set(re.findall(r"Run `([^`]+)`", doctor.value.stdout))
        shell["BALEEN_DATA_DIR"] = baleen.environment["BALEEN_DATA_DIR"]
        subprocess.run(shlex.split(remedy), cwd=tmp_path, env=shell, check=True)
        assert {line.split()[0] for line in baleen.run("doctor").splitlines()} == {"ok"}

        for pdf in [write_pdf(tmp_path / "text.pdf", f"It eats {QUOTE}."), write_scan(tmp_path / "scan.pdf")]:
            provider.script({"content": "Four tonnes.", "cite": QUOTE})
            assert verified_quotes(baleen.run("ask", QUESTION, "--file", pdf, "--json")) == [(QUOTE, 1)]


def test_a_build_without_node_says_so(tmp_path):
    script, crate = tmp_path / "build-script", "src-tauri/crates/server"
    subprocess.run(["rustc", "--edition=2024", "-o", script, REPOSITORY / crate / "build.rs"], check=True)
    for folder in [crate, "ui"]:
        (tmp_path / folder).mkdir(parents=True)
    environment = {"PROFILE": "release", "PATH": str(tmp_path)}
    built = subprocess.run(script, cwd=tmp_path / crate, env=environment, capture_output=True, text=True)
    assert built.returncode != 0
    assert "It needs Node.js" in built.stderr
