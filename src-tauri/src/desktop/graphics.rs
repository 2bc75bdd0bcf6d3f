//! With NVIDIA's own driver, WebKitGTK draws a blank window on X11 and crashes on Wayland.
//! The remedies slow other machines down, so those are left alone.

use std::env;
use std::path::Path;

pub fn avoid_blank_window() {
    if !Path::new("/sys/module/nvidia").exists() {
        return;
    }
    let remedy = match is_wayland() {
        true => "__NV_DISABLE_EXPLICIT_SYNC",
        false => "WEBKIT_DISABLE_DMABUF_RENDERER",
    };
    if env::var_os(remedy).is_none() {
        // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var(remedy, "1");
        }
    }
}

/// An AppImage's launcher sends GTK to X11 even in a Wayland session.
fn is_wayland() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
        && !env::var("GDK_BACKEND").is_ok_and(|backends| backends.starts_with("x11"))
}
