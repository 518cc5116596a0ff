//! What a page will ask of the interpreter, found by following its instructions without
//! carrying them out.

use std::collections::HashSet;

use hayro::hayro_syntax::content::UntypedIter;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Object, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::xref::XRef;

use super::{limit, stream};
use crate::extensions::readers::unreadable::Unreadable;

/// Entries that lead away from the thing itself, to what it may never use.
const NOT_FOLLOWED: [&str; 6] = ["Resources", "Parent", "P", "Metadata", "PieceInfo", "OC"];

pub(super) struct Cost<'a> {
    /// Bytes of instructions.
    pub(super) content: usize,
    /// Once for each time it is placed. They are decoded only if the page is drawn.
    pub(super) images: Vec<Stream<'a>>,
    pub(super) soft_masks: usize,
    assets: usize,
    steps: usize,
    glyphs: usize,
    saved_states: usize,
    /// Dictionaries and arrays by their address, which direct ones have too.
    seen: HashSet<*const u8>,
    xref: &'a XRef,
}

/// Where in a page something is used.
#[derive(Clone, Copy)]
struct Scope<'r, 'a> {
    resources: &'r Resources<'a>,
    depth: usize,
}

impl Scope<'_, '_> {
    fn deeper(self) -> Result<Self, Unreadable> {
        let depth = self.depth + 1;
        limit::DEPTH.check(depth).map(|()| Self { depth, ..self })
    }
}

impl<'a> Cost<'a> {
    pub(super) fn of(page: &'a Page<'a>) -> Result<Self, Unreadable> {
        let mut cost = Self {
            content: 0,
            images: Vec::new(),
            soft_masks: 0,
            assets: 0,
            steps: 0,
            glyphs: 0,
            saved_states: 0,
            seen: HashSet::new(),
            xref: page.xref(),
        };
        let scope = Scope { resources: page.resources(), depth: 0 };
        for piece in cost.items(page.raw().get("Contents")) {
            if let Object::Stream(piece) = piece {
                cost.weigh(&piece)?;
            }
        }
        cost.instructions(page.page_stream().unwrap_or_default(), scope)?;
        for annotation in cost.items(page.raw().get("Annots")) {
            let appearance = annotation.into_dict().and_then(|a| a.get::<Dict<'_>>("AP"));
            match appearance.and_then(|appearance| appearance.get("N")) {
                Some(Object::Stream(form)) => cost.placed(&form, scope)?,
                states => cost.resource(states, scope)?,
            }
        }
        Ok(cost)
    }

    fn resolve(&self, item: MaybeRef<Object<'a>>) -> Option<Object<'a>> {
        match item {
            MaybeRef::Ref(reference) => self.xref.get(reference.into()),
            MaybeRef::NotRef(object) => Some(object),
        }
    }

    /// The items of an array, or else the one object.
    fn items(&self, object: Option<Object<'a>>) -> Vec<Object<'a>> {
        match object {
            Some(Object::Array(array)) => {
                let items = array.raw_iter().take(limit::STEPS.max());
                items.filter_map(|item| self.resolve(item)).collect()
            }
            other => other.into_iter().collect(),
        }
    }

    fn weigh(&mut self, content: &Stream<'_>) -> Result<(), Unreadable> {
        limit::STEPS.spend(&mut self.steps, 1)?;
        limit::CONTENT.spend(&mut self.content, stream::size(content, limit::CONTENT)?)
    }

    fn instructions(&mut self, content: &[u8], scope: Scope<'_, 'a>) -> Result<(), Unreadable> {
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            limit::STEPS.spend(&mut self.steps, 1)?;
            let operator = &**instruction.operator;
            match operator {
                b"q" => limit::SAVED_STATES.spend(&mut self.saved_states, 1)?,
                b"Q" => self.saved_states = self.saved_states.saturating_sub(1),
                b"Tj" | b"TJ" | b"'" | b"\"" => {
                    let shown = instruction.operands().map(text_length).sum();
                    limit::GLYPHS.spend(&mut self.glyphs, shown)?;
                }
                _ => {
                    for operand in instruction.operands() {
                        self.operand(operator, operand, scope)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn operand(
        &mut self,
        operator: &[u8],
        operand: &Object<'_>,
        scope: Scope<'_, 'a>,
    ) -> Result<(), Unreadable> {
        let name = match operand {
            Object::Name(name) => name,
            // An inline image lives no longer than the instructions, so it is measured at once.
            Object::Stream(image) => {
                let bytes = super::size::decoded_size(image)?;
                return limit::ASSETS.spend(&mut self.assets, bytes);
            }
            _ => return Ok(()),
        };
        let resources = scope.resources;
        let table = match operator {
            b"Do" => {
                let object = resources.get_x_object(name);
                return object.map_or(Ok(()), |object| self.placed(&object, scope));
            }
            b"Tf" => &resources.fonts,
            b"gs" => &resources.ext_g_states,
            b"sh" => &resources.shadings,
            b"cs" | b"CS" => &resources.color_spaces,
            b"scn" | b"SCN" => &resources.patterns,
            _ => return Ok(()),
        };
        self.resource(table.get(name), scope)
    }

    /// An image, or instructions: a form, a pattern's tile, a glyph of a Type 3 font.
    fn placed(&mut self, object: &Stream<'a>, scope: Scope<'_, 'a>) -> Result<(), Unreadable> {
        let dict = object.dict();
        let scope = scope.deeper()?;
        if dict.contains_key("Width") || dict.contains_key("W") {
            self.images.push(object.clone());
            for mask in ["SMask", "Mask"] {
                self.images.extend(dict.get::<Stream<'_>>(mask));
            }
            self.resource(dict.get("ColorSpace"), scope)?;
            if !dict.contains_key("BBox") {
                return Ok(());
            }
        }
        self.weigh(object)?;
        let own = dict.get("Resources").map(Resources::new);
        let resources = own.as_ref().unwrap_or(scope.resources);
        let content = object.decoded_data().unwrap_or_default();
        self.instructions(&content, Scope { resources, ..scope })
    }

    /// Something that is loaded once a page, with all that it holds.
    fn resource(
        &mut self,
        object: Option<Object<'a>>,
        scope: Scope<'_, 'a>,
    ) -> Result<(), Unreadable> {
        match object {
            Some(Object::Array(array)) if self.seen.insert(array.data().as_ptr()) => {
                let scope = scope.deeper()?;
                array.raw_iter().try_for_each(|item| self.resource(self.resolve(item), scope))
            }
            Some(Object::Dict(dict)) if self.seen.insert(dict.data().as_ptr()) => {
                self.entries(&dict, scope)
            }
            Some(Object::Stream(data)) if self.seen.insert(data.dict().data().as_ptr()) => {
                if data.dict().contains_key("BBox") && !data.dict().contains_key("ShadingType") {
                    return self.placed(&data, scope);
                }
                limit::ASSETS.spend(&mut self.assets, stream::size(&data, limit::ASSETS)?)?;
                self.entries(data.dict(), scope)
            }
            _ => Ok(()),
        }
    }

    fn entries(&mut self, dict: &Dict<'a>, scope: Scope<'_, 'a>) -> Result<(), Unreadable> {
        let scope = scope.deeper()?;
        self.soft_masks += usize::from(dict.get::<Dict<'_>>("SMask").is_some());
        if let Some(glyphs) = dict.get::<Dict<'a>>("CharProcs") {
            let own = dict.get("Resources").map(Resources::new);
            let resources = own.as_ref().unwrap_or(scope.resources);
            for glyph in glyphs.keys().filter_map(|name| glyphs.get(name)) {
                self.placed(&glyph, Scope { resources, ..scope })?;
            }
        }
        dict.entries()
            .filter(|(key, _)| !NOT_FOLLOWED.contains(&key.as_str()))
            .try_for_each(|(_, value)| self.resource(self.resolve(value), scope))
    }
}

fn text_length(operand: &Object<'_>) -> usize {
    let length = |object: &Object<'_>| match object {
        Object::String(text) => text.as_bytes().len(),
        _ => 0,
    };
    match operand {
        Object::Array(pieces) => pieces.iter::<Object<'_>>().map(|piece| length(&piece)).sum(),
        other => length(other),
    }
}
