//! Workbooks: each sheet is a section under its name.

pub(super) mod formats;
mod strings;
pub(super) mod xls;
pub(super) mod xlsx;

use crate::faults::{Flaw, Parsed};
use crate::markdown::{Flow, Grid, Style};

struct Sheet {
    name: String,
    is_hidden: bool,
}

impl Sheet {
    /// A sheet with nothing on it has no text, not even its name.
    fn flow(&self, cells: Grid, extras: Flow) -> Parsed<Flow> {
        let mut flow = Flow::default();
        if cells.is_full() {
            return Err(Flaw::UnpacksTooLarge);
        }
        if !cells.is_empty() || !extras.is_empty() {
            let remark = if self.is_hidden { " (hidden)" } else { "" };
            flow.paragraph(Style::Heading(1), &format!("{}{remark}", self.name));
            flow.grid(cells);
            flow.append(extras);
        }
        Ok(flow)
    }
}

fn truth(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}
