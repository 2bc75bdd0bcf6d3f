//! Names the cause of each way in which a provider can fail, and says whether to try again.

use std::error::Error;
use std::time::Duration;

use baleen_store::{Code, Fault};
use reqwest::StatusCode;
use serde_json::Value;

use crate::Forwarded;
use crate::providers::Provider;

const OVERFLOW_PHRASES: &[&str] =
    &["context length", "context_length", "context size", "context window", "prompt is too long"];

/// OpenAI and Anthropic report an empty balance under other statuses.
const BALANCE_PHRASES: &[&str] =
    &["exceeded your current quota", "credit balance is too low", "insufficient balance"];

pub(crate) struct Failure {
    pub fault: Fault,
    pub retryable: bool,
    pub retry_after: Option<Duration>,
    /// The provider's own answer, if an SDK can read it.
    pub answer: Option<Box<Forwarded>>,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let retryable = matches!(fault.code, Code::Network | Code::StreamCut | Code::ProviderBusy);
        Self { fault, retryable, retry_after: None, answer: None }
    }
}

/// The waits before each further try.
pub(crate) struct Backoff(&'static [u64]);

impl Backoff {
    /// A `/v1` caller has retries of its own.
    pub const GATEWAY: Self = Self(&[200]);
    pub const RUN: Self = Self(&[300, 1000, 3000]);

    /// Waits if another try is worth making, and otherwise gives the failure back.
    pub async fn wait_after(&mut self, failure: Failure) -> Result<(), Failure> {
        let Some((&wait, later)) = self.0.split_first().filter(|_| failure.retryable) else {
            return Err(failure);
        };
        let patience = Duration::from_millis(later.last().unwrap_or(&wait) * 5);
        let wait = Duration::from_millis(wait).max(failure.retry_after.unwrap_or_default());
        if wait > patience {
            return Err(failure);
        }
        self.0 = later;
        tokio::time::sleep(wait).await;
        Ok(())
    }
}

/// The provider's own explanation in an error's body, as one short line.
pub(crate) fn explanation(body: &[u8]) -> String {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"];
    let text = String::from_utf8_lossy(body);
    let words = places.iter().find_map(|place| json.pointer(place)?.as_str());
    let words = words.unwrap_or(if text.trim_start().starts_with('<') { "" } else { &text });
    let line = words.split_whitespace().collect::<Vec<_>>().join(" ");
    line[..line.floor_char_boundary(400)].into()
}

impl Provider {
    pub(crate) fn refused(&self, status: StatusCode, words: &str) -> Fault {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.to_lowercase().contains(phrase));
        let overflow = says(OVERFLOW_PHRASES);
        let (code, cause, remedy) = match if says(BALANCE_PHRASES) { 402 } else { status.as_u16() } {
            401 => (Code::ProviderKey, "did not accept the API key", "Check the key in Settings."),
            402 => {
                (Code::ProviderBalance, "says the account's balance is used up", "Top it up, then try again.")
            }
            429 | 503 => (Code::ProviderBusy, "is busy", "Try again in a moment."),
            _ if overflow => {
                (Code::ContextOverflow, "cannot take this much text", "Shorten it, or choose a larger model.")
            }
            300..500 => {
                (Code::ProviderRefused, "refused the request", "Check the model and the address in Settings.")
            }
            _ => (Code::ProviderFailed, "failed", "Try again later."),
        };
        let words =
            if words.is_empty() { format!("HTTP {status}") } else { words.trim_end_matches('.').into() };
        self.fault(code, &format!("{cause} ({words})"), remedy).detail(words)
    }

    pub(crate) fn unreachable(&self, error: &reqwest::Error) -> Fault {
        let root = std::iter::successors(Some(error as &dyn Error), |&error| error.source()).last();
        self.out_of_reach(&root.map(ToString::to_string).unwrap_or_default())
    }

    pub(crate) fn out_of_reach(&self, cause: &str) -> Fault {
        let detail = format!("{}: {cause}", self.address());
        let remedy = "Check the network, and that the server is running.";
        self.fault(Code::Network, &format!("could not be reached ({detail})"), remedy).detail(detail)
    }

    pub(crate) fn cut(&self) -> Fault {
        self.fault(Code::StreamCut, "closed the connection before its answer was complete", "Try again.")
    }

    pub(crate) fn silent(&self, idle: Duration) -> Fault {
        let cause = format!("went silent for {} seconds", idle.as_secs());
        self.fault(Code::StreamSilent, &cause, "Try again, or raise DEEPSEEK_TIMEOUT_SECONDS.")
    }

    pub(crate) fn garbled(&self) -> Fault {
        let remedy = "Check that the address is that of an OpenAI-compatible server.";
        self.fault(Code::ProviderFailed, "sent something that is not a model's answer", remedy)
            .detail(self.address())
    }

    pub(crate) fn fault(&self, code: Code, cause: &str, remedy: &str) -> Fault {
        Fault::new(code, format!("{} {cause}. {remedy}", self.label()))
    }
}
