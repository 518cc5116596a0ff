//! Annotated entries for a draw to include, and what the test knows of each.

use crate::rules::{Need, Plan, Traits};
use selfknow::EntryKind::{Command, Tool};
use selfknow::Module;

macro_rules! entry {
    (#[$attribute:meta] $name:ident) => {
        /// Do a thing.
        #[$attribute]
        fn $name() -> &'static str {
            concat!("ran ", stringify!($name))
        }
    };
}

mod labelx_tools {
    pub const ENTRIES: selfknow::Module = selfknow::module!();
    entry!(
        #[selfknow::command(tool = "pair0x_tool")]
        pair0x
    );
    entry!(
        #[selfknow::command(tool = "pair1x_tool", owner_only, agents("planner"))]
        pair1x
    );
    entry!(
        #[selfknow::tool(hidden, agents("writer"))]
        secret0x
    );
    entry!(
        #[selfknow::command(async_check(crate::rules::has_credit, "needs credit"))]
        paid0x
    );
}

mod outer {
    pub const ENTRIES: selfknow::Module = selfknow::module!();

    /// Things that go together.
    #[selfknow::group(name = "outerx", roles("DJ", "Host"))]
    struct Outer;
    entry!(
        #[selfknow::tool]
        nested0x
    );

    mod inner {
        /// Things that go together.
        #[selfknow::group(name = "innerx")]
        struct Inner;
        entry!(
            #[selfknow::command(requires(BAN_MEMBERS))]
            nested1x
        );
    }
}

/// Each module with its entries. `labelx` is only a module's name, so a draw may declare it.
pub fn modules() -> [(Module, Vec<Plan>); 2] {
    let plan = |kind, name, groups: &[&str], needs: &[Need]| Plan {
        traits: Traits { needs: needs.to_vec(), hidden: name == "secret0x" },
        ..Plan::new(kind, name, groups)
    };
    let labelled = |kind, name, needs, twin, agent| Plan {
        twin,
        agent,
        ..plan(kind, name, &["labelx"], needs)
    };
    let in_label = vec![
        labelled(Command, "pair0x", &[], Some("pair0x_tool"), None),
        labelled(Tool, "pair0x_tool", &[], Some("pair0x"), None),
        labelled(Command, "pair1x", &[Need::Owner], Some("pair1x_tool"), None),
        labelled(Tool, "pair1x_tool", &[Need::Owner], Some("pair1x"), Some("planner")),
        labelled(Tool, "secret0x", &[], None, Some("writer")),
        labelled(Command, "paid0x", &[Need::Credit], None, None),
    ];
    let in_groups = vec![
        plan(Tool, "nested0x", &["outerx"], &[Need::Role]),
        plan(Command, "nested1x", &["innerx", "outerx"], &[Need::Role, Need::Ban]),
    ];
    [(labelx_tools::ENTRIES, in_label), (outer::ENTRIES, in_groups)]
}
