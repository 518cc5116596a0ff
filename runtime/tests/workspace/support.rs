use std::fs;
use std::path::PathBuf;

use encoding_rs::Encoding;
use selfknow::workspace::{ProjectLayout, Workspace};
use selfknow::{Bot, Caller, View};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const SECRET: &str = "outside-secret";

/// A temporary folder that holds the workspace `app`, the library `lib`, and `outside`.
pub struct Disk {
    _temp: TempDir,
    pub undo: TempDir,
    base: PathBuf,
}

impl Disk {
    pub fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let disk = Self {
            base: dunce::canonicalize(temp.path()).unwrap(),
            _temp: temp,
            undo: tempfile::tempdir().unwrap(),
        };
        disk.put("app/main.txt", "one\ntwo\nthree\n");
        disk.put("lib/unit.txt", "library\n");
        disk.put("outside/private.txt", SECRET);
        disk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.base.join(name)
    }

    pub fn absolute(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    pub fn put(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, contents: &str) {
        std::os::unix::fs::symlink(contents, self.path(name)).unwrap();
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::new(self.path("app"))
            .with_library(self.path("lib"))
            .with_undo_folder(self.undo.path())
    }

    pub fn open(&self, project: &str) -> Model {
        Model::of(
            ProjectLayout::open(self.path(project))
                .unwrap()
                .workspace()
                .with_undo_folder(self.undo.path()),
        )
    }

    /// With paths from the temporary folder.
    pub fn plain(&self, text: &str) -> String {
        text.replace(&self.absolute(""), "").replace('\\', "/")
    }

    pub fn model(&self) -> Model {
        Model::of(self.workspace())
    }
}

/// Calls a bot's tools as a model would.
pub struct Model(pub Bot);

pub type Answer = Result<String, String>;

impl Model {
    pub fn of(workspace: Workspace) -> Self {
        Self(Bot::builder().workspace(workspace).build().unwrap())
    }

    pub fn view(&self) -> View {
        self.0.view(&Caller::in_dm("ada"))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Answer {
        let reply = pollster::block_on(self.view().call(tool, &arguments.to_string()));
        reply.map(|reply| reply.text()).map_err(|error| error.to_string())
    }

    /// What the person is asked about this call; `None` if it ran.
    pub fn question(&self, tool: &str, arguments: Value) -> Option<selfknow::Confirmation> {
        let error = pollster::block_on(self.view().call(tool, &arguments.to_string())).err()?;
        Some(error.confirmation().unwrap_or_else(|| panic!("{error}")).clone())
    }

    pub fn undo(&self) -> Answer {
        let reply = pollster::block_on(self.view().run("/undo"));
        reply.map(|reply| reply.text()).map_err(|error| error.to_string())
    }

    /// Makes these calls in one turn.
    pub fn turn(&self, calls: &[(&str, Value)]) -> selfknow::Outcome {
        let script = calls
            .iter()
            .fold(selfknow::Script::new(), |script, (tool, it)| script.calls(tool, it.clone()));
        let mut turn = self.view().turn(selfknow::Provider::OpenAiChat).with_max_steps(99);
        pollster::block_on(turn.run(&script.says("That is all."))).unwrap()
    }

    pub fn banner(&self) -> String {
        self.0.places().unwrap().full_banner()
    }

    pub fn read(&self, path: &str) -> Answer {
        self.call("read_file", json!({ "path": path }))
    }

    pub fn write(&self, path: &str, content: &str) -> Answer {
        self.call("write_file", json!({ "path": path, "content": content }))
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) -> Answer {
        self.call("edit_file", json!({ "path": path, "old": old, "new": new }))
    }

    pub fn rename(&self, from: &str, to: &str) -> Answer {
        self.call("move_file", json!({ "from": from, "to": to }))
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.call("delete_file", json!({ "path": path }))
    }

    pub fn list(&self, path: &str) -> Answer {
        self.call("list_files", json!({ "path": path }))
    }

    pub fn find(&self, pattern: &str, path: &str) -> Answer {
        self.call("find_files", json!({ "pattern": pattern, "path": path }))
    }

    pub fn search(&self, pattern: &str, path: &str) -> Answer {
        self.call("search_files", json!({ "pattern": pattern, "path": path }))
    }
}

/// `text` as a file in this encoding, or `None` if that lacks a character.
pub fn saved(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    match encoding.name() {
        "UTF-16LE" => Some(units.flat_map(u16::to_le_bytes).collect()),
        "UTF-16BE" => Some(units.flat_map(u16::to_be_bytes).collect()),
        _ => Some(encoding.encode(text)).filter(|it| !it.2).map(|it| it.0.into_owned()),
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_refused(answer: Answer, reason: &str) {
    assert_has(&answer.expect_err("expected a refusal"), reason);
}
