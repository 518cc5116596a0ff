//! One built-in skill, and flags for more.

use selfknow::skills::{self, Project, Skills, Source};
use std::path::PathBuf;

#[derive(clap::Args, Default)]
#[group(id = "SkillFlags")]
pub struct Flags {
    /// A folder of team skills
    #[arg(long, value_name = "DIR", global = true)]
    skills: Vec<PathBuf>,
    /// A folder of personal skills
    #[arg(long, value_name = "DIR", global = true)]
    personal_skills: Vec<PathBuf>,
    /// A folder of third-party skills
    #[arg(long, value_name = "DIR", global = true)]
    third_party_skills: Vec<PathBuf>,
    /// Withhold third-party skills with any other hash
    #[arg(long, value_name = "HASH", global = true)]
    pin: Vec<String>,
    // These two are not global, as `skills new` and `skills set` have flags of the same names.
    /// The language in use, for auto-loading skills
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// The technologies and compiler version in use, such as vcl,37
    #[arg(long, value_name = "TAG,..")]
    pub when: Vec<String>,
}

impl Flags {
    pub fn skills(&self, project: Option<Project>) -> Skills {
        let mut project = project.unwrap_or_else(|| Project::new().with_tags(&self.when));
        if let Some(language) = &self.language {
            project = project.with_language(language);
        }
        let mut skills = Skills::new()
            .with_built_in(skills::embed!("skills/calm-a-dispute"))
            .with_project(project);
        for (source, folders) in [
            (Source::Team, &self.skills),
            (Source::Personal, &self.personal_skills),
            (Source::ThirdParty, &self.third_party_skills),
        ] {
            for folder in folders {
                skills = skills.with_folder(source, folder);
            }
        }
        if !self.pin.is_empty() {
            skills = skills.with_pins(Source::ThirdParty, &self.pin);
        }
        skills
    }
}
