//! Tools whose names a provider would refuse go under other names, and get their own back in the answer.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::json::joined;

/// What every provider accepts.
pub(super) const MAX_NAME_BYTES: usize = 64;

/// A tool as its caller knows it.
#[derive(Clone, Copy)]
pub(crate) struct Tool<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    /// It takes free text, which the provider writes as the argument `input`.
    pub freeform: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// For the name sent, the name in Chat Completions.
    legalised: HashMap<String, String>,
    /// For a name in Chat Completions, the Responses tool behind it.
    flattened: HashMap<String, (String, String, bool)>,
}

impl Names {
    /// The same name always gives the same one, so that the provider's prefix cache holds.
    pub fn legal<'a>(&mut self, name: &'a str, max_bytes: usize) -> Cow<'a, str> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.len() <= max_bytes && name.chars().all(allowed) {
            return name.into();
        }
        let plain = crate::plain(name);
        let stem: String =
            plain.chars().map(|c| if allowed(c) { c } else { '_' }).take(max_bytes - 9).collect();
        let legal = joined!(stem, "_", blake3::hash(plain.as_bytes()).to_hex()[..8]);
        self.legalised.insert(legal.clone(), name.into());
        legal.into()
    }

    pub fn flat<'a>(&mut self, Tool { name, namespace, freeform }: Tool<'a>) -> Cow<'a, str> {
        let flat: Cow<str> = match namespace.trim_end_matches('_') {
            "" => name.into(),
            prefix => joined!(prefix, "__", name).into(),
        };
        if freeform || !namespace.is_empty() {
            self.flattened.entry(flat.to_string()).or_insert((name.into(), namespace.into(), freeform));
        }
        flat
    }

    pub fn original<'a>(&'a self, sent: &'a str) -> Tool<'a> {
        let name = self.legalised.get(sent).map_or(sent, String::as_str);
        match self.flattened.get(name) {
            Some((name, namespace, freeform)) => Tool { name, namespace, freeform: *freeform },
            None => Tool { name, namespace: "", freeform: false },
        }
    }
}
