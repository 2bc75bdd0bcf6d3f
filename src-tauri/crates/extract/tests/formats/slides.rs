use baleen_extract::Unit;

use crate::fixtures::{outline, package, relations};
use crate::support::{read, text};

fn area([x, y, width, height]: [u32; 4]) -> String {
    format!(r#"<a:xfrm><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>"#)
}

fn shape(properties: &str, text: &str) -> String {
    format!("<p:sp>{properties}<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>")
}

fn page(root: &str, shapes: &[String]) -> String {
    format!("<p:{root}><p:spTree>{}</p:spTree></p:{root}>", shapes.concat())
}

fn deck(order: &[&str], parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let ids: String = order.iter().map(|name| format!(r#"<p:sldId id="256" r:id="{name}"/>"#)).collect();
    package(&format!("<p:presentation><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>"), parts)
}

#[test]
fn slides_come_in_the_decks_order_with_their_notes() {
    let titled = |title| {
        page("sld", &[shape(r#"<p:ph type="title"/>"#, title), shape(r#"<p:ph type="sldNum"/>"#, "9")])
    };
    let notes = page("notes", &[shape(r#"<p:ph type="body"/>"#, "Speak slowly.")]);
    let parts = [
        ("slide", "a.xml", &*titled("Last")),
        ("slide", "b.xml", &page("sld", &[])),
        ("slide", "c.xml", &titled("First")),
        ("", "_rels/a.xml.rels", &relations(&[("notesSlide", "../in/notes.xml")])),
        ("", "notes.xml", &notes),
    ];
    let extracted = read("a.pptx", &deck(&["c.xml", "b.xml", "a.xml"], &parts), None).unwrap();
    assert_eq!(
        extracted.to_markdown(),
        "<!-- slide 1 -->\n\n# First\n\n<!-- slide 3 -->\n\n# Last\n\nNotes:\n\nSpeak slowly.\n"
    );
    assert_eq!((extracted.layout.unit, extracted.pages), (Unit::Slide, Some(3)));
    assert_eq!(outline(&extracted), [("First", 1, Some(1)), ("Last", 1, Some(3))]);
}

#[test]
fn columns_are_read_to_their_end_and_groups_stay_whole() {
    let members = [shape(&area([0, 50, 9, 9]), "five"), shape(&area([0, 0, 9, 9]), "four")];
    let shapes = [
        format!("<p:grpSp>{}{}</p:grpSp>", area([60, 22, 40, 50]), members.concat()),
        shape(&area([60, 10, 40, 10]), "three"),
        shape(r#"<p:ph idx="4"/>"#, "two"),
        shape(&area([0, 10, 40, 10]), "one"),
    ];
    let layout =
        page("sldLayout", &[shape(&format!(r#"<p:ph idx="4"/>{}"#, area([0, 22, 40, 50])), "Click")]);
    let parts = [
        ("slide", "a.xml", &*page("sld", &shapes)),
        ("", "_rels/a.xml.rels", &relations(&[("slideLayout", "layout.xml")])),
        ("", "layout.xml", &layout),
    ];
    assert_eq!(text("a.pptx", &deck(&["a.xml"], &parts)), "one\n\n- two\n\nthree\n\nfour\n\nfive");
}

#[test]
fn a_chart_gives_its_figures() {
    let point = |index, value| format!(r#"<c:pt idx="{index}"><c:v>{value}</c:v></c:pt>"#);
    let chart = format!(
        "<c:chart><c:title><a:t>Share</a:t></c:title><c:ser><c:tx>{}</c:tx><c:cat>{}{}</c:cat>
        <c:val><c:numCache><c:formatCode>0%</c:formatCode>{}{}</c:numCache></c:val></c:ser></c:chart>",
        point(0, "2024"),
        point(0, "Blue"),
        point(1, "Fin"),
        point(0, "0.25"),
        point(1, "0.75")
    );
    let parts = [
        (
            "slide",
            "a.xml",
            &*page("sld", &[r#"<p:graphicFrame><c:chart r:id="c.xml"/></p:graphicFrame>"#.into()]),
        ),
        ("", "_rels/a.xml.rels", &relations(&[("chart", "c.xml")])),
        ("", "c.xml", &chart),
    ];
    assert_eq!(
        text("a.pptx", &deck(&["a.xml"], &parts)),
        "Share\n\n| | 2024 |\n|---|---|\n| Blue | 25% |\n| Fin | 75% |"
    );
}

#[test]
fn a_slide_keeps_its_lettering_its_equations_and_what_is_crossed_out() {
    let item = r#"<p:sp><a:p><a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>
        <a:r><a:rPr strike="sngStrike"/><a:t>1 </a:t></a:r>
        <m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></a:p></p:sp>"#;
    let file = deck(&["a.xml"], &[("slide", "a.xml", &page("sld", &[item.into()]))]);
    assert_eq!(text("a.pptx", &file), "b) ~~1~~ 1/2");
}

#[test]
fn each_figure_of_a_chart_stands_beside_its_own_label() {
    let points = |element: &str, values: &[(u32, &str)]| {
        let point =
            |(index, value): &(u32, &str)| format!(r#"<c:pt idx="{index}"><c:v>{value}</c:v></c:pt>"#);
        format!("<c:{element}>{}</c:{element}>", values.iter().map(point).collect::<String>())
    };
    let table = |chart: String| {
        let parts = [
            (
                "slide",
                "a.xml",
                &*page("sld", &[r#"<p:graphicFrame><c:chart r:id="c.xml"/></p:graphicFrame>"#.into()]),
            ),
            ("", "_rels/a.xml.rels", &relations(&[("chart", "c.xml")])),
            ("", "c.xml", &format!("<c:chart>{chart}</c:chart>")),
        ];
        text("a.pptx", &deck(&["a.xml"], &parts))
    };
    let scattered = |name, x, y| {
        format!(
            "<c:ser>{}{}{}</c:ser>",
            points("tx", &[(0, name)]),
            points("xVal", &[(0, x)]),
            points("yVal", &[(0, y)])
        )
    };
    assert_eq!(
        table([scattered("a", "1", "2"), scattered("b", "10", "20"), scattered("c", "1", "3")].concat()),
        "| | a | b | c |\n|---|---|---|---|\n| 1 | 2 | | 3 |\n| 10 | | 20 | |"
    );
    let nested = format!(
        "<c:ser>{}<c:cat>{}{}</c:cat>{}</c:ser>",
        points("tx", &[(0, "n")]),
        points("lvl", &[(0, "Q1"), (1, "Q2"), (2, "Q1")]),
        points("lvl", &[(0, "Ross"), (2, "Kara")]),
        points("val", &[(0, "1"), (1, "2"), (2, "3")])
    );
    assert_eq!(table(nested), "| | n |\n|---|---|\n| Ross Q1 | 1 |\n| Ross Q2 | 2 |\n| Kara Q1 | 3 |");
}

#[test]
fn a_slide_that_fails_its_checksum_is_not_believed() {
    let mut file = deck(&["a.xml"], &[("slide", "a.xml", &page("sld", &[shape("", "15%")]))]);
    let last_entry = file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    file[last_entry + 16] ^= 1;
    let fault = read("a.pptx", &file, None).unwrap_err();
    assert!(fault.message.contains("checksum"), "{fault}");
}

/// The order in which rows of text boxes are read, with the columns further apart than the rows.
fn read_in_rows(rows: &[&[&str]]) -> String {
    let boxes = (0..).zip(rows).flat_map(|(row, texts)| {
        (0..)
            .zip(*texts)
            .map(move |(column, text)| shape(&area([column * 90, row * 22 + 1 - column % 2, 50, 20]), text))
    });
    let shapes: Vec<_> = boxes.chain([shape(&area([900, 0, 50, 200]), "Aside")]).collect();
    text("a.pptx", &deck(&["a.xml"], &[("slide", "a.xml", &page("sld", &shapes))])).replace("\n\n", " ")
}

#[test]
fn a_value_follows_the_label_beside_it() {
    assert_eq!(read_in_rows(&[&["Length", "30 m"], &["Mass", "150 t"]]), "Length 30 m Mass 150 t Aside");
    assert_eq!(read_in_rows(&[&["Sea", "Ross"], &["Food", "Krill"]]), "Sea Ross Food Krill Aside");
    assert_eq!(
        read_in_rows(&[&["Blue", "1", "Fin", "2"], &["Sei", "3", "Gray", "4"]]),
        "Blue 1 Fin 2 Sei 3 Gray 4 Aside"
    );
}

#[test]
fn a_caption_follows_the_figure_or_heading_above_it() {
    assert_eq!(read_in_rows(&[&["30 m", "150 t"], &["Length", "Mass"]]), "30 m Length 150 t Mass Aside");
    let prose = "They sieve krill from the water with their baleen.";
    assert_eq!(read_in_rows(&[&["Blue", "Fin"], &[prose, "Fish."]]), format!("Blue {prose} Fin Fish. Aside"));
}

#[test]
fn a_raised_mark_is_marked_once_however_many_runs_it_has() {
    let raised = |text| format!(r#"<a:r><a:rPr baseline="30000"/><a:t>{text}</a:t></a:r>"#);
    let line = format!("<p:sp><a:p><a:r><a:t>krill</a:t></a:r>{}{}</a:p></p:sp>", raised(1), raised(2));
    assert_eq!(text("a.pptx", &deck(&["a.xml"], &[("slide", "a.xml", &page("sld", &[line]))])), "krill^12");
}
