use std::fs::{File, TryLockError};

/// As [`File::try_lock`], which Rust's standard library leaves unsupported on Android.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    cfg_select! {
        target_os = "android" => {
            use rustix::fs::{FlockOperation, flock};
            flock(file, FlockOperation::NonBlockingLockExclusive).map_err(|error| match error {
                rustix::io::Errno::WOULDBLOCK => TryLockError::WouldBlock,
                error => TryLockError::Error(error.into()),
            })
        }
        _ => file.try_lock(),
    }
}
