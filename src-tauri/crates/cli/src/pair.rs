//! `baleen pair`: what Settings shows, for a server with no window.

use baleen_runtime::commands::{Invitation, QrLink};
use baleen_store::{Result, now};
use serde_json::json;

use crate::session::Session;
use crate::terminal;

/// The light border that a scanner needs, in squares.
const MARGIN: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// The address that the device will use, if Baleen has several
    #[arg(long)]
    address: Option<String>,
}

pub async fn run(session: &Session, Options { address }: Options) -> Result<()> {
    let Invitation { code, expires_at, address, addresses, link, trust } =
        session.call("devices.invite", json!({"address": address})).await?;
    let mut text = String::new();
    if let Some(trust) = trust {
        let (first, second) = trust.fingerprint.split_at(trust.fingerprint.len().div_ceil(2));
        text += &format!(
            "First, once for each device: scan this, and install Baleen's certificate.\n{}\n\
             The device's settings must show this SHA-256 fingerprint:\n  {first}\n  {second}\n\n",
            drawn(&trust.guide)
        );
    }
    let minutes = (expires_at - now() + 30_000) / 60_000;
    text += &format!(
        "To pair, scan this, or open {address} and type {code}\n{}\nThe code works once, within {minutes} minutes.\n",
        drawn(&link)
    );
    let others: Vec<_> = addresses.into_iter().filter(|other| *other != address).collect();
    if !others.is_empty() {
        text += &format!(
            "If the device cannot reach that address, give --address one of: {}\n",
            others.join(", ")
        );
    }
    terminal::print(&text)
}

/// Two rows to a line. The light squares are the ink, as suits a dark terminal; cameras read either.
fn drawn(QrLink { url, rows }: &QrLink) -> String {
    let is_light = |x: usize, y: usize| {
        let square = || rows.get(y.checked_sub(MARGIN)?)?.as_bytes().get(x.checked_sub(MARGIN)?);
        square() != Some(&b'1')
    };
    let size = rows.len() + 2 * MARGIN;
    let sign = |x, y| [[' ', '▄'], ['▀', '█']][usize::from(is_light(x, y))][usize::from(is_light(x, y + 1))];
    let lines = (0..size).step_by(2).map(|y| (0..size).map(|x| sign(x, y)).chain(['\n']).collect::<String>());
    format!("\n{}{url}\n", lines.collect::<String>())
}
