//! From an interaction's options, or a menu's target, to a command's arguments.

use super::payload::{CommandOption, Data, File, Resolved};
use super::{command_type, option_type};
use crate::entry::Entry;
use crate::entry::call::Arguments;
use crate::entry::param::ParamKind;
use crate::text::language::say;
use crate::text::quoted;
use crate::value::error::Error;
use serde_json::{Value, json};

impl Data {
    /// The whole name, such as `queue remove`, and the options of its last word.
    pub(super) fn path(&self) -> (String, &[CommandOption]) {
        let (mut name, mut options) = (self.name.clone(), self.options.as_deref().unwrap_or(&[]));
        while let [only] = options
            && [option_type::SUBCOMMAND, option_type::GROUP].contains(&only.kind)
        {
            name = name + " " + &only.name;
            options = only.options.as_deref().unwrap_or(&[]);
        }
        (name, options)
    }

    pub(super) fn arguments(&self, entry: &Entry) -> Result<Arguments, Error> {
        let nothing = Resolved::default();
        let resolved = self.resolved.as_ref().unwrap_or(&nothing);
        let mut filling =
            Filling { entry, resolved, arguments: Arguments::empty(&entry.signature) };
        match self.target_id.as_deref().filter(|_| self.kind != command_type::SLASH) {
            Some(target) => filling.target(self.kind, target),
            None => self.path().1.iter().try_for_each(|given| filling.option(given))?,
        }
        Ok(filling.arguments)
    }
}

struct Filling<'a> {
    entry: &'a Entry,
    resolved: &'a Resolved,
    arguments: Arguments,
}

impl Filling<'_> {
    fn option(&mut self, given: &CommandOption) -> Result<(), Error> {
        let (entry, resolved) = (self.entry, self.resolved);
        let (language, name) = (entry.language(), quoted(&given.name));
        let slot = entry.signature.position(&given.name);
        let slot = slot.filter(|slot| option_type::of(entry.params()[*slot].kind) == given.kind);
        let slot = slot.ok_or_else(|| {
            entry.bad_arguments(&say!(
                language,
                "{name} belongs to an older form of this command; reload Discord and try again",
                name
            ))
        })?;
        let id = given.value.as_str().unwrap_or_default();
        let value =
            match entry.params()[slot].kind {
                ParamKind::User => mention(id, resolved.user_name(id)),
                ParamKind::Role => {
                    mention(id, resolved.roles.get(id).and_then(|it| it.name.as_deref()))
                }
                ParamKind::Channel => {
                    mention(id, resolved.channels.get(id).and_then(|it| it.name.as_deref()))
                }
                ParamKind::File => self.file(resolved.attachments.get(id).ok_or_else(|| {
                    entry.bad_arguments(&format!("{name} came without its file"))
                })?),
                _ => given.value.clone(),
            };
        self.arguments.slots[slot] = Some(value);
        Ok(())
    }

    /// Each part of what was clicked goes to the first parameter of its kind.
    fn target(&mut self, kind: u8, id: &str) {
        let resolved = self.resolved;
        let mut fill = |kind, value: &dyn Fn(&mut Self) -> Option<Value>| {
            if let Some(slot) = self.entry.params().iter().position(|param| param.kind == kind) {
                self.arguments.slots[slot] = value(self);
            }
        };
        if kind == command_type::USER_MENU {
            fill(ParamKind::User, &|_| Some(mention(id, resolved.user_name(id))));
        } else if let Some(message) = resolved.messages.get(id) {
            let author = &message.author;
            fill(ParamKind::Text, &|_| Some(message.content.as_str().into()));
            fill(ParamKind::User, &|_| Some(mention(&author.id, Some(author.name()))));
            fill(ParamKind::File, &|filling| Some(filling.file(message.attachments.first()?)));
        }
    }

    fn file(&mut self, file: &File) -> Value {
        self.arguments.files.push(file.attachment());
        (self.arguments.files.len() - 1).into()
    }
}

fn mention(id: &str, name: Option<&str>) -> Value {
    json!({ "id": id, "name": name })
}
