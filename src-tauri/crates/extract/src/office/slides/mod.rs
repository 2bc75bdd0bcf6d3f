//! PPTX: each slide's shapes in reading order, then its speaker's notes.

mod labels;
mod order;
mod shapes;

use std::collections::HashMap;

use order::Area;
use shapes::{Placeholder, Shape};

use super::Relations;
use super::graphics::Graphics;
use crate::archive::Archive;
use crate::faults::Parsed;
use crate::markdown::{Flow, Style};
use crate::xml::{Node, Step};
use crate::{Extracted, Unit};

/// Where each layout that has been read puts its placeholders.
type Layouts = HashMap<String, Vec<(Placeholder, Area)>>;

pub(super) fn read(archive: &mut Archive, main: &str, title: Option<String>) -> Parsed<Extracted> {
    let relations = Relations::of(archive, main)?;
    let mut slides = Vec::new();
    archive.walk(main, |node| {
        match node {
            Node::Open("sldId", slide) => slides.push(relations.target(&slide.relation())?),
            Node::Close("sldIdLst") => return Ok(Step::Stop),
            _ => {}
        }
        Ok(Step::Next)
    })?;
    let mut extracted = Extracted::paged(title, Unit::Slide);
    let mut layouts = Layouts::new();
    for part in slides {
        extracted.add_page(slide(archive, part, &mut layouts)?);
    }
    Ok(extracted)
}

fn slide(archive: &mut Archive, part: &str, layouts: &mut Layouts) -> Parsed<Flow> {
    let relations = Relations::of(archive, part)?;
    let graphics = Graphics::read(archive, &relations);
    let mut shapes = shapes::read(archive, part, Some(graphics))?;
    shapes.retain(|shape| !shape.flow.is_empty() && !shape.is("sldNum") && !shape.is("dt"));
    let (titles, mut others): (Vec<_>, Vec<_>) = shapes.into_iter().partition(Shape::is_title);
    if others.len() > 1
        && others.iter().any(|shape| shape.area.is_none())
        && let Some(layout) = relations.first("slideLayout")
    {
        let places =
            layouts.entry(layout.to_owned()).or_insert_with(|| places(archive, layout).unwrap_or_default());
        others.iter_mut().for_each(|shape| shape.inherit_area(places));
    }
    let mut flow = Flow::default();
    titles.into_iter().for_each(|title| flow.append(title.flow));
    flow.append(shapes::join(others));

    if let Some(part) = relations.first("notesSlide").filter(|part| archive.has(part)) {
        let mut label = "Notes:";
        for shape in shapes::read(archive, part, None)? {
            if !shape.flow.is_empty() && (shape.is("body") || shape.placeholder.is_none()) {
                flow.paragraph(Style::Plain, std::mem::take(&mut label));
                flow.append(shape.flow);
            }
        }
    }
    Ok(flow)
}

fn places(archive: &mut Archive, layout: &str) -> Parsed<Vec<(Placeholder, Area)>> {
    let mut shapes = shapes::read(archive, layout, None)?;
    if let Some(master) = Relations::of(archive, layout)?.first("slideMaster") {
        let inherited: Vec<_> =
            shapes::read(archive, master, None)?.iter().filter_map(Shape::place).collect();
        shapes.iter_mut().for_each(|shape| shape.inherit_area_by_kind(&inherited));
    }
    Ok(shapes.iter().filter_map(Shape::place).collect())
}
