//! A parser's process made by copying this one. Starting the program afresh takes longer than reading
//! most files.

use std::io::{self, pipe};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{self, ExitStatus};
use std::{fs, panic};

use rustix::process::{Pid, WaitOptions, waitpid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use tokio::net::unix::pipe::{Receiver, Sender};

pub(crate) struct Forked(Pid);

impl Forked {
    /// Runs `work` in a copy, and gives its standard input and output. `None` if this process has other
    /// threads, whose locks a copy would never see released.
    pub fn start(work: impl FnOnce() -> io::Result<()>) -> io::Result<Option<(Self, Sender, Receiver)>> {
        // The folder has a link for each thread, besides its own two.
        if !fs::metadata("/proc/self/task").is_ok_and(|threads| threads.nlink() == 3) {
            return Ok(None);
        }
        let ((their_input, input), (output, their_output)) = (pipe()?, pipe()?);
        #[expect(unsafe_code, reason = "this has just been found to be the only thread")]
        let id = unsafe { libc::fork() };
        if id < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(id) = Pid::from_raw(id) else {
            drop((input, output));
            let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
                dup2_stdin(their_input)?;
                dup2_stdout(their_output)?;
                dup2_stderr(fs::File::options().write(true).open("/dev/null")?)?;
                work()
            }));
            process::exit((!matches!(outcome, Ok(Ok(())))).into())
        };
        Ok(Some((Self(id), Sender::from_owned_fd(input.into())?, Receiver::from_owned_fd(output.into())?)))
    }

    /// Blocks, so call it once the output has ended.
    pub fn wait(self) -> io::Result<ExitStatus> {
        let (_, status) = waitpid(Some(self.0), WaitOptions::empty())?.ok_or(io::ErrorKind::NotFound)?;
        Ok(ExitStatus::from_raw(status.as_raw()))
    }
}
