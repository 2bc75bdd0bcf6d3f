use baleen_runtime::phone::Uploads;
use baleen_store::{Code, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::Phone;

async fn sender() -> impl AsyncFn(&str, usize, &[u8], bool) -> Result<Option<Vec<u8>>> {
    let (phone, uploads) = (Phone::start(json!({"upload_max_bytes": 256})).await, Uploads::default());
    async move |upload, offset, bytes, last| {
        let part = json!({"upload": upload, "offset": offset, "base64": BASE64_STANDARD.encode(bytes), "last": last});
        let blob = uploads.receive(&phone.runtime, serde_json::from_value(part)?).await?;
        Ok(blob.map(|blob| phone.stored(&blob)))
    }
}

#[tokio::test]
async fn two_files_at_once_arrive_whole_however_they_are_cut() {
    let send = sender().await;
    let files: [Vec<u8>; 2] = [(0..=255).collect(), (0..=255).rev().collect()];
    for size in [7, 128, 255, 256] {
        for offset in (0..256).step_by(size) {
            let end = 256.min(offset + size);
            for (name, file) in ["up", "down"].into_iter().zip(&files) {
                let stored = send(name, offset, &file[offset..end], end == 256).await.unwrap();
                assert_eq!(stored.as_ref(), (end == 256).then_some(file));
            }
        }
    }
}

#[tokio::test]
async fn a_file_with_a_gap_or_over_the_limit_is_not_stored() {
    let send = sender().await;
    send("gap", 0, b"abc", false).await.unwrap();
    assert_eq!(send("gap", 6, b"ghi", true).await.unwrap_err().code, Code::InvalidInput);
    send("large", 0, &[0; 200], false).await.unwrap();
    assert_eq!(send("large", 200, &[0; 57], false).await.unwrap_err().code, Code::TooLarge);
    assert_eq!(send("large", 200, &[0], true).await.unwrap_err().code, Code::InvalidInput);
}
