//! The `baleen` binary as its users meet it, against the scripted provider.

mod access;
mod chat;
mod citations;
mod commands;
mod context;
mod crash;
mod documents;
mod folders;
mod gateway;
mod images;
#[cfg(unix)]
mod installed;
mod lan;
mod meaning;
// Only there does a variable name the certificates to trust.
#[cfg(target_os = "linux")]
mod network;
mod ownership;
mod providers;
mod reader;
mod reindex;
#[cfg(unix)]
mod stopping;
mod support;
mod whole;
