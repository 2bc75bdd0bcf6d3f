//! The desktop's installers, which Tauri's command line packs.

use std::env::consts::{ARCH, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value, json};

use super::{Contents, Kind, Updates, VERSION, copy, installers, licences, open_with, scratch, variable};
use crate::shell::{Run, command};
use crate::{Result, paths, tauri};

pub fn make(kind: Kind, contents: &Contents, updates: Option<&Updates>) -> Result<PathBuf> {
    // Tauri patches the program in place, so it works on a copy, in a target folder of its own.
    let target = scratch(kind.name())?;
    let app = paths::executable("baleen-desktop");
    copy(&contents.program("baleen-desktop"), &target.join("release").join(app))?;
    let made = target.join("configuration.json");
    fs::write(&made, configuration(kind, contents, updates, &target)?.to_string())?;

    let mut bundle = tauri::cli()?;
    // An update on macOS is the app's folder, which is kept only if it is asked for.
    bundle.args(["bundle", "--ci", "--bundles", if kind == Kind::Dmg { "app,dmg" } else { kind.name() }]);
    bundle.arg("--config").arg(tauri::packaging().join("bundle.json")).arg("--config").arg(made);
    // The builder's copy is too old for a newer system's graphics driver, and leaves the window blank.
    bundle.env("LINUXDEPLOY_EXCLUDED_LIBRARIES", "libwayland-*").env("CARGO_TARGET_DIR", &target);
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("APPLE_") && variable(&name).is_none() {
            bundle.env_remove(name);
        }
    }
    bundle.run()?;

    let output = target.join("release/bundle");
    let ending = match kind {
        Kind::AppImage => ".AppImage".into(),
        Kind::Nsis => "-setup.exe".into(),
        _ => format!(".{}", kind.name()),
    };
    let (installer, name) = file_ending(&output.join(kind.name()), &ending)?;
    copy(&installer, &installers().join(&name))?;
    if let Some(updates) = updates {
        let (update, name) = match kind {
            // Tauri gives both architectures' the same name.
            Kind::Dmg => (
                file_ending(&output.join("macos"), ".tar.gz")?.0,
                format!("Baleen_{VERSION}_{ARCH}.app.tar.gz"),
            ),
            _ => (installer, name.clone()),
        };
        copy(&update, &installers().join(&name))?;
        updates.announce(kind, &name, &update.with_added_extension("sig"))?;
    }
    Ok(installers().join(name))
}

/// The settings that name built files or depend on the builder. `bundle.json` has the rest.
fn configuration(kind: Kind, contents: &Contents, updates: Option<&Updates>, folder: &Path) -> Result<Value> {
    let host = licences::host()?;
    let mut programs = Vec::new();
    for (name, file) in [("baleen", &contents.program("baleen")), ("baleen-ocr", &contents.ocr)] {
        copy(file, &folder.join(format!("{name}-{host}{EXE_SUFFIX}")))?;
        programs.push(folder.join(name));
    }
    let mut resources = contents.resources.clone();
    let mut bundle = json!({"externalBin": programs, "createUpdaterArtifacts": updates.is_some()});
    if kind != Kind::Dmg {
        resources.push((contents.pdfium.clone(), contents.pdfium_name()));
    }
    match kind {
        Kind::Dmg => {
            bundle["fileAssociations"] = open_with::macos_associations();
            bundle["macOS"] = macos(contents);
            bundle["macOS"]["infoPlist"] = json!(tauri::packaging().join("Info.plist"));
        }
        Kind::Nsis => {
            resources.push((tauri::packaging().join("path.ps1"), "path.ps1".into()));
            bundle["windows"] = windows(folder)?;
        }
        _ => bundle["linux"] = linux(folder)?,
    }
    let entry = |(file, place): (PathBuf, String)| (file.display().to_string(), place.into());
    bundle["resources"] = resources.into_iter().map(entry).collect::<Map<_, _>>().into();
    let mut configuration = json!({"bundle": bundle});
    if let Some(updates) = updates {
        configuration["plugins"] = json!({"updater": {"pubkey": updates.public_key}});
    }
    Ok(configuration)
}

fn linux(folder: &Path) -> Result<Value> {
    let entry = folder.join(open_with::DESKTOP_ENTRY);
    fs::write(&entry, open_with::desktop_entry())?;
    let files = json!({
        format!("/usr/share/applications/{}", open_with::DESKTOP_ENTRY): entry,
        "/usr/share/icons/hicolor/scalable/apps/baleen-desktop.svg": paths::root().join("icons/icon.svg"),
    });
    // A program needs the C library that it was linked with, or a later one.
    let glibc = String::from_utf8(command("getconf").arg("GNU_LIBC_VERSION").capture()?)?;
    let glibc = glibc.trim().trim_start_matches("glibc ");
    // Only what Baleen itself loads is named, since the names of what those load change between releases.
    // Tauri adds WebKitGTK and GTK.
    let depends = [
        &format!("libc6 (>= {glibc})"),
        "libdbus-1-3",
        "libtesseract5",
        "ca-certificates",
        "xdg-utils",
        "fonts-noto-cjk | fonts-wqy-microhei | fonts-wqy-zenhei",
    ];
    Ok(json!({"deb": {"files": files, "depends": depends}, "rpm": {"files": files}}))
}

fn macos(contents: &Contents) -> Value {
    let mut settings = json!({"frameworks": [contents.pdfium]});
    // Unsigned, it would not start on Apple silicon. Hardened, it would load no library without a team's signature.
    if variable("APPLE_SIGNING_IDENTITY").or_else(|| variable("APPLE_CERTIFICATE")).is_none() {
        settings["signingIdentity"] = "-".into();
        settings["hardenedRuntime"] = false.into();
    }
    settings
}

fn windows(folder: &Path) -> Result<Value> {
    let hooks = folder.join("hooks.nsh");
    fs::write(
        &hooks,
        open_with::nsis_extensions() + &fs::read_to_string(tauri::packaging().join("hooks.nsh"))?,
    )?;
    let thumbprint = variable("WINDOWS_CERTIFICATE_THUMBPRINT");
    Ok(json!({"nsis": {"installerHooks": hooks}, "certificateThumbprint": thumbprint}))
}

/// The file's path and name.
fn file_ending(folder: &Path, ending: &str) -> Result<(PathBuf, String)> {
    let mut names = fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let name = names.find(|name| name.ends_with(ending));
    let name = name.ok_or_else(|| format!("Tauri left no {ending} file in {}.", folder.display()))?;
    Ok((folder.join(&name), name))
}
