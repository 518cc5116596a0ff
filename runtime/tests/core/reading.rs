//! All that the macros can say can be read back.

use crate::{assert_says, builder, member, outcome};
use selfknow::{Call, Embed, Entry, EntryKind, Part, Permissions, Reply, RestrictionKind, Switch};
use serde_json::json;

/// Run the server.
#[selfknow::group(guild_only, keywords("staff"))]
struct Admin;

mod bans {
    /// Keep people out.
    #[selfknow::group(hidden)]
    struct Bans;

    /// Remove a member.
    ///
    /// For good.
    #[selfknow::command(
        tool = "ban_member",
        aliases("b"),
        keywords("kick"),
        requires(BAN_MEMBERS),
        agents("warden"),
        toolbox,
        blocking
    )]
    fn ban(
        /// Why.
        ///
        /// It is logged.
        #[rest]
        _reason: String,
        /// For how long.
        #[choices(1 = "A day", 7)]
        _days: Option<u8>,
    ) {
    }
}

/// Lists
#[selfknow::attachment(mime("text/csv"), extensions("csv"))]
fn list() {}

#[test]
fn an_entry_its_parameters_and_its_groups_can_be_read() {
    let bot = builder(selfknow::module!()).limitation("Cannot fly.").build().unwrap();
    let entries = bot.entries();
    let labels: Vec<_> = entries.iter().map(|entry| entry.label()).collect();
    assert_eq!(labels, ["/ban", "/help", "ban_member", "get_bot_guide", "list"]);

    let (command, tool, kind) = (&entries[0], &entries[2], &entries[4]);
    assert_eq!(command.groups().collect::<Vec<_>>(), ["bans", "admin"]);
    assert_eq!((command.twin(), tool.twin()), (Some("ban_member"), Some("ban")));
    assert_eq!(
        [command.keywords(), tool.agents(), kind.mime(), kind.extensions()].concat(),
        ["kick", "warden", "text/csv", "csv"]
    );
    assert!(
        command.is_hidden() && command.has_handler() && command.is_blocking() && tool.is_toolbox()
    );
    assert!(!command.is_guide() && entries[1].is_guide() && !command.is_synchronous());
    let kinds: Vec<_> = command.restrictions().iter().map(|it| it.kind()).collect();
    assert_eq!(
        kinds,
        [RestrictionKind::GuildOnly, RestrictionKind::Requires(Permissions::BAN_MEMBERS)]
    );

    let [reason, days] = command.params() else { panic!() };
    assert_eq!(
        (reason.detail(), reason.is_rest(), reason.is_parsed()),
        ("It is logged.", true, false)
    );
    assert_eq!([1, 7].map(|value| days.choice_label(&json!(value))), [Some("A day"), None]);

    let groups = bot.groups();
    assert_eq!(
        (groups[0].keywords(), groups[0].restrictions().len()),
        (&["staff".to_owned()][..], 1)
    );
    assert_eq!((groups[1].within(), groups[1].is_hidden()), (&["admin".to_owned()][..], true));
    assert_eq!(bot.limitations(), ["Cannot fly."]);
}

#[test]
fn an_attachment_kind_says_whether_it_passes_the_file_on() {
    let kind = || Entry::attachment("sound", "Recordings");
    assert!(kind().passes_file_on());
    assert!(kind().with_handler(async |_| ()).passes_on().passes_file_on());
    assert!(!kind().with_handler(async |_| ()).passes_file_on());
    assert!(!Entry::command("play", "Start a song.").passes_file_on());
}

#[test]
fn a_status_says_what_stands_in_the_way() {
    let bot = builder(selfknow::module!()).build().unwrap();
    let tool = &bot.entries()[2];
    let view = bot.view(&member());
    assert_eq!(view.status(tool).unwrap().refusal(), Some("needs the Ban Members permission"));

    let view = bot.view(&member().with_permissions(Permissions::BAN_MEMBERS)).with_agent("cook");
    assert_eq!(view.status(tool).unwrap().refusal(), Some("another agent does this"));
    let view = view.switch_off(Switch::group("admin")).unwrap();
    assert_eq!(view.status(tool).unwrap().refusal(), Some("it is switched off"));
    assert!(view.status(&Entry::tool("other", "Not in the bot.")).is_none());
}

#[test]
fn a_call_knows_its_entry() {
    let run = async |call: Call| format!("{:?} {}", call.entry().kind(), call.entry().name());
    let view = crate::view(
        selfknow::Bot::builder().entry(Entry::tool("one", "Say who.").with_handler(run)),
    );
    assert_says(outcome(view.call("one", "")), &[&format!("{:?} one", EntryKind::Tool)]);
}

#[test]
fn a_reply_and_an_embed_can_be_read() {
    assert!(Reply::new("Text.").with_note("Cut.").notes().eq([&Part::text("[Cut.]")]));
    let embed =
        Embed::new().with_title("a").with_url("b").with_description("c").with_field("d", "e");
    assert_eq!(
        [embed.title(), embed.url(), embed.description(), &embed.fields()[0].1],
        ["a", "b", "c", "e"]
    );
}
