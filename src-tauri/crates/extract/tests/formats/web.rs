use baleen_extract::Unit;
use baleen_store::Code;
use encoding_rs::{GBK, KOI8_R};

use crate::fixtures::{outline, zip};
use crate::support::{read, text};

#[test]
fn a_page_keeps_its_structure_and_loses_what_is_not_shown() {
    let page = r#"<!doctype html><title>Whales &amp; krill</title><style>p{}</style><script>a<b; "</p>"</script>
        <h1>Diet</h1><p>They <b>eat</b>
        10<sup>6</sup>&nbsp;kr&shy;ill.<br>Daily.<p hidden>no<p style="display: none">no
        <ol start=3><li>Dive<ul><li><p>deep</ul><li>Gulp</ol><blockquote>Big.</blockquote><pre>a
  b</pre>"#;
    let extracted = read("a.html", page.as_bytes(), None).unwrap();
    assert_eq!(
        extracted.sections[0].text,
        "# Diet\n\nThey eat 10^6 krill.\nDaily.\n\n3. Dive\n    - deep\n4. Gulp\n\n> Big.\n\n```\na\n  b\n```"
    );
    assert_eq!(extracted.layout.title.as_deref(), Some("Whales & krill"));
}

#[test]
fn tags_that_are_never_closed_do_not_flatten_what_follows() {
    let page = format!("{}<h1>Diet</h1><span hidden><span>a</span>b</span>", "<font>".repeat(1000));
    assert_eq!(text("a.html", page.as_bytes()), "# Diet");
    assert_eq!(
        text("a.html", format!("{}<script>run()</script>Diet", "<div>".repeat(1000)).as_bytes()),
        "Diet"
    );
}

#[test]
fn a_table_of_data_survives_inside_one_that_lays_out_the_page() {
    let page = "<table><tr><td>Menu<td><h2>Counts</h2><table><caption>2024<tr><th colspan=2>Where<th>N
        <tr><td rowspan=2>North<td>a<td>1<tr><td>b</div><td>2</table></table>After";
    assert_eq!(
        text("a.html", page.as_bytes()),
        "Menu\n\n## Counts\n\n2024\n\n| Where | | N |\n|---|---|---|\n| North | a | 1 |\n| North | b | 2 |\n\nAfter"
    );
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_declares_or_has() {
    for declaration in ["", "<meta charset=gbk>", r#"<META content="text/html; charset=GB2312">"#] {
        let page = format!("<html>{declaration}<p>季度预算已批准");
        assert_eq!(text("a.html", &GBK.encode(&page).0), "季度预算已批准");
    }
    assert_eq!(text("a.html", &KOI8_R.encode("<meta charset='koi8-r'>я").0), "я");
    assert_eq!(text("a.xhtml", &KOI8_R.encode("<?xml version='1.0' encoding='koi8-r'?><p>я").0), "я");
    assert_eq!(text("a.html", b"<meta charset=utf-8>caf\xc3\xa9 \xff"), "café \u{fffd}");
    assert_eq!(text("a.html", "\u{feff}<meta charset=gbk>café".as_bytes()), "café");
}

fn book(extra: &[(&str, &str)]) -> Vec<u8> {
    let package = r#"<package><metadata><dc:title>Sea</dc:title></metadata><manifest>
        <item id="a" href="text/a%20b.xhtml"/><item id="z" href="z.xhtml"/>
        <item id="t" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
        <spine><itemref idref="z"/><itemref idref="a"/></spine></package>"#;
    let contents =
        r#"<navMap><navLabel><text>Two</text></navLabel><content src="text/a%20b.xhtml#top"/></navMap>"#;
    let entries = [
        ("META-INF/container.xml", r#"<container><rootfile full-path="b/book.opf"/></container>"#),
        ("b/book.opf", package),
        ("b/toc.ncx", contents),
        ("b/text/a b.xhtml", "<html><p>It ends.</p></html>"),
        ("b/z.xhtml", "<html><head><title/><script/></head><h2>One</h2><p>It begins.</p></html>"),
    ];
    zip(&[&entries, extra].concat())
}

#[test]
fn a_book_is_read_by_chapters_in_its_own_order() {
    let extracted = read("a.epub", &book(&[]), None).unwrap();
    assert_eq!(
        extracted.to_markdown(),
        "<!-- chapter 1 -->\n\n## One\n\nIt begins.\n\n<!-- chapter 2 -->\n\nIt ends.\n"
    );
    assert_eq!(outline(&extracted), [("One", 2, Some(1)), ("Two", 1, Some(2))]);
    assert_eq!((extracted.layout.unit, extracted.layout.title.as_deref()), (Unit::Chapter, Some("Sea")));
}

#[test]
fn a_book_is_refused_for_drm_but_not_for_a_scrambled_font() {
    let encrypting = |name| {
        let list = format!(r#"<encryption><CipherReference URI="{name}"/></encryption>"#);
        read("a.epub", &book(&[("META-INF/encryption.xml", &list)]), None)
    };
    assert_eq!(encrypting("b/font.otf").unwrap().pages, Some(2));
    let fault = encrypting("b/z.xhtml").unwrap_err();
    assert!(fault.code == Code::FileUnreadable && fault.message.contains("DRM"), "{fault}");
}

#[test]
fn figures_and_words_that_only_look_apart_do_not_run_together() {
    for (markup, expected) in [
        ("<del>$1<b>00</b> each </del><ins>$80</ins>", "~~$100 each~~ $80"),
        ("<a>Home</a><a>About</a><button>Go</button> un<a>do</a>", "Home About Go undo"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "3 1/2"),
        (
            "<math><msqrt><msup><mn>10</mn><mrow><mo>-</mo><mn>3</mn></mrow></msup></msqrt></math>",
            "√(10^(-3))",
        ),
        ("<ol type=a start=2><li>x<ol type=I><li>y</ol></ol>", "b. x\n    I. y"),
    ] {
        assert_eq!(text("a.html", markup.as_bytes()), expected);
    }
}

#[test]
fn a_raised_mark_does_not_join_its_word_or_number() {
    for (markup, expected) in [
        ("krill<sup>1</sup> in 2020.<sup>2</sup> 磷虾<sup>3</sup>", "krill^1 in 2020.^2 磷虾^3"),
        (
            "10<sup><a href=#n>2</a></sup><sup>3</sup> 45<sup>a</sup> 2<sup><b>1</b>0</sup>",
            "10^2^3 45^a 2^10",
        ),
        ("1<sup>st</sup> krill<sup>[4]</sup> <sup>14</sup>C", "1st krill[4] 14C"),
        ("<sup>1</sup>2024 only<p><sup>2</sup>See above", "1 2024 only\n\n2 See above"),
        ("1851<a epub:type=noteref>7</a> whale<a href='notes.xhtml#n8'>8</a>", "1851^7 whale^8"),
        ("5<span style='vertical-align: super'>2</span> on page <a href=#p>12</a>", "5^2 on page 12"),
    ] {
        assert_eq!(text("a.html", markup.as_bytes()), expected);
    }
}

#[test]
fn a_break_in_the_source_is_no_space_in_chinese() {
    let page =
        "<p>须鲸 \n  吃\r\n\n<b>磷虾</b>，\n“很多” 很多\nkrill\ncafé<p>고래는\n먹는다<pre>须\n鲸</pre>";
    assert_eq!(
        text("a.html", page.as_bytes()),
        "须鲸吃磷虾，“很多” 很多 krill café\n\n고래는 먹는다\n\n```\n须\n鲸\n```"
    );
}

#[test]
fn a_reversed_list_counts_down() {
    let page = "<ol reversed><li>a<ol reversed start=9><li>x<li>y</ol><li>b<li>c</ol>";
    assert_eq!(text("a.html", page.as_bytes()), "3. a\n    9. x\n    8. y\n2. b\n1. c");
}

#[test]
fn a_tables_footer_comes_last() {
    for end in ["</tfoot>", "<tbody>"] {
        let page =
            format!("<table><thead><tr><th>Sea<th>N<tfoot><tr><td>All<td>3{end}<tr><td>Ross<td>3</table>");
        assert_eq!(text("a.html", page.as_bytes()), "| Sea | N |\n|---|---|\n| Ross | 3 |\n| All | 3 |");
    }
}
