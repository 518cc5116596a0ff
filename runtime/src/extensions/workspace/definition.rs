//! The workspace as the host describes it.

use super::confine::{Grant, Role, Secrets, is_instructions};
use super::encoding::{Custom, legacy};
use super::infer::{Member, infer, is_too_wide};
use super::instructions;
use super::modify::{Change, Listener};
use super::names::Names;
use super::program::Program;
use super::project::Opening;
use crate::render::budget::Budget;
use crate::text::strings;
use crate::value::problem::{Code, Location, Problem, Problems};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a bot may read and write, and what it may run.
///
/// The most specific place decides, so a library inside the workspace is read only, and a workspace
/// inside a library is not. An allowed folder is writable throughout. A relative path given here
/// starts at the current folder, and `~` is the home folder.
///
/// A root that cannot be opened fails [`build`](crate::Builder::build). Any other place that cannot
/// is left out, with a [warning](crate::Bot::warnings).
///
/// ```
/// use selfknow::workspace::Workspace;
///
/// let workspace = Workspace::new("client")
///     .with_library("/opt/sdk/source")
///     .with_personal_file("~/.config/my-bot/agents.md")
///     .with_listener(|change| print!("{}", change.diff()));
/// ```
#[must_use]
#[derive(Clone)]
pub struct Workspace {
    pub(super) root: Grant,
    pub(super) others: Vec<Grant>,
    pub(super) protects_git: bool,
    pub(super) programs: Vec<Program>,
    pub(super) listener: Option<Listener>,
    pub(super) custom: Custom,
    /// The banner's line about the project file.
    pub(super) project: Option<String>,
    pub(super) opening: Option<Arc<Opening>>,
    pub(super) users: Vec<String>,
    pub(super) secrets: Secrets,
    pub(super) instructions: Vec<PathBuf>,
    pub(super) instruction_budget: Budget,
    pub(super) undo_folder: Option<PathBuf>,
    pub(super) warnings: Vec<Problem>,
    /// These fail the build.
    pub(super) problems: Vec<Problem>,
}

impl Workspace {
    /// A workspace with this root, which the bot may read and write without asking.
    #[track_caller]
    pub fn new(root: impl AsRef<Path>) -> Self {
        Self {
            root: Grant::new(Role::Root, root.as_ref()),
            others: Vec::new(),
            protects_git: true,
            programs: Vec::new(),
            listener: None,
            custom: Custom::default(),
            project: None,
            opening: None,
            users: Vec::new(),
            secrets: Secrets::default(),
            instructions: Vec::new(),
            instruction_budget: Budget::tokens(instructions::DEFAULT_TOKENS),
            undo_folder: None,
            warnings: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Finds the root from the project's files or folders.
    ///
    /// The root is the deepest folder that holds three quarters of them, and it moves up only to
    /// the nearest project file among them, such as a `Cargo.toml` or a `.dpr`, or out of a `src`
    /// or `source` folder that has some beside it. The folder of each file that is left outside
    /// becomes an extra place to read and write.
    ///
    /// So if 40 files are in `dev/app` and one is in `dev/common`, the root is `dev/app`, `dev/common` is
    /// writable too, and the rest of `dev` stays closed. If a stray file's folder is above the root, or is
    /// too wide, only that file is granted.
    ///
    /// A filesystem root, a drive, the home folder and anything above it are too wide. The search does not
    /// stop at one of these, nor at a folder that has git checkouts and none of the files directly in it.
    /// It starts again in the subfolder that has the most files.
    ///
    /// # Errors
    ///
    /// If the root could only be a filesystem root, a drive, the home folder or a folder above that.
    ///
    /// ```
    /// use selfknow::{Bot, workspace::Workspace};
    ///
    /// # let temp = tempfile::tempdir()?;
    /// # let client = temp.path().join("client");
    /// # std::fs::create_dir(&client)?;
    /// let files = [client.join("Source/Main.pas"), client.join("Tests/MainTests.pas")];
    /// let bot = Bot::builder().workspace(Workspace::infer(files)?).build()?;
    /// assert!(bot.places().is_some_and(|places| places.root().ends_with("client")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn infer(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Problems> {
        // Only an empty path has no absolute form, and it names no file.
        let members: Vec<Member> =
            files.into_iter().flat_map(|file| Member::new(file.as_ref())).collect();
        let home = std::env::home_dir();
        let Some(found) = infer(&members, |folder| is_too_wide(folder, home.as_deref())) else {
            let cause = match members.is_empty() {
                true => "the project has no files",
                false => "its files lie directly in a filesystem root, a drive or the home folder",
            };
            let message =
                format!("no workspace can be inferred: {cause}; name one with `Workspace::new`");
            return Err(Location::caller().problem(Code::Workspace, message).into());
        };
        let mut workspace = Self::new(found.root);
        for (role, path) in found.outliers {
            workspace = workspace.with(role, &path);
        }
        Ok(workspace)
    }

    /// Adds a library path: a folder or a file that the bot may only read. Give the root itself to make the
    /// workspace read only.
    ///
    /// A missing library path inside the workspace is read only once it appears.
    #[track_caller]
    pub fn with_library(self, folder: impl AsRef<Path>) -> Self {
        self.with(Role::Library, folder.as_ref())
    }

    /// Adds a folder that the bot may read and write, even where it is also a library path. Users
    /// add their own under `workspace.allowed_folders` in the [settings](crate::Settings).
    #[track_caller]
    pub fn with_allowed_folder(self, folder: impl AsRef<Path>) -> Self {
        self.with(Role::Allowed, folder.as_ref())
    }

    /// Adds one file to read and write, without its neighbours. Its folder must exist; the file need
    /// not. If it is named `agents.md`, it is also the person's [instructions](Self::with_instructions).
    #[track_caller]
    pub fn with_personal_file(self, file: impl AsRef<Path>) -> Self {
        let file = file.as_ref();
        let instructs = file.file_name().is_some_and(is_instructions);
        if instructs { self.with_instructions(file) } else { self }.with(Role::File, file)
    }

    /// Adds a file of the person's own instructions, which the prompt has before the project's
    /// `AGENTS.md` files. It need not exist.
    pub fn with_instructions(mut self, file: impl AsRef<Path>) -> Self {
        self.instructions.push(Grant::new(Role::File, file.as_ref()).path);
        self
    }

    /// Sets how much of the prompt all the instructions may take. The default is 8,000 tokens.
    ///
    /// The About block names each file and says where it was cut. An `AGENTS.md` below the project's
    /// folder is not in the prompt, and is pointed out when the bot reads a file beside it.
    pub fn with_instruction_budget(self, instruction_budget: Budget) -> Self {
        Self { instruction_budget, ..self }
    }

    /// Gives the workspace to the callers with these IDs. Otherwise, in a server or on a chat platform,
    /// only the bot's owner has it.
    ///
    /// To choose in another way, give the [`Group`](crate::Group) `workspace` a check or a role, which
    /// then decides alone. Name a role by its ID, as anyone can give its name to a role in their own server.
    pub fn with_users(mut self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.users.extend(strings(ids));
        self
    }

    /// Adds patterns for files that the bot may not read, change or move, such as `config/prod.*`.
    ///
    /// A pattern matches at any depth and in any letter case. These are secret already: `.env` and
    /// its kin, keys and keystores, `.git/config`, and the usual files of credentials.
    #[track_caller]
    pub fn with_secrets(mut self, patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = self.names(strings(patterns).collect());
        self.secrets.more.push(names);
        self
    }

    /// Treats the files that match these [patterns](Self::with_secrets) like any other, such as
    /// `tests/*.pem`. The model's provider then gets what they hold.
    #[track_caller]
    pub fn with_readable_secrets(
        mut self,
        patterns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let names = self.names(strings(patterns).collect());
        self.secrets.readable.push(names);
        self
    }

    /// Sets where the copies for `/undo` are kept. The default is `selfknow/undo` in the user's cache
    /// folder or, if that cannot be written, a temporary folder that goes with the bot.
    ///
    /// For each caller and workspace, the last 100 turns are kept for seven days, in about 1 GiB.
    pub fn with_undo_folder(self, folder: impl AsRef<Path>) -> Self {
        Self { undo_folder: Some(Grant::new(Role::Allowed, folder.as_ref()).path), ..self }
    }

    /// Says whether the bot may change what is in `.git`. By default it may not, since source
    /// control is the user's undo.
    pub fn with_writable_git(self, writable: bool) -> Self {
        Self { protects_git: !writable, ..self }
    }

    /// Names the encoding of the files that are not Unicode, so that it need not be guessed.
    ///
    /// Give a label such as `windows-1252` or `shift_jis`, or a Windows code page such as `1251`.
    /// An unknown one fails [`build`](crate::Builder::build).
    ///
    /// UTF-16 is known by its byte-order mark. Any other file that is not UTF-8 is in the encoding
    /// that this call or a Delphi project's `DCC_CodePage` names, or else in the one that chardetng
    /// guesses.
    ///
    /// - A character that the encoding lacks is refused, and so is a file that would not come back
    ///   byte for byte.
    /// - A guess from fewer than eight letters outside ASCII is unsure. An edit can then add only
    ///   ASCII, the file's own characters and, to Latin text, those that Windows-1250 and -1252
    ///   share.
    /// - Delphi reads a unit with no mark as legacy text. So in a Delphi project a unit that is all
    ///   ASCII counts as unsure until the encoding is named, and a new unit that is not ASCII gets
    ///   UTF-8 with a mark.
    ///
    /// ```
    /// let workspace = selfknow::workspace::Workspace::new(".").with_encoding("windows-1252");
    /// selfknow::Bot::builder().workspace(workspace).build()?;
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[track_caller]
    pub fn with_encoding(mut self, label: &str) -> Self {
        self.custom.encoding = legacy(label);
        if self.custom.encoding.is_none() {
            let message = format!(
                "{} is no legacy encoding; give one such as `windows-1252` or `shift_jis` (UTF-16 \
                 needs no naming)",
                crate::text::code(label)
            );
            self.problems.push(Location::caller().problem(Code::Workspace, message));
        }
        self
    }

    /// Adds a program that the bot may run.
    pub fn with_program(mut self, program: Program) -> Self {
        self.programs.push(program);
        self
    }

    /// Sets the function that hears of each change that a file tool has made, as for a chat view.
    ///
    /// The file's folder stays locked until it returns, so that diffs arrive in the order in which
    /// they apply. Keep it short, and call no file tool from it.
    pub fn with_listener(self, listener: impl Fn(&Change) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    #[track_caller]
    fn names(&mut self, patterns: Vec<String>) -> Names {
        let (names, here) = (Names::new(patterns.iter().map(String::as_str)), Location::caller());
        let problem = |error| {
            here.problem(Code::Workspace, format!("{error}; write a pattern such as `*.pem`"))
        };
        names.map_err(|error| self.problems.push(problem(error))).unwrap_or_default()
    }

    #[track_caller]
    pub(super) fn with(mut self, role: Role, path: &Path) -> Self {
        self.others.push(Grant::new(role, path));
        self
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace")
            .field("root", &self.root.path)
            .field("others", &self.others)
            .field("programs", &self.programs)
            .finish_non_exhaustive()
    }
}
