use baleen_store::keywords::{Keywords, index_text};
use baleen_store::{Connection, Query};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn ranked(texts: &[String], query: &str) -> Vec<(i64, f64)> {
    let db = Connection::open_in_memory().unwrap();
    db.execute_batch("CREATE VIRTUAL TABLE t USING fts5(terms, tokenize = 'ascii')").unwrap();
    for (row, text) in texts.iter().enumerate() {
        db.run("INSERT INTO t (rowid, terms) VALUES (?, ?)", (row as i64, index_text(text))).unwrap();
    }
    Keywords::parse(query).rank(&db, "t", 0..=i64::MAX).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_finds_itself_and_nothing_is_syntax(text in "\\PC{0,40}") {
        let texts = [format!("{text} kelp")];
        prop_assert_eq!(ranked(&texts, &text).len(), usize::from(!index_text(&text).is_empty()));
        let keywords = Keywords::parse(&text);
        prop_assert!(keywords.find(&text).iter().all(|bytes| text.get(bytes.clone()).is_some()));
    }

    #[test]
    fn every_stretch_of_chinese_is_found_and_marked(before in "[海水，]{0,5}", word in "[发票报销]{1,4}", after in "[鲸鱼。]{0,5}") {
        let texts = [format!("{before}{word}{after}")];
        prop_assert_eq!(ranked(&texts, &word).len(), 1);
        let found = Keywords::parse(&word).find(&texts[0]);
        prop_assert_eq!(found.into_iter().map(|bytes| &texts[0][bytes]).collect::<Vec<_>>(), [&word]);
    }

    #[test]
    fn scores_are_bm25_with_lucenes_weights(texts in vec("([xyz] ){1,9}", 1..8)) {
        let length = |text: &String| text.len() as f64 / 2.0;
        let (total, average) = (texts.len() as f64, texts.iter().map(length).sum::<f64>() / texts.len() as f64);
        for (row, score) in ranked(&texts, "x y") {
            let text = &texts[row as usize];
            let part = |term: char| {
                let (holding, count) = (texts.iter().filter(|text| text.contains(term)).count() as f64, text.matches(term).count() as f64);
                ((total - holding + 0.5) / (holding + 0.5)).ln_1p() * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length(text) / average))
            };
            prop_assert!((score - part('x') - part('y')).abs() < 1e-9);
        }
    }
}
