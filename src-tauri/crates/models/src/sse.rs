//! Cuts a provider's stream at the ends of events, without touching its bytes, so that `/v1` can
//! relay them as they are and an error can always follow as an event of its own.

use std::time::Duration;

use baleen_store::Result;
use bytes::{Bytes, BytesMut};
use memchr::memmem;

use crate::upstream::{MAX_REPLY_BYTES, Upstream};

/// After `[DONE]`, how long to wait for the response's end, which lets the connection be used again.
const LINGER: Duration = Duration::from_millis(100);

pub(crate) struct Events {
    upstream: Upstream,
    partial: BytesMut,
    saw_finish_reason: bool,
    saw_done: bool,
    ended: bool,
}

impl Events {
    pub fn new(upstream: Upstream) -> Self {
        Self { upstream, partial: BytesMut::new(), saw_finish_reason: false, saw_done: false, ended: false }
    }

    /// One or more whole events, or `None` after the end of a complete answer.
    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        if self.saw_done && !self.ended {
            let _ = tokio::time::timeout(LINGER, self.upstream.chunk()).await;
            self.ended = true;
        }
        while !self.ended {
            let events = match self.upstream.chunk().await? {
                Some(chunk) => self.take_whole(chunk),
                None => {
                    self.ended = true;
                    // Some servers leave out the blank line after `[DONE]`.
                    if is_done(&self.partial) {
                        Bytes::from_static(b"data: [DONE]\n\n")
                    } else {
                        Bytes::new()
                    }
                }
            };
            if self.partial.len() > MAX_REPLY_BYTES {
                return Err(self.upstream.provider.garbled());
            }
            if !events.is_empty() {
                self.saw_done = is_done(&events);
                // DeepSeek promises `[DONE]`. Others may end right after saying why they finished.
                self.saw_finish_reason |=
                    !self.saw_done && !self.upstream.provider.built_in && has_finish_reason(&events);
                return Ok(Some(events));
            }
        }
        if self.saw_done || self.saw_finish_reason { Ok(None) } else { Err(self.upstream.provider.cut()) }
    }

    fn take_whole(&mut self, chunk: Bytes) -> Bytes {
        if self.partial.is_empty() && last_event_end(&chunk) == Some(chunk.len()) {
            return chunk;
        }
        // Only the new bytes, and the two before them, can complete an event.
        let from = self.partial.len().saturating_sub(2);
        self.partial.extend_from_slice(&chunk);
        last_event_end(&self.partial[from..])
            .map(|end| self.partial.split_to(from + end).freeze())
            .unwrap_or_default()
    }
}

fn last_event_end(bytes: &[u8]) -> Option<usize> {
    let ends_blank_line = |&at: &usize| matches!(bytes[..at], [.., b'\n'] | [.., b'\n', b'\r']);
    memchr::memrchr_iter(b'\n', bytes).find(ends_blank_line).map(|at| at + 1)
}

fn is_done(events: &[u8]) -> bool {
    let last = events.rsplit(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"data:"));
    last.is_some_and(|data| data.trim_ascii() == b"[DONE]")
}

/// Quotes inside JSON strings are escaped, so an answer's text cannot look like this.
fn has_finish_reason(events: &[u8]) -> bool {
    const FIELD: &[u8] = b"\"finish_reason\":";
    memmem::find_iter(events, FIELD)
        .any(|at| matches!(events[at + FIELD.len()..].trim_ascii_start(), [b'"', b'a'..=b'z', ..]))
}

/// The data of each event in `events`, without comments and `[DONE]`.
pub(crate) fn data(events: &[u8]) -> Vec<Vec<u8>> {
    let mut all = vec![Vec::new()];
    for line in events.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end) {
        match (line.strip_prefix(b"data:"), all.last_mut()) {
            (Some(data), Some(event)) => event.extend_from_slice(data.trim_ascii_start()),
            _ if line.is_empty() => all.push(Vec::new()),
            _ => {}
        }
    }
    all.retain(|event| !event.is_empty() && event != b"[DONE]");
    all
}
