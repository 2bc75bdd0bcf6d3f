"""Each feature through the command line and HTTP, at a usual size and at ten times it."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from _report import figure
from _setup import Api, Prose, scratch

from support.documents import write_pdf
from support.provider import API_KEY


def timed(name: str, action: Callable[[], object], times: int = 31) -> None:
    def once() -> float:
        started = time.perf_counter()
        action()
        return (time.perf_counter() - started) * 1000

    figure(name, statistics.median(once() for _ in range(times)), "ms")


def library(files: int, chinese: bool) -> None:
    prose, size = Prose(chinese), f"{files:,} {'Chinese' if chinese else 'English'} files"
    with scratch() as (baleen, _, folder):
        source = prose.write_files(folder / "files", files)
        timed(f"baleen add, {size}", lambda: baleen.run("add", source), 1)
        timed(f"baleen add again, {size}", lambda: baleen.run("add", source), 1)
        timed(f"baleen search, {size}", lambda: baleen.run("search", prose.words(5)))
        with baleen.serve() as address:
            api = Api(address)
            timed(f"HTTP search, {size}", lambda: api.call("documents.search", query=prose.words(5)))
            timed(f"HTTP chat turn, {size}", lambda: api.finish(api.call("chat.send", text=prose.words(5))))
            ids = [document["id"] for document in api.call("documents.list")["items"]]
            timed(f"HTTP delete one of {size}", lambda: api.call("documents.delete", id=ids.pop()), 5)


def pdf(pages: int) -> None:
    prose = Prose()
    with scratch() as (baleen, _, folder):
        file: Path = write_pdf(folder / "a.pdf", *(prose.words(480) for _ in range(pages)))
        timed(f"baleen extract, PDF of {pages} pages", lambda: baleen.run("extract", file), 5)
        timed(f"baleen ask --file, PDF of {pages} pages", lambda: baleen.run("ask", "?", "--file", file), 1)


def conversation(turns: int) -> None:
    prose = Prose()
    with scratch() as (baleen, provider, _), baleen.serve() as address:
        api, turn = Api(address), {"conversation": None}

        def ask() -> dict:
            return api.finish(api.call("chat.send", text=prose.words(20), conversation=turn["conversation"]))

        provider.script(*({"content": [prose.words(200)]} for _ in range(turns)))
        for _ in range(turns):
            turn = ask()
        timed(f"HTTP chat turn, after {turns} turns", ask, 11)
        timed(f"HTTP open, {turns} turns", lambda: api.call("conversations.get", id=turn["conversation"]))
        query = prose.words(3)
        timed(f"HTTP history search, {turns} turns", lambda: api.call("conversations.search", query=query))


def gateway(kilobytes: int) -> None:
    body = {"model": "deepseek-flash", "messages": [{"role": "user", "content": "word " * 200 * kilobytes}]}
    with scratch() as (baleen, provider, _), baleen.serve() as address:
        direct, own = Api(provider.url, API_KEY), Api(address)
        timed(f"provider alone, {kilobytes} KB", lambda: direct.send("/v1/chat/completions", body), 301)
        timed(f"through /v1, {kilobytes} KB", lambda: own.send("/v1/chat/completions", body), 301)


for scale in (1, 10):
    library(100 * scale, chinese=False)
    library(100 * scale, chinese=True)
    pdf(30 * scale)
    conversation(50 * scale)
    gateway(20 * scale)
with scratch() as (alone, _, _):
    timed("baleen ask, with no app running", lambda: alone.run("ask", "Hello"))
