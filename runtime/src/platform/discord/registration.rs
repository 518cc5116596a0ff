//! The body of Discord's bulk overwrite.

use super::{command_type, option_type};
use crate::bot::Bot;
use crate::catalog::Catalog;
use crate::catalog::discord::{LOCALES, Node, choices, faults, translated_faults};
use crate::entry::Entry;
use crate::entry::invocation::Invocation;
use crate::entry::param::{Param, ParamKind};
use crate::entry::restriction::{Enforcer, Restriction, Rule};
use crate::schema::number;
use crate::value::problem::Problems;
use serde_json::{Value, json};

const IN_GUILD: u8 = 0;
const IN_DM: u8 = 1;

/// The body of `PUT /applications/{id}/commands`, which **replaces** every command that the
/// application has. It fails with all that Discord would refuse, such as 26 subcommands. An app with
/// an Activity also has an Entry Point command (type 4), which Discord refuses to delete: fetch the
/// app's commands, and add that one to the body.
///
/// Left out are commands that are hidden, switched off or only typed, and those read from another
/// framework, which registers them itself.
///
/// `contexts` and `default_member_permissions` follow the restrictions. A parent is offered
/// wherever one of its subcommands can run, and asks for the permissions that they all share. Its
/// description is that of the group with its name, or else the list of its subcommands. Each
/// command has the `version` that twilight's `Command` demands and Discord ignores. A bot's
/// translations fill `name_localizations` and `description_localizations`.
///
/// Discord also refuses over 100 commands, 15 menu items of a kind or 8,000 characters under one
/// command, a bad menu title, and a command that also has subcommands. Install contexts are not
/// exported.
///
/// ```
/// /// Empty the queue.
/// #[selfknow::command(name = "queue clear", requires(MANAGE_MESSAGES))]
/// fn clear() {}
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// let body = selfknow::discord::commands(&bot)?;
/// assert_eq!(body[1]["name"], "queue");
/// assert_eq!(body[1]["options"][0]["name"], "clear");
/// assert_eq!(body[1]["default_member_permissions"], "8192");
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn commands(bot: &Bot) -> Result<Value, Problems> {
    let snapshot = bot.snapshot();
    let scene = snapshot.unrestricted();
    let (source, editions, mut own) = (&scene.catalog, &snapshot.editions, scene.offered_places());
    own.retain(|at| !source.entries[*at].is_adopted());
    Problems::check(
        [faults(source, &source.at(&own)), translated_faults(source, editions, &own)].concat(),
    )?;

    let mut all = body(source, &own);
    for locale in LOCALES {
        if let Some(catalog) = editions.for_people(locale, source) {
            localize(&mut all, &body(catalog, &own), locale);
        }
    }
    all.sort_all_objects();
    Ok(all)
}

/// Notes where `translated`, a list of the same shape, has other words.
fn localize(source: &mut Value, translated: &Value, locale: &str) {
    let pairs = source
        .as_array_mut()
        .into_iter()
        .flatten()
        .zip(translated.as_array().into_iter().flatten());
    for (source, translated) in pairs {
        for field in ["name", "description"] {
            if source[field] != translated[field] {
                source[format!("{field}_localizations")][locale] = translated[field].clone();
            }
        }
        for field in ["options", "choices"] {
            source
                .get_mut(field)
                .into_iter()
                .for_each(|it| localize(it, &translated[field], locale));
        }
    }
}

/// The entries at these places, in the catalog's language.
fn body(catalog: &Catalog, places: &[usize]) -> Value {
    let own = catalog.at(places);
    let root = Node::root(&own);
    let slash = root.children.iter().map(|(word, node)| {
        top_level(branch(word, node, catalog), command_type::SLASH, &node.leaves())
    });
    let menus = own.iter().flat_map(|entry| {
        entry.invocations.iter().filter_map(|invocation| {
            let (kind, title) = match invocation {
                Invocation::UserMenu(title) => (command_type::USER_MENU, title),
                Invocation::MessageMenu(title) => (command_type::MESSAGE_MENU, title),
                Invocation::Slash | Invocation::Prefix(_) => return None,
            };
            Some(top_level(json!({ "name": title, "description": "" }), kind, &[entry]))
        })
    });
    slash.chain(menus).collect()
}

fn top_level(mut command: Value, kind: u8, leaves: &[&Entry]) -> Value {
    let shared = leaves.iter().map(|entry| required_bits(entry)).reduce(|a, b| a & b);
    let contexts = [IN_GUILD, IN_DM].into_iter();
    let contexts = contexts.filter(|context| leaves.iter().any(|entry| runs_in(entry, *context)));
    command["type"] = kind.into();
    command["version"] = "1".into();
    command["contexts"] = contexts.collect();
    // "0" would mean administrators alone.
    command["default_member_permissions"] =
        shared.filter(|bits| *bits != 0).map(|bits| bits.to_string()).into();
    command
}

fn required_bits(entry: &Entry) -> u64 {
    entry.restrictions.iter().fold(0, |bits, restriction| match restriction.rule {
        Rule::Requires(permissions) => bits | permissions.bits(),
        _ => bits,
    })
}

fn runs_in(entry: &Entry, context: u8) -> bool {
    if entry.restrictions.iter().any(|it| matches!(it.rule, Rule::DmOnly)) {
        return context == IN_DM;
    }
    // Nobody has permissions or roles in a direct message.
    let needs_server = |it: &Restriction| {
        matches!(it.rule, Rule::GuildOnly | Rule::Requires(_) | Rule::Roles(_))
            && it.enforcer != Enforcer::DispatchInGroups
    };
    context == IN_GUILD || !entry.restrictions.iter().any(needs_server)
}

fn branch(word: &str, node: &Node, catalog: &Catalog) -> Value {
    let is_leaf = node.children.is_empty();
    let params = node.entry.into_iter().flat_map(Entry::params);
    let children = node.children.iter().map(|(word, child)| branch(word, child, catalog));
    let options: Vec<Value> = params.map(option).chain(children).collect();
    let mut branch = json!({
        "type": if is_leaf { option_type::SUBCOMMAND } else { option_type::GROUP },
        "name": node.typed(word),
        "description": node.description(word, catalog),
    });
    if !options.is_empty() {
        branch["options"] = options.into();
    }
    branch
}

fn option(param: &Param) -> Value {
    let mut option = json!({
        "type": option_type::of(param.kind),
        "name": param.label(),
        "description": param.summary,
        "required": param.required,
    });
    if param.has_autocomplete() {
        option["autocomplete"] = true.into();
    }
    if !param.choices.is_empty() {
        let choice = |(name, value): (String, &Value)| json!({ "name": name, "value": value });
        option["choices"] = choices(param).map(choice).collect();
        return option;
    }
    let (min, max) = match (param.kind, param.enforced_range()) {
        (ParamKind::Integer, (min, max)) => (min.map(f64::ceil), max.map(f64::floor)),
        (_, ends) => ends,
    };
    let (shortest, longest) = param.length;
    let bounds =
        [("min_value", min), ("max_value", max), ("min_length", shortest), ("max_length", longest)];
    for (field, bound) in bounds {
        if let Some(bound) = bound {
            option[field] = number(bound);
        }
    }
    option
}
