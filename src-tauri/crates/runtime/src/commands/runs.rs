use baleen_runs::{Entry, RunInfo};
use baleen_store::{Page, Paging, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ById, Call};

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ListRuns {
    cursor: Option<String>,
    limit: Option<u32>,
}

pub(super) async fn list(call: Call, ListRuns { cursor, limit }: ListRuns) -> Result<Page<RunInfo>> {
    call.services()?.runs.list(Paging::new(cursor, limit)).await
}

pub(super) async fn get(call: Call, ById { id }: ById) -> Result<RunInfo> {
    call.services()?.runs.get(&id).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ReadRun {
    id: String,
    /// The first event's number.
    from: Option<u32>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct RunLog {
    entries: Vec<Entry>,
}

pub(super) async fn events(call: Call, ReadRun { id, from }: ReadRun) -> Result<RunLog> {
    Ok(RunLog { entries: call.services()?.runs.events(&id, from.unwrap_or(0)).await?.1 })
}

pub(super) async fn cancel(call: Call, ById { id }: ById) -> Result<RunInfo> {
    call.services()?.runs.cancel(&id).await
}
