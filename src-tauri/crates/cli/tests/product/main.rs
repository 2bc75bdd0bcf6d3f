//! The `baleen` binary as its users meet it, against the scripted provider.

mod access;
mod chat;
mod citations;
mod commands;
mod context;
mod crash;
mod documents;
mod gateway;
mod ownership;
mod providers;
mod support;
