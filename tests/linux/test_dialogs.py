"""The system's own file choosers."""

import json

from support.processes import eventually
from support.window import open_window


def test_files_and_a_folder_to_watch_are_chosen_in_the_systems_dialogs(baleen, desktop, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "krill.txt").write_text("Krill swarm.")
    (tmp_path / "whale.txt").write_text("Whales sing.")
    with open_window(baleen) as window:
        window.evaluate("location.hash = '#/documents'")
        window.click_text("Add files")
        desktop.close("Add files")
        desktop.wait_until_closed("Add files")
        window.click_text("Add files")
        desktop.choose("Add files", tmp_path / "whale.txt")
        window.wait_for_text('.chip[data-state="ready"]', "whale.txt")

        window.click_text("Watch a folder")
        desktop.choose("Watch a folder", tmp_path / "papers")
        window.wait_for_text('.chip[data-state="ready"]', "krill.txt")
        assert [folder["path"] for folder in baleen.call("folders.list")["items"]] == [
            str(tmp_path / "papers")
        ]


def test_a_trace_is_saved_where_the_user_says(baleen, desktop, provider, tmp_path):
    provider.script({"content": "Hello."})
    baleen.run("ask", "Hello")
    (trace,) = eventually("the trace", lambda: baleen.call("traces.list")["items"])
    with open_window(baleen) as window:
        window.evaluate("location.hash = arguments[0]", f"#/trace/{trace['id']}")
        window.click_text("Download")
        desktop.choose("Save File", tmp_path / "my trace.json")
        window.wait_for_text(".main", str(tmp_path / "my trace.json"))
    assert json.loads((tmp_path / "my trace.json").read_text())["summary"]["id"] == trace["id"]
