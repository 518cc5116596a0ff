//! Where a slide's shapes stand, and what they take over from its layout and its master.

use std::collections::HashMap;

use super::bullets::Levels;
use super::inline::Inline;
use super::package::Package;
use super::xml::{Element, Step};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::order::Order;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    left: i64,
    top: i64,
    /// Halfway down.
    middle: i64,
    right: i64,
    bottom: i64,
}

impl Frame {
    /// Whether none of it is on a slide of this width and height.
    pub(super) fn is_outside(self, (width, height): (i64, i64)) -> bool {
        self.right < 0 || self.bottom < 0 || self.left > width || self.top > height
    }
}

#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub(super) frame: Option<Frame>,
    pub(super) levels: Levels,
}

/// The places that a layout or a master has for shapes.
#[derive(Default)]
pub(super) struct Layout {
    by_index: HashMap<String, Inherited>,
    by_role: HashMap<String, Inherited>,
    /// What it draws itself on each of its slides, until that has been written once.
    pub(super) drawn: Vec<String>,
    /// The part of the master, if its drawings show too.
    pub(super) shown_master: Option<String>,
}

impl Layout {
    /// `master` is empty if the part is one.
    pub(super) fn read(
        package: &Package,
        part: &str,
        (master_part, master): (&str, &Self),
    ) -> Result<Self, Unreadable> {
        let (mut layout, mut stream) = (Self::default(), package.stream(part)?);
        if let Some(Step::Element(root)) = stream.next(&[])? {
            layout.shown_master = shows_master(&root).then(|| master_part.to_owned());
        }
        let mut inline = Inline::default();
        inline.follow(&package.links(part)?);
        while let Some(it) = stream.next_of(&["sp", "pic", "graphicFrame", "bodyStyle"])? {
            if it.name == "bodyStyle" {
                let body = layout.by_role.entry("body".into()).or_default();
                body.levels = Levels::default().with(Some(&it));
            } else if let Some(place) = place(&it) {
                let usual = master.by_role.get(family(place)).cloned().unwrap_or_default();
                let own = Inherited {
                    frame: frame(&it).or(usual.frame),
                    levels: usual.levels.with(it.at(&["txBody", "lstStyle"])),
                };
                layout
                    .by_index
                    .extend(place.attribute("idx").map(|it| (it.to_owned(), own.clone())));
                layout.by_role.entry(family(place).into()).or_insert(own);
            } else {
                let text = inline.shape(&it, Levels::default());
                layout.drawn.extend((!text.trim().is_empty()).then_some(text));
            }
        }
        Ok(layout)
    }

    pub(super) fn of(&self, shape: &Element) -> Inherited {
        let usual = place(shape).and_then(|place| {
            place
                .attribute("idx")
                .and_then(|it| self.by_index.get(it))
                .or_else(|| self.by_role.get(family(place)))
        });
        let usual = usual.cloned().unwrap_or_default();
        Inherited { frame: frame(shape).or(usual.frame), ..usual }
    }
}

/// Whether a slide or a layout has the drawings of what it is based on.
pub(super) fn shows_master(page: &Element) -> bool {
    !matches!(page.attribute("showMasterSp"), Some("0" | "false"))
}

/// Which of the layout's places a shape fills.
pub(super) fn role(shape: &Element) -> Option<&str> {
    place(shape).map(family)
}

fn place(shape: &Element) -> Option<&Element> {
    shape.children.iter().find(|it| it.name.starts_with("nv"))?.at(&["nvPr", "ph"])
}

fn family(place: &Element) -> &str {
    match place.attribute("type") {
        Some("title" | "ctrTitle") => "title",
        Some(role @ ("sldNum" | "dt" | "ftr" | "hdr" | "sldImg")) => role,
        _ => "body",
    }
}

fn frame(shape: &Element) -> Option<Frame> {
    let frame = shape.find("xfrm")?;
    let length = |child, name| frame.at(&[child])?.attribute(name)?.parse::<i64>().ok();
    let (left, top, height) = (length("off", "x")?, length("off", "y")?, length("ext", "cy")?);
    Some(Frame {
        left,
        top,
        middle: top.saturating_add(height / 2),
        right: left.saturating_add(length("ext", "cx")?),
        bottom: top.saturating_add(height),
    })
}

/// Row by row, and each row from the left. A shape is in the row of those whose upper half it starts in.
pub(super) fn in_reading_order(mut shapes: Vec<(Frame, String)>) -> Vec<String> {
    shapes.order_by_key(|(frame, _)| frame.top);
    let (mut row, mut limit) = (0_usize, i64::MIN);
    let mut placed = Vec::from_iter(shapes.into_iter().map(|(frame, text)| {
        (row, limit) = if frame.top > limit {
            (row + 1, frame.middle)
        } else {
            (row, limit.min(frame.middle))
        };
        ((row, frame.left), text)
    }));
    placed.order_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, text)| text).collect()
}
