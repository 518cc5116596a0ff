//! What the model gets of one page: its text, its picture, or both.

use hayro::hayro_syntax::page::Page;

use super::annotations::Annotations;
use super::cost::Cost;
use super::draw;
use super::layout::Layout;
use super::scan::Scan;
use super::size::{bounds, to_pixels};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::counted;
use crate::{Part, Reply};

/// A page that is within the limits for reading.
pub(super) struct Measured<'a> {
    page: &'a Page<'a>,
    pub(super) cost: Cost<'a>,
    annotations: Annotations,
}

impl<'a> Measured<'a> {
    pub(super) fn new(page: &'a Page<'a>) -> Result<Self, Unreadable> {
        let cost = Cost::of(page)?;
        Ok(Self { page, cost, annotations: Annotations::of(page, to_pixels(page))? })
    }

    pub(super) fn add_to(self, mut reply: Reply) -> Reply {
        let Annotations { fields, comments, has_markings } = self.annotations;
        // What is drawn in a text field with no value is all that there is of one.
        let filled = fields.iter().filter(|field| field.is_box || field.value != " ");
        let scan = Scan::of(self.page, filled.map(|field| field.area).collect());
        let ink = scan.ink();
        let is_legible = scan.known > scan.unknown;
        let words = if is_legible { scan.glyphs.into_words() } else { Vec::new() };
        let shows_more = has_markings
            || scan.unknown > 0
            || scan.graphics.say_more_than(&words, bounds(self.page).area());

        let Layout { mut text, is_doubtful } = Layout::of(words, &fields);
        for comment in comments {
            text.extend([if text.is_empty() { "" } else { "\n\n" }, "Comment: ", &comment]);
        }
        let has_text = !text.is_empty();
        if has_text {
            reply = reply.with_part(Part::text(text));
        }
        if is_legible && !shows_more && !is_doubtful {
            return match scan.graphics.pictures {
                0 => reply,
                count => {
                    reply.with_note(&format!("{}, not shown", counted(count, "small picture")))
                }
            };
        }
        if has_text {
            reply = reply
                .with_note("The text may not carry all of this page, so go by its picture too.");
        }
        match draw::page(self.page, &self.cost, ink) {
            Ok(picture) => reply.with_part(picture),
            Err(fault) => reply.with_note(&format!("The page was not drawn: {fault}")),
        }
    }
}
