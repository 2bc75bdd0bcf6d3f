//! `cargo xtask`: each command first sets up whatever it needs and finds missing.

mod android;
mod app;
mod checks;
mod cross;
mod installations;
mod package;
mod paths;
mod pdfium;
mod python;
mod shell;
mod slow;
mod stamp;
mod system;
mod tauri;
mod tools;
mod ui;

use std::env;
use std::process::ExitCode;

use app::Profile;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [--release]        build and open the app; with no display, serve it and print the link
  build                  release builds of baleen and baleen-desktop
  package [--from DIR] [KIND]...
                         installers: deb, rpm, appimage, server, dmg or nsis; --from packs programs already built
  android                the APK; or says which parts of Android's SDK are missing
  test [PART [ARG]...]   every check, or one of: format, lint, ui, rust, browser, phone, clients
  generate               write the UI's client from the command table
  bench [NAME [ARG]...]  run benches/NAME.py, or all of them, on a release build
  release-check [PART]   the slow checks, or one of: benches, crashes, deb, install, android, windows, macos";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run"] => app::run(Profile::Debug),
        ["run", "--release"] => app::run(Profile::Release),
        ["build"] => app::build(Profile::Release),
        ["package", ref arguments @ ..] => package::run(arguments),
        ["test", ref part @ ..] => run_parts(checks::PARTS, part),
        ["android"] => android::build(),
        ["generate"] => app::generate(),
        ["bench", ref bench @ ..] => slow::bench(bench),
        ["release-check", ref part @ ..] => run_parts(slow::PARTS, part),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("`{}` is not a command.\n\n{USAGE}", arguments.join(" ")).into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A name, and a function that takes the arguments for the part's test runner.
type Part = (&'static str, fn(&[&str]) -> Result);

fn run_parts(parts: &[Part], chosen: &[&str]) -> Result {
    let Some((chosen, arguments)) = chosen.split_first() else {
        return parts
            .iter()
            .try_for_each(|(name, run)| run(&[]).map_err(|error| format!("part `{name}`: {error}").into()));
    };
    let names = || parts.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let part = parts.iter().find(|(name, _)| name == chosen);
    let (_, run) = part.ok_or_else(|| format!("There is no part `{chosen}`. Choose from: {}.", names()))?;
    run(arguments)
}
