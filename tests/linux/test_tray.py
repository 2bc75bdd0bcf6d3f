"""The tray, notifications and starting at login, against a panel on a private session bus."""

from support.processes import built, eventually, running
from support.window import ENTER, open_window

HELD = [{"action": "hold", "after": 1}]


def switch(window, label):
    """Flips it, and waits until it has taken."""
    selector = f'[role="switch"][aria-label="{label}"]'
    window.click(".sidebar-foot a")
    window.wait_for_text(".main", label)
    state = f"return document.querySelector('{selector}').ariaChecked"
    before = window.evaluate(state)
    window.evaluate(f"document.querySelector('{selector}').click()")
    eventually(f"{label} to change", lambda: window.evaluate(state) != before)


def test_closing_leaves_the_app_in_the_tray_until_it_is_told_to_quit(baleen, desktop, panel):
    def launch_again():
        with desktop.launch() as second:
            assert second.wait() == 0

    with desktop.launch() as app:
        assert list(panel.menu()) == ["Open Baleen", "New chat", "Settings", "Quit Baleen"]
        for bring_back in [panel.click_icon, lambda: panel.choose("Open Baleen"), launch_again]:
            desktop.close()
            desktop.wait_until_closed()
            assert baleen.call("app.status")["host"] == "desktop"
            bring_back()
            desktop.wait_until_in_front()

        baleen.call("settings.update", language="zh")
        eventually("a Chinese menu", lambda: "退出 Baleen" in panel.menu())
        panel.choose("退出 Baleen")
        assert app.wait() == 0


def test_closing_quits_where_nothing_shows_the_icon(desktop, panel):
    with desktop.launch() as app:
        panel.menu()
        panel.has_tray = False
        desktop.close()
        assert app.wait() == 0


def test_closing_quits_if_the_user_prefers(baleen, desktop, panel):
    with open_window(baleen) as window:
        panel.choose("Settings")
        window.wait_for_text("h1", "Settings")
        switch(window, "Keep running in the tray")
    desktop.wait_until_closed()
    panel.forget_icons()
    with desktop.launch() as app:
        panel.menu()
        desktop.close()
        assert app.wait() == 0


def test_a_hidden_start_shows_the_window_if_no_tray_turns_up(desktop):
    with desktop.launch("--hidden"):
        desktop.window()


def test_the_login_entry_starts_this_folder_in_the_tray(baleen, desktop, panel, tmp_path):
    baleen.environment["BALEEN_DATA_DIR"] = str(tmp_path / 'my "own" 100% $data\\鲸')
    baleen.call("projects.create", name="Humpback survey")
    entry = tmp_path / ".config/autostart/Baleen.desktop"
    with open_window(baleen) as window:
        switch(window, "Start at login")
    desktop.wait_until_closed()

    session = {name: value for name, value in baleen.environment.items() if name != "BALEEN_DATA_DIR"}
    panel.forget_icons()
    # `gio` returns at once, so a shell holds the process group until the test ends.
    login = ["sh", "-c", 'gio launch "$1" && cat', "sh", entry]
    with running(*login, env=session | {"BALEEN_PORT": "0", "NO_AT_BRIDGE": "1"}):
        panel.menu()
        assert baleen.call("app.status")["host"] == "desktop"
        assert desktop.windows() == []
        panel.choose("Settings")
        desktop.wait_for_words("Humpback survey")
        desktop.wait_for_words("Default model")
    desktop.wait_until_closed()

    with open_window(baleen) as window:
        switch(window, "Start at login")
    assert not entry.exists()


def test_only_what_ends_behind_the_users_back_is_announced(baleen, desktop, panel, provider, tmp_path):
    def leave():
        desktop.minimise()
        eventually("the page to notice", lambda: window.evaluate("return !document.hasFocus()"))

    def ask_and_leave():
        window.wait_until_gone('[data-state="streaming"]')
        window.type("#composer", "A secret question" + ENTER)
        window.wait_for_text('[data-state="streaming"]', "Half")
        leave()
        provider.release()

    def announced(count):
        eventually("a notification", lambda: len(panel.notifications) >= count)
        panel.click_notification()
        desktop.wait_until_in_front()

    held = {"content": ["Half", " an answer."], "interruptions": HELD}
    broken = held | {"interruptions": [*HELD, {"action": "fail", "after": 1}]}
    provider.script({"content": "Seen."}, held, broken, held, {"content": "In a terminal."})
    with open_window(baleen) as window:
        eventually("the focus", lambda: window.evaluate("return document.hasFocus()"))
        window.type("#composer", "Hello" + ENTER)
        window.wait_for_text('[data-state="done"]', "Seen.")
        ask_and_leave()
        announced(1)
        ask_and_leave()
        announced(2)

        switch(window, "Notifications")
        window.click(".sidebar-links a")
        ask_and_leave()
        window.wait_for_text('[data-state="done"]', "Half an answer.")
        panel.click_icon()
        switch(window, "Notifications")

        leave()
        baleen.run("ask", "And from here?")
        baleen.call("settings.update", language="zh")
        (tmp_path / "good.txt").write_text("Krill.")
        (tmp_path / "bad.pdf").write_text("%PDF-1.7 and no more")
        add = "__TAURI_INTERNALS__.invoke('call', {command: 'documents.add', input: {paths: arguments[0]}})"
        window.evaluate(add, [str(tmp_path / "good.txt"), str(tmp_path / "bad.pdf")])
        announced(3)
    assert panel.notifications == [
        "Your answer is ready.",
        "The answer could not be finished.",
        "导入已完成，有 1 个文件无法读取。",
    ]


def test_settings_say_which_baleen_a_terminal_would_run(baleen, tmp_path):
    older = tmp_path / "old bin" / "baleen"
    older.parent.mkdir()
    older.write_text("#!/bin/sh\necho baleen 0.0.1\n")
    older.chmod(0o755)
    baleen.environment["SHELL"] = "/bin/sh"
    with open_window(baleen) as window:
        for folder, words in [(older.parent, "runs baleen 0.0.1"), (built("baleen").parent, "works in your")]:
            (tmp_path / ".profile").write_text(f'echo Welcome; PATH="{folder}:$PATH"\n')
            window.click(".sidebar-foot a")
            window.wait_for_text(".main", words)
            # There is no tray here, and this build has no source of updates.
            assert "Keep running" not in window.text(".main")
            assert "Updates" not in window.text(".main")
            window.click(".sidebar-links a")
