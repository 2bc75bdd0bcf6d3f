//! Finds the pages whose drawing instructions or fonts are corrupt or cut short. PDFium reads those as
//! far as it can, and does not say that it stopped.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream};

use super::operators;

/// A larger stream is judged no further.
const MAX_STREAM_BYTES: usize = 64 << 20;
/// Some writers flush their compressor, and never finish it.
const FLUSHED: &[u8] = &[0, 0, 0xff, 0xff];
const FONT_PARTS: &str = "ToUnicode Encoding DescendantFonts FontDescriptor FontFile FontFile2 FontFile3";
/// From a font, by way of its list of descendants, one of them and its descriptor, to its file.
const MAX_FONT_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Health {
    Sound,
    Broken,
    /// None of the page's instructions were found, though PDFium looks harder.
    Missing,
}

/// The numbers of the damaged ones among the `opened` pages, which come with whether they show anything.
pub(super) fn pages(health: &[Health], opened: &[(u32, bool)], count: u32) -> Vec<u32> {
    let is_damaged = |at: usize, number: u32, shows: bool| {
        // lopdf leaves out a page that is lost, where PDFium keeps its number.
        let at = if health.len() < count as usize { at } else { number as usize - 1 };
        health.get(at).is_some_and(|&own| own == Health::Broken || own == Health::Missing && !shows)
    };
    let damaged = opened.iter().enumerate().filter(|&(at, &(number, shows))| is_damaged(at, number, shows));
    damaged.map(|(_, &(number, _))| number).collect()
}

/// That of each page, in order.
pub(super) fn health(document: &Document) -> Vec<Health> {
    let mut check = Check { document, sound_forms: HashSet::new(), font_parts: HashMap::new() };
    document.page_iter().map(|page| check.page(page)).collect()
}

struct Check<'a> {
    document: &'a Document,
    /// One form, such as a letterhead, may be drawn on every page.
    sound_forms: HashSet<ObjectId>,
    /// Whether each is sound.
    font_parts: HashMap<ObjectId, bool>,
}

enum Unusable {
    Corrupt,
    /// Too large, or in a filter that only PDFium knows.
    Unjudged,
}

impl<'a> Check<'a> {
    fn page(&mut self, page: ObjectId) -> Health {
        let document = self.document;
        let ids = document.get_page_contents(page);
        let streams: Vec<_> =
            ids.iter().filter_map(|&id| document.get_object(id).ok()?.as_stream().ok()).collect();
        let contents = document.get_dictionary(page).and_then(|page| page.get_deref(b"Contents", document));
        if streams.len() < ids.len() || contents.is_ok_and(|contents| contents.as_dict().is_ok()) {
            return if streams.is_empty() { Health::Missing } else { Health::Broken };
        }
        let (own, inherited) = document.get_page_resources(page).unwrap_or_default();
        let resources = own.or_else(|| document.get_dictionary(*inherited.first()?).ok());
        let mut forms = HashSet::new();
        let mut pending = vec![(streams, resources)];
        while let Some((streams, resources)) = pending.pop() {
            let Some(drawn) = self.drawn_by(&streams, resources) else { return Health::Broken };
            for (id, form) in drawn {
                if !self.sound_forms.contains(&id) && forms.insert(id) {
                    let own = document.get_dict_in_dict(&form.dict, b"Resources").ok();
                    pending.push((vec![form], own.or(resources)));
                }
            }
        }
        self.sound_forms.extend(forms);
        Health::Sound
    }

    /// The forms that the streams draw. `None` if they are damaged, or use what is broken or lost.
    fn drawn_by(
        &mut self,
        streams: &[&Stream],
        resources: Option<&'a Dictionary>,
    ) -> Option<Vec<(ObjectId, &'a Stream)>> {
        // An instruction may go on in the next stream.
        let mut content = Vec::new();
        for stream in streams {
            match unpack(stream) {
                Ok(bytes) if content.len() <= MAX_STREAM_BYTES => content.extend_from_slice(&bytes),
                Ok(_) | Err(Unusable::Unjudged) => return Some(Vec::new()),
                Err(Unusable::Corrupt) => return None,
            }
            content.push(b'\n');
        }
        let (document, mut forms) = (self.document, Vec::new());
        for (kind, name) in operators::resources_used(&content)? {
            let all = resources.and_then(|all| document.get_dict_in_dict(all, kind.as_bytes()).ok());
            let Some(link) = all.and_then(|all| all.get(name).ok()) else { continue };
            match document.dereference(link).ok()? {
                (Some(id), Object::Stream(form)) if form.dict.get(b"Subtype").is_ok_and(is_form) => {
                    forms.push((id, form))
                }
                (_, Object::Dictionary(_)) => self.is_font_sound(link, MAX_FONT_DEPTH).then_some(())?,
                _ => {}
            }
        }
        Some(forms)
    }

    /// With a broken font PDFium drops characters, or gives wrong ones.
    fn is_font_sound(&mut self, link: &Object, depth: usize) -> bool {
        let Ok((id, part)) = self.document.dereference(link) else { return false };
        if let Some(&known) = id.and_then(|id| self.font_parts.get(&id)) {
            return known;
        }
        let is_sound = match part {
            Object::Stream(stream) => !matches!(unpack(stream), Err(Unusable::Corrupt)),
            _ if depth == 0 => true,
            Object::Array(parts) => parts.iter().all(|part| self.is_font_sound(part, depth - 1)),
            Object::Dictionary(font) => {
                // A font may also draw each glyph with a stream of its own.
                let glyphs = self.document.get_dict_in_dict(font, b"CharProcs").into_iter().flatten();
                let parts = FONT_PARTS.split(' ').filter_map(|key| font.get(key.as_bytes()).ok());
                parts.chain(glyphs.map(|(_, glyph)| glyph)).all(|part| self.is_font_sound(part, depth - 1))
            }
            _ => true,
        };
        self.font_parts.extend(id.map(|id| (id, is_sound)));
        is_sound
    }
}

fn is_form(kind: &Object) -> bool {
    kind.as_name().is_ok_and(|name| name == b"Form")
}

fn unpack(stream: &Stream) -> Result<Cow<'_, [u8]>, Unusable> {
    match &stream.filters().unwrap_or_default()[..] {
        [] => Ok(Cow::Borrowed(&stream.content)),
        // lopdf's own inflating passes over errors too.
        [outer @ .., b"FlateDecode" | b"Fl"] if !stream.dict.has(b"DecodeParms") => match outer {
            [] => inflate(&stream.content).map(Cow::Owned),
            _ => {
                let mut armoured = stream.clone();
                armoured
                    .dict
                    .set("Filter", outer.iter().map(|name| Object::Name(name.to_vec())).collect::<Vec<_>>());
                inflate(&decode(&armoured)?).map(Cow::Owned)
            }
        },
        _ => decode(stream).map(Cow::Owned),
    }
}

fn decode(stream: &Stream) -> Result<Vec<u8>, Unusable> {
    stream.get_plain_content_with_limit(MAX_STREAM_BYTES).map_err(|error| match error {
        lopdf::Error::Unimplemented(_)
        | lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. }) => Unusable::Unjudged,
        _ => Unusable::Corrupt,
    })
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>, Unusable> {
    let mut content = Vec::new();
    let lacks_only_its_end = || {
        let data = DeflateDecoder::new(packed.get(2..).unwrap_or_default());
        packed.trim_ascii().is_empty()
            || packed.ends_with(FLUSHED)
            || std::io::copy(&mut data.take(MAX_STREAM_BYTES as u64), &mut std::io::sink()).is_ok()
    };
    match ZlibDecoder::new(packed).take(MAX_STREAM_BYTES as u64).read_to_end(&mut content) {
        Ok(MAX_STREAM_BYTES) => Err(Unusable::Unjudged),
        Ok(_) => Ok(content),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof && lacks_only_its_end() => Ok(content),
        Err(_) => Err(Unusable::Corrupt),
    }
}
