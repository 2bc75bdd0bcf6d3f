"""A small GTK window from which a file can be dragged, as from a file manager: `drag_source.py FILE X Y`.

It prints a line once it is on screen, and another when a drag has ended.
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_void_p
from pathlib import Path

POPUP = 1
FIRST_BUTTON = 1 << 8
COPY = 1 << 1

# Every signal here passes at least three pointers, and the rest may be ignored.
Handler = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_void_p, c_void_p)


def main(file: Path, x: int, y: int) -> None:
    gtk = ctypes.CDLL("libgtk-3.so.0")
    gtk.gtk_init(None, None)
    gtk.gtk_window_new.restype = c_void_p
    window = c_void_p(gtk.gtk_window_new(POPUP))
    gtk.gtk_window_move(window, x, y)
    gtk.gtk_drag_source_set(window, FIRST_BUTTON, None, 0, COPY)
    gtk.gtk_drag_source_add_uri_targets(window)

    uris = (c_char_p * 2)(file.as_uri().encode(), None)
    actions: dict[bytes, Callable[[int], object]] = {
        b"map-event": lambda _: print("shown", flush=True),
        b"drag-data-get": lambda selection: gtk.gtk_selection_data_set_uris(c_void_p(selection), uris),
        b"drag-end": lambda _: print("dropped", flush=True),
    }
    # Kept in a variable, or Python would free them while GTK still calls them.
    handlers = {signal: handler(action) for signal, action in actions.items()}
    for signal, callback in handlers.items():
        gtk.g_signal_connect_data(window, signal, callback, None, None, 0)
    gtk.gtk_widget_show(window)
    gtk.gtk_main()


def handler(action: Callable[[int], object]) -> Handler:
    def handle(_widget: int, _context: int, detail: int) -> int:
        action(detail)
        return 0

    return Handler(handle)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
