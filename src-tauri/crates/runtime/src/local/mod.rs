//! One process owns a data folder, under a file lock. All others are its clients, over an
//! owner-only socket or pipe.

mod client;
mod owner;
mod session;
mod wire;

pub use client::{Client, Summon};
pub use owner::{Claim, Owner};
