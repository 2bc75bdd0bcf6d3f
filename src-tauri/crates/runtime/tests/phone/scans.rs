use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, process};

use baleen_extract::{SeenWord, extract, parse_in_app};
use baleen_store::{Code, Fault, Result};
use image::{GrayImage, ImageFormat};
use serde_json::json;
use tempfile::TempDir;

use crate::Phone;

/// A picture's shade tells the stand-in for ML Kit what to do with it.
const READ: u8 = 250;
const FAIL: u8 = 200;
const PANIC: u8 = 150;
const DIE: u8 = 100;
const CHILD_FOLDER: &str = "BALEEN_TEST_SCAN_FOLDER";

fn engine(frame: &[u8], width: u32, height: u32) -> Result<Vec<SeenWord>> {
    let (grey, colour) = frame.split_at((width * height) as usize);
    assert!(width.is_multiple_of(2) && height.is_multiple_of(2), "NV21 has even sides");
    assert!(width.min(height) >= 32, "ML Kit reads nothing smaller");
    assert_eq!(colour, vec![128; grey.len() / 2]);
    let (across, down) = (width as f32 / 10.0, height as f32 / 10.0);
    let word = |block: u32, line: u32, [left, top, right]: [f32; 3], text: &str| {
        let edges = [left * across, top * down, right * across, (top + 1.0) * down];
        json!({"block": block, "line": line, "edges": edges, "text": text})
    };
    match grey[0] {
        READ => Ok(serde_json::from_value(json!([
            word(0, 0, [1.0, 1.0, 3.0], "Blue"),
            word(0, 0, [4.0, 1.0, 9.0], "whales"),
            word(0, 1, [-1.0, 2.0, 2.0], "eat\tkrill."),
            word(1, 0, [1.0, 5.0, 3.0], "蓝鲸"),
            word(1, 0, [3.0, 5.0, 6.0], "吃磷虾。"),
        ]))?),
        FAIL => Err(Fault::internal("MlKitException")),
        DIE => process::exit(9),
        _ => panic!("as asked"),
    }
}

fn picture(shade: u8) -> Vec<u8> {
    picture_of(31, 21, shade)
}

fn picture_of(width: u32, height: u32, shade: u8) -> Vec<u8> {
    let mut png = Vec::new();
    GrayImage::from_pixel(width, height, [shade].into())
        .write_to(&mut Cursor::new(&mut png), ImageFormat::Png)
        .unwrap();
    png
}

async fn phone() -> Phone {
    parse_in_app(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("marks-{}", process::id())), engine);
    Phone::start(json!({})).await
}

#[tokio::test]
async fn what_the_device_reads_is_found_and_has_its_place_on_the_page() {
    let phone = phone().await;
    let document = phone.add("scan.png", &picture(READ)).await;
    let hits = phone.call("documents.search", json!({"query": "磷虾"})).await;
    assert_eq!(hits["hits"][0]["text"], "Blue whales eat krill.\n\n蓝鲸吃磷虾。");

    let words = phone.call("documents.words", json!({"id": document["id"], "page": 1})).await;
    let tenths = |word: usize| {
        let rect = &words["words"][word];
        ["x", "y", "width", "height"].map(|side| (rect[side].as_f64().unwrap() * 10.0).round() as u8)
    };
    assert_eq!(words["words"][1]["text"], "whales");
    assert_eq!(tenths(1), [4, 1, 5, 1]);
    assert_eq!(tenths(2), [0, 2, 2, 1], "a box is cut at the page's edge");
}

#[tokio::test]
async fn a_picture_of_one_low_line_is_read() {
    let document = phone().await.add("line.png", &picture_of(300, 12, READ)).await;
    assert_eq!((&document["state"], &document["unread_pages"]), (&json!("ready"), &json!([])));
}

#[tokio::test]
async fn a_scan_that_the_device_fails_on_is_kept_as_unread() {
    let phone = phone().await;
    for shade in [FAIL, PANIC] {
        let document = phone.add(&format!("{shade}.png"), &picture(shade)).await;
        assert_eq!((&document["state"], &document["unread_pages"]), (&json!("ready"), &json!([1])));
    }
}

/// Starts itself again, as the app that dies.
#[tokio::test]
async fn a_file_that_ends_the_app_twice_is_refused_and_can_then_be_tried_again() {
    const REFUSED: i32 = 7;
    if let Some(folder) = env::var_os(CHILD_FOLDER).map(PathBuf::from) {
        parse_in_app(folder.join("marks"), engine);
        let outcome = extract(&folder.join("blob"), "scan.png", None).await;
        let refused = outcome.is_err_and(|fault| fault.code == Code::FileUnreadable);
        process::exit(if refused { REFUSED } else { 0 });
    }
    let folder = TempDir::new().unwrap();
    let start = |shade| {
        std::fs::write(folder.path().join("blob"), picture(shade)).unwrap();
        let mut app = Command::new(env::current_exe().unwrap());
        app.arg("a_file_that_ends_the_app_twice").env(CHILD_FOLDER, folder.path());
        app.output().unwrap().status.code().unwrap()
    };
    assert_eq!([DIE, DIE, DIE, DIE, READ, DIE, DIE].map(start), [9, 9, REFUSED, 9, 0, 9, 9]);
}
