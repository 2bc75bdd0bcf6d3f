//! How a PDF's lines become paragraphs.

mod support;

use baleen_testkit::pdf::{self, Page};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const FIRST: &str = "Baleen whales feed by taking in a mouthful of water and";
const SECOND: &str = "pressing it out through the plates in their jaws.";

fn joined(lines: &str) -> String {
    support::text("page.pdf", &pdf::text(&[lines]))
}

fn drawn(operators: &str) -> String {
    support::text("page.pdf", &pdf::build(&[Page::Operators(operators)]))
}

#[test]
fn mends_hyphenation_but_not_compounds() {
    for (end, start, whole) in [
        ("ef-", "ficient", "efficient"),
        ("North-", "Atlantic", "North-Atlantic"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("high-", "frequency", "high-frequency"),
        ("high-", "ly", "highly"),
        ("top-", "20", "top-20"),
        ("deep-", "sea", "deep-sea"),
    ] {
        let opening = "The deep-sea survey counted whales with a method called";
        assert_eq!(
            joined(&format!("{opening} {end}\n{start} by some.")),
            format!("{opening} {whole} by some.")
        );
    }
}

#[test]
fn keeps_lines_that_were_broken_on_purpose() {
    for lines in [
        "Harbour Office\n12 Quay Street\nPort Stanley",
        "Whales are counted twice in every year.\nSeals are counted once in every year.\nBirds are not.",
        "- pack the nets, the ropes and all of the spare floats\n- check the weather before leaving the harbour\n- sail",
        "1. Pack the nets, the ropes and all of the spare floats\n2. Check the weather before leaving the harbour\n3. Sail",
        "一、出海之前检查渔网和绳索是否完好\n二、确认天气并向港口办公室报告行程\n三、出发",
    ] {
        assert_eq!(joined(lines), lines);
    }
}

#[test]
fn a_clear_table_keeps_its_cells_even_the_empty_ones() {
    let row = |y, [name, food, mass]: [&str; 3]| {
        format!("1 0 0 1 56 {y} Tm ({name}) Tj 150 0 Td ({food}) Tj 150 0 Td ({mass}) Tj ")
    };
    let two = row(700, ["Whale", "Food", "Mass"]) + &row(686, ["fin whale", "", "70|80 t"]);
    assert_eq!(drawn(&format!("BT /F1 11 Tf {two} ET")), "Whale\tFood\tMass\nfin whale\t70|80 t");
    assert_eq!(
        drawn(&format!("BT /F1 11 Tf {two} {} ET", row(672, ["blue whale", "krill", "150 t"]))),
        "| Whale | Food | Mass |\n| --- | --- | --- |\n| fin whale |  | 70\\|80 t |\n| blue whale | krill | 150 t |"
    );
}

#[test]
fn a_header_stays_with_its_table_and_over_its_columns() {
    let row = |size, y, xs: [u32; 3], cells: [&str; 3]| {
        let cell = |(x, text)| format!("/F1 {size} Tf 1 0 0 1 {x} {y} Tm ({text}) Tj ");
        xs.into_iter().zip(cells).map(cell).collect::<String>()
    };
    let (names, wide) = (["Sea", "Fins", "Seis"], [56, 200, 350]);
    for (why, size, y, header_at, cells_at, names) in [
        ("larger", 15, 700, wide, wide, names),
        ("padded", 11, 720, wide, wide, names),
        ("centred", 11, 700, [110, 240, 390], wide, names),
        ("tight", 11, 700, [56, 84, 112], [56, 96, 124], names),
        ("years", 11, 700, wide, wide, ["Sea", "2023", "2024"]),
    ] {
        let rows = [
            row(size, y, header_at, names),
            row(11, 682, cells_at, ["A", "1", "2"]),
            row(11, 664, cells_at, ["B", "3", "4"]),
        ];
        assert_eq!(
            drawn(&format!("BT {} ET", rows.concat())),
            format!("| {} |\n| --- | --- | --- |\n| A | 1 | 2 |\n| B | 3 | 4 |", names.join(" | ")),
            "{why}"
        );
    }
}

#[test]
fn spaces_in_type_of_a_fixed_width_part_no_cells() {
    let table = joined("é á      é\nè à      è\nê â      ê");
    assert_eq!(table, "| é á | é |\n| --- | --- |\n| è à | è |\n| ê â | ê |");
}

#[test]
fn a_cell_that_wraps_stays_one_cell() {
    let rows = [
        (700, ["Whale", "Food", "Range"]),
        (684, ["North Atlantic\nright whale", "copepods", "coastal\nwaters"]),
        (654, ["Fin", "krill, and fish that it\nherds into tight con-\ncentrations", "all oceans"]),
        (610, ["Grey", "amphipods", "Pacific"]),
    ];
    let mut page = "BT /F1 11 Tf 13 TL 56 714 Td (Table 1) Tj ".to_owned();
    for (y, cells) in rows {
        for (x, cell) in [56, 180, 340].into_iter().zip(cells) {
            page += &format!("1 0 0 1 {x} {y} Tm ({}) Tj ", cell.replace('\n', ") Tj T* ("));
        }
    }
    assert_eq!(
        drawn(&format!("{page} ET")),
        "Table 1\n\n| Whale | Food | Range |\n| --- | --- | --- |\n\
         | North Atlantic right whale | copepods | coastal waters |\n\
         | Fin | krill, and fish that it herds into tight concentrations | all oceans |\n\
         | Grey | amphipods | Pacific |"
    );
}

#[test]
fn reads_columns_in_order_however_they_are_drawn() {
    let columns = [
        [
            "Whales feed by taking in water and",
            "pressing it out through the plates in",
            "their jaws, which hold back all of",
            "the krill.",
        ],
        [
            "Seals hunt alone and by sight, and",
            "they follow a single fish for as long",
            "as their breath lasts before coming",
            "up again.",
        ],
        [
            "Birds wait above both of them and",
            "take whatever is driven to the top",
            "of the water by the hunters that are",
            "under it.",
        ],
    ];
    let whole = columns.map(|lines| lines.join(" "));
    let across =
        |count| (0..4).flat_map(move |line| (0..count).map(move |column| (column, line))).collect::<Vec<_>>();
    let right_first = [1, 0].into_iter().flat_map(|column| (0..4).map(move |line| (column, line))).collect();
    for (order, count, offset) in
        [(across(2), 2, 0), (across(3), 3, 0), (across(2), 2, 6), (right_first, 2, 0)]
    {
        let show = |&(column, line): &(usize, usize)| {
            let (x, y) = (30 + 175 * column, 700 - 12 * line - offset * column);
            format!("1 0 0 1 {x} {y} Tm ({}) Tj ", columns[column][line])
        };
        let page = format!("BT /F1 10 Tf {} ET", order.iter().map(show).collect::<String>());
        assert_eq!(drawn(&page), whole[..count].join("\n\n"), "{order:?}");
    }
}

#[test]
fn a_footnote_mark_does_not_become_part_of_a_number() {
    let page =
        "BT /F1 11 Tf 56 700 Td (Counted: 556) Tj /F1 7 Tf 4 Ts (12) Tj /F1 11 Tf 0 Ts ( whales.) Tj ET";
    assert_eq!(drawn(page), "Counted: 556^12 whales.");
    assert_eq!(drawn(&page.replace("(12)", "(-3)")), "Counted: 556^-3 whales.");
}

#[test]
fn a_heading_and_an_indent_start_paragraphs() {
    let heading = "/F1 18 Tf 56 700 Td (Feeding) Tj";
    let body = format!("/F1 11 Tf 0 -16 Td ({FIRST}) Tj 0 -14 Td ({SECOND}) Tj 20 -14 Td (They rest.) Tj");
    assert_eq!(
        drawn(&format!("BT {heading} {body} ET")),
        format!("## Feeding\n\n{FIRST} {SECOND}\n\nThey rest.")
    );
}

#[test]
fn follows_a_sentence_into_the_next_column_and_across_double_spacing() {
    for step in ["290 600", "0 -26"] {
        let page = format!("BT /F1 10 Tf 30 100 Td ({FIRST}) Tj {step} Td ({SECOND}) Tj ET");
        assert_eq!(drawn(&page), format!("{FIRST} {SECOND}"));
    }
}

#[test]
fn joins_lines_on_a_page_turned_any_way() {
    for (turn, matrix) in [(90, "0 1 -1 0 100 100"), (180, "-1 0 0 -1 500 100"), (270, "0 -1 1 0 500 700")] {
        let page = format!("BT /F1 11 Tf {matrix} Tm ({FIRST}) Tj 0 -14 Td ({SECOND}) Tj ET");
        let mut document = pdf::document(&[Page::Operators(&page)]);
        let page = document.page_iter().next().unwrap();
        document.get_dictionary_mut(page).unwrap().set("Rotate", turn);
        assert_eq!(support::text("page.pdf", &pdf::save(document)), format!("{FIRST} {SECOND}"), "{turn}");
    }
}

/// Fills lines of `width` characters as a typesetter would.
fn wrap(paragraph: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in paragraph.split_inclusive(|c: char| c == ' ' || !c.is_ascii()) {
        if lines.last().unwrap().chars().count() + word.trim_end().chars().count() > width {
            lines.push(String::new());
        }
        lines.last_mut().unwrap().push_str(word);
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn typeset(paragraphs: &[String], width: usize) -> String {
    paragraphs.iter().map(|paragraph| wrap(paragraph, width)).collect::<Vec<_>>().join("\n\n")
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    // These letters are equally wide in Helvetica, so counting them measures a line.
    #[test]
    fn wrapped_english_comes_back_whole(paragraphs in vec("([abdeghnopqu]{2,9} ){20,40}end\\.", 1..5), width in 35..80usize) {
        prop_assert_eq!(joined(&typeset(&paragraphs, width)), paragraphs.join("\n\n"));
    }

    #[test]
    fn wrapped_chinese_gains_no_spaces(paragraphs in vec("([鲸鱼磷虾海水过滤]{4,12}，){8,12}完。", 1..5), width in 16..40usize) {
        prop_assert_eq!(joined(&typeset(&paragraphs, width)), paragraphs.join("\n\n"));
    }

    #[test]
    fn no_layout_loses_or_repeats_a_word(places in vec((0..4u32, -2..3i32, 0..8usize), 1..60)) {
        let (mut page, mut y) = ("BT /F1 10 Tf ".to_owned(), 500);
        for (number, (column, step, length)) in places.iter().enumerate() {
            y -= 6 * step + 1;
            page += &format!("1 0 0 1 {} {y} Tm (w{number}x {}) Tj ", 20 + 140 * column, "and ".repeat(*length));
        }
        let text = drawn(&(page + "ET"));
        for number in 0..places.len() {
            prop_assert_eq!(text.matches(&format!("w{number}x")).count(), 1, "{}", text);
        }
    }

    #[test]
    fn joining_only_ever_removes_hyphens(lines in vec("[a-cA(1][a-cA-C1-3 .)-]{0,70}", 1..30)) {
        let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '-', "");
        prop_assert_eq!(letters(&joined(&lines.join("\n"))), letters(&lines.concat()));
    }
}
