"""Baleen's programs, on a data folder of their own."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anthropic
import openai

from support.processes import built, running

TOKEN = "token-of-the-test-suite-0123456789"

# All that is inherited, so that a developer's own keys and settings never reach a test.
INHERITED = ["PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "BALEEN_PDFIUM"]
# What it takes to reach the model hub from here.
FOR_THE_HUB = ["HF_ENDPOINT", "HTTPS_PROXY", "https_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"]


def inherited() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ}


class Baleen:
    def __init__(self, home: Path, deepseek_url: str) -> None:
        # What its programs are started through, to put them in a namespace.
        self.launcher: list[str] = []
        self.environment = inherited() | {
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "BALEEN_DATA_DIR": str(home / "data"),
            "BALEEN_SECRETS": "file",
            "EMBEDDING_MODEL": "off",
            "AUTH_TOKEN": TOKEN,
            "DEEPSEEK_BASE_URL": deepseek_url,
        }

    def with_models(self, model: str = "") -> "Baleen":
        """Turns embeddings on. Baleen downloads each model once, into a folder that outlives the test."""
        models = os.environ.get("BALEEN_MODEL_DIR") or built("baleen").parent.parent / "tools" / "models"
        self.environment |= {name: os.environ[name] for name in FOR_THE_HUB if name in os.environ}
        self.environment |= {"EMBEDDING_MODEL": model, "BALEEN_MODEL_DIR": str(models)}
        return self

    def run(self, *arguments: object) -> str:
        command = [*self.launcher, built("baleen"), *map(str, arguments)]
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.run(command, env=self.environment, check=True, **options).stdout

    def call(self, command: str, **arguments: object) -> dict:
        return json.loads(self.run("call", command, json.dumps(arguments)))

    @contextmanager
    def serve(self) -> Iterator[str]:
        """Gives the server's address."""
        environment = self.environment | {"PORT": "0"}
        command = [*self.launcher, built("baleen"), "serve"]
        with running(*command, env=environment, stdout=subprocess.PIPE) as server:
            line = server.stdout.readline()
            if not (address := re.search(r"http://127\.0\.0\.1:\d+", line)):
                raise RuntimeError(f"`baleen serve` printed no address: {line!r}")
            yield address[0]


def openai_client(address: str, token: str = TOKEN) -> openai.OpenAI:
    direct = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(
        base_url=f"{address.rstrip('/')}/v1", api_key=token, max_retries=0, http_client=direct
    )


def anthropic_client(address: str) -> anthropic.Anthropic:
    direct = anthropic.DefaultHttpxClient(trust_env=False)
    return anthropic.Anthropic(base_url=address, api_key=TOKEN, max_retries=0, http_client=direct)
