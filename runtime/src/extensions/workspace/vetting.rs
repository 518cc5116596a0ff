//! Which changes need approval: those that would widen the bot's reach, or run later out of its sight.

use super::confine::{Places, expand_home, in_real_parent};
use super::modify::Proposal;
use super::names::{Names, is_within};
use super::project::{Members, Opening, widening};
use super::text::{has_extension, shown};
use crate::extensions::repository;
use crate::text::code;
use crate::text::language::{Language, say};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

/// Compilers, shells, editors, git, build servers and other agents run what these say, unasked.
static RUN_LATER: LazyLock<Names> = LazyLock::new(|| {
    Names::listed(
        ".cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml Directory.Build.{props,targets,rsp} \
         .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .envrc {.mise,mise}.toml {.venv,venv}/{bin,Scripts} *.pth \
         .git/**/{hooks,config,config.worktree} .gitmodules .githooks .husky .pre-commit-config.yaml {.lefthook,lefthook}.{yml,yaml,toml} \
         .vscode/{tasks,settings,launch,mcp}.json *.code-workspace .idea/{workspace.xml,runConfigurations} .devcontainer .devcontainer.json \
         .github/{workflows,actions} .gitlab-ci.yml .circleci .travis.yml Jenkinsfile azure-pipelines.yml \
         .mcp.json .claude .cursor .codex .gemini",
    )
});

static SKILLS: LazyLock<Names> = LazyLock::new(|| Names::listed(".agents/skills"));

/// npm runs these as it installs.
const INSTALL_SCRIPTS: [&str; 4] = ["preinstall", "install", "postinstall", "prepare"];

/// For one call.
pub(super) struct Vetting {
    pub(super) places: Places,
    pub(super) opening: Option<Arc<Opening>>,
    pub(super) skill_folders: Vec<PathBuf>,
    pub(super) language: Language,
    pub(super) hooks: OnceLock<Vec<PathBuf>>,
    pub(super) members: Members,
}

impl Vetting {
    pub(super) fn reasons(&self, proposal: &Proposal<'_>) -> Vec<String> {
        let (language, path) = (&self.language, proposal.path);
        let is_named = |names: &Names| {
            [path, proposal.spelling].iter().any(|it| names.has(self.places.relative(it)))
        };
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| is_within(path, folder));
        // A link that is moved there brings skills with it.
        let holds_skills = self.skill_folders.iter().any(|folder| is_within(folder, path))
            || path.ends_with(".agents");
        let mut reasons = Vec::new();
        if is_named(&SKILLS) || is_in(&self.skill_folders) || holds_skills {
            reasons.push(say!(language, "This changes the skills that instruct me."));
        }
        let hooks = self.hooks.get_or_init(|| hooks(self.places.root()));
        if is_named(&RUN_LATER)
            || is_in(hooks)
            || changes_install_scripts(proposal)
            || changes_build_events(proposal)
        {
            reasons.push(say!(
                language,
                "This changes what other programs may run later, out of my sight."
            ));
        }
        let [writable, readable] =
            widening(self.opening.as_deref(), &self.members, &self.places, path, proposal.text)
                .map(|paths| {
                    (!paths.is_empty()).then(|| {
                        language.all_of(&Vec::from_iter(paths.iter().map(|it| code(&shown(it)))))
                    })
                });
        reasons.extend(writable.map(|names| {
            say!(language, "When the project is next opened, I could also change {names}.", names)
        }));
        reasons.extend(readable.map(|names| {
            say!(language, "When the project is next opened, I could also read {names}.", names)
        }));
        reasons
    }
}

/// The path with its links resolved, and as a link itself. It need not exist.
pub(super) fn real_forms(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let path = std::path::absolute(path).unwrap_or_default();
    dunce::canonicalize(&path).into_iter().chain(in_real_parent(&path))
}

/// The folders that `core.hooksPath` names, and the scripts that hooks are links to.
fn hooks(root: &Path) -> Vec<PathBuf> {
    let Some(top) = repository::root_of(root) else { return Vec::new() };
    let read = |file: PathBuf| {
        Some(file).filter(|it| it.is_file()).and_then(|it| fs::read_to_string(it).ok())
    };
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    let named =
        read(top.join(".git")).and_then(|it| Some(top.join(it.strip_prefix("gitdir:")?.trim())));
    let own = named.unwrap_or_else(|| top.join(".git"));
    let common = read(own.join("commondir")).map_or(own.clone(), |it| own.join(it.trim()));
    let personal = ["~/.gitconfig", "~/.config/git/config"].map(|it| expand_home(Path::new(it)));
    let configs = [common.join("config"), own.join("config.worktree")].into_iter().chain(personal);
    let configs = Vec::from_iter(configs.filter_map(read));
    let named = configs.iter().flat_map(|config| config.lines()).filter_map(|line| {
        let (key, value) = line.split_once('=')?;
        let value = value.split(['#', ';']).next()?.trim().trim_matches('"');
        let is_it =
            key.rsplit(']').next()?.trim().eq_ignore_ascii_case("hooksPath") && !value.is_empty();
        is_it.then(|| top.join(expand_home(Path::new(value))))
    });
    let folders = Vec::from_iter(named.chain([common.join("hooks")]));
    let scripts =
        folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    folders.iter().cloned().chain(scripts).flat_map(|path| real_forms(&path)).collect()
}

fn changes_install_scripts(Proposal { path, text, .. }: &Proposal<'_>) -> bool {
    if !path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("package.json")) {
        return false;
    }
    let [old, new] = [fs::read_to_string(path).ok(), text()].map(|text| {
        text.and_then(|it| it.trim_start_matches('\u{feff}').parse::<Value>().ok())
            .unwrap_or_default()
    });
    INSTALL_SCRIPTS
        .iter()
        .any(|name| !new["scripts"][name].is_null() && new["scripts"][name] != old["scripts"][name])
}

/// The commands that Delphi and Lazarus run before or after a build.
fn changes_build_events(Proposal { path, text, .. }: &Proposal<'_>) -> bool {
    let events = |text: &str| {
        let Ok(document) = roxmltree::Document::parse(text) else { return BTreeSet::new() };
        let events = document.descendants().filter(|node| {
            let name = node.tag_name().name().to_lowercase();
            name.ends_with("event") || ["exec", "usingtask", "command"].contains(&&*name)
        });
        let filled = events.filter(|it| it.has_children() || it.attributes().len() > 0);
        // The old text is not decoded, so only its ASCII is compared.
        filled.map(|it| text[it.range()].replace(|it: char| !it.is_ascii_graphic(), "")).collect()
    };
    has_extension(path, &["dproj", "groupproj", "optset", "lpi", "lpk"])
        && text().is_some_and(|new| {
            let old = fs::read(path).unwrap_or_default();
            !events(&new).is_subset(&events(&String::from_utf8_lossy(&old)))
        })
}
