//! Letting a change know that nobody waits for it any longer.

use super::modify::Editor;
use crate::View;
use crate::entry::Entry;
use crate::entry::adapter::Adapter;
use crate::entry::call::{Call, Handler, host};
use std::sync::Arc;

/// Runs a tool off the executor, with an [`Editor`] that stops once the call's future is dropped.
pub(super) fn cancellable(tool: Entry, editor: &Editor) -> Entry {
    let Some(Handler::Linked(adapter @ Adapter { is_async: false, .. })) = tool.handler else {
        return tool;
    };
    let editor = editor.clone();
    tool.with_handler(move |mut call: Call| {
        let awaited = Arc::new(());
        call.lent.insert(Editor { awaited: Arc::downgrade(&awaited), ..editor.clone() });
        async move {
            let _awaited = awaited;
            let offload = host::<View>(&call)?.snapshot.blueprint.offload.clone();
            offload.run(call, move |mut call| adapter.run(&mut call)).await
        }
    })
}
