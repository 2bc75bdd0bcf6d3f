//! `android`: the APK, in `target/installers`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::package::licences::{self, Carried};
use crate::shell::{Run, command};
use crate::system::{self, COMPILER};
use crate::{Result, package, paths, pdfium, tauri, ui};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const TARGET: &str = "aarch64-linux-android";
const PLATFORM: &str = "android aarch64";
/// `compileSdk` in `android/app/build.gradle.kts`.
const API_LEVEL: u32 = 37;
const OLDEST_JAVA: u32 = 17;
/// The first that aligns libraries for phones with 16 KB pages.
const OLDEST_NDK: u32 = 28;
const USUAL_NDK: &str = "29.0.14206865";

pub fn build() -> Result {
    let missing = missing_parts();
    if !missing.is_empty() {
        return Err(format!("The APK needs these, which were not found:\n  {}", missing.join("\n  ")).into());
    }
    system::ensure(&[COMPILER])?;
    let project = paths::root().join("android");
    link(&project)?;
    ui::build()?;
    carry(&project.join("app/src/main"))?;

    let mut build = tauri::cli()?;
    build.args(["android", "build", "--ci", "--apk", "--target", "aarch64", "--config"]);
    // Android's version code is made from this, and Tauri does not look in Cargo.toml for it.
    build.arg(serde_json::json!({"version": VERSION}).to_string());
    build.env("CARGO_TARGET_DIR", paths::target()).run()?;

    let suffix = if path_in("ANDROID_KEYSTORE").is_some() { "" } else { "_debug-key" };
    let apk = package::installers().join(format!("Baleen_{VERSION}_arm64{suffix}.apk"));
    fs::create_dir_all(package::installers())?;
    fs::copy(project.join("app/build/outputs/apk/universal/release/app-universal-release.apk"), &apk)?;
    println!("{}", apk.display());
    Ok(())
}

/// Google's parts come under licences that only a person can accept, so they are named and not fetched.
fn missing_parts() -> Vec<String> {
    let mut missing = Vec::new();
    if major_version("JAVA_HOME", "release", "JAVA_VERSION").is_none_or(|found| found < OLDEST_JAVA) {
        missing.push(format!("a JDK, {OLDEST_JAVA} or later, in JAVA_HOME"));
    }
    let sdk = path_in("ANDROID_HOME").filter(|sdk| sdk.is_dir());
    if sdk.is_none() {
        missing.push(
            "the Android SDK, in ANDROID_HOME: install Android Studio or its command-line tools".into(),
        );
    }
    let platforms = [format!("platforms/android-{API_LEVEL}.0"), format!("platforms/android-{API_LEVEL}")];
    if !sdk.is_some_and(|sdk| platforms.iter().any(|each| sdk.join(each).join("android.jar").is_file())) {
        missing.push(format!("SDK platform {API_LEVEL}: sdkmanager \"platforms;android-{API_LEVEL}.0\""));
    }
    if major_version("NDK_HOME", "source.properties", "Pkg.Revision").is_none_or(|found| found < OLDEST_NDK) {
        missing.push(format!("an NDK, {OLDEST_NDK} or later, in NDK_HOME: sdkmanager \"ndk;{USUAL_NDK}\""));
    }
    let library = command("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    if !library.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir()) {
        missing.push(format!("Rust's library for Android: rustup target add {TARGET}"));
    }
    missing
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// From a line such as `key="17.0.2"`, in a file of the folder that `variable` names.
fn major_version(variable: &str, file: &str, key: &str) -> Option<u32> {
    let text = fs::read_to_string(path_in(variable)?.join(file)).ok()?;
    let (_, value) =
        text.lines().filter_map(|line| line.split_once('=')).find(|(name, _)| name.trim() == key)?;
    value.split(|c: char| !c.is_ascii_digit()).find_map(|number| number.parse().ok())
}

/// Tauri looks for the project only at `gen/android`. Git would check a link out as a text file on Windows.
fn link(project: &Path) -> Result {
    let link = paths::root().join("gen").join("android");
    if link.exists() && link.canonicalize()? == project.canonicalize()? {
        return Ok(());
    }
    fs::create_dir_all(paths::root().join("gen"))?;
    let target = Path::new("..").join("android");
    let made = cfg_select! {
        windows => std::os::windows::fs::symlink_dir(target, &link),
        _ => std::os::unix::fs::symlink(target, &link),
    };
    let remedy = "Remove what is there; on Windows, turn Developer Mode on.";
    Ok(made.map_err(|error| format!("{} could not be made a link ({error}). {remedy}", link.display()))?)
}

fn carry(sources: &Path) -> Result {
    let (libraries, assets) = (sources.join("jniLibs/arm64-v8a"), sources.join("assets"));
    fs::create_dir_all(&libraries)?;
    fs::create_dir_all(&assets)?;
    fs::copy(pdfium::fetch(PLATFORM)?, libraries.join("libpdfium.so"))?;
    let carried =
        Carried { packages: &["baleen-desktop"], target: TARGET, platform: PLATFORM, tesseract: false };
    licences::write(&assets.join("third-party-licences.txt"), &carried)
}
