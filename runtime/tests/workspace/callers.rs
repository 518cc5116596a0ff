//! Who has the workspace.

use crate::support::Disk;
use pollster::block_on;
use selfknow::workspace::Program;
use selfknow::{
    Audience, Bot, Builder, Caller, Chat, Error, Group, Incoming, Message, Permissions, Reply,
    Restriction, Room, Script,
};

/// What it says of the workspace and what it does agree, for tools, programs and `/undo` alike.
fn has_workspace(bot: &Bot, caller: Caller) -> bool {
    let view = bot.view(&caller);
    let reads = block_on(view.call("read_file", r#"{"path": "main.txt"}"#)).is_ok();
    let lists = |name| view.tools().iter().any(|tool| tool.name() == name);
    let others = [lists("write_file"), lists("build"), block_on(view.run("/undo")).is_ok()];
    assert_eq!(
        (others, view.about().contains("Be brief."), view.about().contains("Workspace:")),
        ([reads; 3], reads, reads)
    );
    reads
}

fn builder(disk: &Disk, users: &[&str]) -> Builder {
    disk.put("app/AGENTS.md", "Be brief.");
    let program = Program::new("build", "Make the project.", "make");
    Bot::builder()
        .workspace(disk.workspace().with_program(program).with_users(users.iter().copied()))
}

#[test]
fn in_a_server_or_on_a_platform_it_is_for_the_owner_and_those_who_are_named() {
    let disk = Disk::new();
    let bot = builder(&disk, &["bob"]).build().unwrap();
    bot.check().unwrap();
    let callers = [
        (Caller::in_dm("eve"), true),
        (Caller::in_dm("eve").on_platform(), false),
        (Caller::in_guild("eve", "club").with_permissions(Permissions::ADMINISTRATOR), false),
        (Caller::in_guild("ada", "club").with_owner(true), true),
        (Caller::in_guild("bob", "club"), true),
        (Caller::in_dm("bob").on_platform(), true),
    ];
    for (caller, expected) in callers {
        assert_eq!(has_workspace(&bot, caller.clone()), expected, "{caller:?}");
    }
}

#[test]
fn a_group_of_the_hosts_decides_only_if_it_says_who() {
    let disk = Disk::new();
    for (restriction, expected) in [
        (Restriction::roles(["Dev"]), [true, false]),
        (Restriction::guild_only(), [false; 2]),
        (Restriction::requires(Permissions::ADMINISTRATOR), [false; 2]),
    ] {
        let group = Group::new("workspace", "Work on the project.").with_restriction(restriction);
        let bot = builder(&disk, &[]).group(group).build().unwrap();
        let callers = [
            Caller::in_guild("bob", "club").with_roles(["Dev"]),
            Caller::in_guild("eve", "club").with_permissions(Permissions::ADMINISTRATOR),
        ];
        assert_eq!(callers.map(|caller| has_workspace(&bot, caller)), expected);
    }
}

#[test]
fn a_room_of_the_hosts_own_counts_as_a_platform() {
    struct Hall;

    impl Room for Hall {
        fn key(&self) -> String {
            "hall".to_owned()
        }

        async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
            Ok(Vec::new())
        }
    }

    let (disk, script) = (Disk::new(), Script::new().says("Hello.").says("Hello."));
    let (view, chat) = (
        builder(&disk, &[]).build().unwrap().view(&Caller::in_dm("eve")),
        Chat::new(script.clone()),
    );
    block_on(chat.handle(&view, Hall, Incoming::addressed(Message::new("Eve", "Hi")))).unwrap();
    block_on(chat.answer(&view, "Hi")).unwrap();
    assert_eq!(
        Vec::from_iter(script.requests().iter().map(|it| it.contains("Workspace:"))),
        [false, true]
    );
}
