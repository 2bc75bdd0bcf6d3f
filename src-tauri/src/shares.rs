//! Holds what other programs hand over until the page takes it. It may not be loaded yet.

use baleen_runtime::Share;
use parking_lot::Mutex;
use tauri::{AppHandle, Emitter, Manager, State};

#[derive(Default)]
pub struct Shares(Mutex<Vec<Share>>);

pub fn push(app: &AppHandle, share: Share) {
    if !share.is_empty() {
        app.state::<Shares>().0.lock().push(share);
        // A page that does not listen yet asks when it begins to.
        let _ = app.emit("shared", ());
    }
}

#[tauri::command]
pub fn take_shares(shares: State<'_, Shares>) -> Vec<Share> {
    std::mem::take(&mut shares.0.lock())
}
