fn main() {
    // Listing the commands puts each of them under `capabilities/`.
    let manifest = tauri_build::AppManifest::new().commands(&[
        "call",
        "listen",
        "upload",
        "download",
        "open_link",
        "save_file",
        "take_shares",
        "pick_files",
        "pick_folder",
        "desktop_options",
        "set_desktop_option",
        "find_command_line",
        "check_update",
        "install_update",
        "upload_part",
        "paint_bars",
    ]);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(manifest))
        .expect("tauri.conf.json is valid");
}
