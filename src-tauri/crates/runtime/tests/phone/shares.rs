use std::fs;
use std::path::Path;

use baleen_runtime::Share;
use baleen_runtime::phone::Sent;
use baleen_store::{Code, Fault, Result};
use serde_json::{Value, json};

use crate::Phone;

const LIMIT: usize = 1000;

/// Plays the apps that lend files.
fn copy(uri: &str, to: &Path, max_bytes: u64) -> Result<()> {
    let content = match uri {
        "content://notes/1" => "蓝鲸 eat krill.".into(),
        "content://notes/full" => vec![b'a'; LIMIT],
        "content://notes/endless" => vec![b'a'; max_bytes as usize + 1],
        "content://music/1" => b"ID3\x04\0\0\0\0\0\0\xff\xfb\x90\0".to_vec(),
        "content://notes/gone" => {
            return Err(Fault::internal("java.lang.SecurityException: Permission Denial"));
        }
        "content://notes/no-room" => {
            return Err(Fault::internal("java.io.IOException: write failed: ENOSPC"));
        }
        _ => panic!("{uri} must not be opened"),
    };
    Ok(fs::write(to, content)?)
}

async fn share(phone: &Phone, intent: Value) -> Share {
    serde_json::from_value::<Sent>(intent).unwrap().receive(&phone.runtime, copy).await
}

#[tokio::test]
async fn text_arrives_exactly_as_it_was_sent() {
    let phone = Phone::start(json!({})).await;
    for text in ["Note: milk", "HTTP://Example.com/a b?q=%zz#蓝", "  indented\r\n\ttext 🐋\0", "100% + more"]
    {
        let share = share(&phone, json!({"subject": "A title", "texts": [text], "streams": []})).await;
        assert_eq!(
            share,
            Share { title: Some("A title".into()), text: Some(text.into()), ..Share::default() }
        );
    }
}

#[tokio::test]
async fn each_file_is_kept_or_refused_by_itself() {
    let phone = Phone::start(json!({"upload_max_bytes": LIMIT})).await;
    let streams = json!([
        {"uri": "content://notes/1", "name": "笔记.txt", "size": -1},
        {"uri": "file:///data/user/0/app.baleen.workspace/files/data/secrets.json", "name": "path.txt"},
        {"uri": "content://notes/unopened", "name": "declared.txt", "size": LIMIT + 1},
        {"uri": "content://notes/endless", "name": "undeclared.txt", "size": 5},
        {"uri": "content://music/1", "name": "song.mp3"},
        {"uri": "content://notes/gone", "name": "gone.txt"},
        {"uri": "content://notes/full", "name": "full.txt", "size": LIMIT},
        {"uri": "content://notes/no-room", "name": "no-room.txt"},
    ]);
    let share = share(&phone, json!({"subject": "笔记.txt", "texts": [], "streams": streams})).await;

    assert_eq!((&share.title, &share.text), (&None, &None));
    let kept: Vec<_> =
        share.uploads.iter().map(|upload| (&*upload.name, phone.stored(&upload.blob))).collect();
    assert_eq!(kept, [("笔记.txt", "蓝鲸 eat krill.".into()), ("full.txt", vec![b'a'; LIMIT])]);
    assert_eq!(fs::read_dir(phone.runtime.folder.join("blobs")).unwrap().count(), 2, "nothing else is left");
    let refusals = [
        (Code::FileUnreadable, "path.txt"),
        (Code::TooLarge, "declared.txt"),
        (Code::TooLarge, "undeclared.txt"),
        (Code::FileUnsupported, "song.mp3"),
        (Code::FileUnreadable, "gone.txt"),
        (Code::Storage, ""),
    ];
    assert_eq!(share.refused.len(), refusals.len());
    for (fault, (code, name)) in share.refused.iter().zip(refusals) {
        assert!(fault.code == code && fault.detail.as_ref().unwrap().starts_with(name), "{fault:?}");
    }

    let added = phone.call("documents.add", json!({"uploads": share.uploads})).await;
    phone.finish(&added["run"]).await;
    assert_eq!(
        phone.call("documents.search", json!({"query": "krill"})).await["hits"][0]["name"],
        "笔记.txt"
    );
}

#[tokio::test]
async fn a_share_of_nothing_is_refused_with_a_message() {
    let phone = Phone::start(json!({})).await;
    let share = share(&phone, json!({"texts": [" "], "streams": []})).await;
    assert_eq!(share, Share { refused: vec![Sent::not_understood()], ..Share::default() });
}
