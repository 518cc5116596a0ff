//! What a change to a project file would add to the places, at the next opening.

use super::ProjectLayout;
use super::layout::Trial;
use super::open::reader_of;
use super::properties::Variables;
use crate::extensions::workspace::confine::{Places, Role};
use crate::extensions::workspace::text::has_extension;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How the bot's project was opened.
#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) file: PathBuf,
    variables: Variables,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Right {
    None,
    Read,
    Write,
}

type Reach = BTreeMap<PathBuf, Right>;

impl ProjectLayout {
    pub(crate) fn opening(&self) -> Opening {
        Opening { file: self.file.clone(), variables: self.variables.clone() }
    }
}

/// The places that would become writable, and those that would become readable. Any project file
/// counts, since the person may open that one next.
pub(crate) fn widening(
    opening: Option<&Opening>,
    places: &Places,
    path: &Path,
    text: &dyn Fn() -> Option<String>,
) -> [Vec<PathBuf>; 2] {
    let (is_project, is_part) =
        (reader_of(path).is_some(), has_extension(path, &["dproj", "optset"]));
    let Some(text) = (is_project || is_part).then(text).flatten() else {
        return Default::default();
    };
    let whole = opening
        .map(|it| &*it.file)
        .filter(|it| is_part && has_extension(it, &["dproj", "groupproj"]));
    let variables = opening.map(|it| it.variables.clone()).unwrap_or_default();
    let now = |path: &Path| match places.is_readable(path) {
        true if places.is_writable(path) => Right::Write,
        true => Right::Read,
        false => Right::None,
    };
    let mut gained = [BTreeSet::new(), BTreeSet::new()];
    for file in BTreeSet::from_iter([path].into_iter().chain(whole)) {
        for takes_all in [false, true] {
            let [old, new] = [None, Some((path.to_owned(), text.clone()))].map(|changed| {
                reach(file, &variables, Trial { changed, takes_all }).unwrap_or_default()
            });
            for place in old.keys().chain(new.keys()) {
                let right = right_at(&new, place);
                if right > right_at(&old, place) && right > now(place) {
                    gained[usize::from(right == Right::Read)].insert(place.clone());
                }
            }
        }
    }
    gained.map(Vec::from_iter)
}

fn reach(file: &Path, variables: &Variables, trial: Trial) -> Option<Reach> {
    // An option set is a piece of a `.dproj`, in the same form.
    let read = reader_of(file).unwrap_or(super::delphi::read);
    let layout = ProjectLayout {
        variables: variables.clone(),
        trial: Some(trial),
        ..ProjectLayout::new(file).ok()?
    };
    let layout = read(layout).ok()?;
    let missing = layout.missing.iter().filter(|path| !path.starts_with(&layout.root));
    let granted = layout
        .grants()
        .into_iter()
        .map(|(role, path)| (path, if role == Role::Library { Right::Read } else { Right::Write }));
    Some(missing.map(|path| (path.clone(), Right::Read)).chain(granted).collect())
}

fn right_at(reach: &Reach, path: &Path) -> Right {
    path.ancestors().find_map(|place| reach.get(place).copied()).unwrap_or(Right::None)
}
