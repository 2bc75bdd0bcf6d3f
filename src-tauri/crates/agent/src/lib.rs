//! The one agent loop, and chat on top of it.

mod agent;
mod call;
mod chat;

pub use agent::{Agent, exchange};
pub use chat::{Chat, Plan, Question, Turn};
