//! Each change, written down before it is made. What a release has written must go on being read.
//!
//! A caller has a folder for each workspace, and in it one for each turn, whose name starts with its
//! time. Step N of a turn is `N.json`, and `N.old` is the content that it replaced.

use crate::extensions::workspace::seen::fingerprint;
use crate::text::order::Order;
use crate::value::context::TurnId;
use serde::{Deserialize, Serialize};
use std::fs::{self, DirBuilder};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tempfile::TempDir;

const VERSION: u32 = 1;

pub(crate) const MAX_TURNS: usize = 100;
pub(crate) const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MAX_BYTES: u64 = 1 << 30;

/// Paths start at the workspace, or are absolute.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    Changed { path: PathBuf, before: State, after: State, new_folders: usize },
    Moved { from: PathBuf, to: PathBuf, new_folders: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Absent,
    /// With its fingerprint.
    File(String),
    Link(PathBuf),
    Folder,
}

#[derive(Serialize, Deserialize)]
struct Written {
    version: u32,
    step: Step,
}

/// Where all callers' changes are kept.
#[derive(Clone)]
pub(crate) struct Journal {
    pub(crate) folder: PathBuf,
    /// For a process that has no cache folder to write to.
    _temporary: Option<Arc<TempDir>>,
    /// Held while a turn is taken back.
    pub(super) undoing: Arc<Mutex<()>>,
}

impl Journal {
    pub(crate) fn open(named: Option<&Path>) -> io::Result<Self> {
        let usual = || Some(dirs::cache_dir()?.join("selfknow/undo"));
        let is_usable = |folder: &PathBuf| {
            make_private(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        let (folder, temporary) =
            match named.map(Path::to_owned).or_else(|| usual().filter(is_usable)) {
                Some(folder) => (folder, None),
                None => tempfile::tempdir().map(|it| (it.path().to_owned(), Some(Arc::new(it))))?,
            };
        make_private(&folder)?;
        // The host's folder may hold other things too.
        for stale in entries(&folder).into_iter().filter(|it| is_diary(it) && is_expired(it)) {
            let _ = fs::remove_dir_all(stale);
        }
        Ok(Self {
            folder: dunce::canonicalize(folder)?,
            _temporary: temporary,
            undoing: Arc::default(),
        })
    }

    pub(crate) fn diary(&self, root: &Path, caller: &str, turn: TurnId) -> Diary {
        let owner = root.as_os_str().as_encoded_bytes().chain(&b"\0"[..]).chain(caller.as_bytes());
        Diary { folder: self.folder.join(fingerprint(owner).unwrap_or_default()), turn }
    }
}

/// One caller's changes in one workspace.
#[derive(Clone)]
pub(crate) struct Diary {
    folder: PathBuf,
    turn: TurnId,
}

/// A step's place on disk, without an extension.
pub(super) struct Page(PathBuf);

impl Diary {
    pub(super) fn write(
        &self,
        step: Step,
        old: Option<(&mut dyn Read, fs::Permissions)>,
    ) -> io::Result<Page> {
        let ending = format!("-{:016x}", self.turn.0);
        let known =
            entries(&self.folder).into_iter().find(|it| it.to_string_lossy().ends_with(&ending));
        let turn = known.unwrap_or_else(|| {
            self.make_room();
            let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            self.folder.join(format!("{:020}{ending}", time.as_nanos()))
        });
        make_private(&turn)?;
        let last =
            pages(&turn).pop().and_then(|page| page.0.file_name()?.to_str()?.parse::<u32>().ok());
        let page = Page(turn.join(format!("{:08}", last.unwrap_or(0) + 1)));
        let written = || {
            if let Some((content, permissions)) = old {
                let mut copy = fs::File::create(page.old())?;
                io::copy(content, &mut copy)?;
                copy.set_permissions(permissions)?;
                copy.sync_all()?;
            }
            let mut draft = tempfile::NamedTempFile::new_in(&turn)?;
            serde_json::to_writer(&mut draft, &Written { version: VERSION, step })?;
            draft.persist_noclobber(page.0.with_extension("json")).map(drop).map_err(|it| it.error)
        };
        match written() {
            Ok(()) => Ok(page),
            Err(error) => {
                page.remove();
                Err(error)
            }
        }
    }

    /// The steps of the latest turn, last first.
    pub(super) fn latest_turn(&self) -> io::Result<Vec<(Page, Step)>> {
        let turns = entries(&self.folder).into_iter().rev().filter(|turn| !is_expired(turn));
        let pages = turns.map(|turn| pages(&turn)).find(|pages| !pages.is_empty());
        let read =
            |page: Page| match serde_json::from_slice(&fs::read(page.0.with_extension("json"))?)? {
                Written { version: ..=VERSION, step } => Ok((page, step)),
                _ => Err(io::Error::other("a later version of selfknow has written it")),
            };
        pages.into_iter().flatten().rev().map(read).collect()
    }

    /// The latest turn stays whatever it takes.
    fn make_room(&self) {
        let mut bytes = 0;
        for (count, turn) in entries(&self.folder).into_iter().rev().enumerate() {
            bytes += entries(&turn).iter().flat_map(fs::metadata).map(|it| it.len()).sum::<u64>();
            if count + 1 >= MAX_TURNS || (count > 0 && bytes > MAX_BYTES) || is_expired(&turn) {
                let _ = fs::remove_dir_all(turn);
            }
        }
    }
}

impl Page {
    pub(super) fn old(&self) -> PathBuf {
        self.0.with_extension("old")
    }

    /// One that stays describes a change that is not there, which an undo passes over.
    pub(super) fn remove(self) {
        let _ = (fs::remove_file(self.0.with_extension("json")), fs::remove_file(self.old()));
        let _ = self.0.parent().map(fs::remove_dir);
    }
}

fn pages(turn: &Path) -> Vec<Page> {
    let steps =
        entries(turn).into_iter().filter(|file| file.extension().is_some_and(|it| it == "json"));
    steps.map(|file| Page(file.with_extension(""))).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()));
    paths.order();
    paths
}

fn is_diary(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
    name.len() == 64 && name.iter().all(u8::is_ascii_hexdigit)
}

fn is_expired(folder: &Path) -> bool {
    let age = || folder.metadata().and_then(|it| it.modified()).ok()?.elapsed().ok();
    age().is_some_and(|age| age > LIFETIME)
}

fn make_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
