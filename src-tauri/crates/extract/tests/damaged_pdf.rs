//! Pages whose drawing instructions are corrupt or cut short.

mod support;

use std::io::Write;

use baleen_store::Code;
use baleen_testkit::pdf::{self, Page};
use flate2::write::ZlibEncoder;
use lopdf::{Document, Object, Stream, dictionary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::{read, text};

fn instructions() -> Vec<u8> {
    let lines: String = (0..40).map(|line| format!("(Whale {} \\(blue\\).) Tj T*\n", line * 7919)).collect();
    format!("BT /F1 11 Tf 14 TL 56 786 Td {lines}ET").into_bytes()
}

fn packed(content: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

fn flate(bytes: &[u8]) -> Stream {
    Stream::new(dictionary! { "Filter" => "FlateDecode" }, bytes.into())
}

fn bare(bytes: &[u8]) -> Stream {
    Stream::new(dictionary! {}, bytes.into())
}

/// The pages `before`, and then one with this content.
fn document(before: &[Page], content: impl Into<Object>) -> Document {
    let mut document = pdf::document(&[before, &[Page::Blank]].concat());
    let id = document.get_page_contents(document.page_iter().last().unwrap())[0];
    document.set_object(id, content);
    document
}

fn unread(content: impl Into<Object>) -> Vec<u32> {
    read("a.pdf", &pdf::save(document(&[Page::Text("Sound.")], content)), None).unwrap().unread_pages
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_page_is_named_wherever_its_stream_is_cut_or_changed(place in 0.05..0.95) {
        let (mut plain, mut small) = (instructions(), packed(&instructions()));
        let [in_plain, in_small] = [&plain, &small].map(|bytes| (bytes.len() as f64 * place) as usize);
        prop_assert_eq!(unread(bare(&plain[..in_plain])), [2]);
        prop_assert_eq!(unread(flate(&small[..in_small])), [2]);
        small[in_small] ^= 0x55;
        prop_assert_eq!(unread(flate(&small)), [2]);
        plain[in_plain..in_plain + 40].fill(0);
        prop_assert_eq!(unread(bare(&plain)), [2]);
    }
}

#[test]
fn what_is_left_of_a_page_is_kept_and_said_to_be_a_part() {
    let cut = document(&[], bare(b"BT /F1 11 Tf 56 786 Td (Pay 15.) Tj (Unless"));
    for (file, password) in [(pdf::save(cut.clone()), None), (pdf::lock(cut, "krill"), Some("krill"))] {
        assert_eq!(
            read("a.pdf", &file, password).unwrap().to_markdown(),
            "<!-- page 1 -->\n\nPay 15.\n\n<!-- page 1 was not fully read -->\n"
        );
    }
}

#[test]
fn a_lost_stream_or_a_broken_form_is_damage_too() {
    assert_eq!(unread(dictionary! { "Length" => 9 }), [2]);
    let mut document = document(&[Page::Text("Sound.")], bare(b"/Body Do"));
    let mut form = flate(&packed(&instructions())[..150]);
    form.dict.set("Subtype", "Form");
    let (form, page) = (document.add_object(form), document.page_iter().last().unwrap());
    let resources = dictionary! { "XObject" => dictionary! { "Body" => form } };
    document.get_dictionary_mut(page).unwrap().set("Resources", resources);
    assert_eq!(read("a.pdf", &pdf::save(document), None).unwrap().unread_pages, [2]);
}

#[test]
fn a_broken_font_spoils_only_the_pages_that_use_it() {
    let mut document = pdf::document(&[Page::Text("Sound."), Page::Text("须鲸")]);
    let mut streams = document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok());
    let map = streams.find(|stream| stream.content.starts_with(b"begincmap")).unwrap();
    let mut small = packed(&map.content);
    *small.last_mut().unwrap() ^= 1;
    *map = flate(&small);
    assert_eq!(read("a.pdf", &pdf::save(document), None).unwrap().unread_pages, [2]);
}

#[test]
fn a_file_with_nothing_left_fails_as_damaged_and_not_as_blank() {
    let fault = read("a.pdf", &pdf::save(document(&[], flate(&[0xa5; 200]))), None).unwrap_err();
    assert!(fault.code == Code::FileUnreadable && fault.message.contains("corrupt or cut short"), "{fault}");
}

#[test]
fn a_writers_habits_are_not_damage() {
    let small = packed(&instructions());
    let picture = b"% (\xff\nBI /W 8 /H 1 /BPC 8 /CS /G ID (\xff EI \xfe) EI\n";
    for content in [
        flate(&small[..small.len() - 4]),
        flate(&[&small[..], b"\r\n"].concat()),
        flate(b""),
        bare(&[&picture[..], &instructions(), &[0; 40]].concat()),
    ] {
        assert_eq!(unread(content), [0; 0]);
    }
    assert!(text("a.pdf", &pdf::save(document(&[], flate(&small)))).ends_with("Whale 308841 (blue)."));
}
