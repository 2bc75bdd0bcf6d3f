"""How soon `baleen serve` is healthy, and how much memory it holds when idle."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from _report import figure, finish
from _setup import Api, Prose, scratch

from support.baleen import Baleen
from support.processes import built, free_ports, running

STARTS = 21
# Past the first round of upkeep, and the ten seconds after which idle threads end.
IDLE_SECONDS = 17
# Past the two minutes within which an embedding model is unloaded.
UNLOADED_SECONDS = 125


def milliseconds_to_health(environment: dict[str, str]) -> float:
    (port,) = free_ports(1)
    started = time.perf_counter()
    with running(built("baleen"), "serve", "--port", port, env=environment, stdout=subprocess.DEVNULL):
        while time.perf_counter() - started < 30:
            try:
                Api(f"127.0.0.1:{port}").send("/healthz")
                return (time.perf_counter() - started) * 1000
            except ConnectionRefusedError:
                time.sleep(0.0003)
    raise TimeoutError("`baleen serve` did not become healthy.")


def mebibytes() -> float:
    (server,) = [child for child in psutil.Process().children() if child.name() == "baleen"]
    return server.memory_info().rss / 2**20


def idle_mebibytes(baleen: Baleen, use: Callable[[Api], None], seconds: int = IDLE_SECONDS) -> float:
    with baleen.serve() as address:
        use(Api(address))
        time.sleep(seconds)
        return mebibytes()


def work(files: Path, api: Api) -> None:
    prose = Prose()
    api.finish(api.call("documents.add", paths=[str(files)]))
    for _ in range(200):
        api.finish(api.call("chat.send", text=prose.words(8)))


def embed(folder: Path, api: Api) -> None:
    for language in ("English", "Chinese"):
        files = Prose(chinese=language == "Chinese").write_files(folder / language, 1)
        api.finish(api.call("documents.add", paths=[str(files)]))
        if (embedding := api.call("documents.embed"))["run"]:
            api.finish(embedding)
        api.call("documents.search", query="whales")
        figure(f"RSS with {api.call('embedding.status')['model']} loaded too", mebibytes(), "MiB")


with scratch() as (baleen, _, folder):
    fresh = [baleen.environment | {"BALEEN_DATA_DIR": str(folder / f"new-{n}")} for n in range(STARTS)]
    figure("healthy, new data folder", statistics.median(map(milliseconds_to_health, fresh)), "ms", 50)
    figure("idle RSS, new data folder", idle_mebibytes(baleen, lambda _: None), "MiB", 30)

    files = Prose().write_files(folder / "files", 1000)
    after_work = idle_mebibytes(baleen, lambda api: work(files, api))
    figure("idle RSS after indexing 1,000 files and 200 answers", after_work, "MiB", 30)
    used = statistics.median(milliseconds_to_health(baleen.environment) for _ in range(STARTS))
    figure("healthy, that data folder", used, "ms", 50)
    figure("idle RSS, that data folder", idle_mebibytes(baleen, lambda _: None), "MiB", 30)

with scratch() as (baleen, _, folder):
    unloaded = idle_mebibytes(baleen.with_models(), lambda api: embed(folder, api), UNLOADED_SECONDS)
    figure("idle RSS once both models are unloaded", unloaded, "MiB", 30)
finish()
