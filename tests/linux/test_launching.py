"""Starting the app, starting it again, and stopping it."""

import json
import os
import signal
import subprocess
from pathlib import Path

from support.processes import eventually
from support.window import ENTER, open_window

READY = '.chip[data-state="ready"]'


def hosted(baleen):
    eventually("the app to own the folder", lambda: baleen.call("app.status")["host"] == "desktop")


def test_a_second_launch_brings_the_window_forward_with_its_files(baleen, desktop, tmp_path):
    for name in ["first.txt", "蓝鲸 notes.txt", "by url.md"]:
        (tmp_path / name).write_text(f"The words of {name}.", encoding="utf-8")
    with open_window(baleen, arguments=[tmp_path / "first.txt"]) as window:
        window.wait_for_text(READY, "first.txt")
        window.type("#composer", "Half a thought")
        window.click(".sidebar-foot a")
        desktop.minimise()
        with desktop.launch("蓝鲸 notes.txt", (tmp_path / "by url.md").as_uri(), cwd=tmp_path) as second:
            assert second.wait() == 0
        desktop.wait_until_in_front()
        for name in ["first.txt", "蓝鲸 notes.txt", "by url.md"]:
            window.wait_for_text(READY, name)
        assert window.text("#composer") == "Half a thought"
        assert len(desktop.windows()) == 1
        assert baleen.call("conversations.list")["items"] == []


def test_a_file_that_cannot_be_taken_says_why_and_the_others_arrive(baleen, tmp_path):
    baleen.environment["UPLOAD_FILE_MAX_BYTES"] = "1000"
    (tmp_path / "good.txt").write_text("Krill.")
    (tmp_path / "large.txt").write_text("Krill. " * 1000)
    (tmp_path / "program.exe").write_bytes(Path("/usr/bin/true").read_bytes()[:900])
    os.mkfifo(tmp_path / "pipe")
    files = [tmp_path / name for name in ["gone.txt", "pipe", "large.txt", "program.exe", "good.txt"]]
    with open_window(baleen, arguments=files) as window:
        window.wait_for_text(".toasts", "gone.txt: No such file")
        window.wait_for_text(".toasts", "pipe: it is not a regular file")
        window.wait_for_text(READY, "good.txt")
        window.wait_for_text(".main", "larger than Baleen accepts")
        window.wait_for_text(".main", "cannot read this kind of file")


def test_launches_at_the_same_moment_give_one_window_and_another_folder_its_own(desktop, tmp_path):
    with desktop.launch() as first, desktop.launch() as second, desktop.launch() as third:
        apps = [first, second, third]
        eventually("two to end", lambda: [app.poll() for app in apps].count(0) == 2)
        desktop.window()
        with desktop.launch("--data-dir", tmp_path / "other"):
            eventually("a second window", lambda: len(desktop.windows()) == 2)


def test_starts_again_after_being_killed(desktop):
    with desktop.launch() as app:
        desktop.window()
        app.kill()
        desktop.wait_until_closed()
    with desktop.launch():
        desktop.window()


def test_an_unknown_option_is_named(desktop):
    with desktop.launch("--hiden", stderr=subprocess.PIPE) as app:
        desktop.close("Baleen could not start")
        assert app.wait() == 1
        assert "There is no option --hiden. Usage:" in app.stderr.read()


def test_logging_out_closes_the_data_and_the_answer_goes_on_later(baleen, desktop, provider):
    data = Path(baleen.environment["BALEEN_DATA_DIR"])
    provider.script(
        {"content": ["Half", " never sent"], "interruptions": [{"action": "stall", "after": 1}]},
        {"content": "The whole answer."},
    )
    with desktop.launch() as app:
        desktop.window()
        hosted(baleen)
        turn = baleen.call("chat.send", text="Hello")
        eventually("the call", provider.bodies)
        app.send_signal(signal.SIGTERM)
        app.send_signal(signal.SIGHUP)
        assert app.wait() == 0
    assert not (data / "baleen.db-wal").exists()
    with desktop.launch():

        def answer():
            return baleen.call("conversations.get", id=turn["conversation"])["messages"][-1]["text"]

        eventually("the answer", lambda: answer() == "The whole answer.")


def test_the_window_comes_back_as_it_was_left(desktop):
    def is_maximised():
        return desktop.area()[2] == 1600

    with desktop.launch() as app:
        desktop.run("wmctrl", "-i", "-r", desktop.window(), "-e", "0,210,120,820,560")
        eventually("the new size", lambda: desktop.area()[2:] == (820, 560))
        left = desktop.area()
        desktop.close()
        assert app.wait() == 0
    with desktop.launch() as app:
        eventually("the same place", lambda: desktop.area() == left)
        desktop.run("wmctrl", "-i", "-r", desktop.window(), "-b", "add,maximized_vert,maximized_horz")
        eventually("the whole screen", is_maximised)
        desktop.close()
        assert app.wait() == 0
    with desktop.launch():
        eventually("the whole screen", is_maximised)
        desktop.run("wmctrl", "-i", "-r", desktop.window(), "-b", "remove,maximized_vert,maximized_horz")
        eventually("the size from before", lambda: desktop.area()[2:] == (820, 560))


def test_a_window_left_on_a_screen_that_is_gone_comes_back_on_this_one(baleen, desktop):
    baleen.call("app.status")
    area = {"x": 4000, "y": -2000, "width": 2500, "height": 600}
    preferences = Path(baleen.environment["BALEEN_DATA_DIR"]) / "desktop.json"
    preferences.write_text(json.dumps({"window": {"area": area, "maximized": False}}))
    with desktop.launch():
        left, top, width, height = desktop.area()
        assert height == 600
        assert 0 <= left < left + width <= 1600
        assert 0 <= top < 50


def test_the_page_reaches_no_plugin_and_has_none_of_their_scripts(baleen, provider):
    provider.script({"content": "Hello."})
    plugins = ["store|load", "shell|execute", "dialog|open", "notification|notify", "window|close"]
    call = """window.outcomes = null;
        const call = (name) => __TAURI_INTERNALS__.invoke(`plugin:${name}`).then(() => "allowed", String);
        Promise.all(arguments[0].map(call)).then((all) => { window.outcomes = all; });"""
    with open_window(baleen) as window:
        window.type("#composer", "Hello" + ENTER)
        window.click(".sidebar-foot a")
        window.wait_for_text(".main", "PATH")
        window.evaluate(call, plugins)
        for outcome in eventually("the calls", lambda: window.evaluate("return window.outcomes")):
            assert "not allowed" in outcome
        assert "[native code]" in window.evaluate("return String(window.confirm)")
