//! Whatever takes time is a run: a state and an append-only log of numbered events.
//!
//! A [`Driver`] does a kind of run's work as named steps. After a crash it is simply called again,
//! and finished steps are answered from the log.

mod event;
mod log;
mod run;
mod supervisor;
mod transcript;

pub use event::{Channel, Entry, Event, Piece, RunInfo, RunState, StepKind};
pub use log::{SCHEMA, erase, events};
pub use run::{Attempt, Run};
pub use supervisor::{Budget, Driver, Ending, NewRun, Runs};
pub use transcript::Transcript;
