//! Runs the parsers in a child process, so that a file which crashes or hangs one costs only that file.
//!
//! The child is this same executable. It reads a password from one line of standard input, and writes a
//! line of JSON for each part, or for a fault.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::{self, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, thread};

use baleen_store::{Code, Fault, Result};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::time::timeout;

use crate::{Extracted, Job, MAX_TEXT_BYTES, Part, faults, in_app, parse, viewer};

const WORKER_FLAG: &str = "--parse-file";
/// For each part, so that a long document is not mistaken for a hang.
const PART_TIME: Duration = Duration::from_secs(30);
const MAX_MEMORY_BYTES: usize = 2 << 30;
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(20);
const PIPE_BYTES: usize = 64 << 10;
const OUT_OF_MEMORY_EXIT: i32 = 86;

static CAN_BE_WORKER: AtomicBool = AtomicBool::new(false);

/// Call first in `main`. If this process was started as the parser, it parses and exits.
///
/// In a program that never calls this, such as a test harness, files are parsed in the same process.
pub fn serve_if_worker() {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match &arguments[..] {
        [flag, path, name] if flag == WORKER_FLAG => {
            let served = serve(path.into(), name.to_string_lossy().into_owned());
            process::exit(served.is_err().into())
        }
        [flag] if flag == viewer::FLAG => process::exit(viewer::serve().is_err().into()),
        _ => CAN_BE_WORKER.store(true, Ordering::Relaxed),
    }
}

fn serve(path: PathBuf, name: String) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let job = Job { path, name, password: serde_json::from_str(&line)? };
    thread::spawn(exit_with_parent);
    thread::spawn(exit_above_memory_cap);
    let mut output = BufWriter::with_capacity(PIPE_BYTES, io::stdout().lock());
    let mut send = |message: Result<Part>| {
        serde_json::to_writer(&mut output, &message)?;
        writeln!(output)?;
        output.flush()
    };
    parse(&job, &mut |part| Ok(send(Ok(part))?)).or_else(|fault| send(Err(fault)))
}

/// The parent keeps the pipe open, so it closes even if the parent is killed.
fn exit_with_parent() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    process::exit(1);
}

/// Polls, because only Linux would enforce a resource limit.
pub(crate) fn exit_above_memory_cap() {
    while memory_stats::memory_stats().is_none_or(|used| used.physical_mem <= MAX_MEMORY_BYTES) {
        thread::sleep(MEMORY_CHECK_INTERVAL);
    }
    process::exit(OUT_OF_MEMORY_EXIT);
}

pub(crate) fn is_available() -> bool {
    CAN_BE_WORKER.load(Ordering::Relaxed)
}

pub(crate) async fn read(job: Job) -> Result<Extracted> {
    if is_available() { read_in_child(&job).await } else { in_app::read(job).await }
}

async fn read_in_child(job: &Job) -> Result<Extracted> {
    let mut child = command(job).and_then(|mut command| command.spawn()).map_err(not_started)?;
    let input = child.stdin.take().expect("standard input is piped");
    let output = child.stdout.take().expect("standard output is piped");
    collect(job, input, output, child.wait()).await
}

/// As [`read`], but sooner in a program that has one thread and holds no lock that a child would keep.
pub(crate) async fn read_alone(job: Job) -> Result<Extracted> {
    #[cfg(target_os = "linux")]
    if let Some((copy, input, output)) =
        crate::fork::Forked::start(|| serve(job.path.clone(), job.name.clone())).map_err(not_started)?
    {
        return collect(&job, input, output, async { copy.wait() }).await;
    }
    read(job).await
}

fn not_started(error: io::Error) -> Fault {
    Fault::internal(format!("the parser could not be started ({error})"))
}

/// The child ends when `input` is dropped.
async fn collect(
    job: &Job,
    mut input: impl AsyncWrite + Unpin,
    output: impl AsyncRead + Unpin,
    exit: impl Future<Output = io::Result<ExitStatus>>,
) -> Result<Extracted> {
    let mut lines = BufReader::with_capacity(PIPE_BYTES, output).lines();
    // A child that cannot take this has died, which its exit status tells below.
    let _ = input.write_all(format!("{}\n", serde_json::to_string(&job.password)?).as_bytes()).await;

    let mut extracted = Extracted::default();
    let mut received = 0;
    let failed = |how: &str, so_far: &Extracted| {
        let place = so_far.pages.map(|read| format!(" on page {}", read + 1)).unwrap_or_default();
        faults::damaged(&job.name, &format!("the parser {how}{place}"))
    };
    // Most kinds of file come back in one part, however large they are.
    let megabytes = tokio::fs::metadata(&job.path).await.map_or(0, |file| file.len() >> 20);
    let mut patience = PART_TIME + Duration::from_secs(megabytes);
    loop {
        let line = timeout(std::mem::replace(&mut patience, PART_TIME), lines.next_line())
            .await
            .map_err(|_| failed("hung", &extracted))?;
        let Ok(Some(line)) = line else { break };
        received += line.len() as u64;
        if received > MAX_TEXT_BYTES {
            return Err(faults::too_large(&job.name));
        }
        let message: Result<Part> = serde_json::from_str(&line).map_err(|_| failed("crashed", &extracted))?;
        extracted.receive(message?);
    }
    match exit.await.map_err(Fault::internal)?.code() {
        Some(0) => Ok(extracted),
        Some(OUT_OF_MEMORY_EXIT) => {
            let limit = MAX_MEMORY_BYTES >> 30;
            let predicate =
                format!("needs more than {limit} GiB of memory to read. Split it into smaller files.");
            Err(faults::about(&job.name, Code::TooLarge, &predicate))
        }
        _ => Err(failed("crashed", &extracted)),
    }
}

fn command(job: &Job) -> io::Result<Command> {
    let mut command = this_program()?;
    command.arg(WORKER_FLAG).arg(&job.path).arg(job.name.replace('\0', ""));
    Ok(command)
}

pub(crate) fn this_program() -> io::Result<Command> {
    // After an upgrade replaces the executable, only this link still leads to it.
    let executable = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    let mut command = Command::new(executable);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    // Ctrl-C goes to the whole group, and would pass for a crash. The child ends with its parent anyway.
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    hide_console(command.as_std_mut());
    Ok(command)
}

#[cfg(windows)]
pub(crate) fn hide_console(command: &mut process::Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}
