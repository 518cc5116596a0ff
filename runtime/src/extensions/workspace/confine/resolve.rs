//! Walking a model's path, one name at a time.

use super::places::Access;
use super::{Folder, Places, Role, Target, expand_home};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::{excerpt, shown};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

const MAX_PATH_BYTES: usize = 4096;
/// Linux's own limit.
const MAX_LINKS: usize = 40;

/// What a path means when its last name is a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LastLink {
    Follow,
    /// The link itself, as for moving or deleting it.
    Keep,
}

impl Places {
    /// Finds what `path` names, or refuses it if that is outside every place. It need not exist.
    pub(crate) fn resolve(&self, path: &str, last: LastLink) -> Result<Target<'_>, Refusal> {
        if path.len() > MAX_PATH_BYTES || path.contains('\0') {
            let start = shown(Path::new(&excerpt(path, 60)));
            refuse!(
                "`{start}` is not a path: a path has at most {MAX_PATH_BYTES} bytes and no NUL."
            );
        }
        if path.contains('\\') && cfg!(not(windows)) {
            return self.resolve_windows_path(path, last);
        }
        self.reach(Path::new(if path.is_empty() { "." } else { path }), last)
    }

    /// Models copy these from project files. Only a file that is there keeps a backslash in its name.
    fn resolve_windows_path(&self, path: &str, last: LastLink) -> Result<Target<'_>, Refusal> {
        match self.reach(Path::new(path), last) {
            Ok(target) if target.metadata().is_ok() => Ok(target),
            _ if path.get(1..3) == Some(":\\") => {
                refuse!(
                    "`{}` names a drive, and this system has none. {}",
                    shown(Path::new(path)),
                    self.permitted()
                );
            }
            _ => self.reach(Path::new(&path.replace('\\', "/")), last),
        }
    }

    /// As [`Self::resolve`], for a path that is not the model's.
    pub(crate) fn reach(&self, path: &Path, last: LastLink) -> Result<Target<'_>, Refusal> {
        let name = shown(path);
        let unreachable = |error| Refusal::io("reach", &name, &error);
        let mut walk = Walk {
            places: self,
            path: PathBuf::new(),
            trail: Vec::new(),
            rest: Vec::new(),
            ahead: Vec::new(),
            links: 0,
            met_git: false,
        };
        walk.jump(&self.root().join(expand_home(path)))
            .and_then(|()| walk.run(last))
            .map_err(unreachable)?;

        let single =
            self.named(&walk.path).filter(|place| !place.is_folder() && place.path == walk.path);
        let single = single.max_by_key(|place| place.role);
        // An allowed folder is writable throughout.
        let single = single
            .filter(|place| place.role != Role::LibraryFile || !self.is_writable(&place.path));
        if let Some(place) = single {
            walk.trail = vec![Folder::entrance(place, self).map_err(unreachable)?];
            walk.rest = place.path.file_name().map(OsString::from).into_iter().collect();
        }
        let Some(mut folder) = walk.trail.pop() else {
            refuse!("`{name}` leads outside the permitted places. {}", self.permitted());
        };
        if walk.met_git || walk.rest.iter().any(|name| self.is_protected(name)) {
            folder.access = Access::Git;
        } else if folder.access == Access::Write && self.is_in_absent_library(&walk.path) {
            folder.access = Access::Library;
        }
        Ok(Target {
            places: self,
            name,
            spelling: self.root().join(expand_home(path)),
            path: walk.path,
            above: walk.trail,
            folder,
            rest: walk.rest,
            is_single_file: single.is_some(),
        })
    }
}

struct Walk<'a> {
    places: &'a Places,
    /// Where the walk stands.
    path: PathBuf,
    /// The open folders on the way there. Empty while outside, where only the names are walked.
    trail: Vec<Folder>,
    /// The names of `path` below the last open folder.
    rest: Vec<OsString>,
    /// Names still to walk, the next one last.
    ahead: Vec<OsString>,
    links: usize,
    /// Whether the walk followed a link named `.git`.
    met_git: bool,
}

impl Walk<'_> {
    fn run(&mut self, last: LastLink) -> io::Result<()> {
        while let Some(name) = self.ahead.pop() {
            if name == ".." {
                self.step_up();
            } else if self.trail.is_empty() {
                self.path.push(name);
                self.look_for_entrance()?;
            } else {
                self.step_down(name, last)?;
            }
        }
        Ok(())
    }

    /// Goes on with `path`, and then with what was ahead.
    fn jump(&mut self, path: &Path) -> io::Result<()> {
        if self.links > MAX_LINKS {
            return Err(io::Error::other("its links form a loop"));
        }
        self.links += 1;
        let mut top = PathBuf::new();
        let mut names = Vec::new();
        for component in path.components() {
            match component {
                Component::Prefix(_) | Component::RootDir => top.push(component),
                Component::CurDir => {}
                Component::ParentDir | Component::Normal(_) => {
                    names.push(component.as_os_str().to_owned())
                }
            }
        }
        self.ahead.extend(names.into_iter().rev());
        if top.as_os_str().is_empty() {
            return Ok(());
        }
        self.path.push(top);
        self.trail.clear();
        self.look_for_entrance()
    }

    fn look_for_entrance(&mut self) -> io::Result<()> {
        let (places, path) = (self.places, self.path.clone());
        let named = || places.named(&path);
        if let Some(place) = named().find(|place| place.is_folder() && place.path == self.path) {
            self.trail.push(Folder::entrance(place, self.places)?);
        } else if let Some(place) = named().find(|place| place.path != self.path)
            && place.keeps_its_spelling()
        {
            self.jump(&place.path)?;
        }
        Ok(())
    }

    fn step_up(&mut self) {
        if self.path.pop() && self.rest.pop().is_none() {
            self.trail.pop();
        }
    }

    fn step_down(&mut self, name: OsString, last: LastLink) -> io::Result<()> {
        let is_last = self.ahead.is_empty();
        if let (Some(folder), []) = (self.trail.last(), &*self.rest) {
            match folder.dir().symlink_metadata(&name) {
                Ok(found) if found.is_symlink() && (!is_last || last == LastLink::Follow) => {
                    self.met_git |= self.places.is_protected(&name);
                    let contents = folder.dir().read_link_contents(&name)?;
                    return self.jump(dunce::simplified(&contents));
                }
                Ok(found) if found.is_dir() && !is_last => {
                    self.trail.push(folder.child(&name, self.places)?);
                    self.path.push(name);
                    return Ok(());
                }
                Ok(_) if !is_last => {
                    let file = self.places.name(&self.path.join(name));
                    return Err(io::Error::other(format!("`{file}` is not a folder")));
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        self.path.push(&name);
        self.rest.push(name);
        Ok(())
    }
}
