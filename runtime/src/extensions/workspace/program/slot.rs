//! The places in a program's arguments that the model fills.

use crate::entry::param::{Param, ParamKind, plain};
use crate::extensions::workspace::confine::{LastLink, Places};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::text::quoted;
use serde_json::Value;
use std::ffi::OsString;
use std::path::Path;

const MAX_VALUE_BYTES: usize = 4096;

/// A place in a [`Program`](super::Program)'s arguments that the model fills.
///
/// The [`Param`] gives its name, type, description and bounds. A value, of at most 4,096 bytes,
/// becomes exactly one argument, and an optional slot that is left out becomes none.
///
/// A value can never become a flag: one that starts with `-`, `+`, `@`, `/`, a space or a symbol
/// outside ASCII is refused, and so is a negative number. The choices and the default that you
/// write yourself pass as they are.
///
/// ```
/// use selfknow::workspace::Slot;
/// use selfknow::{Param, ParamKind};
///
/// let jobs = Param::new("jobs", ParamKind::Integer, "Tasks at a time.").with_range(1..=8);
/// let jobs = Slot::new(jobs.optional()).with_flag("--jobs");
/// let source = Slot::path(Param::new("source", ParamKind::Text, "The file to compile."));
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct Slot {
    pub(super) param: Param,
    holds: Holds,
    flag: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Holds {
    Value,
    Path,
    WritablePath,
}

impl Slot {
    /// Text or a number, or a boolean that turns a [flag](Self::with_flag) on.
    pub fn new(param: Param) -> Self {
        Self { param, holds: Holds::Value, flag: None }
    }

    /// A path that the program reads. It must exist in a permitted place. The program gets it with
    /// its links resolved: as `./src/main.c` inside the workspace, and absolute elsewhere.
    pub fn path(param: Param) -> Self {
        Self { holds: Holds::Path, ..Self::new(param) }
    }

    /// A path that the program may change or create. It must lie in a writable place.
    pub fn writable_path(param: Param) -> Self {
        Self { holds: Holds::WritablePath, ..Self::new(param) }
    }

    /// Puts a flag before the value, when there is one. A flag that ends in `=` or `:` is joined to
    /// the value. For a boolean, the flag stands alone when it is true.
    pub fn with_flag(self, flag: impl Into<String>) -> Self {
        Self { flag: Some(flag.into()), ..self }
    }

    /// What is wrong with the declaration.
    pub(super) fn fault(&self) -> Option<&'static str> {
        match self.param.kind {
            ParamKind::Text => None,
            _ if self.holds != Holds::Value => Some("holds a path, so make it `ParamKind::Text`"),
            ParamKind::Boolean if self.flag.is_none() => {
                Some("is a boolean, so name the flag that it turns on with `with_flag`")
            }
            ParamKind::Boolean | ParamKind::Integer | ParamKind::Number => None,
            _ => Some("must be text, a number or a boolean"),
        }
    }

    /// The arguments for a value that dispatch has held to the parameter.
    pub(super) fn fill(&self, value: &Value, places: &Places) -> Result<Vec<OsString>, Refusal> {
        let flag = self.flag.as_ref().map(OsString::from);
        let argument = match value {
            Value::Null | Value::Bool(false) => return Ok(Vec::new()),
            Value::Bool(true) => return Ok(Vec::from_iter(flag)),
            // Models often send "" for an option that they mean to leave out.
            Value::String(text) if text.is_empty() && !self.param.required => {
                let default = self.param.default.as_ref().filter(|default| *default != value);
                return self.fill(default.unwrap_or(&Value::Null), places);
            }
            Value::String(path) if self.holds != Holds::Value => self.permitted(path, places)?,
            _ => self.harmless(value)?.into(),
        };
        Ok(match flag {
            Some(mut flag) if flag.to_string_lossy().ends_with(['=', ':']) => {
                flag.push(argument);
                vec![flag]
            }
            flag => flag.into_iter().chain([argument]).collect(),
        })
    }

    fn permitted(&self, path: &str, places: &Places) -> Result<OsString, Refusal> {
        let target = places.resolve(path, LastLink::Follow)?;
        target.require_no_secret()?;
        match self.holds {
            Holds::WritablePath => target.require_writable_within()?,
            _ => _ = target.metadata()?,
        }
        // The dot keeps a file named `-rf` a file. Joining leaves an absolute path as it is.
        let path = Path::new(".").join(places.relative(&target.path));
        Ok(path.components().as_path().into())
    }

    fn harmless(&self, value: &Value) -> Result<String, Refusal> {
        let (name, text) = (&self.param.name, plain(value));
        if self.param.default.as_ref() == Some(value) || self.param.choices().contains(&value) {
            return Ok(text);
        }
        if text.is_empty() || text.len() > MAX_VALUE_BYTES {
            refuse!("`{name}` must have from 1 to {MAX_VALUE_BYTES} bytes.");
        }
        if text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
            refuse!("`{name}` must not hold control characters, as {} does.", quoted(&text));
        }
        if let Some(first) = text.chars().next().filter(|c| may_start_a_flag(*c)) {
            refuse!(
                "`{name}` must not start with {}, which the program could take for a flag. Its \
                 flags are fixed.",
                quoted(&first.to_string())
            );
        }
        Ok(text)
    }
}

/// `+` picks a toolchain, `@` names a file of more arguments, and `/` starts the flags of Windows
/// tools. Windows also turns look-alike symbols into these for programs that do not read Unicode.
fn may_start_a_flag(c: char) -> bool {
    matches!(c, '-' | '+' | '@' | '/') || !(c.is_ascii_graphic() || c.is_alphanumeric())
}
