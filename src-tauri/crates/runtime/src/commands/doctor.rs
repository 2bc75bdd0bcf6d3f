use baleen_store::{Code, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Call;
use crate::{PortState, Runtime};

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct Examine {
    /// Also contact each provider.
    live: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct Report {
    pub checks: Vec<Check>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct Check {
    pub name: String,
    pub verdict: Verdict,
    /// What was found and, unless all is well, how to mend it.
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    Warning,
    Failed,
}

impl Check {
    pub fn of(name: &str, finding: Result<String>) -> Self {
        match finding {
            Ok(message) => Self::new(name, Verdict::Ok, message),
            Err(fault) => Self::new(name, Verdict::Failed, fault.message),
        }
    }

    fn new(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self { name: name.into(), verdict, message: message.into() }
    }
}

pub(super) async fn examine(Call { runtime, .. }: Call, Examine { live }: Examine) -> Result<Report> {
    let mut checks = vec![database(&runtime).await?, port(&runtime)];
    let providers = runtime.models.providers();
    if providers.is_empty() {
        let message = "None is connected. Add a key or a model server in the app, or set DEEPSEEK_API_KEY.";
        checks.push(Check::new("model", Verdict::Warning, message));
    } else if live == Some(true) {
        let probes = runtime.models.probe_all().await.into_iter();
        checks.extend(
            probes.map(|(name, outcome)| Check::of("model", outcome.map(|()| format!("{name} answers")))),
        );
    } else {
        let untested = providers
            .iter()
            .map(|provider| format!("{} at {} (--live tests it)", provider.name, provider.base_url));
        checks.extend(untested.map(|message| Check::new("model", Verdict::Ok, message)));
    }
    Ok(Report { checks })
}

async fn database(runtime: &Runtime) -> Result<Check> {
    let snapshots = runtime.snapshots().list()?;
    Ok(match async { runtime.services()?.db.check().await }.await {
        Err(fault) if fault.code == Code::StorageDamaged => {
            let input = snapshots
                .first()
                .map_or(r#"{"empty":true}"#.into(), |newest| format!(r#"{{"snapshot":"{}"}}"#, newest.name));
            let cause = fault.detail.unwrap_or_default();
            let message = format!(
                "Damaged ({cause}). This keeps the file and restores: baleen call storage.restore '{input}'"
            );
            Check::new("database", Verdict::Failed, message)
        }
        outcome => Check::of("database", outcome.map(|()| format!("sound; snapshots: {}", snapshots.len()))),
    })
}

fn port(runtime: &Runtime) -> Check {
    match &*runtime.port.lock() {
        PortState::Listening { url, .. } => Check::new("port", Verdict::Ok, url),
        PortState::Off => Check::new("port", Verdict::Ok, "closed (the app or `baleen serve` opens it)"),
        PortState::Taken { port, .. } => Check::new(
            "port",
            Verdict::Warning,
            format!("Another program uses port {port}. Choose another in Settings."),
        ),
    }
}
