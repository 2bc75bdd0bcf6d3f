//! The one gate that every tool call passes, and the built-in tools.

mod files;
mod gate;

pub use files::Files;
pub use gate::Gate;
