//! What the reader shows of a PDF or an image: its pages as pictures, their words, and highlights.

mod highlights;
mod pictures;

use baleen_extract::{Job, PageSize, Piece, Recognised, Viewer};
use baleen_store::{Code, Connection, Fault, Json, Query, Result, Tx, blocking};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::citations::find_quote;
use crate::{Library, documents, passages};
use highlights::Letters;
use pictures::Pictures;

pub use baleen_extract::Rect;

const MAX_HITS: usize = 500;
const MAX_QUOTE_PAGES: u32 = 3;

#[derive(Default)]
pub(crate) struct Desk {
    viewer: Viewer,
    pictures: Pictures,
}

#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Word {
    pub text: String,
    /// Counts from 0.
    pub line: u32,
    #[serde(flatten)]
    pub rect: Rect,
}

#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Place {
    pub page: u32,
    /// One for each line.
    pub rects: Vec<Rect>,
}

#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct PageHit {
    pub page: u32,
    pub rects: Vec<Rect>,
    pub snippet: String,
}

#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Pages {
    pub pages: Vec<PageSize>,
}

/// One document, for the length of a command.
pub struct Reader {
    library: Library,
    id: String,
    content: i64,
    file: Job,
}

pub(crate) fn keep_words(tx: &Tx, content: i64, recognised: &[Recognised]) -> Result<()> {
    recognised.iter().try_for_each(|Recognised { page, pieces }| {
        tx.run("INSERT INTO recognised VALUES (?, ?, ?)", (content, page, Json(pieces))).map(drop)
    })
}

impl Library {
    pub async fn reader(&self, id: String, password: Option<String>) -> Result<Reader> {
        let library = self.clone();
        let open = move |db: &Connection| {
            let document = documents::get(db, &id)?;
            let blob =
                db.value::<Option<String>>("SELECT blob FROM documents WHERE id = ?", [&id])?.flatten();
            let name = document.name;
            let (Some(content), Some(blob)) = (document.content, blob) else {
                let unread =
                    || Fault::new(Code::Conflict, format!("\"{name}\" is still being read. Try again soon."));
                return Err(document.fault.unwrap_or_else(unread));
            };
            if !document.layout.viewable {
                let message = format!("\"{name}\" has no pages to show. Only PDFs and images do.");
                return Err(Fault::new(Code::FileUnsupported, message).detail(name));
            }
            let file = Job { path: library.0.blobs.path(&blob)?, name, password };
            Ok(Reader { library, id, content, file })
        };
        self.0.db.read(open).await
    }

    /// The first page, upright and never enlarged, with its media type.
    pub async fn picture(&self, id: &str, longest_side: u32) -> Result<(&'static str, Vec<u8>)> {
        let Reader { file, .. } = self.reader(id.to_owned(), None).await?;
        let viewer = &self.0.desk.viewer;
        let size = *viewer.sizes(&file).await?.first().ok_or_else(|| Fault::not_found("page", "1"))?;
        let scale = (longest_side as f32 / size.width.max(size.height)).min(1.0);
        let bytes = viewer.render(&file, 1, ((size.width * scale) as u32).max(1), Rect::PAGE).await?;
        Ok((if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" }, bytes))
    }

    /// What [`Reader::render`] named, while it is kept and its document remains.
    pub async fn rendered(&self, blob: &str) -> Result<Vec<u8>> {
        let gone = || Fault::not_found("picture", blob);
        let (document, bytes) = self.0.desk.pictures.get(blob).ok_or_else(gone)?;
        self.0.db.read(move |db| documents::find(db, &document)).await?.map(|_| bytes).ok_or_else(gone)
    }
}

/// Whether `blob` names a rendered picture, and not a stored file.
pub fn is_rendered(blob: &str) -> bool {
    blob.starts_with(pictures::PREFIX)
}

impl Reader {
    pub async fn pages(&self) -> Result<Pages> {
        Ok(Pages { pages: self.viewer().sizes(&self.file).await? })
    }

    /// Returns the name under which the picture can be fetched.
    pub async fn render(&self, page: u32, width: u32, region: Option<Rect>) -> Result<String> {
        let bytes = self.viewer().render(&self.file, page, width, region.unwrap_or(Rect::PAGE)).await?;
        Ok(self.library.0.desk.pictures.keep(&self.id, bytes))
    }

    pub async fn words(&self, page: u32) -> Result<Vec<Word>> {
        let mut pieces = self.pieces(page).await?;
        pieces.retain(|piece| !piece.rect.is_empty());
        let word = |pieces: &[Piece]| Word {
            text: pieces.iter().map(|piece| &*piece.text).collect(),
            line: pieces[0].line,
            rect: highlights::around(pieces),
        };
        Ok(pieces.chunk_by(|a, b| b.joined && a.line == b.line).map(word).collect())
    }

    /// Finds `quote` in the stored text, as the citation checker does, and then that text on the pages.
    /// Words that the page repeats are taken from `passage` on.
    pub async fn locate(&self, page: u32, passage: Option<u32>, quote: &str) -> Result<Vec<Place>> {
        let mut pieces = Some(self.pieces(page).await?);
        let texts = self.texts(page, page.saturating_add(MAX_QUOTE_PAGES - 1)).await?;
        let joined: String = texts.iter().map(|(_, text)| &**text).collect();
        let skipped = joined.floor_char_boundary(self.bytes_before(page, passage.unwrap_or(0)).await?);
        let Some(found) = find_quote(&joined[skipped..], quote) else { return Ok(Vec::new()) };
        let found = found.start + skipped..found.end + skipped;
        let (mut places, mut offset) = (Vec::new(), 0);
        for (number, text) in texts {
            let bytes = found.start.saturating_sub(offset)..found.end.saturating_sub(offset).min(text.len());
            offset += text.len();
            if bytes.is_empty() {
                continue;
            }
            let pieces = match pieces.take() {
                Some(pieces) if number == page => pieces,
                Some(_) => break,
                None => self.pieces(number).await?,
            };
            let rects = Letters::of(&pieces).nearest(&text[bytes.clone()], &text[..bytes.start]);
            places.extend((!rects.is_empty()).then_some(Place { page: number, rects }));
        }
        Ok(places)
    }

    /// Matches parts of words too, whatever their case, accents, spacing and hyphens.
    pub async fn find(&self, query: &str) -> Result<Vec<PageHit>> {
        // A locked file is refused whether or not anything matches.
        self.pieces(1).await?;
        let (texts, key) = (self.texts(1, u32::MAX).await?, highlights::fold(query));
        let wanted = key.clone();
        let holding = move || {
            let holds = |text: &str| !wanted.is_empty() && highlights::fold(text).contains(&wanted);
            Ok(texts.into_iter().filter(|(_, text)| holds(text)).map(|(page, _)| page).collect::<Vec<_>>())
        };
        let mut hits = Vec::new();
        for page in blocking(holding).await? {
            let pieces = self.pieces(page).await?;
            let letters = Letters::of(&pieces);
            hits.extend(letters.all(&key).take(MAX_HITS - hits.len()).map(|(rects, snippet)| PageHit {
                page,
                rects,
                snippet,
            }));
            if hits.len() == MAX_HITS {
                break;
            }
        }
        Ok(hits)
    }

    fn viewer(&self) -> &Viewer {
        &self.library.0.desk.viewer
    }

    async fn pieces(&self, page: u32) -> Result<Vec<Piece>> {
        // Asked even for a scanned page, because this checks the password and the page's number.
        let own = self.viewer().pieces(&self.file, page).await?;
        let key = (self.content, page);
        let kept = move |db: &Connection| {
            db.value("SELECT pieces FROM recognised WHERE content = ? AND page = ?", key)
        };
        Ok(self.library.0.db.read(kept).await?.map_or(own, |Json(pieces)| pieces))
    }

    /// The stored text of each of these pages that has any.
    async fn texts(&self, first: u32, last: u32) -> Result<Vec<(u32, String)>> {
        const SELECT: &str =
            "SELECT page, text FROM passages WHERE id BETWEEN ? AND ? AND page BETWEEN ? AND ? ORDER BY id";
        let rows = passages::rows_of(self.content);
        let read = move |db: &Connection| {
            let passages = db
                .all(SELECT, (rows.start(), rows.end(), first, last), |row| <(u32, String)>::try_from(row))?;
            let pages = passages.chunk_by(|a, b| a.0 == b.0);
            Ok(pages.map(|page| (page[0].0, page.iter().map(|(_, text)| &**text).collect())).collect())
        };
        self.library.0.db.read(read).await
    }

    async fn bytes_before(&self, page: u32, passage: u32) -> Result<usize> {
        const SELECT: &str =
            "SELECT coalesce(sum(octet_length(text)), 0) FROM passages WHERE id >= ? AND id < ? AND page = ?";
        let [first, end] = [0, passage].map(|number| passages::row_id(self.content, number));
        let bytes = self.library.0.db.read(move |db| db.value::<u32>(SELECT, (first, end, page))).await?;
        Ok(bytes.unwrap_or(0) as usize)
    }
}
