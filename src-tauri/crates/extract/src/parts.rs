//! What a parser is asked, and what it hands back piece by piece.

use std::path::{Path, PathBuf};

use baleen_store::{Code, Result};
use serde::{Deserialize, Serialize};

use crate::{Extracted, Layout, Recognised, Section, faults};

/// A file to read or show, which the user knows as `name`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub path: PathBuf,
    pub name: String,
    pub password: Option<String>,
}

impl Job {
    pub(crate) fn new(path: &Path, name: &str, password: Option<&str>) -> Self {
        Self { path: path.into(), name: name.into(), password: password.map(str::to_owned) }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    /// All of a file that is read in one go.
    Whole(Extracted),
    Layout(Layout),
    Recognised(Recognised),
    /// Pages that came before, and may have lost some or all of their text.
    Damaged(Vec<u32>),
    /// This and the three after it are each the next page.
    Text(String),
    /// The few words on a picture that has not been read.
    Stamp(String),
    Blank,
    Unread,
    /// A sign of life.
    Working,
}

impl Extracted {
    pub(crate) fn receive(&mut self, part: Part) {
        let number = self.pages.unwrap_or(0) + 1;
        if matches!(part, Part::Text(_) | Part::Stamp(_) | Part::Blank | Part::Unread) {
            self.pages = Some(number);
        }
        match part {
            Part::Whole(whole) => *self = whole,
            Part::Layout(layout) => self.layout = layout,
            Part::Recognised(page) => self.recognised.push(page),
            Part::Text(text) => self.sections.push(Section { page: Some(number), text }),
            Part::Stamp(text) => {
                self.sections.push(Section { page: Some(number), text });
                self.unread_pages.push(number);
            }
            Part::Damaged(pages) => {
                self.unread_pages.extend(pages);
                self.unread_pages.sort_unstable();
                self.unread_pages.dedup();
            }
            Part::Unread => self.unread_pages.push(number),
            Part::Blank | Part::Working => {}
        }
    }

    /// A picture or a scan is worth keeping without any text: it can be shown, to a person or a model.
    pub(crate) fn require_text(self, name: &str) -> Result<Self> {
        let predicate = match self {
            _ if !self.sections.is_empty() || self.layout.image => return Ok(self),
            _ if self.layout.viewable && !self.unread_pages.is_empty() => return Ok(self),
            Self { pages: Some(1..), .. } => {
                "has no text, only blank pages or pictures. Check that it is the right file."
            }
            _ => "has no text: it is empty or holds only pictures. Check that it is the right file.",
        };
        Err(faults::about(name, Code::FileNoText, predicate))
    }
}
