//! Settings from YAML files.

use super::Settings;
use crate::text::quoted;
use crate::value::problem::{Code, Location, Problem, Problems};
use serde_json::{Map, Value};
use serde_saphyr::UserMessageFormatter;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 20;

impl Settings {
    /// Reads YAML (or JSON) files of up to 1 MiB each. Later files win, key by key.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let [attachments, memory] = ["attachments.yaml", "memory.yaml"].map(|name| folder.path().join(name));
    /// std::fs::write(&attachments, "attachments:\n  max_download_bytes: 1048576\n")?;
    /// std::fs::write(&memory, "short_term_limit: 15\n")?;
    /// let settings = selfknow::Settings::load([attachments, memory])?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Problems> {
        let (mut settings, mut problems) = (Self::new(), Vec::new());
        for file in files {
            match read(file.as_ref()) {
                Ok(later) => settings = settings.merge(later),
                Err(problem) => problems.push(problem),
            }
        }
        Problems::check(problems).map(|()| settings)
    }
}

fn read(path: &Path) -> Result<Settings, Problem> {
    let mut location = Location::file(path.display());
    let mut text = String::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text));
    let size = read.map_err(|error| {
        location
            .problem(Code::SettingsFile, format!("cannot be read as a UTF-8 text file: {error}"))
    })?;
    if size as u64 > MAX_FILE_BYTES {
        return Err(location.problem(
            Code::SettingsFile,
            "is over 1 MiB, which is too large for settings; check the path",
        ));
    }
    // Another subsystem's `.inf` must not spoil the file.
    let mut options = serde_saphyr::Options::default();
    options.non_finite_float_policy = serde_saphyr::NonFiniteFloatPolicy::AsString;
    // One anchor may be used any number of times. The other limits still bound what that expands to.
    if let Some(budget) = &mut options.budget {
        budget.enforce_alias_anchor_ratio = false;
    }
    match serde_saphyr::from_str_multiple_with_options::<_, Vec<Settings>>(&text, options) {
        Ok(documents) => {
            let settings = documents.into_iter().fold(Settings::blank(), Settings::merge);
            let Some(key) = settings.0.all.iter().find_map(|layer| padded_key(&layer.values))
            else {
                let mut settings = settings.with_source(&location.file);
                settings.layers_mut()[0].file = std::path::absolute(path).ok();
                return Ok(settings);
            };
            location.line = (1..).zip(text.lines()).find(|it| it.1.contains(key)).map(|it| it.0);
            let message = format!(
                "the key {} has a no-break or other special space beside it, which YAML takes for \
                 part of its name; type the spaces on that line again",
                quoted(key.trim_matches(is_special_space).trim())
            );
            Err(location.problem(Code::SettingsFile, message))
        }
        Err(error) => {
            location.line = error.location().and_then(|place| place.line().try_into().ok());
            let cause = error.without_snippet().render_with_formatter(&UserMessageFormatter);
            let pasted = (1..).zip(text.lines()).find(|(_, line)| line.contains('\u{a0}'));
            let hint = pasted.map_or_else(String::new, |(number, _)| {
                format!("; line {number} has a no-break space, so type its spaces again")
            });
            Err(location
                .problem(Code::SettingsFile, format!("is not valid YAML settings: {cause}{hint}")))
        }
    }
}

/// Text that was copied from a page or a chat is indented with these.
fn is_special_space(c: char) -> bool {
    !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}'))
}

/// A key that such a space has renamed, or taken out of its section.
fn padded_key(values: &Map<String, Value>) -> Option<&str> {
    values.iter().find_map(|(key, value)| match key.trim_matches(is_special_space) == key {
        true => padded_key(value.as_object()?),
        false => Some(key.as_str()),
    })
}
