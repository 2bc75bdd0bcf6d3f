//! A chat turn: store the question, then answer it in a run.

mod answer;
mod context;
mod outcome;
mod pictures;
mod prompt;
mod whole;

use std::sync::Arc;

use baleen_library::{Library, documents};
use baleen_models::Door;
use baleen_runs::{NewRun, Runs};
use baleen_store::{Code, Db, Fault, Result, SettingsStore, Tx, new_id, now};
use baleen_workspace::{
    Attachment, Details, Draft, Message, MessageState, Role, Whole, conversations, drafts, messages, projects,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::whole::Plan;

const KIND: &str = "chat";

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Question {
    pub text: String,
    /// Without one, a new conversation is started.
    pub conversation: Option<String>,
    /// The id or name of the project that a new conversation belongs to.
    pub project: Option<String>,
    /// Document ids. Those still being read are waited for.
    pub attachments: Option<Vec<String>>,
    /// The conversation keeps it for later turns.
    pub model: Option<String>,
    /// Goes through all of the one attachment, in parts if it is long. `text` says how, as into which language.
    pub whole: Option<Whole>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Turn {
    pub conversation: String,
    /// The answer's id.
    pub message: String,
    pub run: String,
}

/// The input of a chat run.
#[derive(Clone, Serialize, Deserialize)]
struct Orders {
    conversation: String,
    message: String,
    model: String,
    /// The question has been answered before, so the answer cache is no use.
    again: bool,
    /// The run of an earlier try that did not reach the end. The parts that it finished are not paid for again.
    unfinished: Option<String>,
    /// The extra key that pays.
    key: Option<Arc<str>>,
}

#[derive(Clone)]
pub struct Chat {
    db: Db,
    runs: Runs,
    door: Door,
    library: Library,
    settings: SettingsStore,
}

impl Chat {
    pub fn new(db: Db, runs: Runs, door: Door, library: Library, settings: SettingsStore) -> Self {
        let chat = Self { db, runs, door, library, settings };
        chat.runs.register(KIND, chat.clone());
        chat
    }

    /// Returns once the question is on disk and its run has begun. With `from_draft`, the draft goes in the same moment.
    pub async fn send(&self, question: Question, from_draft: bool, key: Option<Arc<str>>) -> Result<Turn> {
        let Question { text, conversation, project, attachments, model, whole } = question;
        let attachments = attachments.unwrap_or_default();
        if text.trim().is_empty() && attachments.is_empty() {
            return Err(Fault::invalid("The question is empty."));
        }
        if whole.is_some() && (attachments.len() != 1 || text.trim().is_empty()) {
            return Err(Fault::invalid(
                "`whole` needs exactly one attachment, and a text that says what is wanted.",
            ));
        }
        let model = self.choose_model(model, conversation.clone()).await?;
        let runs = self.runs.clone();
        let store = move |tx: &Tx| {
            let attach =
                |id: &String| Ok(Attachment { document: id.clone(), name: documents::get(tx, id)?.name });
            let attachments = attachments.iter().map(attach).collect::<Result<Vec<_>>>()?;
            let project = projects::resolve(tx, project.as_deref())?;
            if from_draft {
                drafts::save(
                    tx,
                    drafts::place(conversation.as_deref(), project.as_deref()),
                    &Draft::default(),
                )?;
            }
            let conversation = match conversation {
                Some(id) => conversations::get(tx, &id)?,
                None => {
                    let opening = attachments
                        .first()
                        .filter(|_| text.trim().is_empty())
                        .map_or(&text, |file| &file.name);
                    conversations::create(tx, opening, project.as_deref(), &model)?
                }
            };
            let question = Message {
                id: new_id(),
                parent: idle_leaf(tx, &conversation.id)?.map(|leaf| leaf.id),
                role: Role::User,
                state: MessageState::Done,
                created_at: now(),
                text,
                details: Details { attachments, whole, ..Details::default() },
            };
            messages::append(tx, &conversation.id, &question)?;
            let orders = Orders {
                conversation: conversation.id,
                message: new_id(),
                model,
                again: false,
                unfinished: None,
                key,
            };
            begin_answer(tx, &runs, Some(question.id), orders)
        };
        self.db.write(store).await
    }

    /// Answers the last question again, beside the earlier answer.
    pub async fn retry(
        &self,
        conversation: String,
        model: Option<String>,
        key: Option<Arc<str>>,
    ) -> Result<Turn> {
        let model = self.choose_model(model, Some(conversation.clone())).await?;
        let runs = self.runs.clone();
        let again = move |tx: &Tx| {
            let earlier = idle_leaf(tx, &conversation)?
                .ok_or_else(|| Fault::not_found("conversation", &conversation))?;
            let cut_short = earlier.state != MessageState::Done || earlier.details.cutoff.is_some();
            let same_model = conversations::get(tx, &conversation)?.model == model;
            let unfinished = earlier.details.run.filter(|_| cut_short && same_model);
            begin_answer(
                tx,
                &runs,
                earlier.parent,
                Orders { conversation, message: new_id(), model, again: true, unfinished, key },
            )
        };
        self.db.write(again).await
    }

    async fn choose_model(&self, asked: Option<String>, conversation: Option<String>) -> Result<String> {
        let model = match (asked, conversation) {
            (Some(model), _) => model,
            (None, Some(id)) => self.db.read(move |db| conversations::get(db, &id)).await?.model,
            (None, None) => self.door.models().default_model().await?,
        };
        self.door.models().check_model(&model)?;
        Ok(model)
    }
}

fn idle_leaf(tx: &Tx, conversation: &str) -> Result<Option<Message>> {
    match messages::leaf(tx, conversation)? {
        Some(leaf) if leaf.state == MessageState::Streaming => Err(Fault::new(
            Code::Conflict,
            "This conversation is still being answered. Wait for it, or stop it.",
        )),
        leaf => Ok(leaf),
    }
}

fn begin_answer(tx: &Tx, runs: &Runs, question: Option<String>, orders: Orders) -> Result<Turn> {
    let input = serde_json::to_value(&orders)?;
    let run = runs
        .start(tx, NewRun { kind: KIND, subject: Some(&orders.conversation), input, ..NewRun::default() })?;
    let answer = Message {
        id: orders.message,
        parent: question,
        role: Role::Assistant,
        state: MessageState::Streaming,
        created_at: now(),
        text: String::new(),
        details: Details { model: Some(orders.model), run: Some(run.clone()), ..Details::default() },
    };
    messages::append(tx, &orders.conversation, &answer)?;
    Ok(Turn { conversation: orders.conversation, message: answer.id, run })
}
