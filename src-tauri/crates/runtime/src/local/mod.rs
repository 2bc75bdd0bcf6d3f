//! One process owns a data folder, under a file lock. All others are its clients, over an
//! owner-only socket or pipe.

mod client;
mod instance;
mod owner;
mod route;
mod session;
mod wire;

pub use client::{Client, Summon};
pub use instance::Instance;
pub use owner::{Claim, Owner};
pub use route::Route;
