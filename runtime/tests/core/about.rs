//! The block that ends a system prompt.

use crate::{assert_omits, assert_says, view};
use selfknow::{Bot, Builder, Entry, Group, Permissions, Restriction, Settings, Switch};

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
Through your other agents you can also do: plans.
Commands that people type (you cannot run them):
- help: /help
- music: /play
You also have these, but not for this person or place:
- moderation: needs the Ban Members permission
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
    let audio = Entry::attachment("audio", "Voice notes").with_mime(["audio/ogg"]);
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
