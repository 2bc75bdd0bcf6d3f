//! One file with the licence texts of all that an installer carries.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use baleen_native::pdfium::LICENCES;
use serde_json::Value;

use crate::shell::{Run, cargo, command};
use crate::{Result, pdfium, tauri, ui};

pub const FILE: &str = "THIRD-PARTY-LICENSES.txt";

const NAMES: &[&str] = &["license", "licence", "copying", "copyright", "notice", "unlicense"];
/// Deep enough for the C libraries that a crate holds.
const CRATE_DEPTH: usize = 3;

pub struct Carried<'a> {
    /// The workspace's packages that are installed.
    pub packages: &'a [&'a str],
    /// Rust's name for the target.
    pub target: &'a str,
    /// As `pdfium::fetch` takes it.
    pub platform: &'a str,
    pub tesseract: bool,
}

/// Each text, with the names of all that it covers.
#[derive(Default)]
struct Texts(BTreeMap<String, BTreeSet<String>>);

impl Texts {
    fn add(&mut self, name: &str, file: &Path) -> Result {
        let text = fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
        self.add_text(name, &String::from_utf8_lossy(&text));
        Ok(())
    }

    fn add_text(&mut self, name: &str, text: &str) {
        self.0.entry(text.replace('\r', "").trim().to_owned()).or_default().insert(name.to_owned());
    }

    /// `manifest` is Cargo's or npm's description of the package in `folder`.
    fn add_package(&mut self, manifest: &Value, folder: &Path, depth: usize) -> Result {
        let field = |name: &str| manifest[name].as_str().unwrap_or_default();
        let name = format!("{} {} ({})", field("name"), field("version"), field("license"));
        let files = licence_files(folder, depth)?;
        if files.is_empty() {
            let authors: Vec<_> = items(&manifest["authors"]).filter_map(Value::as_str).collect();
            let name = format!("{name} {} {}", authors.join(", "), field("repository"));
            let text = "These are published without a licence file, under the standard licences named above.";
            self.add_text(name.trim(), text);
        }
        files.iter().try_for_each(|file| self.add(&name, file))
    }
}

pub fn host() -> Result<String> {
    Ok(String::from_utf8(command("rustc").args(["--print", "host-tuple"]).capture()?)?.trim().to_owned())
}

pub fn write(path: &Path, carried: &Carried) -> Result {
    let mut texts = Texts::default();
    texts
        .add("PDFium, and the libraries in it", &pdfium::fetch(carried.platform)?.with_file_name(LICENCES))?;
    let standard = |name: &str| tauri::packaging().join("licences").join(name);
    texts.add("Rust's standard library (MIT OR Apache-2.0)", &standard("Apache-2.0.txt"))?;
    if carried.tesseract {
        texts.add("Tesseract and its language data (Apache-2.0)", &standard("Apache-2.0.txt"))?;
        texts.add("Leptonica, which Tesseract uses", &standard("Leptonica.txt"))?;
    }
    // Gradle adds these, so no lock file names them.
    if carried.target.ends_with("android") {
        let java = "AndroidX, Material Components, Jackson and Kotlin's libraries (Apache-2.0)";
        texts.add(java, &standard("Apache-2.0.txt"))?;
        texts.add_text("ML Kit", "Under Google's terms: https://developers.google.com/ml-kit/terms");
    }
    add_crates(&mut texts, carried)?;
    add_npm_packages(&mut texts)?;

    let mut sections: Vec<_> = texts.0.iter().map(|(text, names)| (names, text)).collect();
    sections.sort();
    let rule = "=".repeat(100);
    let mut file = String::from(
        "Baleen carries the following work of others, under these licences.\n\
        The source of each Rust crate and npm package is published under its name and version.\n",
    );
    for (names, text) in sections {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        file += &format!("\n{rule}\n{}\n{rule}\n\n{text}\n", names.join("\n"));
    }
    Ok(fs::write(path, file)?)
}

fn add_crates(texts: &mut Texts, carried: &Carried) -> Result {
    let mut tree = cargo("tree --locked --all-features --edges normal,no-proc-macro --prefix none --target");
    tree.arg(carried.target).args(carried.packages.iter().flat_map(|package| ["--package", package]));
    let tree = String::from_utf8(tree.capture()?)?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();

    let mut metadata = cargo("metadata --locked --all-features --format-version 1 --filter-platform");
    let metadata: Value = serde_json::from_slice(&metadata.arg(carried.target).capture()?)?;
    for package in items(&metadata["packages"]).filter(|package| !package["source"].is_null()) {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        if linked.contains(&*format!("{} v{}", field("name"), field("version"))) {
            texts.add_package(package, &Path::new(field("manifest_path")).with_file_name(""), CRATE_DEPTH)?;
        }
    }
    Ok(())
}

/// The typeface, Instrument Sans, is one of them.
fn add_npm_packages(texts: &mut Texts) -> Result {
    ui::install()?;
    let json = |path: PathBuf| -> Result<Value> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
    let lock = json(ui::folder().join("package-lock.json"))?;
    for (place, entry) in lock["packages"].as_object().into_iter().flatten() {
        let folder = ui::folder().join(place);
        // An optional package that is absent is in no build.
        if !place.is_empty() && entry["dev"] != true && folder.exists() {
            texts.add_package(&json(folder.join("package.json"))?, &folder, 0)?;
        }
    }
    Ok(())
}

fn licence_files(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let is_named = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        NAMES.iter().any(|start| name.starts_with(start)) && !name.ends_with(".rs")
    };
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() && (is_named(&path) || is_named(folder)) {
            files.push(path);
        } else if path.is_dir() && depth > 0 {
            files.extend(licence_files(&path, depth - 1)?);
        }
    }
    Ok(files)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
