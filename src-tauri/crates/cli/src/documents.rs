//! `baleen extract`, `add` and `search`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use baleen_library::{Added, Document, DocumentState, Hit};
use baleen_runs::Event;
use baleen_store::keywords::Keywords;
use baleen_store::{Code, Fault, Page, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::session::Session;
use crate::terminal::{self, count};

pub async fn extract(file: &Path, password: Option<&str>) -> Result<()> {
    let name = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy();
    let extracted = baleen_extract::extract_alone(file, &name, password).await?;
    terminal::print(&extracted.to_markdown())?;
    note_unread(&name, &extracted.unread_pages);
    Ok(())
}

#[derive(clap::Args)]
pub struct AddOptions {
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The project's name; it is made if there is none
    #[arg(long)]
    project: Option<String>,
}

pub async fn add(session: &Session, AddOptions { paths, project }: AddOptions) -> Result<()> {
    let input = json!({"paths": absolute(&paths)?, "project": project});
    if let Some(name) = &project
        && let Err(Fault { code: Code::NotFound, .. }) =
            session.call::<Value>("documents.list", json!({"project": name, "limit": 1})).await
    {
        // Another command may be making the same project at this moment.
        match session.call::<Value>("projects.create", json!({"name": name})).await {
            Err(fault) if fault.code != Code::Conflict => return Err(fault),
            _ => {}
        }
    }
    let documents = take_in(session, input).await?;
    let mut faults: Vec<_> = documents.iter().filter_map(fault_of).collect();
    let added = documents.len() - faults.len();
    if added > 0 {
        if let Err(fault) = embed(session).await {
            terminal::note(&format!("Search goes by keyword alone for now. {fault}"));
        }
        terminal::print(&format!(
            "Added {} to {}.\n",
            count(added, "file"),
            project.as_deref().unwrap_or("the library")
        ))?;
    }
    let last = faults.pop();
    faults.iter().for_each(|fault| terminal::note(&fault.message));
    last.map_or(Ok(()), Err)
}

/// Waits until every passage has its vector.
async fn embed(session: &Session) -> Result<()> {
    let started: Value = session.call("documents.embed", json!({})).await?;
    let Some(run) = started["run"].as_str() else { return Ok(()) };
    let spinner = terminal::spinner("Getting the embedding model ready");
    let show = |event: &Event| {
        if let Event::Progress { done, total } = event {
            spinner.set_message(format!("Embedded {done} of {total} passages. Keyword search works already"));
        }
        Ok(())
    };
    session.follow(run, show).await.map(drop)
}

/// Runs `documents.add` to its end, and returns the documents as they then are.
pub async fn take_in(session: &Session, input: Value) -> Result<Vec<Document>> {
    let spinner = terminal::spinner("Reading");
    let added: Added = session.call("documents.add", input).await?;
    let show = |event: &Event| {
        if let Event::Progress { done, total } = event {
            spinner.set_message(format!("Read {done} of {total} files"));
        }
        Ok(())
    };
    session.follow(&added.run, show).await?;
    drop(spinner);
    if let Some(first) = added.skipped.first() {
        terminal::note(&format!(
            "Passed over {} with no text that Baleen can read, such as {first}.",
            count(added.skipped.len(), "file")
        ));
    }
    if added.documents.is_empty() {
        return Err(Fault::new(
            Code::FileUnsupported,
            "Found no documents there. Name a folder that holds some.",
        ));
    }

    let (mut documents, mut listed) = (Vec::new(), listed(session, &added.documents).await?);
    for Document { id, .. } in added.documents {
        let document = loop {
            let document = match listed.remove(&id) {
                Some(document) => document,
                None => session.call("documents.get", json!({"id": id})).await?,
            };
            // Another command that adds the same file takes its reading over.
            let Some(run) = &document.run else { break document };
            session.follow(run, |_| Ok(())).await?;
        };
        note_unread(&document.name, &document.unread_pages);
        documents.push(document);
    }
    Ok(documents)
}

/// The shelf that holds `documents`, back to the oldest of them, if that is quicker than asking for each.
async fn listed(session: &Session, documents: &[Document]) -> Result<HashMap<String, Document>> {
    const WORTH_LISTING: usize = 100;
    let mut listed = HashMap::new();
    let oldest = documents.iter().min_by_key(|document| &document.id);
    let Some(oldest) = oldest.filter(|_| documents.len() >= WORTH_LISTING) else { return Ok(listed) };
    let mut cursor = None;
    loop {
        let input = json!({"project": oldest.project, "cursor": cursor, "limit": 1000});
        let page: Page<Document> = session.call("documents.list", input).await?;
        listed.extend(page.items.into_iter().map(|document| (document.id.clone(), document)));
        cursor = page.next;
        if cursor.is_none() || listed.contains_key(&oldest.id) {
            return Ok(listed);
        }
    }
}

/// Why a document failed, with its name.
pub fn fault_of(document: &Document) -> Option<Fault> {
    let fault = document.fault.clone().filter(|_| document.state == DocumentState::Failed)?;
    let named = fault.message.contains(&document.name);
    Some(if named { fault } else { Fault { message: format!("{}: {fault}", document.name), ..fault } })
}

/// The owner has another working directory.
pub fn absolute(paths: &[PathBuf]) -> Result<Vec<String>> {
    let spell = |path: &PathBuf| {
        let text = std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok());
        text.ok_or_else(|| {
            Fault::invalid(format!("\"{}\" is empty or not valid Unicode. Rename the file.", path.display()))
        })
    };
    paths.iter().map(spell).collect()
}

fn note_unread(name: &str, pages: &[u32]) {
    if !pages.is_empty() {
        let numbers = pages.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        terminal::note(&format!(
            "{name}: text may be missing from page {numbers}, which could not be read in full."
        ));
    }
}

#[derive(clap::Args)]
pub struct SearchOptions {
    query: String,
    /// Search only this project
    #[arg(long)]
    project: Option<String>,
    #[arg(long, default_value_t = 10)]
    limit: u32,
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
struct Found {
    hits: Vec<Hit>,
}

pub async fn search(
    session: &Session,
    SearchOptions { query, project, limit, json }: SearchOptions,
) -> Result<()> {
    let found: Found =
        session.call("documents.search", json!({"query": query, "project": project, "limit": limit})).await?;
    if json {
        return terminal::print_json(&found);
    }
    if found.hits.is_empty() {
        terminal::note("No passage holds these words.");
    }
    let keywords = Keywords::parse(&query);
    let show =
        |hit: &Hit| format!("{}\n  {}\n", terminal::place(&hit.name, hit.page), keywords.snippet(&hit.text));
    terminal::print(&found.hits.iter().map(show).collect::<Vec<_>>().join("\n"))
}
