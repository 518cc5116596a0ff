//! The file of cases.

use crate::text::quoted;
use crate::value::caller::Caller;
use crate::value::permissions::Permissions;
use crate::value::problem::{Code, Location, Problems};
use crate::value::usage::Usage;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};
use std::fmt;
use std::path::Path;

const EXAMPLE: &str = r#"{"message": "turn it down", "tool": "set_volume"}"#;

/// The cases of an [`Exam`](super::Exam). They display as JSON Lines, which [`parse`](Self::parse) reads.
///
/// ```
/// let lines = r#"{"message":"turn it down","tool":"set_volume"}
/// {"message":"Can you hear me?","can":false}
/// "#;
/// assert_eq!(selfknow::exam::Cases::parse("exam.jsonl", lines)?.to_string(), lines);
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cases {
    pub(super) all: Vec<Case>,
    /// Empty if they were never in a file.
    pub(super) file: String,
    /// What a model took to write them.
    pub(super) usage: Usage,
    pub(super) gaps: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct Case {
    #[serde(skip)]
    pub(super) line: u32,
    pub(super) message: String,
    /// `Some(None)` for `null`.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub(super) tool: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) arguments: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) can: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) about: Option<String>,
    #[serde(default, deserialize_with = "who", skip_serializing_if = "Option::is_none")]
    pub(super) caller: Option<Who>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) locale: Option<String>,
}

/// All of a caller that the built-in restrictions look at. By default, a member of a server.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = r#""member", "admin", "owner" or an object"#)]
pub(super) struct Who {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dm: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    owner: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    permissions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    roles: Vec<String>,
}

impl Cases {
    /// Reads a file of JSON Lines. The error names every bad line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Problems> {
        let file = path.as_ref().display().to_string();
        let text = std::fs::read_to_string(path).map_err(|error| {
            let message = format!("this cannot be read as UTF-8 text: {error}");
            Location::file(&file).problem(Code::ExamCase, message)
        })?;
        Self::parse(&file, &text)
    }

    /// The same for text that you have. `file` names it in errors and in the report.
    pub fn parse(file: &str, text: &str) -> Result<Self, Problems> {
        let (mut cases, mut problems) = (Self { file: file.to_owned(), ..Self::default() }, vec![]);
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim());
        for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.is_empty()) {
            match Case::parse(line) {
                Ok(case) => cases.all.push(Case { line: number, ..case }),
                Err(fault) => problems.push(cases.location(number).problem(Code::ExamCase, fault)),
            }
        }
        if cases.all.is_empty() && problems.is_empty() {
            let message = format!("it has no cases; write one on each line, such as {EXAMPLE}");
            problems.push(Location::file(file).problem(Code::ExamCase, message));
        }
        Problems::check(problems).map(|()| cases)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// What the model was to [write](super::Exam::write) cases for and did not, each with the cause.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    #[cfg(feature = "cli")]
    pub(crate) fn in_file(self, file: String) -> Self {
        Self { file, ..self }
    }

    pub(super) fn location(&self, line: u32) -> Location {
        let file = if self.file.is_empty() { "case" } else { &self.file };
        Location { line: Some(line), ..Location::file(file) }
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.all.iter().map(serde_json::to_string);
        lines.try_for_each(|line| writeln!(f, "{}", line.map_err(|_| fmt::Error)?))
    }
}

impl Case {
    fn parse(line: &str) -> Result<Self, String> {
        if !line.starts_with('{') {
            return Err(format!("each line must be one JSON object, such as {EXAMPLE}"));
        }
        let case: Self = serde_json::from_str(line)
            .map_err(|error| error.to_string().replace(" at line 1 column", " at column"))?;
        let fault = match (&case.tool, case.can) {
            _ if case.message.trim().is_empty() => "`message` is empty; give what a person writes",
            (None, None) => "it has no right answer; add `tool`, with a name or null, or add `can`",
            (Some(_), Some(_)) => "it has both `tool` and `can`; keep one",
            (None | Some(None), _) if case.arguments.is_some() => {
                "it has `arguments`, but names no tool for them"
            }
            _ => return Ok(case),
        };
        Err(fault.to_owned())
    }
}

impl Who {
    /// `None` for a plain member.
    pub(super) fn of(caller: &Caller) -> Option<Self> {
        let who = Self {
            dm: caller.guild().is_none(),
            owner: caller.is_owner(),
            permissions: caller.permissions().titles(),
            roles: caller.roles().to_vec(),
        };
        (who != Self::default()).then_some(who)
    }

    /// The same person as `usual`, with this standing in place of theirs.
    pub(super) fn instead_of(&self, usual: &Caller) -> Result<Caller, String> {
        let mut permissions = Permissions::default();
        for name in &self.permissions {
            permissions = permissions | name.parse().map_err(|it: Problems| it.to_string())?;
        }
        let guild = (!self.dm).then(|| usual.guild().unwrap_or("exam").to_owned());
        let caller = usual.without_standing(guild).with_permissions(permissions);
        Ok(caller.with_roles(&self.roles).with_owner(self.owner))
    }
}

fn given<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(from).map(Some)
}

/// The words are those of the command line's `--as`.
fn who<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Who>, D::Error> {
    let admin = Who { permissions: Permissions::ADMINISTRATOR.titles(), ..Who::default() };
    match Value::deserialize(from)? {
        Value::String(word) => match word.trim().to_lowercase().as_str() {
            "member" => Ok(Some(Who::default())),
            "admin" => Ok(Some(admin)),
            "owner" => Ok(Some(Who { owner: true, ..admin })),
            _ => Err(de::Error::custom(format_args!(
                r#"the caller {} is not "member", "admin", "owner" or an object"#,
                quoted(&word)
            ))),
        },
        other => Option::deserialize(other).map_err(de::Error::custom),
    }
}
