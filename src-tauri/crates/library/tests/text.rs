use baleen_library::citations::{claims, find_quote, may_become_footnote};
use baleen_library::passages::{MAX_BYTES, split};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn layout_may_differ() {
    for (source, quote, found) in [
        ("The ﬁrst  Whale\nsurfaced.", "first whale surfaced.", "ﬁrst  Whale\nsurfaced"),
        ("a long-range re-\ntrieval model", "long‑range retrieval", "long-range re-\ntrieval"),
        ("a long-\nrange model", "long-range model", "long-\nrange model"),
        ("pages 10-12, in 2019 250 came", "250 came", "250 came"),
        ("It’s “fine” — mostly", "it's \"fine\" - mostly", "It’s “fine” — mostly"),
        ("第 7.11 条　养护设施，分为", "第7.11条养护设施,分为。", "第 7.11 条　养护设施，分为"),
        ("Austria\t8,935,112\t83,879", "Austria | 8,935,112 | 83,879", "Austria\t8,935,112\t83,879"),
        ("a **bold** claim here", "…a bold claim…", "a **bold** claim"),
        ("an area of 5 m^2 each", "of 5 m² each", "of 5 m^2 each"),
        ("about 10^-3 of it", "10⁻³ of it", "10^-3 of it"),
        ("| Land | Size |\n|---|---|\n| Chad | 5 |", "Size | Chad | 5", "Size |\n|---|---|\n| Chad | 5"),
        ("illegal, then legal", "legal", "legal"),
        ("dense retrieval1 works", "dense retrieval", "dense retrieval"),
    ] {
        assert_eq!(find_quote(source, quote).map(|bytes| &source[bytes]), Some(found));
    }
}

#[test]
fn words_and_numbers_may_not() {
    for (source, quote) in [
        ("the rate is 5.37%", "the rate is 537%"),
        ("the rate is 5.37%", "the rate is 5"),
        ("up by 15%", "5%"),
        ("about 1,000,000 fish", "about 1,000"),
        ("a change of -5 degrees", "5 degrees"),
        ("a change of -5 degrees", "change of 5 degrees"),
        ("rows 1 2 and 3", "rows 12 and 3"),
        ("pages 10-12", "pages 1012"),
        ("about 10² metres", "about 102 metres"),
        ("about 10⁻³ metres", "about 10-3 metres"),
        ("in 2020.^3 It rose", "in 2020.3"),
        ("the price is ~~$100~~ $80", "the price is $100"),
        ("| 1 |\n|---|\n| 2 |", "12"),
        ("it is illegal here", "legal here"),
        ("the plan can't work", "the plan can"),
        ("it is not safe to eat", "it is … safe to eat"),
        ("预算未批准", "预算已批准"),
        ("he was not able to", "was notable"),
        ("an atypical case", "a typical case"),
        ("they re-sign today", "they resign today"),
        ("non-refundable after signing", "refundable after signing"),
        ("it is sugar-free", "it is sugar"),
        ("take .5 mg", "5 mg"),
        ("growth of –12 percent", "12 percent"),
        ("add 1/2 cup", "2 cup"),
        ("it is 10^6", "it is 10"),
        ("2 * 3", "2 3"),
        ("cost 1 250 000", "250 000"),
        ("cost 1 250 000", "cost 1 250"),
        ("共三十五万元", "十五万元"),
        ("anything.", "."),
        ("anything", ""),
    ] {
        assert_eq!(find_quote(source, quote), None, "{quote:?} in {source:?}");
    }
}

#[test]
fn footnotes_are_read_as_models_write_them() {
    let answer = "A[^F1-1] B[^F1-2] C[^F1-3] [^a-z] D[^F1-4]\n```\n[^F9-9]: \"code\"\n```\n\
                  [^F1-2]: “he said \"no\" twice” (page 3)\n  [^F1-1]: bare words\n[^F1-3]: \"over two\nlines\"\n";
    let read: Vec<_> =
        claims(answer).into_iter().map(|claim| format!("{}={}", claim.marker, claim.quote)).collect();
    assert_eq!(read, ["F1-1=bare words", "F1-2=he said \"no\" twice", "F1-3=over two lines", "F1-4="]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn passages_are_bounded_and_join_to_the_text(parts in vec("[a-z]{1,400}|[鲸鱼🙂]{1,300}|\n\n|\n|。|\\. | ", 0..30)) {
        let text = parts.concat();
        let passages: Vec<_> = split(&text).collect();
        prop_assert!(passages.iter().all(|passage| passage.len() <= MAX_BYTES));
        prop_assert!(passages.iter().rev().skip(1).all(|passage| passage.len() > MAX_BYTES / 2 - 4));
        prop_assert_eq!(passages.concat(), text);
    }

    #[test]
    fn any_run_of_whole_words_is_found(words in vec("[a-zé]{1,8}|[鲸鱼]{1,4}|[0-9]{1,4}", 1..20), a: prop::sample::Index, b: prop::sample::Index) {
        let (a, b) = (a.index(words.len()), b.index(words.len()));
        let run = &words[a.min(b)..=a.max(b)];
        let source = words.join(" \n");
        // A word with one of these letters may be a unit, whose case counts.
        let shout = |word: &String| if word.contains(['m', 'b']) { word.clone() } else { word.to_uppercase() };
        let shouted = run.iter().map(shout).collect::<Vec<_>>().join(" ");
        let found = find_quote(&source, &shouted).unwrap();
        prop_assert_eq!(source[found].split_whitespace().collect::<String>(), run.concat());
    }

    #[test]
    fn no_text_breaks_the_readers(source in "\\PC{0,60}", answer in "(\\PC|\\[\\^F1-1\\]|:|\"|`|\n){0,30}") {
        prop_assert!(find_quote(&source, &source).is_none_or(|bytes| source.get(bytes).is_some()));
        prop_assert!(claims(&answer).iter().all(|claim| answer.contains(&claim.marker)));
    }

    #[test]
    fn every_start_of_a_footnote_is_held_back(line in "\\[\\^F[1-9]-[1-9]{1,3}\\]: \"[a-z 鲸]{1,9}\"") {
        prop_assert!(line.char_indices().all(|(at, _)| may_become_footnote(&line[..at])));
        let prose = line.replace(':', "");
        prop_assert!(!may_become_footnote(&prose));
    }
}

#[test]
fn the_case_of_a_unit_is_part_of_its_amount() {
    let source = "It draws 5 MW and sends 10Gb in 3 Days.";
    for (quote, found) in
        [("it draws 5 MW", true), ("in 3 days", true), ("draws 5 mW", false), ("sends 10GB", false)]
    {
        assert_eq!(find_quote(source, quote).is_some(), found, "{quote}");
    }
}
