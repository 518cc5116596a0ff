//! Commands whose descriptions, arguments and restrictions come from their functions.

use selfknow::Caller;
use std::collections::HashMap;
use std::sync::Mutex;

/// Keep one shopping list for each chat, until the bot restarts.
#[selfknow::group]
struct Shopping;

#[derive(Default)]
pub struct Lists(Mutex<HashMap<String, Vec<String>>>);

impl Lists {
    fn of<T>(&self, caller: &Caller, use_it: impl FnOnce(&mut Vec<String>) -> T) -> T {
        let chat = caller.channel().unwrap_or_default().to_owned();
        use_it(self.0.lock().unwrap().entry(chat).or_default())
    }
}

/// Put something on the list.
#[selfknow::command(name = "list add")]
fn add(
    lists: &Lists,
    caller: &Caller,
    /// What to buy.
    #[length(1, 100)]
    item: String,
) -> &'static str {
    lists.of(caller, |list| list.push(item));
    "Added."
}

/// Show what there is to buy.
#[selfknow::command(name = "list show")]
fn show(lists: &Lists, caller: &Caller) -> String {
    lists.of(
        caller,
        |list| if list.is_empty() { "Nothing yet.".to_owned() } else { list.join("\n") },
    )
}

/// Empty a group's list.
#[selfknow::command(name = "list clear", guild_only, requires(MANAGE_MESSAGES))]
fn clear(lists: &Lists, caller: &Caller) -> &'static str {
    lists.of(caller, Vec::clear);
    "Cleared."
}
