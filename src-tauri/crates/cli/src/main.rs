//! The `baleen` command.

mod ask;
mod doctor;
mod documents;
mod mend;
mod pair;
mod serve;
mod session;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use baleen_store::{Fault, Result};
use clap::{Parser, Subcommand};
use serde_json::Value;

use session::Session;

/// A private AI workspace and runtime.
#[derive(Parser)]
#[command(name = "baleen", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run without a window: the UI for a browser, /v1 and /api
    Serve(serve::Options),
    /// Ask one question, saved as a new conversation
    Ask(ask::Options),
    /// Print a file as Markdown
    Extract {
        file: PathBuf,
        /// For a locked file
        #[arg(long)]
        password: Option<String>,
    },
    /// Put files and folders into the library, and wait until they are indexed
    Add(documents::AddOptions),
    /// Find passages by keyword
    Search(documents::SearchOptions),
    /// Show the QR code and the one-time code that pair a phone
    Pair(pair::Options),
    /// Run any command of the app, and print its output as JSON
    #[command(after_help = command_list())]
    Call {
        command: String,
        /// The input, or - to read it from standard input
        json: Option<String>,
    },
    /// Check the installation, and say how to mend it
    Doctor(doctor::Options),
    #[command(name = session::BACKGROUND_COMMAND, hide = true)]
    Background,
}

fn main() -> ExitCode {
    baleen_extract::serve_if_worker();
    let command = Cli::parse().command;
    let mut builder = match command {
        Command::Serve(_) => {
            baleen_store::limit_heaps();
            tokio::runtime::Builder::new_multi_thread()
        }
        _ => tokio::runtime::Builder::new_current_thread(),
    };
    let outcome = builder.enable_all().build().map_err(Fault::internal).and_then(|tokio| {
        let outcome = tokio.block_on(run(command));
        tokio.shutdown_background();
        outcome
    });
    outcome.map_or_else(|fault| terminal::fail(&fault), |()| ExitCode::SUCCESS)
}

async fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(options) => serve::serve(options).await,
        Command::Background => serve::background().await,
        Command::Extract { file, password } => documents::extract(&file, password.as_deref()).await,
        Command::Doctor(options) => doctor::run(options).await,
        Command::Ask(options) => Session::with(async |session| ask::run(session, options).await).await,
        Command::Add(options) => Session::with(async |session| documents::add(session, options).await).await,
        Command::Search(options) => {
            Session::with(async |session| documents::search(session, options).await).await
        }
        Command::Pair(options) => Session::with(async |session| pair::run(session, options).await).await,
        Command::Call { command, json } => call(&command, json).await,
    }
}

async fn call(command: &str, json: Option<String>) -> Result<()> {
    let json = match json.as_deref() {
        Some("-") => std::io::read_to_string(std::io::stdin())
            .map_err(|error| Fault::invalid(format!("Cannot read the input: {error}.")))?,
        json => json.unwrap_or("{}").into(),
    };
    let input = serde_json::from_str(&json)
        .map_err(|error| Fault::invalid(format!("The input is not JSON: {error}.")))?;
    Session::with(async |session| {
        if command.starts_with("chat.") {
            session.insist_on_own_environment().await?;
        }
        let output: Value = session.call(command, input).await?;
        terminal::print_json(&output)?;
        session.outlast_own_runs(&output).await
    })
    .await
}

fn command_list() -> String {
    let lines = baleen_runtime::commands::table()
        .iter()
        .map(|command| format!("  {:<22}{}\n", command.name, command.about));
    format!("Commands (GET /api/openapi.json describes their inputs):\n{}", lines.collect::<String>())
}
