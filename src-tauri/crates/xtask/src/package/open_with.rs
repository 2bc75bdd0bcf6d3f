//! Offers Baleen under "Open with", and never as the default for a kind of file.

use serde_json::{Value, json};

/// Extensions, and their media type.
const TYPES: &[(&[&str], &str)] = &[
    (&["pdf"], "application/pdf"),
    (&["docx"], "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    (&["pptx"], "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
    (&["xlsx"], "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    (&["xls"], "application/vnd.ms-excel"),
    (&["rtf"], "application/rtf"),
    (&["epub"], "application/epub+zip"),
    (&["html", "htm"], "text/html"),
    (&["csv"], "text/csv"),
    (&["md"], "text/markdown"),
    (&["txt"], "text/plain"),
    (&["png"], "image/png"),
    (&["jpg", "jpeg"], "image/jpeg"),
    (&["webp"], "image/webp"),
    (&["tif", "tiff"], "image/tiff"),
];

/// Where no default is set, desktops take the first entry by name. The launcher's would come early, so
/// the types are in a second, hidden entry that comes last.
pub const DESKTOP_ENTRY: &str = "zz-baleen-open-with.desktop";

pub fn desktop_entry() -> String {
    let types: String = TYPES.iter().map(|(_, media_type)| format!("{media_type};")).collect();
    format!(
        "[Desktop Entry]\nType=Application\nName=Baleen\nIcon=baleen-desktop\nExec=baleen-desktop %F\n\
        NoDisplay=true\nInitialPreference=0\nMimeType={types}\n"
    )
}

pub fn macos_associations() -> Value {
    let association =
        |(extensions, _): &(&[&str], _)| json!({"ext": extensions, "role": "Viewer", "rank": "Alternate"});
    TYPES.iter().map(association).collect()
}

/// A macro for `hooks.nsh`. Tauri's own associations would make Baleen the default on Windows.
pub fn nsis_extensions() -> String {
    let extensions = TYPES.iter().flat_map(|(extensions, _)| *extensions);
    let lines: String =
        extensions.map(|extension| format!("  !insertmacro ${{ACTION}} {extension}\n")).collect();
    format!("!macro BALEEN_FOR_EACH_EXTENSION ACTION\n{lines}!macroend\n")
}
