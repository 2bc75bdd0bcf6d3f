//! What Android's share sheet brings. Its files are only lent, so they are copied at once.

use std::io::{self, ErrorKind};
use std::path::Path;

use baleen_extract::check_kind;
use baleen_library::Upload;
use baleen_store::{Blobs, Code, Fault, Result, blocking};
use serde::Deserialize;

use crate::{Runtime, Share};

/// As `Shares.kt` describes an intent.
#[derive(Deserialize)]
pub struct Sent {
    subject: Option<String>,
    /// Exactly as they were sent. A link is one of them.
    texts: Vec<String>,
    streams: Vec<Lent>,
}

#[derive(Deserialize)]
struct Lent {
    uri: String,
    name: String,
    /// The sender's claim, which may be missing, negative or false.
    size: Option<i64>,
}

impl Sent {
    /// `copy` writes what is at a URI to a file, and may stop once that has more bytes than it is given.
    /// A file that is refused does not hold back the rest.
    pub async fn receive<F>(self, runtime: &Runtime, copy: F) -> Share
    where
        F: Fn(&str, &Path, u64) -> Result<()> + Clone + Send + 'static,
    {
        let filled = |text: &String| !text.trim().is_empty();
        // Many apps repeat a file's name as the subject.
        let is_a_name = |subject: &String| self.streams.iter().any(|stream| stream.name == *subject);
        let mut share = Share {
            title: self.subject.filter(|subject| filled(subject) && !is_a_name(subject)),
            text: Some(self.texts.join("\n\n")).filter(filled),
            ..Share::default()
        };
        for stream in self.streams {
            match stream.keep(runtime, copy.clone()).await {
                Ok(upload) => share.uploads.push(upload),
                Err(fault) => share.refused.push(fault),
            }
        }
        if share.is_empty() {
            share.refused.push(Self::not_understood());
        }
        share
    }

    pub fn not_understood() -> Fault {
        Fault::new(Code::FileUnsupported, "The share holds no text, link or file that Baleen can take.")
    }
}

impl Lent {
    async fn keep(
        self,
        runtime: &Runtime,
        copy: impl FnOnce(&str, &Path, u64) -> Result<()> + Send + 'static,
    ) -> Result<Upload> {
        let limit = runtime.settings.get().upload_max_bytes.get();
        // A `file:` address would be opened with Baleen's own rights, and so could name its keys.
        if !self.uri.starts_with("content://") {
            return Err(self.unreadable("the other app gave its path, and not the file"));
        }
        self.admit(self.size.and_then(|size| size.try_into().ok()).unwrap_or(0), limit)?;
        // Should the process die meanwhile, the sweep of unused blobs removes it.
        let blobs = runtime.folder.join("blobs");
        let (copied, name) = blocking(move || {
            std::fs::create_dir_all(&blobs)?;
            let copied = tempfile::NamedTempFile::new_in(blobs)?.into_temp_path();
            copy(&self.uri, &copied, limit).map_err(|fault| match fault.detail {
                Some(cause) if cause.contains("ENOSPC") => io::Error::from(ErrorKind::StorageFull).into(),
                cause => self.unreadable(&cause.unwrap_or(fault.message)),
            })?;
            self.admit(copied.metadata()?.len(), limit)?;
            check_kind(&copied, &self.name)?;
            Ok((copied, self.name))
        })
        .await?;
        Ok(Upload { blob: runtime.blobs.put(tokio::fs::File::open(&copied).await?, limit).await?, name })
    }

    fn admit(&self, bytes: u64, limit: u64) -> Result<()> {
        Blobs::admit(bytes, limit).map_err(|fault| {
            let detail = format!("{} > {}", self.name, fault.detail.as_deref().unwrap_or_default());
            fault.detail(detail)
        })
    }

    fn unreadable(&self, cause: &str) -> Fault {
        let detail = format!("{}: {cause}", self.name);
        Fault::new(Code::FileUnreadable, format!("Cannot open {detail}. Share it again.")).detail(detail)
    }
}
