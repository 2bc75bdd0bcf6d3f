//! What the user is told when a file cannot be read.

use std::io::{self, ErrorKind};

use baleen_store::{Code, Fault};

use crate::MAX_TEXT_BYTES;

/// `predicate` goes on from the file's name, with the cause and the remedy.
pub(crate) fn about(name: &str, code: Code, predicate: &str) -> Fault {
    Fault::new(code, format!("\"{name}\" {predicate}")).detail(name)
}

pub(crate) fn cannot_open(name: &str, error: &io::Error) -> Fault {
    let predicate = match error.kind() {
        ErrorKind::NotFound => "does not exist. Check its path.".to_owned(),
        _ => format!(
            "could not be opened ({error}). Check its permissions, and that no other program has it locked."
        ),
    };
    about(name, Code::FileUnreadable, &predicate)
}

pub(crate) fn damaged(name: &str, cause: &str) -> Fault {
    let remedy = "It may be damaged: get a new copy, or print it to a new PDF.";
    about(name, Code::FileUnreadable, &format!("could not be read: {cause}. {remedy}"))
}

pub(crate) fn empty(name: &str) -> Fault {
    about(name, Code::FileNoText, "is empty. Check that it was saved or downloaded in full.")
}

pub(crate) fn too_large(name: &str) -> Fault {
    let limit = MAX_TEXT_BYTES >> 30;
    about(name, Code::TooLarge, &format!("holds more than {limit} GiB of text. Split it into smaller files."))
}
