//! Cooldowns and approvals in a file, and files that are not the bot's.

use selfknow::{Bot, Caller, Chat, Entry, Error, Per, RedbStore, Restriction, Script, View};
use std::path::Path;
use std::time::Duration;

fn view(file: &Path) -> View {
    let day = Duration::from_secs(86_400);
    let draw = Entry::tool("draw", "Make a picture.")
        .with_restriction(Restriction::cooldown(9, day, Per::Everyone))
        .with_restriction(Restriction::cooldown(20, day, Per::Person));
    let picky = Entry::tool("picky", "Refuse it.").with_restriction(Restriction::cooldown(
        1,
        day,
        Per::Person,
    ));
    let tools = [
        draw.with_handler(async |_| ()),
        picky.with_handler(async |_| Err::<(), _>(Error::invalid("No."))),
        Entry::tool("wipe", "Erase it all.").destructive().with_handler(async |_| "Wiped."),
    ];
    Bot::builder()
        .entries(tools)
        .store(RedbStore::open(file).unwrap())
        .build()
        .unwrap()
        .view(&Caller::in_dm("ada"))
}

#[tokio::test(flavor = "multi_thread")]
async fn counts_and_a_paused_turn_outlast_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let (file, chat) = (
        folder.path().join("bot.redb"),
        Chat::new(Script::new().calls("wipe", "{}").says("Gone.")),
    );
    let question = chat.answer(&view(&file), "Wipe it.").await.unwrap();
    let mut drawn = 0;
    for calls in [4, 30, 30] {
        let view = view(&file);
        let racing = std::iter::repeat_n(view.clone(), calls)
            .map(|view| async move { view.call("draw", "").await });
        drawn += tokio::task::JoinSet::from_iter(racing).join_all().await.iter().flatten().count();
        assert_eq!(view.call("picky", "").await.unwrap_err().to_string(), "No.");
    }
    assert_eq!(drawn, 9);
    assert!(
        view(&file).call("draw", "").await.unwrap_err().retry_after()
            > Some(Duration::from_secs(80_000))
    );

    let approve = question.buttons()[0].command().unwrap();
    assert_eq!(chat.answer(&view(&file), approve).await.unwrap().text(), "Gone.");
    assert!(chat.answer(&view(&file), approve).await.unwrap().text().contains("has been answered"));
}

#[test]
fn a_file_that_cannot_be_the_store_is_named_with_the_cause_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let _open = RedbStore::open(at("open")).unwrap();
    drop(RedbStore::open(at("whole")).unwrap());
    let (notes, half) = (
        "Dear diary\n".repeat(900).into_bytes(),
        std::fs::read(at("whole")).unwrap()[..700].to_vec(),
    );
    for (name, bytes) in [("notes", &notes), ("half", &half)] {
        std::fs::write(at(name), bytes).unwrap();
    }
    for (name, cause) in [
        ("open", "open already"),
        ("notes", "no redb file"),
        ("half", "damaged"),
        ("no/folder", "os error"),
    ] {
        let error = RedbStore::open(at(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    assert_eq!(["notes", "half"].map(|name| std::fs::read(at(name)).unwrap()), [notes, half]);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&at("whole").metadata().unwrap()) & 0o077, 0);
}
