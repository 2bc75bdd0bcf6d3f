use baleen_extract::{Extracted, extract};
use baleen_store::Result;

/// Reads `bytes` from a file with no extension, as the library stores it.
pub fn read(name: &str, bytes: &[u8], password: Option<&str>) -> Result<Extracted> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blob");
    std::fs::write(&path, bytes).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(extract(&path, name, password))
}

/// The text of a file that has one section.
pub fn text(name: &str, bytes: &[u8]) -> String {
    let mut sections = read(name, bytes, None).unwrap().sections;
    assert_eq!(sections.len(), 1);
    sections.remove(0).text
}
