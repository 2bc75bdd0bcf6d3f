//! A scripted model provider and fixtures for tests. Never part of a release.
//!
//! It shares no code with the product, so that the two cannot agree on a mistake.

mod cite;
mod completion;
mod config;
mod control;
mod delivery;
pub mod pdf;
mod provider;
mod reply;
mod routes;
mod rules;
mod state;

pub use config::{API_KEY, Config, Dialect, Model};
pub use provider::Provider;
pub use reply::{Action, DEFAULT_ANSWER, HttpError, Interruption, Reply, Text, ToolCall, Usage};
pub use state::{Outcome, Request};
