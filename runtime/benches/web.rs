//! Prints a page of 1,000 commands, for `examples/demo-bot/tests/browser/typing.mjs` to type in.

use selfknow::{Bot, Entry, Param, ParamKind, Restriction};

const VERBS: [&str; 8] = ["Play", "Remove", "List", "Rename", "Share", "Pin", "Count", "Export"];
const THINGS: [&str; 5] = ["song", "reminder", "warning", "role", "note"];

fn main() -> Result<(), selfknow::Problems> {
    let command = |n: usize| {
        let (verb, thing) = (VERBS[n % VERBS.len()], THINGS[n % THINGS.len()]);
        Entry::command(format!("{thing}{n}"), &format!("{verb} a {thing} of this server."))
            .with_group(format!("group{}", n % 24))
            .with_param(Param::new("name", ParamKind::Text, "Its name, or words to search for."))
            .with_param(Param::new("count", ParamKind::Integer, "How many.").optional())
            .with_restriction(Restriction::guild_only())
    };
    print!("{}", Bot::builder().entries((0..1000).map(command)).build()?.web_page());
    Ok(())
}
