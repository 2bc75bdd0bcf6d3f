//! Shows the pages of PDFs and images. A child process does the work, keeps the last document open, and
//! is ended when idle.
//!
//! It reads a line of JSON for each request, and answers with a line that holds a fault or the number of
//! bytes that follow.

mod opened;

use std::io::{self, Write};
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};
use std::{process, thread};

use baleen_store::{Fault, Result, blocking};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use ts_rs::TS;

use crate::{Job, Piece, Rect, faults, worker};
use opened::Opened;

pub(crate) const FLAG: &str = "--show-pages";
const ANSWER_TIME: Duration = Duration::from_secs(30);
const IDLE_TIME: Duration = Duration::from_secs(10);

/// In points for a PDF and in pixels for an image, after any rotation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct PageSize {
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Request {
    Sizes,
    Render { page: u32, width: u32, region: Rect },
    Pieces { page: u32 },
}

#[derive(Default)]
pub struct Viewer(Arc<Mutex<Option<Child>>>);

struct Child {
    /// Killed when dropped.
    process: tokio::process::Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    used: Instant,
}

impl Viewer {
    pub async fn sizes(&self, file: &Job) -> Result<Vec<PageSize>> {
        Ok(serde_json::from_slice(&self.ask(file, Request::Sizes).await?)?)
    }

    /// A PNG of `region`, or a JPEG for a photograph. It is `width` pixels wide, unless that makes it huge.
    pub async fn render(&self, file: &Job, page: u32, width: u32, region: Rect) -> Result<Vec<u8>> {
        let region = Rect::between((region.x, region.y), region.end());
        if width == 0 || region.is_empty() {
            return Err(Fault::invalid(
                "The width must be over 0, and the region must cover some of the page.",
            ));
        }
        self.ask(file, Request::Render { page, width, region }).await
    }

    /// The text that the page itself holds, in the order in which it was extracted.
    pub async fn pieces(&self, file: &Job, page: u32) -> Result<Vec<Piece>> {
        Ok(serde_json::from_slice(&self.ask(file, Request::Pieces { page }).await?)?)
    }

    async fn ask(&self, file: &Job, request: Request) -> Result<Vec<u8>> {
        // Without a child too, so that a screen of thumbnails decodes one picture at a time.
        let mut kept = self.0.lock().await;
        if !worker::is_available() {
            let job = file.clone();
            return blocking(move || Opened::new(&job)?.answer(request)).await;
        }
        // Out of its place until it has answered, so that a failed or abandoned exchange ends it.
        let mut child = match kept.take() {
            Some(child) => child,
            None => {
                tokio::spawn(end_when_idle(Arc::downgrade(&self.0)));
                Child::start()
                    .map_err(|error| Fault::internal(format!("the viewer did not start ({error})")))?
            }
        };
        let answer = match timeout(ANSWER_TIME, child.exchange(file, request)).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(_)) => return Err(faults::damaged(&file.name, "the viewer crashed or ran out of memory")),
            Err(_) => return Err(faults::damaged(&file.name, "the viewer hung")),
        };
        *kept = Some(Child { used: Instant::now(), ..child });
        answer
    }
}

impl Child {
    fn start() -> io::Result<Self> {
        let mut process = worker::this_program()?.arg(FLAG).spawn()?;
        let input = process.stdin.take().expect("standard input is piped");
        let output = BufReader::new(process.stdout.take().expect("standard output is piped"));
        Ok(Self { process, input, output, used: Instant::now() })
    }

    async fn exchange(&mut self, file: &Job, request: Request) -> io::Result<Result<Vec<u8>>> {
        self.input.write_all(format!("{}\n", serde_json::to_string(&(file, request))?).as_bytes()).await?;
        let mut line = String::new();
        self.output.read_line(&mut line).await?;
        let mut answer = serde_json::from_str::<Result<u32>>(&line)?.map(|length| vec![0; length as usize]);
        if let Ok(bytes) = &mut answer {
            self.output.read_exact(bytes).await?;
        }
        Ok(answer)
    }
}

async fn end_when_idle(place: Weak<Mutex<Option<Child>>>) {
    loop {
        sleep(IDLE_TIME).await;
        let Some(place) = place.upgrade() else { return };
        let mut kept = place.lock().await;
        if let Some(mut idle) = kept.take_if(|child| child.used.elapsed() >= IDLE_TIME) {
            // Waits for it too, which dropping would not.
            let _ = idle.process.kill().await;
        }
        if kept.is_none() {
            return;
        }
    }
}

/// The child's side.
pub(crate) fn serve() -> io::Result<()> {
    thread::spawn(worker::exit_above_memory_cap);
    let (sender, requests) = mpsc::channel();
    // Read apart, so that even a hung viewer ends with its parent.
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        process::exit(0)
    });
    let mut output = io::stdout().lock();
    let mut last: Option<(Job, Opened)> = None;
    for line in requests {
        let (file, request): (Job, Request) = serde_json::from_str(&line)?;
        // The password is compared too: having opened a file once does not unlock it for the next caller.
        let opened = last.take().filter(|(open, _)| *open == file).map(|(_, opened)| Ok(opened));
        let answer = opened
            .unwrap_or_else(|| Opened::new(&file))
            .and_then(|opened| last.insert((file, opened)).1.answer(request));
        writeln!(output, "{}", serde_json::to_string(&answer.as_ref().map(Vec::len))?)?;
        output.write_all(&answer.unwrap_or_default())?;
        output.flush()?;
    }
    Ok(())
}
