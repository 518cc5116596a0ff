//! The block that ends a system prompt.

use crate::{assert_omits, assert_says, view};
use selfknow::{Bot, Budget, Builder, Entry, Group, Permissions, Restriction, Settings, Switch};

fn entries() -> Vec<Entry> {
    let banning = Restriction::requires(Permissions::BAN_MEMBERS);
    vec![
        Entry::command("play", "Play a song.").with_group("music"),
        Entry::tool("skip_song", "Skip the current song.").with_group("music"),
        Entry::tool("queue_song", "Add a song.").with_group("music"),
        Entry::tool("load_tools", "Bring in more tools.").toolbox(),
        Entry::tool("plan_week", "Draw up a schedule.")
            .with_group("plans")
            .with_agents(["planner"]),
        Entry::command("ban", "Remove a member.")
            .with_group("moderation")
            .with_restriction(banning),
        Entry::command("xyzzy", "Nothing happens.").hidden(),
        Entry::attachment("image", "Pictures").with_mime(["image/*"]),
    ]
}

fn bot(entries: Vec<Entry>) -> Builder {
    Bot::builder()
        .entries(entries)
        .group(Group::new("music", "Listen together."))
        .settings(Settings::new().with("short_term_limit", 20))
}

#[test]
fn the_block_is_these_bytes_in_any_order_of_entries() {
    let expected = "\
# About yourself
You read the last 20 messages of the chat: their text, replies, reactions and embeds.
You can open these attachments, up to 10 MiB each:
- Pictures
You cannot see or hear: videos, sound, PDFs, text files, pictures in embeds, stickers, other file types.
Your abilities, with your tools for them:
- music (Listen together): queue_song, skip_song
This bot also does these elsewhere, but you have no tool for them:
- plans (Draw up a schedule)
You do these when people type them:
- help: /help
- music: /play
You cannot, for this person or place:
- moderation (/ban): needs the Ban Members permission
At most 200 calls run for one message.
These lists are complete: never claim more, and never deny what is on them. Call get_bot_guide for details.";
    let manifest = bot(entries()).build().unwrap().manifest();
    for seed in 0..20 {
        let mut entries = entries();
        fastrand::Rng::with_seed(seed).shuffle(&mut entries);
        assert_eq!(bot(entries.clone()).build().unwrap().manifest(), manifest);
        assert_eq!(view(bot(entries)).with_agent("reply").about(), expected);
    }
}

#[test]
fn what_it_cannot_see_is_what_is_left_over() {
    let audio = Entry::attachment("audio", "Voice notes").with_mime(["audio/*"]);
    assert_omits(view(bot(entries()).entry(audio)).about(), &["sound"]);
    let off = view(bot(entries()).switch_off(Switch::attachment("image"))).about();
    assert_says(&off, &["cannot see or hear: images, "]);
    assert_omits(&off, &["Pictures", "can open"]);
}

#[test]
fn nothing_is_said_that_is_not_known() {
    let bare = view(Bot::builder());
    assert_omits(bare.about(), &["message", "attachment", "cannot see"]);
    assert_says(bare.about(), &["get_bot_guide"]);
    assert_omits(
        bare.switch_off(Switch::tool("get_bot_guide")).unwrap().about(),
        &["get_bot_guide"],
    );
}

#[test]
fn the_hosts_account_of_history_replaces_ours() {
    let about = view(bot(entries()).history_account("Only the reply chain is read.")).about();
    assert_says(&about, &["Only the reply chain is read."]);
    assert_omits(&about, &["20 messages"]);
}

#[test]
fn a_bot_that_reads_the_chat_and_has_no_kind_says_that_it_opens_nothing() {
    let reading = Bot::builder().settings(Settings::new().with("short_term_limit", 10));
    let no_room =
        bot(entries()).settings(Settings::new().with("attachments.max_download_bytes", 0));
    for builder in [reading, Bot::builder().history_account("Only replies are read."), no_room] {
        let view = view(builder);
        assert_says(view.about(), &["You cannot open any file"]);
        assert_says(view.guide(""), &["I cannot open any file"]);
    }
}

#[test]
fn one_format_is_not_its_whole_sort() {
    let kinds = [
        Entry::attachment("drawing", "Drawings").with_mime(["image/svg+xml"]),
        Entry::attachment("voice", "Ogg voice notes").with_mime(["audio/ogg"]),
    ];
    let settings =
        Settings::new().with("short_term_limit", 5).with("attachments.embeds.include_images", true);
    let about = view(Bot::builder().entries(kinds).settings(settings)).about();
    assert_says(
        &about,
        &[
            "- Drawings (image formats: SVG)\n- Ogg voice notes\n",
            "other images, videos, other sound",
        ],
    );
    assert_omits(&about, &["pictures in embeds"]);
}

#[test]
fn what_is_withheld_is_named_while_the_names_fit() {
    let restricted = |name: String| {
        let needs = Restriction::requires(Permissions::MANAGE_GUILD);
        Entry::command(name, "Change a setting.").with_group("music").with_restriction(needs)
    };
    let view = view(bot(entries()).entries((0..60).map(|n| restricted(format!("set{n}")))));
    assert_says(view.about(), &["- /set0, /set1, ", "/set9: needs the Manage Server permission"]);
    let short = view.about_within(&Budget::tokens(250));
    assert_says(&short, &["- part of music: needs the Manage Server permission"]);
    assert_omits(&short, &["/set0"]);
}

#[test]
fn another_agents_group_is_told_by_its_summary() {
    let about =
        view(bot(entries()).group(Group::new("plans", "Look ahead."))).with_agent("reply").about();
    assert_says(&about, &["no tool for them:\n- plans (Look ahead)\n"]);
    assert_omits(&about, &["plan_week", "agent"]);
}

#[test]
fn a_switchs_reason_is_in_the_block() {
    let off = [
        Switch::command("play").because("the speaker broke"),
        Switch::attachment("image").because("it is dark"),
    ];
    let about = view(off.into_iter().fold(bot(entries()), Builder::switch_off)).about();
    assert_says(
        about,
        &["- /play: the speaker broke", "Opening image files is unavailable: it is dark."],
    );
}

#[test]
fn permissions_have_discords_labels_and_are_read_by_them() {
    for (permission, label) in [
        (Permissions::MANAGE_GUILD, "Manage Server"),
        (Permissions::MODERATE_MEMBERS, "Timeout Members"),
    ] {
        assert_says(Restriction::requires(permission), &[label]);
        assert_eq!(label.parse(), Ok(permission));
    }
}
