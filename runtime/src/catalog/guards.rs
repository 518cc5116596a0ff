//! Guards, buttons and suggestions that could not do what they say.

use crate::entry::adapter::Adapter;
use crate::entry::call::Handler;
use crate::entry::guard::Guard;
use crate::entry::param::ParamKind;
use crate::entry::restriction::Restriction;
use crate::entry::{Entry, EntryKind};
use selfknow_common::{rules, time};

pub(super) fn faults(entry: &Entry) -> impl Iterator<Item = String> {
    let guards = entry.guards().filter_map(|guard| {
        let fault = guard_fault(entry, guard)?;
        Some(format!(
            "{} has the guard \"{}\", counting its groups, but {fault}",
            entry.subject(),
            Restriction::guard(guard)
        ))
    });
    let has_no_reply = entry.handler.is_none() || entry.kind == EntryKind::Attachment;
    let buttons = (!entry.buttons.is_empty() && has_no_reply).then(|| {
        format!("{} sends no reply from here to put buttons on; remove them", entry.subject())
    });
    let is_typed = entry.kind == EntryKind::Command || entry.twin.is_some();
    let completing = entry.params().iter().filter(|param| param.completer.is_some());
    let completers = completing.filter_map(move |param| {
        let is_open =
            matches!(param.kind, ParamKind::Text | ParamKind::Integer | ParamKind::Number);
        (!is_typed || !is_open || !param.choices.is_empty()).then(|| {
            format!(
                "parameter `{}` of {}: {}",
                param.name,
                entry.subject(),
                rules::AUTOCOMPLETE_IS_FOR_COMMANDS
            )
        })
    });
    guards.chain(buttons).chain(completers)
}

fn guard_fault(entry: &Entry, guard: Guard) -> Option<String> {
    let fault = match (guard, &entry.handler) {
        _ if entry.is_adopted() => {
            "another framework runs it; use that framework's own guard, or move it out of the group"
        }
        (Guard::Cooldown { times: 0, .. }, _) => {
            "it could never run; allow at least one call, or switch it off"
        }
        (Guard::Cooldown { period, .. }, _) => return time::fault(period),
        (_, None) => "it has no handler here to hold back; give it one, or remove the guard",
        (
            Guard::Timeout(limit),
            Some(Handler::Closure(_) | Handler::Linked(Adapter { is_async: true, .. })),
        ) => {
            return time::fault(limit);
        }
        (Guard::Timeout(_), _) => rules::TIMEOUT_NEEDS_ASYNC,
        _ if entry.kind == EntryKind::Attachment => {
            "nobody is asked before a file is opened; move it out of the group, or remove the guard"
        }
        _ => return None,
    };
    Some(fault.to_owned())
}
