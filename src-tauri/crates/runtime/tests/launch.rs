use std::ffi::OsString;
use std::path::PathBuf;

use baleen_runtime::Launch;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use url::Url;

fn parse(arguments: &[&str]) -> baleen_store::Result<Launch> {
    Launch::parse(arguments.iter().map(OsString::from))
}

#[test]
fn options_are_told_from_files() {
    let launch = parse(&["a.pdf", "--hidden", "-psn_0_1", "", "--data-dir", "d", "--", "--hidden"]).unwrap();
    let files = vec!["a.pdf".into(), "--hidden".into()];
    assert_eq!(launch, Launch { hidden: true, data_dir: Some("d".into()), files });
    assert!(parse(&["--data-dir"]).unwrap_err().message.contains("needs a folder"));
    assert!(parse(&["--hiden"]).unwrap_err().message.contains("no option --hiden"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_file_arrives_unchanged_as_a_path_or_as_a_url(name in "[a鲸%#&+=2 -]{0,12}z") {
        let path: PathBuf = std::env::temp_dir().join(name);
        let url = Url::from_file_path(&path).unwrap();
        let launch = parse(&[path.to_str().unwrap(), url.as_str()]).unwrap();
        prop_assert_eq!(launch.files, [path.clone(), path]);
    }
}
