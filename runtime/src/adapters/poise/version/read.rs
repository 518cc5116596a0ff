//! Reads a command into a definition.

use super::poise::{Command, CommandParameter, ContextMenuCommandAction};
use crate::adapters::poise::definition::{Definition, Gates, Identity, typed};
use crate::adapters::poise::linked::Maker;
use crate::text::one_line;
use crate::{Invocation, Param, ParamKind, Permissions};
use std::sync::PoisonError;

pub(super) fn top_level<U, E>(command: &Command<U, E>) -> Definition {
    let body =
        command.create_as_slash_command().or_else(|| command.create_as_context_menu_command());
    Definition {
        registration: serde_json::to_value(body).unwrap_or_default(),
        ..definition(command)
    }
}

pub(super) fn menu<U, E>(command: &Command<U, E>) -> Option<Invocation> {
    let title = command.context_menu_name.as_deref().unwrap_or(&command.name).to_owned();
    match command.context_menu_action? {
        ContextMenuCommandAction::User(_) => Some(Invocation::UserMenu(title)),
        ContextMenuCommandAction::Message(_) => Some(Invocation::MessageMenu(title)),
        _ => None,
    }
}

fn definition<U, E>(command: &Command<U, E>) -> Definition {
    let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
    let cooldowns = command.cooldown_config.read().unwrap_or_else(PoisonError::into_inner);
    let cooldowns = [
        (cooldowns.global, "for everyone together"),
        (cooldowns.user, "for each person"),
        (cooldowns.guild, "in each server"),
        (cooldowns.channel, "in each channel"),
        (cooldowns.member, "for each member of a server"),
    ];
    let mut params: Vec<Param> = command.parameters.iter().map(param).collect();
    let menu = menu(command);
    if let (Some(Invocation::UserMenu(_)), [target]) = (&menu, &mut params[..]) {
        target.kind = ParamKind::User;
    }
    Definition {
        identity: identity(command),
        name: command.name.to_string(),
        aliases: command.aliases.iter().map(ToString::to_string).collect(),
        description: text(command.description.as_deref()),
        help_text: text(command.help_text.as_deref()),
        category: text(command.category.as_deref()),
        hidden: command.hide_in_help,
        slash: command.slash_action.is_some(),
        text: command.prefix_action.is_some() && !command.subcommand_required,
        menu,
        params,
        localised: super::localisations::read(command),
        gates: Gates {
            guild_only: command.guild_only,
            dm_only: command.dm_only,
            owners_only: command.owners_only,
            nsfw_only: command.nsfw_only,
            permissions: Permissions::from_bits(command.required_permissions.bits()),
            bot_permissions: Permissions::from_bits(command.required_bot_permissions.bits()),
        },
        granted_in_dm: Permissions::from_bits(super::super::granted_in_dm().bits()),
        has_checks: !command.checks.is_empty(),
        cooldowns: cooldowns
            .into_iter()
            .filter_map(|(length, whom)| Some((length?, whom)))
            .collect(),
        registration: serde_json::Value::Null,
        subcommands: command.subcommands.iter().map(definition).collect(),
    }
}

fn identity<U, E>(command: &Command<U, E>) -> Identity {
    if let Some(maker) = command.custom_data.downcast_ref::<Maker>() {
        return Identity::Maker(*maker);
    }
    let own = [&*command.source_code_name, command.description.as_deref().unwrap_or_default()];
    let params = command.parameters.iter().map(|parameter| &*parameter.name);
    Identity::Looks(own.into_iter().chain(params).map(str::to_owned).collect())
}

fn param<U, E>(parameter: &CommandParameter<U, E>) -> Param {
    let description = one_line(parameter.description.as_deref().unwrap_or_default());
    let param = Param::new(&*parameter.name, ParamKind::Text, &description);
    let option = serde_json::to_value(parameter.create_as_slash_command_option());
    typed(Param { required: parameter.required, ..param }, &option.unwrap_or_default())
}
