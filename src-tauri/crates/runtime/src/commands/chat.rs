use baleen_agent::{Plan, Question, Turn};
use baleen_store::{Code, Connection, Fault, Page, Paging, Result};
use baleen_workspace::{
    Conversation, ConversationHit, Draft, Thread, Whole, conversations, drafts, history, projects,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ById, Call, Hits, ListInProject, Nothing, Via, hit_limit};

pub(super) async fn list(
    call: Call,
    ListInProject { project, cursor, limit }: ListInProject,
) -> Result<Page<Conversation>> {
    call.read(move |db| {
        conversations::list(
            db,
            projects::resolve(db, project.as_deref())?.as_deref(),
            &Paging::new(cursor, limit),
        )
    })
    .await
}

pub(super) async fn get(call: Call, ById { id }: ById) -> Result<Thread> {
    call.read(move |db| conversations::thread(db, &id)).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SearchConversations {
    query: String,
    limit: Option<u32>,
}

pub(super) async fn search(
    call: Call,
    SearchConversations { query, limit }: SearchConversations,
) -> Result<Hits<ConversationHit>> {
    call.read(move |db| Ok(Hits { hits: history::search(db, &query, hit_limit(limit))? })).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct RenameConversation {
    id: String,
    title: String,
}

pub(super) async fn rename(
    call: Call,
    RenameConversation { id, title }: RenameConversation,
) -> Result<Conversation> {
    call.write(move |tx| conversations::rename(tx, &id, &title)).await
}

pub(super) async fn delete(call: Call, ById { id }: ById) -> Result<Nothing> {
    call.services()?.deletion.conversation(id).await.map(|()| Nothing {})
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct GetDraft {
    conversation: Option<String>,
    project: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SaveDraft {
    conversation: Option<String>,
    project: Option<String>,
    draft: Draft,
}

fn draft_place(db: &Connection, conversation: Option<String>, project: Option<String>) -> Result<String> {
    Ok(drafts::place(conversation.as_deref(), projects::resolve(db, project.as_deref())?.as_deref()).into())
}

pub(super) async fn draft(call: Call, GetDraft { conversation, project }: GetDraft) -> Result<Draft> {
    call.read(move |db| drafts::get(db, &draft_place(db, conversation, project)?)).await
}

pub(super) async fn save_draft(
    call: Call,
    SaveDraft { conversation, project, draft }: SaveDraft,
) -> Result<Nothing> {
    call.write(move |tx| {
        // A save that arrives after its conversation was deleted must leave nothing behind.
        if conversation.as_ref().is_none_or(|id| conversations::get(tx, id).is_ok()) {
            drafts::save(tx, &draft_place(tx, conversation, project)?, &draft)?;
        }
        Ok(Nothing {})
    })
    .await
}

pub(super) async fn send(call: Call, question: Question) -> Result<Turn> {
    call.services()?
        .chat
        .send(question, matches!(call.caller.via, Via::Window | Via::Browser | Via::Device), call.caller.key)
        .await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PlanWhole {
    whole: Whole,
    document: String,
    conversation: Option<String>,
    model: Option<String>,
}

pub(super) async fn plan(
    call: Call,
    PlanWhole { whole, document, conversation, model }: PlanWhole,
) -> Result<Plan> {
    call.services()?.chat.plan(whole, document, conversation, model).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct RetryAnswer {
    conversation: String,
    model: Option<String>,
}

pub(super) async fn retry(call: Call, RetryAnswer { conversation, model }: RetryAnswer) -> Result<Turn> {
    call.services()?.chat.retry(conversation, model, call.caller.key).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct FetchImage {
    url: String,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct Stored {
    blob: String,
}

pub(super) async fn fetch_image(
    Call { runtime, .. }: Call,
    FetchImage { url }: FetchImage,
) -> Result<Stored> {
    let image =
        baleen_web::fetch(&baleen_web::Internet, &url, &runtime.settings.get().fetch_allowed_hosts).await?;
    // SVG is a document that can hold scripts.
    if !image.content_type.starts_with("image/") || image.content_type.contains("svg") {
        let message = "That address does not give a picture that Baleen shows. Open it in a browser.";
        return Err(Fault::new(Code::FileUnsupported, message).detail(image.content_type));
    }
    Ok(Stored { blob: runtime.blobs.put(&*image.body, u64::MAX).await? })
}
