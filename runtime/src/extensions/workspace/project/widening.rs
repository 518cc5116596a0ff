//! What a change to a project file would add to the places, at the next opening.

use super::ProjectLayout;
use super::layout::Trial;
use super::open::reader_of;
use super::properties::Variables;
use crate::extensions::workspace::confine::{Places, Role};
use crate::extensions::workspace::text::has_extension;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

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
    members: &Members,
    places: &Places,
    path: &Path,
    text: &dyn Fn() -> Option<String>,
) -> [Vec<PathBuf>; 2] {
    let is_option_set = has_extension(path, &["optset"]);
    let text = (is_option_set || reader_of(path).is_some()).then(text).flatten();
    // An option set that goes may have overridden a path.
    let Some(text) = text.or_else(|| is_option_set.then(|| "<Project/>".to_owned())) else {
        return Default::default();
    };
    let variables = opening.map(|it| it.variables.clone()).unwrap_or_default();
    let whole = opening.map(|it| &*it.file).filter(|whole| {
        has_extension(whole, &["dproj", "groupproj"])
            && (is_option_set
                || has_extension(path, &["dproj"]) && members.has(path, whole, &variables))
    });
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

/// The files that the opened group names, found once for all the files that a move carries.
#[derive(Default)]
pub(crate) struct Members(OnceLock<BTreeSet<String>>);

impl Members {
    fn has(&self, path: &Path, group: &Path, variables: &Variables) -> bool {
        let key = |path: &Path| path.to_string_lossy().to_lowercase();
        let named = self.0.get_or_init(|| {
            let layouts = [false, true]
                .map(|takes_all| tried(group, variables, Trial { changed: None, takes_all }));
            let layouts = layouts.iter().flatten();
            layouts
                .flat_map(|it| it.sources().chain(it.missing.iter().map(PathBuf::as_path)))
                .map(key)
                .collect()
        });
        named.contains(&key(path))
    }
}

fn tried(file: &Path, variables: &Variables, trial: Trial) -> Option<ProjectLayout> {
    // An option set is a piece of a `.dproj`, in the same form.
    let read = reader_of(file).unwrap_or(super::delphi::read);
    let (variables, trial) = (variables.clone(), Some(trial));
    read(ProjectLayout { variables, trial, ..ProjectLayout::new(file).ok()? }).ok()
}

fn reach(file: &Path, variables: &Variables, trial: Trial) -> Option<Reach> {
    let layout = tried(file, variables, trial)?;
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
