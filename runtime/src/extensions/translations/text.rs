//! One text that people read, and what its translation must be like.

use crate::catalog::discord::MAX_MENU_TITLE;
use crate::catalog::telegram::spelling;
use crate::text::{one_line, quoted};
use selfknow_common::rules::{self, MAX_SUMMARY};
use std::collections::HashMap;

/// Gives a text's translation. One walk over the catalog serves to translate it, to write its
/// template and to check it, so the three cannot disagree.
pub(super) type Ask<'a> = dyn FnMut(&Text) -> Option<String> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Paragraphs,
    Line,
    /// A line of Discord's menu.
    MenuLine,
    /// Words with commas between them.
    Keywords,
    /// One word of what people type.
    Name,
    /// That of an item in a user's or a message's menu.
    MenuTitle,
}

/// Names that must not be confused, by their [`spelling`], each with the source name that it is
/// or stands for.
pub(super) type Rivals = HashMap<String, String>;

pub(super) struct Text<'a> {
    pub(super) context: String,
    pub(super) source: &'a str,
    pub(super) form: Form,
    pub(super) rivals: Option<&'a Rivals>,
    /// A name that only the framework which runs the command can translate.
    pub(super) is_foreign: bool,
}

impl<'a> Text<'a> {
    pub(super) fn new(context: impl Into<String>, source: &'a str, form: Form) -> Self {
        Self { context: context.into(), source, form, rivals: None, is_foreign: false }
    }

    /// Whether a translation may well leave it as it is.
    pub(super) fn is_name(&self) -> bool {
        matches!(self.form, Form::Name | Form::MenuTitle)
    }

    /// The translation as it is shown, or what is wrong with it.
    pub(super) fn accept(&self, translation: &str) -> Result<String, String> {
        let text = match self.form {
            Form::Paragraphs => translation.trim().replace("\r\n", "\n"),
            _ => one_line(translation),
        };
        let limit = match self.form {
            Form::MenuLine => MAX_SUMMARY,
            Form::MenuTitle => MAX_MENU_TITLE,
            _ => usize::MAX,
        };
        let length = text.chars().count();
        let rival = self.rivals.and_then(|rivals| rivals.get(&spelling(&text)));
        if length == 0 {
            Err("it is blank; write it again".to_owned())
        } else if length > limit {
            Err(format!("it has {length} characters, and Discord allows {limit}; shorten it"))
        } else if let Some(fault) =
            rules::discord_word_fault(&text).filter(|_| self.form == Form::Name)
        {
            Err(fault)
        } else if let Some(rival) = rival.filter(|rival| *rival != self.source) {
            Err(format!("people would take it for {}; choose another", quoted(rival)))
        } else {
            Ok(text)
        }
    }

    /// Asks for a name that differs from its rivals, and makes it one of them.
    pub(super) fn among(self, rivals: &mut Rivals, ask: &mut Ask) -> Option<String> {
        let source = self.source;
        let name = ask(&Text { rivals: Some(rivals), ..self })?;
        rivals.insert(spelling(&name), source.to_owned());
        Some(name)
    }
}

pub(super) fn rivals<'a>(names: impl IntoIterator<Item = &'a str>) -> Rivals {
    names.into_iter().map(|name| (spelling(name), name.to_owned())).collect()
}
