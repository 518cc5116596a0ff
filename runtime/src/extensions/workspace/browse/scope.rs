//! Which places a find or a search covers.

use super::tree::{Glob, Tree, Visitor};
use crate::extensions::workspace::confine::{LastLink, Place, Places, Role};
use crate::extensions::workspace::refusal::Refusal;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

pub(crate) struct Scope<'a> {
    pub(crate) path: &'a str,
    /// Whether to go on into the libraries even if the project has results.
    pub(crate) libraries: bool,
}

impl Scope<'_> {
    /// Visits what `glob` matches, and returns notes on where it looked and what it left out.
    ///
    /// The workspace stands for the project, outliers included. The other folders follow if they
    /// are asked for, or if the project has nothing.
    pub(super) fn visit(
        &self,
        places: &Places,
        glob: Option<&Glob>,
        visitor: &mut dyn Visitor,
    ) -> Result<Vec<String>, Refusal> {
        let mut tree = Tree::new(places, glob, visitor);
        let target = match places.resolve(self.path, LastLink::Follow) {
            Ok(target) => target,
            Err(refusal) => {
                let shelf = places.shelf(self.path).ok_or(refusal)?;
                let shelf = BTreeSet::from_iter(shelf);
                let _ = visit_places(&mut tree, places, |place| shelf.contains(&*place.path));
                return Ok(tree.notes());
            }
        };
        let mut flow = tree.visit(&target)?;
        let is_whole = target.path == places.root();
        if is_whole && flow.is_continue() {
            flow = visit_places(&mut tree, places, |place| {
                matches!(place.role, Role::Outlier | Role::OutlyingFile)
            });
        }
        let is_other =
            |place: &Place| matches!(place.role, Role::Allowed | Role::Library | Role::LibraryFile);
        let is_empty = !tree.visitor.page().has_results();
        let mut note = None;
        if flow.is_continue() && (self.libraries || is_whole && is_empty) {
            let _ = visit_places(&mut tree, places, is_other);
            note = (is_empty && tree.visitor.page().has_results())
                .then_some("These are from the libraries and other folders; the project has none.");
        } else if is_empty && places.all().iter().any(is_other) {
            note = Some("To look in the libraries too, set libraries to true.");
        }
        Ok(note.map(str::to_owned).into_iter().chain(tree.notes()).collect())
    }
}

fn visit_places(
    tree: &mut Tree<'_>,
    places: &Places,
    is_wanted: impl Fn(&Place) -> bool,
) -> ControlFlow<()> {
    for place in places.all().iter().filter(|place| is_wanted(place)) {
        let reached = places.reach(&place.path, LastLink::Follow);
        let visited = reached.and_then(|target| match place.is_folder() {
            true => tree.visit(&target),
            false => tree.visit_file(&target),
        });
        match visited {
            Ok(flow) => flow?,
            Err(_) => tree.unreadable += 1,
        }
    }
    ControlFlow::Continue(())
}
