"""A disk that is full or read-only, at start and in use: a clear message, nothing lost, and recovery."""

import subprocess

import pytest

from support.baleen import TOKEN
from support.mounts import Disk, small_disk
from support.processes import built, eventually, http
from support.window import ENTER, open_window

TROUBLES = pytest.mark.parametrize(
    ("trouble", "cause"),
    [(Disk.fill, "No space left"), (Disk.make_read_only, "Read-only file system")],
    ids=["full", "read-only"],
)
HELD = {"content": ["Half", " an answer."], "interruptions": [{"action": "hold", "after": 1}]}


@pytest.fixture
def disk(baleen, tmp_path):
    with small_disk(baleen, tmp_path / "disk") as disk:
        baleen.call("projects.create", name="Before")
        yield disk


def refusal(baleen, *arguments):
    command = [*baleen.launcher, built("baleen"), *arguments]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
    done = subprocess.run(command, env=baleen.environment | {"PORT": "0"}, check=False, **options)
    assert done.returncode == 1, done
    assert "The data folder could not be used" in done.stderr
    return done.stderr


def assert_whole(baleen):
    baleen.call("projects.create", name="Later")
    assert [project["name"] for project in baleen.call("projects.list")["items"]] == ["Before", "Later"]
    assert baleen.call("app.status")["damage"] is None


@TROUBLES
def test_the_command_line_and_the_server_say_why_they_cannot_start(baleen, disk, trouble, cause):
    trouble(disk)
    assert cause in refusal(baleen, "serve")
    assert cause in refusal(baleen, "ask", "Hello")
    disk.mend()
    assert_whole(baleen)


@TROUBLES
def test_the_app_says_in_a_dialog_why_it_cannot_start(baleen, desktop, disk, trouble, cause):
    trouble(disk)
    with desktop.launch(stderr=subprocess.PIPE) as app:
        desktop.wait_for_words("The data folder could not be used")
        desktop.close("Baleen could not start")
        assert app.wait() == 1
        assert f"{disk.path}/data: {cause}" in app.stderr.read()
    disk.mend()
    with desktop.launch():
        desktop.wait_for_words("Before")
        assert_whole(baleen)


@TROUBLES
def test_a_running_server_refuses_what_it_cannot_keep_and_recovers(baleen, disk, trouble, cause):
    def upload():
        return http.post(f"{address}/api/blobs", data=b"Krill.", headers={"Authorization": f"Bearer {TOKEN}"})

    with baleen.serve() as address:
        baleen.call("settings.update", system_prompt="Kept")
        trouble(disk)
        assert cause in upload().text
        assert cause in refusal(baleen, "call", "settings.update", '{"system_prompt": "Lost"}')
        assert baleen.call("settings.get")["preferences"]["system_prompt"] == "Kept"
        assert len(baleen.call("projects.list")["items"]) == 1
        disk.mend()
        assert upload().ok
        assert_whole(baleen)


def test_a_server_that_stops_on_a_full_disk_loses_nothing(baleen, disk, provider):
    provider.script({"content": "Kept."})
    with baleen.serve():
        baleen.run("ask", "Hello")
        disk.fill()
        assert "full" in refusal(baleen, "ask", "And now?")
    disk.mend()
    (conversation,) = baleen.call("conversations.list")["items"]
    messages = baleen.call("conversations.get", id=conversation["id"])["messages"]
    assert [message["text"] for message in messages] == ["Hello", "Kept."]
    assert_whole(baleen)


def wait_until_half_is_saved(baleen):
    """Text shows before it is saved. A disk that filled in between would end the answer at that word."""
    (run,) = baleen.call("runs.list")["items"]

    def numbered():
        return [entry for entry in baleen.call("runs.events", id=run["id"])["entries"] if entry.get("seq")]

    eventually("the first word to be saved", lambda: "Half" in str(numbered()))


def test_a_disk_that_fills_during_an_answer_ends_it_and_keeps_its_text(baleen, disk, provider):
    def answer():
        return baleen.call("conversations.get", id=turn["conversation"])["messages"][-1]

    provider.script(HELD, {"content": "With room."})
    with baleen.serve():
        turn = baleen.call("chat.send", text="Hello")
        wait_until_half_is_saved(baleen)
        disk.fill()
        provider.release()
        provider.outcome(0)
        assert "full" in refusal(baleen, "call", "projects.create", '{"name": "No room"}')
        disk.mend()
        eventually("the answer to end", lambda: answer()["state"] != "streaming")
        assert answer()["text"] == "Half an answer."
        baleen.call("chat.send", text="And now?", conversation=turn["conversation"])
        eventually("the next answer", lambda: answer()["text"] == "With room.")


def test_the_window_says_that_the_disk_is_full_and_keeps_what_was_typed(baleen, disk, provider):
    provider.script(HELD, {"content": "With room."})
    with open_window(baleen) as window:
        window.type("#composer", "Hello" + ENTER)
        window.wait_for_text('[data-state="streaming"]', "Half")
        wait_until_half_is_saved(baleen)
        disk.fill()
        provider.release()
        window.wait_for_text('[data-role="assistant"]', "disk is full")
        window.type("#composer", "And now?" + ENTER)
        window.wait_for_text(".toasts", "disk is full")
        assert window.text("#composer") == "And now?"

        disk.mend()
        window.wait_until_gone('[data-state="streaming"]')
        window.wait_for_text('[data-role="assistant"]', "Half an answer.")
        window.type("#composer", ENTER)
        window.wait_for_text('[data-state="done"]', "With room.")
        assert_whole(baleen)


def test_a_question_in_a_terminal_says_that_the_disk_filled_up(baleen, disk, provider):
    provider.script(HELD)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*baleen.launcher, built("baleen"), "ask", "Hello"]
    with subprocess.Popen(command, env=baleen.environment, **pipes) as asking:
        eventually("the call", provider.bodies)
        disk.fill()
        provider.release()
        _, complaint = asking.communicate()
    assert asking.returncode == 1
    assert b"disk is full" in complaint
    disk.mend()
    assert [chat["title"] for chat in baleen.call("conversations.list")["items"]] == ["Hello"]
    assert_whole(baleen)
