//! What loads here, but not in readers that hold strictly to the Agent Skills format.

use super::header::MAX_NAME_CHARS;
use super::prompt_text::excerpt;
use super::skill::Skill;
use crate::Problem;
use crate::value::problem::Code;
use selfknow_common::skills::front_matter::FrontMatter;
use selfknow_common::skills::yaml;
use serde_json::Value;

const MAX_COMPATIBILITY_CHARS: usize = 500;

impl Skill {
    /// Every field of the front matter, as other readers of Agent Skills get it: with YAML's
    /// numbers and truth values. `None` if it is not strictly YAML.
    pub fn front_matter(&self) -> Option<Value> {
        let front_matter =
            FrontMatter::parse(&self.text).ok().filter(|it| it.warnings.is_empty())?;
        let mut fields = fields(&front_matter.entries)?;
        fields.sort_all_objects();
        Some(fields)
    }

    pub(crate) fn portability(&self) -> Vec<Problem> {
        let Ok(front_matter) = FrontMatter::parse(&self.text) else { return Vec::new() };
        let mut findings = Vec::new();
        let name_line = front_matter.get("name").map_or(1, |entry| entry.key.line);
        let (name, portable) = (self.name(), portable_name(self.name()));
        let folder = self.path.parent().and_then(|folder| folder.file_name()?.to_str());
        if name != portable {
            let message = format!(
                "other tools refuse the name `{}`, as they take only lower-case letters and digits \
                 with single hyphens between them; call the skill and its folder `{portable}`",
                excerpt(name)
            );
            findings.push(self.problem(name_line, message));
        } else if folder.is_some_and(|folder| folder != name) {
            let message =
                format!("other tools refuse a skill unless its folder is called `{name}`");
            findings.push(self.problem(name_line, message));
        }
        if let Some(entry) = front_matter.get("compatibility")
            && entry.value.text().is_none_or(|text| text.chars().count() > MAX_COMPATIBILITY_CHARS)
        {
            let message = format!(
                "other tools refuse a `compatibility` that is not text of at most \
                 {MAX_COMPATIBILITY_CHARS} characters; move the detail into the body"
            );
            findings.push(self.problem(entry.key.line, message));
        }
        findings.iter_mut().for_each(|finding| finding.code = Code::SkillAdvice);
        findings
    }
}

fn fields(entries: &[yaml::Entry]) -> Option<Value> {
    entries.iter().map(|it| Some((it.key.text()?.to_owned(), value(&it.value)?))).collect()
}

fn value(node: &yaml::Node) -> Option<Value> {
    Some(match &node.value {
        yaml::Value::List(items) => items.iter().map(value).collect::<Option<_>>()?,
        yaml::Value::Map(entries) => fields(entries)?,
        yaml::Value::Text(text) if !node.bare => text.as_str().into(),
        yaml::Value::Text(text) => match text.as_str() {
            "" | "~" | "null" | "Null" | "NULL" => Value::Null,
            "true" | "True" | "TRUE" => true.into(),
            "false" | "False" | "FALSE" => false.into(),
            _ if let Ok(whole) = text.parse::<i64>() => whole.into(),
            _ => text
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .map_or(text.as_str().into(), Value::from),
        },
    })
}

fn portable_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_NAME_CHARS).collect();
    match joined.trim_end_matches('-') {
        "" => "my-skill".to_owned(),
        portable => portable.to_owned(),
    }
}
