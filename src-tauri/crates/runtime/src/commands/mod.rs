//! The command table. IPC, `POST /api/<command>`, `baleen call`, OpenAPI and the UI's types all come from it.

mod app;
mod callers;
mod caps;
mod chat;
mod devices;
mod doctor;
mod documents;
mod embedding;
mod folders;
mod keys;
mod projects;
mod providers;
mod reader;
mod runs;
mod settings;
mod traces;
mod usage;

use std::sync::LazyLock;

use baleen_store::{Code, Connection, Fault, Result, Tx, from_json};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use ts_rs::TS;

pub use callers::{Caller, Callers, Via};
pub use devices::{Invitation, QrLink, Trust};
pub use doctor::{Check, Report, Verdict};

use self::Callers::{All, NoDevices, NoKeys, Owner};
use crate::Runtime;
use crate::describe::Shape;
use crate::storage::Services;

#[rustfmt::skip]
static TABLE: LazyLock<Vec<Command>> = LazyLock::new(|| vec![
    command("app.status", All, app::status, "What is running, and whether the database and the port are well."),
    command("app.doctor", All, doctor::examine, "Checks the database and the providers."),
    command("access.token", Owner, app::token, "The port's token. Only the window and the command line may ask."),
    command("storage.snapshots", All, app::snapshots, "The database's snapshots, newest first."),
    command("storage.restore", Owner, app::restore, "Sets the database aside and opens a snapshot, or an empty one."),
    command("settings.get", All, settings::get, "The user's preferences."),
    command("settings.update", All, settings::update, "Saves the preferences given and keeps the rest."),
    command("providers.list", All, providers::list, "The connected providers, without their keys."),
    command("providers.presets", All, providers::presets, "Well-known providers, and the keys for them that the environment offers."),
    command("providers.connect", All, providers::connect, "Tests a key or a model server, and saves it if it works."),
    command("providers.remove", All, providers::disconnect, "Forgets a provider and its key."),
    command("models.list", All, providers::models, "The models of every provider."),
    command("cache.clear", All, providers::clear_cache, "Erases every cached answer."),
    command("projects.list", All, projects::list, "Every project, by name."),
    command("projects.create", All, projects::create, "Makes a project."),
    command("projects.rename", All, projects::rename, "Renames a project."),
    command("projects.delete", All, projects::delete, "Deletes a project with its documents and conversations."),
    command("documents.add", All, documents::add, "Takes in files and folders, and starts the run that reads them."),
    command("documents.list", All, documents::list, "A project's documents, or the library's own, newest first."),
    command("documents.get", All, documents::get, "One document."),
    command("documents.read", All, documents::read, "A document's passages. Joined as they are, they give its text."),
    command("documents.search", All, documents::search, "Finds passages by keyword and meaning, in one project or in every document."),
    command("documents.embed", All, documents::embed, "Starts a run that ends when every passage can be found by meaning."),
    command("documents.pages", All, reader::pages, "The size of each page of a PDF or an image."),
    command("documents.render", All, reader::render, "Draws a page, or a region of it, as a blob that is kept for a minute."),
    command("documents.rendered", All, reader::rendered, "The bytes of such a blob, for a caller that is not on the port."),
    command("documents.words", All, reader::words, "A page's words in reading order, with their places."),
    command("documents.locate", All, reader::locate, "Where a quote stands, from the page on which it starts."),
    command("documents.find", All, reader::find, "The first 500 places in a PDF or an image that hold some text."),
    command("documents.retry", All, documents::retry, "Reads a failed document again, with its password if it is locked."),
    command("documents.delete", All, documents::delete, "Deletes a document, its text and its stored file."),
    command("documents.reindex", All, documents::reindex, "Reads stored files again, and starts the run that does it."),
    command("folders.list", All, folders::list, "The folders that a project, or the library, follows."),
    command("folders.watch", NoDevices, folders::watch, "Adds a folder's files, and follows what is added, changed or removed there."),
    command("folders.unwatch", All, folders::unwatch, "Stops following a folder. Its documents stay."),
    command("embedding.status", All, embedding::status, "The library's embedding model, its download, and how many passages have a vector."),
    command("conversations.list", All, chat::list, "Conversations, the most recently used first."),
    command("conversations.get", All, chat::get, "A conversation and its messages."),
    command("conversations.search", All, chat::search, "Finds conversations by keyword."),
    command("conversations.rename", All, chat::rename, "Sets a conversation's title."),
    command("conversations.delete", All, chat::delete, "Deletes a conversation with its runs and attachments."),
    command("drafts.get", All, chat::draft, "What was typed in a conversation or a new chat, and not sent."),
    command("drafts.save", All, chat::save_draft, "Keeps a draft."),
    command("chat.send", All, chat::send, "Stores a question and starts the run that answers it."),
    command("chat.plan", All, chat::plan, "How many parts it would take to translate or summarise all of a file."),
    command("chat.retry", All, chat::retry, "Answers the last question again."),
    command("images.fetch", All, chat::fetch_image, "Fetches a remote image that the user asked to see."),
    command("runs.list", All, runs::list, "Runs, newest first."),
    command("runs.get", All, runs::get, "One run."),
    command("runs.events", All, runs::events, "A run's events so far, then the text that is not yet on disk."),
    command("runs.cancel", All, runs::cancel, "Stops a run and keeps what it has made."),
    command("keys.list", All, keys::list, "The port's extra keys, newest first, without their secrets."),
    command("keys.create", Owner, keys::create, "Makes a key for the port, and shows its secret this once."),
    command("keys.revoke", NoKeys, keys::revoke, "Revokes a key for good and removes its caps. Its usage stays."),
    command("devices.list", Owner, devices::list, "The paired devices, newest first."),
    command("devices.invite", Owner, devices::invite, "Makes a pairing code in place of the last one, and its QR codes."),
    command("devices.withdraw", Owner, devices::withdraw, "Ends the pairing code before its time."),
    command("devices.revoke", Owner, devices::revoke, "Unpairs a device, and ends whatever it has open."),
    command("caps.list", All, caps::list, "The caps on spending, and what has been spent under each."),
    command("caps.set", NoKeys, caps::set, "Sets a cap, in place of the one with the same scope and period."),
    command("caps.remove", NoKeys, caps::remove, "Removes a cap."),
    command("prices.list", All, usage::prices, "The prices in force, in USD for a million tokens."),
    command("prices.set", NoKeys, usage::set_price, "Sets a model's price for later calls."),
    command("prices.remove", NoKeys, usage::remove_price, "Removes a price that the user entered."),
    command("usage.report", All, usage::report, "Calls, tokens and cost by day, model, key, project or run."),
    command("traces.list", All, traces::list, "The traces of /v1 requests and of runs, newest first."),
    command("traces.get", All, traces::get, "The spans of a /v1 request or a run."),
    command("traces.export", All, traces::export, "A trace without bodies, the key's name or anybody's words."),
    command("dead_letters.list", All, traces::dead_letters, "Calls that were shed or failed on every try, newest first."),
    command("dead_letters.retry", All, traces::retry, "Answers a failed chat turn again, and removes its dead letter."),
    command("dead_letters.dismiss", All, traces::dismiss, "Removes a dead letter, or all of them."),
]);

pub fn table() -> &'static [Command] {
    &TABLE
}

type Handler = Box<dyn Fn(Call, Value) -> BoxFuture<'static, Result<Box<RawValue>>> + Send + Sync>;

pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub callers: Callers,
    pub(crate) input: Shape,
    pub(crate) output: Shape,
    handler: Handler,
}

fn command<I, O, F>(
    name: &'static str,
    callers: Callers,
    function: fn(Call, I) -> F,
    about: &'static str,
) -> Command
where
    I: DeserializeOwned + JsonSchema + TS + Send + 'static,
    O: Serialize + JsonSchema + TS + 'static,
    F: Future<Output = Result<O>> + Send + 'static,
{
    let handler = move |call, input| {
        let wrong = move |fault| Fault::invalid(format!("Wrong input for {name}: {fault}."));
        async move { Ok(to_raw_value(&function(call, from_json(input).map_err(wrong)?).await?)?) }.boxed()
    };
    Command {
        name,
        about,
        callers,
        input: Shape::of::<I>(),
        output: Shape::of::<O>(),
        handler: Box::new(handler),
    }
}

impl Runtime {
    /// Runs a command to its end, even if the caller stops waiting, and returns its output as JSON.
    pub async fn call(&self, caller: Caller, name: &str, input: Value) -> Result<Box<RawValue>> {
        let command = table().iter().find(|command| command.name == name).ok_or_else(|| {
            let message = format!("There is no command \"{name}\". `baleen call --help` lists them.");
            Fault::new(Code::NotFound, message).detail(name)
        })?;
        caller.check_among(command.callers, format_args!("call {name}"))?;
        let input = if input.is_null() { json!({}) } else { input };
        tokio::spawn((command.handler)(Call { runtime: self.clone(), caller }, input))
            .await
            .map_err(Fault::internal)?
    }
}

/// What a command's function is given besides its input.
struct Call {
    runtime: Runtime,
    caller: Caller,
}

impl Call {
    fn services(&self) -> Result<Services> {
        self.runtime.services()
    }

    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.services()?.db.read(query).await
    }

    async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.services()?.db.write(change).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct ById {
    id: String,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct ByName {
    name: String,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct ListInProject {
    /// An id or a name.
    project: Option<String>,
    cursor: Option<String>,
    limit: Option<u32>,
}

#[derive(Serialize, JsonSchema, TS)]
#[schemars(rename = "{T}List")]
struct Hits<T> {
    hits: Vec<T>,
}

fn hit_limit(asked: Option<u32>) -> usize {
    asked.unwrap_or(10).min(1000) as usize
}
