//! A group on the builder guards the module of its name, and a slip in that name is found.

use crate::{assert_says, builder, member, outcome, view};
use selfknow::{Builder, Group, Restriction, Switch};

mod admin_commands {
    /// Stop the bot.
    #[selfknow::command]
    fn halt() {}

    mod db {
        /// Empty the tables.
        #[selfknow::command]
        fn truncate() {}
    }

    mod audit {
        /// Look at the past.
        #[selfknow::group]
        struct Logs;

        /// Show the last lines.
        #[selfknow::command]
        fn tail() {}
    }
}

fn guarding(name: &str) -> Builder {
    let group = Group::new(name, "Run the place.").with_restriction(Restriction::owner_only());
    builder(selfknow::module!()).group(group)
}

#[test]
fn a_group_or_a_switch_reaches_the_modules_inside() {
    let off = builder(selfknow::module!()).switch_off(Switch::group("admin"));
    for view in [guarding("admin"), guarding("admin_commands"), off].map(view) {
        for line in ["/halt", "/truncate", "/tail"] {
            assert_says(outcome(view.run(line)), &["Refused"]);
        }
    }
    let bot = guarding("admin").build().unwrap();
    assert_eq!(outcome(bot.view(&member().with_owner(true)).run("/truncate")), "");
    bot.check().unwrap();
}

#[test]
fn a_guarded_group_that_holds_nothing_is_found() {
    for slip in ["admn", "Admin", "admins", "amdin", "log", "DB"] {
        assert_says(guarding(slip).build().unwrap_err(), &["does not guard command"]);
    }
    let bot = guarding("files").build().unwrap();
    assert_says(bot.check().unwrap_err(), &["group `files` guards nothing"]);
    bot.replace("files", []).unwrap();
    bot.check().unwrap();
}
