use baleen_library::reader::{PageHit, Pages, Place, Reader, Rect, Word};
use baleen_store::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Call, Hits};
use crate::Runtime;

impl Runtime {
    /// The picture that `documents.render` named, or `None` if `blob` is not such a name.
    pub async fn rendered(&self, blob: &str) -> Result<Option<Vec<u8>>> {
        if !baleen_library::reader::is_rendered(blob) {
            return Ok(None);
        }
        self.services()?.library.rendered(blob).await.map(Some)
    }
}

async fn open(call: Call, id: String, password: Option<String>) -> Result<Reader> {
    call.services()?.library.reader(id, password).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ListPages {
    id: String,
    password: Option<String>,
}

pub(super) async fn pages(call: Call, ListPages { id, password }: ListPages) -> Result<Pages> {
    open(call, id, password).await?.pages().await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct RenderPage {
    id: String,
    page: u32,
    /// Of the picture, in pixels.
    width: u32,
    region: Option<Rect>,
    password: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct Rendered {
    /// Can be fetched for a minute.
    blob: String,
}

pub(super) async fn render(
    call: Call,
    RenderPage { id, page, width, region, password }: RenderPage,
) -> Result<Rendered> {
    Ok(Rendered { blob: open(call, id, password).await?.render(page, width, region).await? })
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct RenderedBytes {
    base64: String,
}

pub(super) async fn rendered(call: Call, Rendered { blob }: Rendered) -> Result<RenderedBytes> {
    Ok(RenderedBytes { base64: BASE64_STANDARD.encode(call.services()?.library.rendered(&blob).await?) })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ListWords {
    id: String,
    page: u32,
    password: Option<String>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct Words {
    words: Vec<Word>,
}

pub(super) async fn words(call: Call, ListWords { id, page, password }: ListWords) -> Result<Words> {
    Ok(Words { words: open(call, id, password).await?.words(page).await? })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct LocateQuote {
    id: String,
    /// Where the quote starts.
    page: u32,
    /// The passage in which it starts, which tells apart words that the page repeats.
    passage: Option<u32>,
    text: String,
    password: Option<String>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct Places {
    places: Vec<Place>,
}

pub(super) async fn locate(
    call: Call,
    LocateQuote { id, page, passage, text, password }: LocateQuote,
) -> Result<Places> {
    Ok(Places { places: open(call, id, password).await?.locate(page, passage, &text).await? })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct FindInPages {
    id: String,
    query: String,
    password: Option<String>,
}

pub(super) async fn find(
    call: Call,
    FindInPages { id, query, password }: FindInPages,
) -> Result<Hits<PageHit>> {
    Ok(Hits { hits: open(call, id, password).await?.find(&query).await? })
}
