//! Parsing in the program's own process, as on Android, where an app has no program to start.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{fs, thread};

use baleen_store::{Fault, Result, new_id};
use tokio::sync::oneshot;

use crate::ocr::ScanReader;
use crate::{Extracted, Job, faults, parse};

/// What the parsers have in a child process, on its main thread.
const STACK_BYTES: usize = 8 << 20;
/// Once may be chance: Android ends an app whenever it wants the memory.
const MAX_INTERRUPTIONS: usize = 2;

struct App {
    launch: String,
    marks: PathBuf,
    read_scan: ScanReader,
}

static APP: OnceLock<App> = OnceLock::new();

/// Call once, in place of `serve_if_worker`. `marks` is a folder for notes of what is being parsed.
pub fn parse_in_app(marks: PathBuf, read_scan: ScanReader) {
    APP.get_or_init(|| App { launch: new_id(), marks, read_scan });
}

pub(crate) fn scan_reader() -> Option<ScanReader> {
    APP.get().map(|app| app.read_scan)
}

/// A parser that panics costs only its file. Dropping the future stops it at its next page.
pub(crate) async fn read(job: Job) -> Result<Extracted> {
    let (name, (sender, outcome)) = (job.name.clone(), oneshot::channel());
    let work = move || {
        let mut extracted = Extracted::default();
        let parsed = Mark::make(&job).and_then(|_mark| {
            parse(&job, &mut |part| {
                extracted.receive(part);
                if sender.is_closed() { Err(Fault::internal("nobody waits for the file")) } else { Ok(()) }
            })
        });
        let _ = sender.send(parsed.map(|()| extracted));
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(Fault::internal)?;
    outcome.await.map_err(|_| faults::damaged(&name, "the parser crashed"))?
}

/// Outlives the parser only if the process died. An unfinished import goes on at the next start, so without
/// this a file that crashes PDFium, or exhausts the memory, would end the app at every start.
struct Mark(PathBuf);

impl Mark {
    fn make(job: &Job) -> Result<Option<Self>> {
        let Some((app, file)) = APP.get().zip(job.path.file_name()) else { return Ok(None) };
        let mark = Self(app.marks.join(file));
        fs::create_dir_all(&app.marks)?;
        // A line for each launch. This one may be reading a copy of the file already.
        let earlier = fs::read_to_string(&mark.0).unwrap_or_default();
        let mut launches: Vec<_> = earlier.lines().filter(|launch| *launch != app.launch).collect();
        if launches.len() >= MAX_INTERRUPTIONS {
            return Err(faults::damaged(&job.name, "Baleen was stopped twice while reading it"));
        }
        launches.push(&app.launch);
        fs::write(&mark.0, launches.join("\n"))?;
        Ok(Some(mark))
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
