"""A session bus of the test's own, with what a desktop's panel offers on it: a tray and notifications."""

import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jeepney import DBusAddress, HeaderFields, Message, MessageType, new_method_call, new_method_return
from jeepney import new_signal as signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from support.baleen import Baleen
from support.processes import eventually, running

WATCHER = "org.kde.StatusNotifierWatcher"
NOTIFICATIONS = "org.freedesktop.Notifications"

# It names no folder of services, so the bus starts none of the machine's.
BUS = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""


class Panel:
    def __init__(self, address: str) -> None:
        self.notifications: list[str] = []
        self.has_tray = True
        self._icons: list[str] = []
        self._closing = False
        self._server, self._client = open_dbus_connection(address), open_dbus_connection(address)
        for name in [WATCHER, NOTIFICATIONS]:
            self._server.send_and_get_reply(message_bus.RequestName(name))
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def menu(self) -> dict[str, int]:
        """The tray menu's labels, each with its id."""
        _, (_, _, items) = self._call("/MenuBar", "com.canonical.dbusmenu.GetLayout", "iias", 0, -1, [])
        return {item["label"][1]: number for _, (number, item, _) in items if "label" in item}

    def choose(self, label: str) -> None:
        click = (self.menu()[label], "clicked", ("i", 0), 0)
        self._call("/MenuBar", "com.canonical.dbusmenu.Event", "isvu", *click)

    def click_icon(self) -> None:
        self._call("/StatusNotifierItem", "org.kde.StatusNotifierItem.Activate", "ii", 0, 0)

    def click_notification(self) -> None:
        source = DBusAddress("/org/freedesktop/Notifications", interface=NOTIFICATIONS)
        self._server.send(signal(source, "ActionInvoked", "us", (len(self.notifications), "default")))

    def forget_icons(self) -> None:
        self._icons.clear()

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._server.close()
        self._client.close()

    def _call(self, path: str, method: str, signature: str, *arguments: object) -> tuple:
        interface, name = method.rsplit(".", 1)
        icon = DBusAddress(path, eventually("the tray icon", lambda: self._icons)[-1], interface)
        return self._client.send_and_get_reply(new_method_call(icon, name, signature, arguments)).body

    def _serve(self) -> None:
        while not self._closing:
            with suppress(TimeoutError):
                call = self._server.receive(timeout=0.1)
                if call.header.message_type == MessageType.method_call:
                    self._server.send(new_method_return(call, *self._answer(call)))

    def _answer(self, call: Message) -> tuple:
        match call.header.fields[HeaderFields.member]:
            case "RegisterStatusNotifierItem":
                self._icons.append(call.header.fields[HeaderFields.sender])
            case "Get":
                return "v", (("b", self.has_tray),)
            case "GetAll":
                return "a{sv}", ({"IsStatusNotifierHostRegistered": ("b", self.has_tray)},)
            case "Notify":
                self.notifications.append(call.body[4])
                return "u", (len(self.notifications),)
        return ()


@contextmanager
def session_panel(baleen: Baleen) -> Iterator[Panel]:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "bus.conf"
        config.write_text(BUS.format(folder=folder))
        with running(
            "dbus-daemon", f"--config-file={config}", "--print-address", stdout=subprocess.PIPE
        ) as bus:
            address = baleen.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
            panel = Panel(address)
            try:
                yield panel
            finally:
                panel.close()
