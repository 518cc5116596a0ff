//! Skills as resources, and as the manifests of the skills extension.

use super::internal;
use super::resources::{MARKDOWN, free_tool};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{SKILL_MD, Skill as Manifest, SkillResource, SkillResources};
use selfknow::View;
use selfknow::skills::{Library, Skill};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

/// The extension's limits on one skill.
const MAX_FILES: usize = 512;
const MAX_BYTES: u64 = 16 << 20;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What one caller may read.
struct Shelf {
    library: Library,
    has_references: bool,
}

impl Shelf {
    fn of(view: &View) -> Self {
        let library = free_tool(view, "load_skill").map(|_| view.skills()).unwrap_or_default();
        Self { library, has_references: free_tool(view, "read_skill_reference").is_some() }
    }

    fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.library.iter().filter(|skill| skill.is_model_invocable())
    }

    fn references<'a>(&self, skill: &'a Skill) -> impl Iterator<Item = &'a str> {
        skill.references().filter(|_| self.has_references)
    }

    /// `None` for a skill that the extension has no room for, or whose front matter or name only we
    /// can read. One such would fail the whole list.
    fn manifest(&self, skill: &Skill) -> Option<Manifest> {
        let file = |path, text: &str| SkillResource::from_bytes(uri(skill, path), text.as_bytes());
        let front_matter = serde_json::from_value(skill.front_matter()?).ok()?;
        let (mut files, mut size) = (vec![file(SKILL_MD, skill.text())], skill.text().len() as u64);
        for path in self.references(skill) {
            let Ok(text) = skill.read_reference(path) else { continue };
            files.push(file(path, &text));
            size += text.len() as u64;
            if files.len() > MAX_FILES || size > MAX_BYTES {
                return None;
            }
        }
        let manifest =
            Manifest::new(uri(skill, SKILL_MD), front_matter, SkillResources::Files(files));
        manifest.validate().ok().map(|()| manifest)
    }

    fn text(&self, uri: &str) -> Option<(&'static str, String)> {
        let (name, path) = uri.strip_prefix("skill://")?.split_once('/')?;
        let [name, path] = [name, path].map(|it| percent_decode_str(it).decode_utf8_lossy());
        let skill = self.skills().find(|skill| skill.name() == name)?;
        let text = match &*path {
            SKILL_MD => skill.text().to_owned(),
            _ => skill.read_reference(self.references(skill).find(|it| *it == path)?).ok()?,
        };
        Some((if path.ends_with(".md") { MARKDOWN } else { "text/plain" }, text))
    }
}

/// The skill files. Each leads to its own references.
pub(super) fn resources(view: &View) -> Vec<Value> {
    let resource = |skill: &Skill| {
        let (uri, name, description) = (uri(skill, SKILL_MD), skill.name(), skill.description());
        json!({ "uri": uri, "name": name, "description": description, "mimeType": MARKDOWN })
    };
    Shelf::of(view).skills().map(resource).collect()
}

pub(super) async fn read(
    view: View,
    uri: String,
) -> Result<Option<(&'static str, String)>, ErrorData> {
    spawn_blocking(move || Shelf::of(&view).text(&uri)).await.map_err(internal)
}

/// All of them, or the one with this URI.
pub(super) async fn manifests(
    view: View,
    only: Option<String>,
) -> Result<Vec<Manifest>, ErrorData> {
    let read = move || {
        let shelf = Shelf::of(&view);
        let is_wanted = |skill: &&Skill| only.as_ref().is_none_or(|it| *it == uri(skill, SKILL_MD));
        shelf.skills().filter(is_wanted).filter_map(|skill| shelf.manifest(skill)).collect()
    };
    spawn_blocking(read).await.map_err(internal)
}

fn uri(skill: &Skill, path: &str) -> String {
    let segments = [skill.name()].into_iter().chain(path.split('/'));
    segments
        .fold("skill:/".to_owned(), |uri, it| format!("{uri}/{}", utf8_percent_encode(it, ESCAPED)))
}
