use baleen_extract::Unit;

use crate::fixtures::{compound, outline, xlsx};
use crate::support::{read, text};

/// How one number reads in a format, given by its code or by its built-in id.
fn shown(properties: &str, format: &str, number: &str) -> String {
    let id = format.strip_prefix("id ").unwrap_or("164");
    let styles = format!(
        r#"<styleSheet><numFmt numFmtId="164" formatCode='{format}'/><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="{id}"/></cellXfs></styleSheet>"#
    );
    let file = xlsx(
        properties,
        &format!(r#"<row><c s="1"><v>{number}</v></c></row>"#),
        &[("styles", "s.xml", &styles)],
    );
    text("a.xlsx", &file).replace("# Data\n\n", "")
}

#[test]
fn dates_are_iso_and_numbers_keep_their_meaning() {
    for (format, number, expected) in [
        ("id 14", "45292", "2024-01-01"),
        ("id 31", "45292", "2024-01-01"),
        ("id 14", "59", "1900-02-28"),
        ("id 22", "45292.75", "2024-01-01 18:00:00"),
        (r#"yyyy"年"m"月"d"日";@"#, "45351", "2024-02-29"),
        (r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "45351", "2024-02-29"),
        ("DD.MM.YYYY", "45351", "2024-02-29"),
        ("h:mm AM/PM", "0.5", "12:00:00"),
        ("[h]:mm", "1.5", "36:00:00"),
        ("id 14", "-1", "-1"),
        ("id 9", "0.15", "15%"),
        ("0.0%", "-0.1234", "-12.3%"),
        ("00000", "501", "00501"),
        (r##""$"#,##0.00"##, "1234.5", "$1,234.50"),
        (r"#,##0.00\ [$€-407]", "3", "3.00 €"),
        (r#"0" days""#, "3", "3 days"),
        ("#,##0", "1234.56", "1234.56"),
        (r"0.00_);[Red]\(0.00\)", "-2.5", "-2.5"),
        (r##""$"#,##0_);[Red]"$"#,##0"##, "-50", "-$50"),
        (r##""$"#,##0_);\("$"#,##0\)"##, "-50", "($50)"),
        ("0.0%;[Red]0.0%", "-0.05", "-5.0%"),
        ("mm:ss.00", "0.0011", "00:01:35.040"),
        ("General", "0.30000000000000004", "0.3"),
        ("General", "1.3800138E+10", "13800138000"),
    ] {
        assert_eq!(shown("", format, number), expected, "{format}");
    }
    assert_eq!(shown(r#"<workbookPr date1904="1"/>"#, "id 14", "42735"), "2021-01-01");
}

#[test]
fn cells_give_their_values_and_merges_fill_their_rows() {
    let strings = "<sst><si><r><t>Sea</t></r><r><t>s_x000D_</t></r><rPh><t>うみ</t></rPh></si><si><t>Sum</t></si></sst>";
    let sheet = r#"<row r="1"><c r="B1" t="inlineStr"><is><t>Report</t></is></c></row>
        <row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="b"><v>1</v></c></row>
        <row r="4"><c r="B4" t="str"><f>A1</f><v>North</v></c><c><f>2*3</f><v>6</v></c><c t="e"><v>#N/A</v></c></row>
        <row r="5"><c r="C5"><f>C4+1</f><v/></c></row><mergeCell ref="B4:B1048576"/>"#;
    let extracted = read("a.xlsx", &xlsx("", sheet, &[("sharedStrings", "t.xml", strings)]), None).unwrap();
    assert_eq!(
        extracted.sections[0].text,
        "# Data\n\nReport\n\n| Seas | Sum | TRUE |\n|---|---|---|\n| North | 6 | #N/A |\n| North | =C4+1 | |"
    );
    assert_eq!((extracted.layout.unit, outline(&extracted)), (Unit::Sheet, vec![("Data", 1, Some(1))]));
}

#[test]
fn a_far_cell_costs_one_row_and_one_column() {
    let sheet = r#"<c r="A1"><v>1</v></c><c r="B1"><v>2</v></c><c r="XFD1048576"><v>3</v></c>"#;
    assert_eq!(text("a.xlsx", &xlsx("", sheet, &[])), "# Data\n\n| 1 | 2 | |\n|---|---|---|\n| | | 3 |");
}

pub fn xls_stream() -> Vec<u8> {
    let record = |kind: u16, data: &[&[u8]]| {
        [&kind.to_le_bytes()[..], &(data.concat().len() as u16).to_le_bytes(), &data.concat()].concat()
    };
    let (begin, end) = (record(0x809, &[&[0, 6]]), record(0xa, &[]));
    let globals = |start: usize| {
        [
            begin.clone(),
            record(0xe0, &[&[0, 0, 0, 0]]),
            record(0xe0, &[&[0, 0, 9, 0]]),
            record(0xe0, &[&[0, 0, 14, 0]]),
            record(0x85, &[&(start as u32).to_le_bytes(), &[0, 0, 3, 0], b"Old"]),
            // One string, which turns wide where it runs into the next record.
            record(0xfc, &[&[0; 8], &[3, 0, 0], b"ab"]),
            record(0x3c, &[&[1], &('鲸' as u16).to_le_bytes()]),
            end.clone(),
        ]
        .concat()
    };
    let sheet = [
        begin.clone(),
        record(0xfd, &[&[0; 10]]),
        record(0x6, &[&[0, 0, 1, 0, 0, 0], &[0, 0, 0, 0, 0, 0, 0xff, 0xff]]),
        record(0x207, &[&[2, 0, 0], b"ok"]),
        record(
            0xbd,
            &[
                &[1, 0, 0, 0],
                &[1, 0],
                &(15u32 << 2 | 3).to_le_bytes(),
                &[2, 0],
                &(45292u32 << 2 | 2).to_le_bytes(),
                &[1, 0],
            ],
        ),
        record(0x203, &[&[0xff, 0xff, 1, 0, 0, 0], &1.5f64.to_le_bytes()]),
        end.clone(),
    ];
    [globals(globals(0).len()), sheet.concat()].concat()
}

#[test]
fn reads_excel_97() {
    assert_eq!(
        text("a.xls", &compound(&[("Workbook", &xls_stream())])),
        "# Old\n\n| ab鲸 | ok |\n|---|---|\n| 15% | 2024-01-01 |\n| | 1.5 |"
    );
}

#[test]
fn csv_is_read_with_whichever_delimiter_it_has() {
    for (name, saved) in [
        ("a.csv", "name,price\n\"Krill, dried\",\"1,5\"\n"),
        ("a.csv", "\u{feff}name;price\r\nKrill, dried;1,5\r\n;\r\n"),
        ("a.csv", "sep=;\nname;price\n\"Krill,\ndried\";1,5"),
        ("a.csv", "name, price\n\"Krill, dried\", \"1,5\"\n"),
        ("a.tsv", "name\tprice\nKrill, dried\t1,5\n"),
        ("export.xls", "name\tprice\t\nKrill, dried\t1,5\t\n"),
    ] {
        assert_eq!(
            text(name, saved.as_bytes()),
            "| name | price |\n|---|---|\n| Krill, dried | 1,5 |",
            "{saved}"
        );
    }
    assert_eq!(text("a.csv", b"name\nKrill, dried\nFish\nSquid\n"), "name\nKrill, dried\nFish\nSquid");
}

#[test]
fn a_stray_quote_in_csv_does_not_swallow_the_rows_after_it() {
    assert_eq!(text("a.csv", b"a,b\n\"5 inch,1\nc,2\n"), "| a | b |\n|---|---|\n| \"5 inch | 1 |\n| c | 2 |");
}

#[test]
fn every_piece_of_a_long_table_has_its_header() {
    let rows: String = (0..500).map(|number| format!("whale {number},{number}\n")).collect();
    let table = text("a.csv", format!("Census\nname,tonnes\n{rows}").as_bytes());
    let pieces: Vec<_> = table.strip_prefix("Census\n\n").unwrap().split("\n\n").collect();
    assert!(
        pieces.iter().all(|piece| piece.starts_with("| name | tonnes |\n|---|---|\n") && piece.len() <= 1000)
    );
    assert_eq!(table.matches("| whale ").count(), 500);
}

#[test]
fn the_header_is_found_under_remarks_and_keeps_its_groups() {
    let saved = format!(
        "Exported:,2024-01-01\nWho,,Size,\nname,sea,metres,tonnes\n{}",
        "Blue,Ross,30,150\n".repeat(99)
    );
    let table = text("a.csv", saved.as_bytes());
    let header = "| Who | | Size | |\n|---|---|---|---|\n| name | sea | metres | tonnes |\n";
    let pieces: Vec<_> = table.strip_prefix("Exported: 2024-01-01\n\n").unwrap().split("\n\n").collect();
    assert!(pieces.len() > 1 && pieces.iter().all(|piece| piece.starts_with(header)), "{table}");
}

#[test]
fn a_second_table_has_a_header_of_its_own() {
    assert_eq!(
        text("a.csv", b"name,tonnes\nBlue,150\n,\nFin,70\n,\nsea,depth\nRoss,900\n"),
        "| name | tonnes |\n|---|---|\n| Blue | 150 |\n| Fin | 70 |\n\n| sea | depth |\n|---|---|\n| Ross | 900 |"
    );
}

#[test]
fn a_wide_table_names_each_value() {
    let header: Vec<_> = (0..60).map(|number| format!("c{number}")).collect();
    let table = text("a.csv", format!("{}\nx{}y\n", header.join(","), ",".repeat(59)).as_bytes());
    assert_eq!(table, format!("{}\n\nc0: x; c59: y", header.join("; ")));
}

#[test]
fn a_zero_that_nothing_has_calculated_is_not_a_formulas_value() {
    let sheet = "<row><c><f>SUM(B1:B9)</f><v>0</v></c></row>";
    let pending = xlsx(r#"<calcPr fullCalcOnLoad="1"/>"#, sheet, &[]);
    assert_eq!(text("a.xlsx", &pending), "# Data\n\n=SUM(B1:B9)");
    assert_eq!(text("a.xlsx", &xlsx("<calcPr/>", sheet, &[])), "# Data\n\n0");
}

#[test]
fn years_that_group_the_columns_stay_above_them() {
    assert_eq!(
        text("a.csv", b",2023,,2024,\nSea,H1,H2,H1,H2\nRoss,1,2,3,4\n"),
        "| | 2023 | | 2024 | |\n|---|---|---|---|---|\n| Sea | H1 | H2 | H1 | H2 |\n| Ross | 1 | 2 | 3 | 4 |"
    );
}

#[test]
fn what_is_crossed_out_in_a_sheet_is_marked() {
    let styles = r#"<styleSheet><fonts><font><strike val="0"/></font><font><strike/></font></fonts>
        <cellXfs><xf fontId="0"/><xf fontId="1" numFmtId="9"/></cellXfs></styleSheet>"#;
    let strings = "<sst><si><t>Ross</t></si><si><r><t>May </t></r><r><rPr/><t>June</t></r></si></sst>";
    let sheet = r#"<row><c t="s"><v>0</v></c><c t="s" s="1"><v>0</v></c><c t="s" s="1"><v>1</v></c></row>
        <row><c s="1"><v>0.5</v></c><c s="1"/>
        <c t="inlineStr"><is><r><rPr><strike/></rPr><t>9</t></r><r><t>8</t></r></is></c></row>"#;
    let file = xlsx("", sheet, &[("styles", "s.xml", styles), ("sharedStrings", "t.xml", strings)]);
    assert_eq!(
        text("a.xlsx", &file),
        "# Data\n\n| Ross | ~~Ross~~ | ~~May~~ June |\n|---|---|---|\n| ~~50%~~ | | ~~9~~8 |"
    );
}
