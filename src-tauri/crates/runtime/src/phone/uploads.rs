//! Files that the page sends in parts. Android's WebView can send only text, and copies it several times.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, Write};

use baleen_store::{Blobs, Fault, Result, blocking};
use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use serde::Deserialize;

use crate::Runtime;

/// Each is a file with no name, so nothing is left of one that is never finished.
#[derive(Default)]
pub struct Uploads(Mutex<HashMap<String, File>>);

#[derive(Deserialize)]
pub struct Part {
    /// Chosen by the page, the same for each part of a file.
    upload: String,
    offset: u64,
    base64: String,
    last: bool,
}

impl Uploads {
    /// Gives the blob after the last part. A failure ends the upload.
    pub async fn receive(&self, runtime: &Runtime, part: Part) -> Result<Option<String>> {
        let Part { upload, offset, base64, last } = part;
        let (begun, folder) = (self.0.lock().remove(&upload), runtime.folder.clone());
        let limit = runtime.settings.get().upload_max_bytes.get();
        let file = blocking(move || {
            let mut file = begun.map_or_else(|| tempfile::tempfile_in(folder.path()), Ok)?;
            if file.stream_position()? != offset {
                return Err(Fault::invalid("A part of the file is missing. Add the file again."));
            }
            let bytes =
                BASE64_STANDARD.decode(base64).map_err(|_| Fault::invalid("A part is not Base64."))?;
            Blobs::admit(offset + bytes.len() as u64, limit)?;
            file.write_all(&bytes)?;
            if last {
                file.rewind()?;
            }
            Ok(file)
        })
        .await?;
        if last {
            return runtime.blobs.put(tokio::fs::File::from_std(file), limit).await.map(Some);
        }
        self.0.lock().insert(upload, file);
        Ok(None)
    }
}
