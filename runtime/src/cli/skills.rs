//! `skills list|show|new|set|audit`.

use super::{Outcome, diagnose};
use crate::extensions::skills::{
    Edit, Library, Skill, Source, no_such_skill, reveal, shown, sources,
};
use crate::text::one_line;
use crate::value::problem::Code;
use crate::{Bot, Problem, View};
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use std::path::Path;

#[derive(Clone, Debug, Subcommand)]
pub(super) enum Command {
    /// List the loaded skills
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print a skill and why it does or does not auto-load, or one of its references
    Show {
        /// The skill's name
        name: String,
        /// The path of a reference
        reference: Option<String>,
    },
    /// Create a team or personal skill; never overwrites
    #[command(mut_arg("skill_description", |description| description.required(true)))]
    New {
        /// Its name, such as release-notes
        name: String,
        /// Create a personal skill instead of a team one
        #[arg(long)]
        personal: bool,
        /// Its instructions, in Markdown
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        body: Option<String>,
        #[command(flatten)]
        keys: Keys,
    },
    /// Change a skill's description or auto-load keys, and nothing else in its file
    #[command(mut_group("Keys", |keys| keys.required(true)))]
    Set {
        /// The skill's name
        name: String,
        #[command(flatten)]
        keys: Keys,
    },
    /// Show each skill's source, hash, auto-loading, scripts, links and invisible characters
    Audit {
        /// Only this skill
        name: Option<String>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
}

// The ids differ from the flags, or a host's global `--language` would be written into the file.
#[derive(Args, Clone, Debug)]
pub(super) struct Keys {
    /// What the skill holds, and when to load it
    #[arg(id = "skill_description", long = "description", value_name = "TEXT")]
    description: Option<String>,
    /// Auto-load in this language; "" removes the key
    #[arg(id = "skill_language", long = "language", value_name = "NAME")]
    language: Option<String>,
    /// Auto-load when all these tags hold, such as "vcl, 36"; "" removes the key
    #[arg(id = "skill_when", long = "when", value_name = "TAG,..")]
    when: Option<String>,
    /// Auto-load for any of these agents; "" removes the key
    #[arg(id = "skill_agents", long = "agents", value_name = "NAME,..")]
    agents: Option<String>,
}

impl Keys {
    fn edit(&self) -> Edit {
        let edit =
            self.description.as_deref().into_iter().fold(Edit::new(), Edit::with_description);
        let edit = self.language.as_deref().into_iter().fold(edit, Edit::with_language);
        let edit = self.when.as_deref().into_iter().fold(edit, Edit::with_when);
        self.agents.as_deref().into_iter().fold(edit, Edit::with_agents)
    }
}

impl Command {
    /// Whether it changes a skill, so that the warnings from before would be stale.
    pub(super) fn writes(&self) -> bool {
        matches!(self, Self::New { .. } | Self::Set { .. })
    }

    pub(super) fn run(&self, bot: &Bot, view: &View) -> Outcome {
        let library = view.skills();
        Ok(match self {
            Self::List { json: true } => array(library.iter().map(|skill| facts(skill, view))),
            Self::List { json: false } => lines(library.iter().map(|skill| row(skill, view)), "\n"),
            Self::Show { name, reference: None } => show(find(&library, name)?[0], view),
            Self::Show { name, reference: Some(path) } => {
                reveal(&find(&library, name)?[0].read_reference(path)?)
            }
            Self::New { name, personal, body, keys } => {
                let source = if *personal { Source::Personal } else { Source::Team };
                let content = body.as_deref().into_iter().fold(keys.edit(), Edit::with_body);
                written(bot, &sources(bot).create(source, name, &content)?)
            }
            Self::Set { name, keys } => written(bot, &sources(bot).edit(name, &keys.edit())?),
            Self::Audit { name, json } => {
                let skills = match name {
                    Some(name) => find(&library, name)?,
                    None => reviewable(&library).collect(),
                };
                match json {
                    true => array(skills.into_iter().map(|skill| audit_facts(skill, view))),
                    false => lines(skills.into_iter().map(|skill| audit(skill, view)), "\n\n"),
                }
            }
        })
    }
}

fn reviewable(library: &Library) -> impl Iterator<Item = &Skill> {
    library.iter().chain(library.withheld())
}

/// Every skill of that name, the loaded one first. Never empty.
fn find<'a>(library: &'a Library, name: &str) -> Result<Vec<&'a Skill>, Problem> {
    let wanted = name.trim().to_lowercase();
    let found: Vec<_> =
        reviewable(library).filter(|skill| skill.name().to_lowercase() == wanted).collect();
    if found.is_empty() {
        return Err(Problem::new(Code::UnknownName, no_such_skill(name, reviewable(library))));
    }
    Ok(found)
}

fn is_withheld(skill: &Skill, view: &View) -> bool {
    view.skills().get(skill.name()).is_none_or(|loaded| loaded.path() != skill.path())
}

/// The file's path, with the warnings about it as it now is on standard error.
fn written(bot: &Bot, file: &Path) -> String {
    let (library, path) = (sources(bot).load(), shown(file));
    let advice = reviewable(&library)
        .filter(|skill| skill.path() == file)
        .flat_map(|skill| [skill.advice(), skill.portability()].concat());
    let about_it = library.warnings().iter().filter(|warning| warning.to_string().contains(&path));
    for warning in about_it.cloned().chain(advice) {
        diagnose(&format!("warning: {warning}"));
    }
    path
}

fn array(items: impl Iterator<Item = Value>) -> String {
    let mut array: Value = items.collect();
    array.sort_all_objects();
    format!("{array:#}")
}

fn lines(items: impl Iterator<Item = String>, between: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { "No skills.".to_owned() } else { items.join(between) }
}

fn facts(skill: &Skill, view: &View) -> Value {
    let verdict = view.auto_load(skill);
    json!({
        "name": skill.name(),
        "description": skill.description(),
        "source": skill.source().to_string(),
        "path": skill.path().to_string_lossy(),
        "auto_loaded": verdict.is_loaded(),
        "auto_load_reasons": verdict.reasons(),
        "model_invocable": skill.is_model_invocable(),
        "metadata": skill.metadata().collect::<Value>(),
        "allowed_tools": skill.allowed_tools(),
        "references": skill.references().collect::<Value>(),
    })
}

fn audit_facts(skill: &Skill, view: &View) -> Value {
    let (mut facts, audit) = (facts(skill, view), skill.audit());
    facts["withheld"] = is_withheld(skill, view).into();
    facts["hash"] = audit.hash().into();
    facts["scripts"] = audit.scripts().into();
    facts["links"] = audit.links().into();
    facts["warnings"] = audit.warnings().iter().map(ToString::to_string).collect();
    facts["portability"] = audit.portability().iter().map(ToString::to_string).collect();
    facts
}

fn row(skill: &Skill, view: &View) -> String {
    let state = match view.auto_load(skill).is_loaded() {
        true => ", auto-loaded",
        false if skill.is_model_invocable() => "",
        false => ", on a user's request only",
    };
    format!(
        "{} ({}{state}): {}",
        skill.name(),
        skill.source(),
        one_line(&reveal(skill.description()))
    )
}

/// The skill's name, then one indented line for each field. No value can begin a line of its own.
fn card(
    skill: &Skill,
    view: &View,
    more: impl IntoIterator<Item = (&'static str, String)>,
) -> String {
    let withheld = if is_withheld(skill, view) { ", withheld" } else { "" };
    let fields = [
        ("description", skill.description().to_owned()),
        ("source", format!("{}{withheld}", skill.source())),
        ("path", shown(skill.path())),
        ("auto-loads", view.auto_load(skill).to_string()),
    ];
    let line =
        |(label, value): (&str, String)| format!("\n  {label:<12}{}", one_line(&reveal(&value)));
    skill.name().to_owned() + &fields.into_iter().chain(more).map(line).collect::<String>()
}

fn show(skill: &Skill, view: &View) -> String {
    let references = skill.references().map(|path| ("reference", path.to_owned()));
    format!("{}\n\n{}", card(skill, view, references), reveal(skill.body()))
}

fn audit(skill: &Skill, view: &View) -> String {
    let audit = skill.audit();
    let mut fields = vec![("hash", audit.hash().unwrap_or("none").to_owned())];
    fields.extend(audit.scripts().iter().map(|path| ("script", path.clone())));
    fields.extend(audit.links().iter().map(|link| ("link", link.clone())));
    fields.extend(audit.warnings().iter().map(|warning| ("warning", warning.to_string())));
    fields.extend(audit.portability().iter().map(|advice| ("advice", advice.to_string())));
    card(skill, view, fields)
}
