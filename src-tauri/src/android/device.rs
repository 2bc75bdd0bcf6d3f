//! The methods of `Device.kt`. Each blocks.

use std::path::{Path, PathBuf};

use baleen_extract::SeenWord;
use baleen_store::Result;

use super::jvm::Argument::{Bytes, Flag, Int, Long, Text};
use super::jvm::call;

pub fn private_folder() -> Result<PathBuf> {
    call::<String>("privateFolder", "()Ljava/lang/String;", &[]).map(PathBuf::from)
}

pub fn is_metered() -> Result<bool> {
    call("isMetered", "()Z", &[])
}

pub fn toast(text: &str) -> Result<()> {
    call("toast", "(Ljava/lang/String;)V", &[Text(text)])
}

pub fn is_shown() -> Result<bool> {
    call("isShown", "()Z", &[])
}

/// Waits for one.
pub fn next_share() -> Result<String> {
    call("nextShare", "()Ljava/lang/String;", &[])
}

pub fn copy_shared(uri: &str, to: &Path, max_bytes: u64) -> Result<()> {
    let (to, max_bytes) = (to.to_string_lossy(), max_bytes.try_into().unwrap_or(i64::MAX));
    call("copyShared", "(Ljava/lang/String;Ljava/lang/String;J)V", &[Text(uri), Text(&to), Long(max_bytes)])
}

pub fn read_scan(frame: &[u8], width: u32, height: u32) -> Result<Vec<SeenWord>> {
    let arguments = [Bytes(frame), Int(width.cast_signed()), Int(height.cast_signed())];
    Ok(serde_json::from_str(&call::<String>("readScan", "([BII)Ljava/lang/String;", &arguments)?)?)
}

pub fn keep_running(text: &str, serving: bool, awake: bool) -> Result<()> {
    call("keepRunning", "(Ljava/lang/String;ZZ)V", &[Text(text), Flag(serving), Flag(awake)])
}

pub fn stop_running() -> Result<()> {
    call("stopRunning", "()V", &[])
}

pub fn announce(text: &str) -> Result<()> {
    call("announce", "(Ljava/lang/String;)V", &[Text(text)])
}

pub fn save_download(name: &str, text: &str) -> Result<String> {
    call(
        "saveDownload",
        "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
        &[Text(name), Text(text)],
    )
}

pub fn open_link(url: &str) -> Result<()> {
    call("openLink", "(Ljava/lang/String;)V", &[Text(url)])
}

pub fn paint_bars([red, green, blue]: [u8; 3], dark: bool) -> Result<()> {
    call("paintBars", "(IZ)V", &[Int(i32::from_be_bytes([u8::MAX, red, green, blue])), Flag(dark)])
}

/// Waits for the user's answer.
pub fn obtain(permission: &str, since_api_level: i32) -> Result<bool> {
    call("obtain", "(Ljava/lang/String;I)Z", &[Text(permission), Int(since_api_level)])
}
