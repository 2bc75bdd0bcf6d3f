//! Pages as pictures, the places of their words, and OCR.

use std::io::Cursor;

use baleen_testkit::pdf::{self, Page};
use image::metadata::Orientation;
use image::{GrayImage, ImageEncoder, ImageFormat};
use lopdf::Object;
use serde_json::{Value, json};

use crate::support::*;

const ORDER: &str = "BT /F1 24 Tf 200 500 Td (Order 7731) Tj ET";

/// Adds a file to the library and returns its document once it is read.
async fn add(home: &Home, server: &Server, name: &str, content: &[u8]) -> Value {
    let added = server.call("documents.add", json!({"paths": [home.file(name, content)]})).await;
    server.watch(&added["run"], 0).await.rest().await;
    server.call("documents.get", json!({"id": added["documents"][0]["id"]})).await
}

async fn fetch(server: &Server, rendered: &Value) -> reqwest::Response {
    server.get(&format!("/api/blobs/{}", rendered["blob"].as_str().unwrap())).send().await.unwrap()
}

async fn render(server: &Server, request: Value) -> Vec<u8> {
    fetch(server, &server.call("documents.render", request).await).await.bytes().await.unwrap().into()
}

/// A PNG of a page that draws `operators`. The PDF is not left in the library.
async fn photograph(home: &Home, server: &Server, operators: &str) -> Vec<u8> {
    let id = add(home, server, "original.pdf", &pdf::build(&[Page::Operators(operators)])).await["id"].take();
    let png = render(server, json!({"id": id, "page": 1, "width": 800})).await;
    server.call("documents.delete", json!({"id": id})).await;
    png
}

fn grey(picture: &[u8]) -> GrayImage {
    image::load_from_memory(picture).unwrap().into_luma8()
}

async fn text(server: &Server, document: &Value) -> String {
    each(&server.call("documents.read", json!({"id": document["id"]})).await["passages"], "text").concat()
}

async fn locate(server: &Server, document: &Value, page: u32, text: &str) -> Value {
    server.call("documents.locate", json!({"id": document["id"], "page": page, "text": text})).await["places"]
        .take()
}

/// Checks that `quote` is placed closely around all the ink of the page.
async fn assert_lands(server: &Server, document: &Value, page: u32, quote: &str) -> Value {
    let rect = locate(server, document, page, quote).await[0]["rects"][0].take();
    let picture = grey(&render(server, json!({"id": document["id"], "page": page, "width": 300})).await);
    let ink: Vec<_> =
        picture.enumerate_pixels().filter(|(.., shade)| shade[0] < 160).map(|(x, y, _)| [x, y]).collect();
    for (axis, start, length, all) in
        [(0, "x", "width", picture.width()), (1, "y", "height", picture.height())]
    {
        let inked = || ink.iter().map(|point| f64::from(point[axis]) / f64::from(all));
        let (from, to) = (inked().fold(1.0, f64::min), inked().fold(0.0, f64::max));
        let [start, length] = [start, length].map(|field| rect[field].as_f64().expect("a place"));
        assert!(
            (start - from).abs() < 0.025 && (start + length - to).abs() < 0.025,
            "{rect}: {from} to {to}"
        );
    }
    rect
}

#[tokio::test]
async fn a_quote_lands_on_its_ink_however_the_page_is_turned_and_cropped() {
    let home = Home::new().await;
    let server = home.serve().await;
    let mut file = pdf::document(&[Page::Operators(ORDER); 4]);
    for (page, turn) in file.page_iter().zip([0, 90, 180, 270]).collect::<Vec<_>>() {
        let page = file.get_dictionary_mut(page).unwrap();
        page.set("Rotate", turn);
        page.set("CropBox", [150, 100, 550, 700].map(Object::from).to_vec());
    }
    let document = add(&home, &server, "turned.pdf", &pdf::save(file)).await;
    let (tall, wide) = (json!({"width": 400.0, "height": 600.0}), json!({"width": 600.0, "height": 400.0}));
    let sizes = server.call("documents.pages", json!({"id": document["id"]})).await;
    assert_eq!(sizes["pages"], json!([tall, wide, tall, wide]));
    for page in 1..=4 {
        let region = assert_lands(&server, &document, page, "order 7731.").await;
        let part = grey(
            &render(&server, json!({"id": document["id"], "page": page, "width": 40, "region": region}))
                .await,
        );
        assert_eq!(part.width(), 40);
        assert!(part.iter().filter(|&&shade| shade < 200).count() * 10 > part.len(), "page {page}");
    }
}

#[tokio::test]
async fn quotes_and_searches_cross_lines_cells_and_pages() {
    let home = Home::new().await;
    let server = home.serve().await;
    let table = "BT /F1 11 Tf 56 700 Td (Whale) Tj 150 0 Td (Food) Tj 150 0 Td (Share) Tj \
                 -300 -14 Td (Blue) Tj 150 0 Td (krill) Tj 150 0 Td (15%) Tj \
                 -300 -14 Td (Fin) Tj 150 0 Td (fish) Tj 150 0 Td (5%) Tj ET";
    let first = "The survey counted whales with a method that is very ef-\nficient at sea, and the count";
    let pages = [Page::Text(first), Page::Text("rose again.\n季度预算已批准"), Page::Operators(table)];
    let document = add(&home, &server, "survey.pdf", &pdf::build(&pages)).await;
    let lines = |places: Value| {
        list(&places)
            .iter()
            .map(|place| json!([place["page"], list(&place["rects"]).len()]))
            .collect::<Value>()
    };
    assert_eq!(lines(locate(&server, &document, 1, "very efficient at sea").await), json!([[1, 2]]));
    assert_eq!(lines(locate(&server, &document, 1, "the count rose again").await), json!([[1, 1], [2, 1]]));
    assert_eq!(lines(locate(&server, &document, 3, "Blue | krill | 15%").await), json!([[3, 1]]));
    assert_eq!(locate(&server, &document, 1, "rose again").await, json!([]));
    assert_eq!(locate(&server, &document, 1, "very inefficient").await, json!([]));

    let words = async |page| {
        server.call("documents.words", json!({"id": document["id"], "page": page})).await["words"].take()
    };
    let (second, cells) = (words(2).await, words(3).await);
    assert_eq!(each(&second, "text"), ["rose", "again.", "季度预算已批准"]);
    assert_eq!(locate(&server, &document, 3, "5%").await[0]["rects"][0]["y"], cells[8]["y"]);
    let two = locate(&server, &document, 2, "预算").await[0]["rects"][0]["width"].as_f64().unwrap();
    assert!((two / second[2]["width"].as_f64().unwrap() - 2.0 / 7.0).abs() < 0.02);

    let find = async |query| {
        server.call("documents.find", json!({"id": document["id"], "query": query})).await["hits"].take()
    };
    let hits = find("WHALE").await;
    assert_eq!(lines(hits.clone()), json!([[1, 1], [3, 1]]));
    assert_has(&hits[0]["snippet"], "counted whales with");
    assert_eq!(lines(find("efficient").await), json!([[1, 2]]));
    assert_eq!(find(" ").await, json!([]));
}

#[tokio::test]
async fn a_locked_page_needs_its_password_each_time_and_goes_with_its_document() {
    let home = Home::new().await;
    let server = home.serve().await;
    let id =
        add(&home, &server, "locked.pdf", &pdf::encrypted(&[Page::Text("Secret.")], "krill")).await["id"]
            .take();
    let retried = server.call("documents.retry", json!({"id": id, "password": "krill"})).await;
    server.watch(&retried["run"], 0).await.rest().await;
    let rendered = server
        .call("documents.render", json!({"id": id, "page": 1, "width": 100, "password": "krill"}))
        .await;
    assert_eq!(grey(&fetch(&server, &rendered).await.bytes().await.unwrap()).dimensions(), (100, 142));
    assert!(
        server.call("documents.rendered", rendered.clone()).await["base64"]
            .as_str()
            .unwrap()
            .starts_with("iVBOR")
    );
    assert!(!home.stores("IHDR"));
    for (command, input) in [
        ("documents.pages", json!({"id": id})),
        ("documents.render", json!({"id": id, "page": 1, "width": 100, "password": "squid"})),
        ("documents.find", json!({"id": id, "query": "absent"})),
    ] {
        assert_eq!(server.try_call(command, input).await["error"]["code"], "file_locked", "{command}");
    }
    server.call("documents.delete", json!({"id": id})).await;
    assert_eq!(fetch(&server, &rendered).await.status(), 404);
}

#[tokio::test]
async fn a_request_for_what_cannot_be_shown_says_why() {
    let home = Home::new().await;
    let server = home.serve().await;
    let id = add(&home, &server, "a.pdf", &pdf::text(&["One."])).await["id"].take();
    let notes = add(&home, &server, "a.txt", b"One.").await["id"].take();
    let outside = json!({"x": 1.5, "y": 0, "width": 1, "height": 1});
    for (input, code) in [
        (json!({"id": id, "page": 0, "width": 100}), "not_found"),
        (json!({"id": id, "page": 2, "width": 100}), "not_found"),
        (json!({"id": id, "page": 1, "width": 0}), "invalid_input"),
        (json!({"id": id, "page": 1, "width": 100, "region": outside}), "invalid_input"),
        (json!({"id": notes, "page": 1, "width": 100}), "file_unsupported"),
    ] {
        assert_eq!(
            server.try_call("documents.render", input.clone()).await["error"]["code"],
            code,
            "{input}"
        );
    }
    let strip = json!({"x": 0, "y": 0, "width": 1, "height": 0.001});
    let huge = render(&server, json!({"id": id, "page": 1, "width": u32::MAX, "region": strip})).await;
    assert_eq!(grey(&huge).width(), 8192);
    let cut = add(&home, &server, "cut.png", &huge[..60]).await;
    assert_has(&cut["fault"]["message"], "cut.png\\\" could not be decoded");
}

#[tokio::test]
async fn f2_a_pdf_that_draws_what_it_never_defines_costs_nothing() {
    let home = Home::new().await;
    let pages = [Page::Text("albatross"), Page::Broken("barnacle"), Page::Text("cormorant")];
    for (number, page) in pages.into_iter().enumerate() {
        home.file(&format!("three/{number}.pdf"), pdf::build(&[page]));
    }
    assert!(home.run(&["add", "three"]).await.ok);
    for (word, name) in [("albatross", "0.pdf"), ("barnacle", "1.pdf"), ("cormorant", "2.pdf")] {
        assert_eq!(
            each(&home.call("documents.search", json!({"query": word})).await["hits"], "name"),
            [name]
        );
    }
}

#[tokio::test]
async fn f3_a_scanned_page_is_found_and_highlighted_or_else_named() {
    let home = Home::new().await.env("OCR_PDF_DPI", "150");
    let server = home.serve().await;
    let scan = photograph(&home, &server, ORDER).await;
    let file = pdf::build(&[Page::Text("Cover."), Page::Scan(&scan), Page::Text("End."), Page::Scan(&scan)]);
    let document = add(&home, &server, "orders.pdf", &file).await;
    assert_eq!(text(&server, &document).await, "Cover.\n\nOrder 7731\n\nEnd.\n\nOrder 7731");
    let hits = server.call("documents.search", json!({"query": "7731"})).await["hits"].take();
    assert!(list(&hits).iter().any(|hit| hit["page"] == 2), "{hits}");
    server.kill().await;

    // The words' places were kept, so the reader needs no OCR.
    let home = home.env("OCR_MODE", "off");
    assert_lands(&home.serve().await, &document, 2, "Order 7731").await;

    for (variable, value) in [("OCR_MODE", "off"), ("TESSDATA_PREFIX", home.data().to_str().unwrap())] {
        let home = Home::new().await.env(variable, value);
        let server = home.serve().await;
        assert_eq!(
            add(&home, &server, "orders.pdf", &file).await["unread_pages"],
            json!([2, 4]),
            "{variable}"
        );
        let stamped =
            Page::Operators("q 595 0 0 842 0 0 cm /Picture Do Q BT /F1 9 Tf 56 20 Td (Copy 1) Tj ET");
        let stamped = add(&home, &server, "stamped.pdf", &pdf::build(&[stamped])).await;
        assert_eq!((&stamped["unread_pages"], &*text(&server, &stamped).await), (&json!([1]), "Copy 1"));
        assert_eq!(add(&home, &server, "order.png", &scan).await["unread_pages"], json!([1]), "{variable}");
        let doctor = home.run(&["doctor"]).await;
        assert_has(doctor.out, if value == "off" { "off, as OCR_MODE" } else { "it has no data for" });
    }
}

#[tokio::test]
async fn every_kind_of_image_is_read_upright() {
    let home = Home::new().await.env("OCR_MAX_IMAGE_PIXELS", "200000");
    let server = home.serve().await;
    let page = image::load_from_memory(&photograph(&home, &server, ORDER).await).unwrap();
    let label = image::DynamicImage::from(page.crop_imm(200, 380, 320, 140).into_rgb8());
    for extension in ["png", "webp", "bmp", "tiff", "gif"] {
        let mut file = Cursor::new(Vec::new());
        label.write_to(&mut file, ImageFormat::from_extension(extension).unwrap()).unwrap();
        let document = add(&home, &server, &format!("label.{extension}"), file.get_ref()).await;
        assert_eq!(text(&server, &document).await, "Order 7731", "{extension}");
    }

    // As a phone saves it: on its side, with a note to turn it.
    let (mut jpeg, turn) = (Vec::new(), Orientation::Rotate90.to_exif());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[turn][..], &[0; 7]].concat();
    encoder.set_exif_metadata(exif).unwrap();
    label.rotate270().write_with_encoder(encoder).unwrap();
    let document = add(&home, &server, "phone.jpg", &jpeg).await;
    let sizes = server.call("documents.pages", json!({"id": document["id"]})).await;
    assert_eq!(sizes["pages"], json!([{"width": 320.0, "height": 140.0}]));
    assert_lands(&server, &document, 1, "Order 7731").await;

    let mut fax = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut fax).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray8>(50, 50, &[255; 2500]).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray8>(320, 140, &label.to_luma8()).unwrap();
    let document = add(&home, &server, "fax.tif", fax.get_ref()).await;
    assert_eq!((&document["pages"], &document["unread_pages"]), (&json!(2), &json!([])));
    assert_lands(&server, &document, 2, "Order 7731").await;

    // Taken for shades, these places in the palette would all be black.
    let places: Vec<_> = label.to_luma8().iter().map(|&shade| u8::from(shade < 128)).collect();
    let palette: Vec<_> = (0..3 * 256).map(|at| if at % 256 == 0 { u16::MAX } else { 0 }).collect();
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<tiff::encoder::colortype::Gray8>(320, 140).unwrap();
    page.encoder().write_tag(tiff::tags::Tag::PhotometricInterpretation, 3u16).unwrap();
    page.encoder().write_tag(tiff::tags::Tag::ColorMap, &palette[..]).unwrap();
    page.write_data(&places).unwrap();
    let document = add(&home, &server, "palette.tif", file.get_ref()).await;
    assert_eq!(text(&server, &document).await, "Order 7731");
}

#[tokio::test]
async fn scanned_chinese_has_no_spaces_between_its_words() {
    const LINE: &str = "公司今年的预算已经得到批准";
    let home = Home::new().await.env("OCR_PDF_DPI", "150");
    let server = home.serve().await;
    let codes: String = LINE.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
    let scan = photograph(&home, &server, &format!("BT /F3 22 Tf 100 500 Td <{codes}> Tj ET")).await;
    let document = add(&home, &server, "预算.pdf", &pdf::build(&[Page::Scan(&scan)])).await;
    assert_eq!(text(&server, &document).await, LINE);
    assert_lands(&server, &document, 1, LINE).await;
}

#[tokio::test]
async fn a_scan_is_read_upside_down_and_under_a_stamp() {
    const LINE: &str = "The harbour office counted the whales that passed this year.";
    let home = Home::new().await.env("OCR_PDF_DPI", "150");
    let server = home.serve().await;
    let lines =
        format!("BT /F1 18 Tf 26 TL -1 0 0 -1 550 300 Tm {} ET", format!("({LINE}) Tj T* ").repeat(4));
    let mut file = pdf::document(&[Page::Scan(&photograph(&home, &server, &lines).await)]);
    let page = file.page_iter().next().unwrap();
    file.add_page_contents(page, b" BT /F1 9 Tf 500 20 Td (Copy) Tj ET".into()).unwrap();
    let document = add(&home, &server, "copy.pdf", &pdf::save(file)).await;
    assert_has(text(&server, &document).await, LINE);
    let first = locate(&server, &document, 1, "The harbour").await[0]["rects"][0].take();
    assert!(first["x"].as_f64().unwrap() > 0.7 && first["y"].as_f64().unwrap() > 0.62, "{first}");
}

#[cfg(unix)]
#[tokio::test]
async fn always_reads_pages_that_have_text_and_adds_what_the_formula_command_prints() {
    let home = Home::new().await.env("OCR_MODE", "always").env("OCR_PDF_DPI", "100");
    // The second line is invisible, as a wrong text layer is.
    let file = home.file(
        "a.pdf",
        pdf::build(&[Page::Operators(&format!("{ORDER} BT 3 Tr /F1 9 Tf 9 9 Td (junk) Tj ET"))]),
    );
    let home = home.env("OCR_FORMULA_CMD", "head -c 4 | tail -c 3");
    assert_eq!(home.run(&["extract", &file]).await.out, "<!-- page 1 -->\n\nOrder 7731\n\nPNG\n");
    let home = home.env("OCR_FORMULA_CMD", "exit 3");
    assert_has(home.run(&["extract", &file]).await.failure(), "OCR_FORMULA_CMD failed");
    // The command's parent is the parser.
    let home = home.env("OCR_FORMULA_CMD", "kill -ABRT $PPID");
    assert_has(home.run(&["extract", &file]).await.failure(), "the parser crashed");
    assert_has(
        home.env("OCR_MODE", "sometimes").run(&["serve"]).await.failure(),
        "OCR_MODE has a wrong value",
    );
}

#[tokio::test]
async fn words_that_a_page_repeats_are_placed_in_the_passage_that_was_cited() {
    let home = Home::new().await;
    let server = home.serve().await;
    let lines = "(The watch noted the wind and the swell until the light failed.) ' ".repeat(30);
    let operators = format!("BT /F1 12 Tf 14 TL 72 720 Td (Order 7731) Tj {lines} (Order 7731) ' ET");
    let document = add(&home, &server, "log.pdf", &pdf::build(&[Page::Operators(&operators)])).await;
    let top = async |passage: &Value| {
        let wanted = json!({"id": document["id"], "page": 1, "passage": passage, "text": "Order 7731"});
        server.call("documents.locate", wanted).await["places"][0]["rects"][0]["y"].as_f64().unwrap()
    };
    assert!(top(&json!(1)).await < 0.2 && top(&document["passages"]).await > 0.5);
}
