//! What makes a name or a description acceptable. The macros apply these rules at compile time, and
//! the runtime applies them to entries that are made at run time.
//!
//! Each `*_fault` function gives the whole message, or `None` if all is well.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// Discord's limit on the description of a command, an option or a choice, in code points.
pub const MAX_SUMMARY: usize = 100;
/// Discord's limit on the options of a command and on the choices of an option.
pub const MAX_OPTIONS: usize = 25;
/// For a `timeout` on a handler that is not async.
pub const TIMEOUT_NEEDS_ASYNC: &str = "a time limit can stop a handler only where it awaits; make it `async`, or remove the `timeout`";
/// For an `autocomplete` anywhere else.
pub const AUTOCOMPLETE_IS_FOR_COMMANDS: &str =
    "`autocomplete` is for a command's text or number that has no fixed choices; remove it here";
/// The longest text that a Discord option can ask for.
const MAX_TEXT: f64 = 6000.0;
/// The largest number that a Discord option can hold.
const MAX_NUMBER: f64 = 9_007_199_254_740_991.0;

/// All that Unicode, or a common text library, takes for the end of a line.
pub const LINE_BREAKS: [char; 10] =
    ['\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];

/// Hands Discord's permissions, with their bit numbers, to another macro.
#[macro_export]
macro_rules! with_permissions {
    ($callback:ident) => {
        $callback! {
            CREATE_INSTANT_INVITE 0 KICK_MEMBERS 1 BAN_MEMBERS 2 ADMINISTRATOR 3
            MANAGE_CHANNELS 4 MANAGE_GUILD 5 ADD_REACTIONS 6 VIEW_AUDIT_LOG 7 PRIORITY_SPEAKER 8
            STREAM 9 VIEW_CHANNEL 10 SEND_MESSAGES 11 SEND_TTS_MESSAGES 12 MANAGE_MESSAGES 13
            EMBED_LINKS 14 ATTACH_FILES 15 READ_MESSAGE_HISTORY 16 MENTION_EVERYONE 17
            USE_EXTERNAL_EMOJIS 18 VIEW_GUILD_INSIGHTS 19 CONNECT 20 SPEAK 21 MUTE_MEMBERS 22
            DEAFEN_MEMBERS 23 MOVE_MEMBERS 24 USE_VAD 25 CHANGE_NICKNAME 26 MANAGE_NICKNAMES 27
            MANAGE_ROLES 28 MANAGE_WEBHOOKS 29 MANAGE_GUILD_EXPRESSIONS 30
            USE_APPLICATION_COMMANDS 31 REQUEST_TO_SPEAK 32 MANAGE_EVENTS 33 MANAGE_THREADS 34
            CREATE_PUBLIC_THREADS 35 CREATE_PRIVATE_THREADS 36 USE_EXTERNAL_STICKERS 37
            SEND_MESSAGES_IN_THREADS 38 USE_EMBEDDED_ACTIVITIES 39 MODERATE_MEMBERS 40
            VIEW_CREATOR_MONETIZATION_ANALYTICS 41 USE_SOUNDBOARD 42 CREATE_GUILD_EXPRESSIONS 43
            CREATE_EVENTS 44 USE_EXTERNAL_SOUNDS 45 SEND_VOICE_MESSAGES 46
            SET_VOICE_CHANNEL_STATUS 48 SEND_POLLS 49 USE_EXTERNAL_APPS 50 PIN_MESSAGES 51
            BYPASS_SLOWMODE 52
        }
    };
}

macro_rules! permission_table {
    ($($name:ident $bit:literal)*) => {
        pub const PERMISSIONS: &[(&str, u64)] = &[$((stringify!($name), 1 << $bit)),*];
    };
}
with_permissions!(permission_table);

/// The bit of a permission, or a message with the nearest right name.
pub fn permission_bit(name: &str) -> Result<u64, String> {
    match PERMISSIONS.iter().find(|(known, _)| *known == name) {
        Some((_, bit)) => Ok(*bit),
        None => Err(match nearest(name, PERMISSIONS.iter().map(|(known, _)| *known)) {
            Some(known) => format!("unknown permission `{name}`; did you mean `{known}`?"),
            None => format!("unknown permission `{name}`; use a name such as `MANAGE_MESSAGES`"),
        }),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(80).flat_map(char::to_lowercase).collect();
    let length = word.chars().count();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let folded = candidate.to_lowercase();
        let distance = strsim::osa_distance(&word, &folded);
        let extends = length >= 3 && (folded.starts_with(&word) || folded.ends_with(&word));
        (distance <= (length / 3).max(1) || extends).then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

/// Splits a description into its summary (the first paragraph, on one line) and the rest.
/// Wrapped lines are rejoined; lists, tables, headings and code blocks keep their lines.
pub fn split_description(text: &str) -> (String, String) {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    // Most are one line, and this runs unoptimised for each of them in every build.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return (text.trim_end().to_owned(), String::new());
    }
    let mut lines = text.lines();
    let mut summary = String::with_capacity(text.len().min(128));
    for line in lines.by_ref().take_while(|line| !line.trim().is_empty()) {
        let pieces = line.split(LINE_BREAKS).map(str::trim).filter(|piece| !piece.is_empty());
        pieces.for_each(|piece| rejoin(&mut summary, piece));
    }

    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.clone().filter(|line| !line.trim().is_empty());
    let margin = filled.map(indent).min().unwrap_or(0);
    let (mut detail, mut fenced, mut open) = (String::new(), false, false);
    for line in lines {
        let words = line.trim();
        let fence = words.starts_with("```");
        if open && !fence && !words.is_empty() && !starts_block(words) {
            rejoin(&mut detail, words);
            continue;
        }
        detail.push('\n');
        detail.push_str(line.get(margin..).unwrap_or("").trim_end());
        fenced ^= fence;
        open = !fenced && !fence && !words.is_empty() && !words.starts_with(['#', '|']);
    }
    (summary, detail.trim().to_owned())
}

fn starts_block(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(['#', '|', '>'])
        || ["- ", "* ", "+ "].iter().any(|mark| line.starts_with(mark))
        || (after_number.len() < line.len() && after_number.starts_with(". "))
}

fn rejoin(text: &mut String, line: &str) {
    let unspaced = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let flush = text.ends_with(unspaced) && line.starts_with(unspaced);
    if !text.is_empty() && !flush {
        text.push(' ');
    }
    text.push_str(line);
}

/// `subject` is what to call the item, such as "command `play`"; `names` are its own names.
pub fn description_fault(
    subject: &dyn std::fmt::Display,
    summary: &str,
    names: &[&str],
) -> Option<String> {
    fn letters(text: &str) -> impl Iterator<Item = char> + '_ {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    let mend = "say what it is for, in a sentence that a person or a model can act on";
    let start = summary.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (first, rest) =
        start.split_at(start.find(|c: char| !c.is_alphanumeric()).unwrap_or(start.len()));
    let marker = ["todo", "tbd", "fixme"].iter().any(|word| first.eq_ignore_ascii_case(word));
    // "Todo: explain" and "TODO add docs" are notes to oneself;
    // "TODO list for the week" and "Todo-list" are not.
    let note =
        || rest.starts_with([':', '(']) || rest.starts_with(" -") || letters(rest).next().is_none();
    let is_noun = || {
        rest.starts_with('-')
            || [" list", " item", " comment"].iter().any(|it| rest.to_lowercase().starts_with(it))
    };
    let shouted = || first == "FIXME" || first == "TBD" || (first == "TODO" && !is_noun());
    if summary.is_empty() {
        Some(format!("the description of {subject} is blank; {mend}"))
    } else if first.is_empty() || (marker && (note() || shouted())) {
        Some(format!("the description of {subject} is a placeholder; {mend}"))
    } else if names.iter().any(|name| letters(name).eq(letters(summary))) {
        Some(format!("the description of {subject} only repeats its name; {mend}"))
    } else {
        None
    }
}

pub fn summary_length_fault(subject: &dyn std::fmt::Display, summary: &str) -> Option<String> {
    let length = summary.chars().count();
    (length > MAX_SUMMARY).then(|| {
        format!(
            "the summary of {subject} has {length} characters and Discord allows {MAX_SUMMARY}; \
             shorten it, or move the rest below a blank line"
        )
    })
}

/// Checks a whole command name: one to three words.
pub fn command_name_fault(name: &str) -> Option<String> {
    if name.starts_with('/') {
        Some(format!("write the command name {name:?} without its slash"))
    } else if name.split(' ').count() > 3 {
        Some(format!(
            "{name:?} is nested too deeply; Discord allows three words: command, group, subcommand"
        ))
    } else {
        name.split(' ').find_map(discord_word_fault)
    }
}

/// Checks one word of a command name, or the name of a command's parameter.
pub fn discord_word_fault(word: &str) -> Option<String> {
    let allowed = |c: char| {
        c.is_ascii_alphanumeric()
            // Devanagari and Thai are allowed whole, vowel signs included.
            || matches!(c, '-' | '_' | '\u{900}'..='\u{950}' | '\u{955}'..='\u{963}' | '\u{966}'..='\u{97f}'
                | '\u{e01}'..='\u{e3a}' | '\u{e40}'..='\u{e5b}')
            || matches!(c.general_category_group(), GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number)
    };
    let length = word.chars().count();
    if length == 0 {
        Some("a name has an empty word; write its words with one space between them".to_owned())
    } else if length > 32 {
        Some(format!("the name {word:?} has {length} characters and Discord allows 32; shorten it"))
    } else if let Some(c) = word.chars().find(|c| !allowed(*c)) {
        let mend = match c {
            '\'' | '’' => "the apostrophe that it takes is `ʼ` (U+02BC)",
            _ => "use letters, digits, `-` and `_`",
        };
        Some(format!("Discord refuses {c:?} in the name {word:?}; {mend}"))
    } else if word.chars().any(|c| !c.to_lowercase().eq([c])) {
        Some(format!(
            "Discord refuses capitals in the name {word:?}; write {:?}",
            word.to_lowercase()
        ))
    } else {
        None
    }
}

fn is_identifier(name: &str, also: &[u8]) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_' || also.contains(&b))
}

pub fn tool_name_fault(name: &str) -> Option<String> {
    (!is_identifier(name, b"-")).then(|| {
        format!(
            "model providers refuse the tool name {name:?}; use 1 to 64 ASCII letters, digits, \
             `_` and `-`, starting with a letter or `_`"
        )
    })
}

pub fn tool_parameter_fault(name: &str) -> Option<String> {
    (!is_identifier(name, b"")).then(|| {
        format!(
            "model providers refuse the parameter name {name:?}; use 1 to 64 ASCII letters, \
             digits and `_`, starting with a letter or `_`"
        )
    })
}

/// The name of an attachment kind, or of one of its limits, is a key in the settings.
pub fn settings_key_fault(name: &str) -> Option<String> {
    if ["enabled", "max_download_bytes", "embeds", "stickers"].contains(&name) {
        Some(format!("the attachment settings already use the key `{name}`; choose another name"))
    } else if !is_identifier(name, b"-") || name.bytes().any(|b| b.is_ascii_uppercase()) {
        Some(format!(
            "{name:?} is a key in the settings; use lower-case ASCII letters, digits and `_`"
        ))
    } else {
        None
    }
}

pub fn group_name_fault(name: &str) -> Option<String> {
    (name.trim().is_empty() || name.contains(char::is_control))
        .then(|| format!("{name:?} cannot name a group; use a word or two on one line"))
}

pub fn mime_fault(pattern: &str) -> Option<String> {
    let token = |part: &str| {
        !part.is_empty()
            && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$&^_.+-".contains(&b))
    };
    let valid = pattern == "*/*"
        || pattern
            .split_once('/')
            .is_some_and(|(kind, sub)| token(kind) && (sub == "*" || token(sub)));
    (!valid).then(|| {
        format!(
            "{pattern:?} is not a MIME pattern; write one like \"application/pdf\" or \"image/*\""
        )
    })
}

pub fn extension_fault(extension: &str) -> Option<String> {
    let valid = extension.split('.').all(|part| {
        !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_+-".contains(c))
    });
    (!valid).then(|| {
        format!("{extension:?} is not a file extension; write one like \"pdf\", with no dot")
    })
}

pub fn choice_fault(value: &str) -> Option<String> {
    (value.trim().is_empty() || value.chars().count() > MAX_SUMMARY)
        .then(|| format!("a choice needs 1 to {MAX_SUMMARY} characters; rename this one"))
}

/// Checks the label of one of these choices, each a value with its label. People may type either,
/// so a label must not be another choice's value or an earlier one's label.
pub fn label_fault(choices: &[(String, Option<String>)], at: usize) -> Option<String> {
    let label = choices.get(at)?.1.as_ref()?;
    let is_same = |word: &String| word.to_lowercase() == label.to_lowercase();
    let is_taken = choices.iter().enumerate().any(|(other, (value, label))| {
        (other != at && is_same(value)) || (other < at && label.as_ref().is_some_and(is_same))
    });
    choice_fault(label).or_else(|| {
        is_taken.then(|| format!("{label:?} already stands for another choice; change this label"))
    })
}

pub fn count_fault(subject: &dyn std::fmt::Display, count: usize, things: &str) -> Option<String> {
    (count > MAX_OPTIONS).then(|| {
        format!(
            "{subject} has {count} {things} and Discord allows {MAX_OPTIONS}; drop some, or split \
             it"
        )
    })
}

pub fn order_fault(required: &str, optional: &str) -> String {
    format!(
        "required parameter `{required}` follows optional parameter `{optional}`, which Discord \
         refuses; move it before `{optional}`, or give it a default"
    )
}

pub const REST_IS_FOR_TEXT: &str =
    "only a command's text parameter with no choices can take the rest of the line; remove `rest`";

pub fn second_rest_fault(first: &str, second: &str) -> String {
    format!(
        "`{first}` already takes the rest of the line; remove `rest` from it or from `{second}`"
    )
}

/// Checks the ends of a `range`, or of a `length`.
pub fn bounds_fault(
    min: Option<f64>,
    max: Option<f64>,
    length: bool,
    discord: bool,
) -> Option<String> {
    let mut ends = min.into_iter().chain(max);
    if let (Some(min), Some(max)) = (min, max)
        && min > max
    {
        Some(format!("the minimum {min} is above the maximum {max}; swap them"))
    } else if length && ends.clone().any(|end| end < 0.0 || end.fract() != 0.0) {
        Some("a length is a whole number, zero or more".to_owned())
    } else if length && discord && (max == Some(0.0) || ends.clone().any(|end| end > MAX_TEXT)) {
        Some(format!("Discord allows lengths from 1 to {MAX_TEXT}; choose one within them"))
    } else if ends.any(|end| !end.is_finite() || (discord && end.abs() > MAX_NUMBER)) {
        Some(format!(
            "a bound must lie within ±{MAX_NUMBER}; narrow the range, or leave that end out"
        ))
    } else {
        None
    }
}

/// Replaces each `{name}` in `text`. Doubled braces stand for single ones.
pub fn fill_placeholders(text: &str, mut value: impl FnMut(&str) -> String) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['{', '}']) {
        filled.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let end = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
        if brace == "{" && end > 0 && after[end..].starts_with('}') {
            filled.push_str(&value(&after[..end]));
            rest = &after[end + 1..];
        } else {
            filled.push_str(brace);
            rest = after.strip_prefix(brace).unwrap_or(after);
        }
    }
    filled + rest
}

/// One message for each `{placeholder}` that is not among `limits`.
pub fn placeholder_faults(text: &str, limits: &[&str]) -> Vec<String> {
    let mut faults = Vec::new();
    fill_placeholders(text, |name| {
        if !limits.contains(&name) {
            faults.push(match nearest(name, limits.iter().copied()) {
                Some(limit) => format!("`{{{name}}}` names no limit; did you mean `{{{limit}}}`?"),
                None => format!(
                    "`{{{name}}}` names no limit; add a parameter `{name}`, or write \
                     `{{{{{name}}}}}` for plain braces"
                ),
            });
        }
        String::new()
    });
    faults
}
