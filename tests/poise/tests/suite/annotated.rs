//! What the host says of a command from outside, and the text forms of both steps.

use super::existing::commands;
use super::{Context, Error, assert_starts, described, findings};
use poise::serenity_prelude as serenity;
use poise::{CodeBlock, KeyValueArgs};
use selfknow::poise::Annotation;
use selfknow::{Bot, Builder, Caller, Restriction};

async fn is_moderator(_: Context<'_>) -> Result<bool, Error> {
    Ok(true)
}

commands! {
    /// Show a manual page.
    #[poise::command(slash_command, prefix_command)]
    man(#[description = "Its number."] section: Option<u8>, #[description = "Its name."] page: String);

    /// Compile some code.
    #[poise::command(prefix_command)]
    build(#[description = "Options."] flags: KeyValueArgs, #[description = "The source."] code: CodeBlock);

    /// Change a tag.
    #[poise::command(slash_command, check = "is_moderator")]
    edit();

    /// Keep a message.
    #[poise::command(context_menu_command = "Bookmark")]
    bookmark(message: serenity::Message);

    /// Remove a member for good.
    #[poise::command(slash_command, prefix_command, default_member_permissions = "BAN_MEMBERS")]
    ban();

    /// Use /nothing.
    #[poise::command(slash_command)]
    sloppy(#[description = "A number."] #[rename = "N"] n: u8);
}

mod renamed {
    use super::*;
    pub const ALL: selfknow::Module = selfknow::module!();

    commands! {
        /// Show a manual page.
        #[selfknow::poise::command(slash_command, prefix_command)]
        man(#[description = "Its number."] section: Option<u8>, #[description = "Its name."] page: String);

        /// Compile some code.
        #[selfknow::poise::command(prefix_command)]
        build(
            #[description = "Options."] flags: KeyValueArgs,
            #[description = "Whether to say more."] #[flag] verbose: bool,
            #[description = "The source."] code: CodeBlock,
        );
    }
}

fn builder() -> Builder {
    Bot::builder().poise([man(), build(), edit(), bookmark()], "?")
}

fn annotated(annotation: Annotation) -> Bot {
    builder().poise_annotate(annotation).build().unwrap()
}

#[test]
fn the_words_for_a_check_are_in_the_block_and_the_overview() {
    let bot = builder().poise_check(["edit"], "moderators only").build().unwrap();
    let view = bot.view(&Caller::in_guild("1", "2"));
    assert!(view.about().contains("- /edit: moderators only"), "{}", view.about());
    assert!(
        view.guide("").contains("- `/edit`: Change a tag. (moderators only)"),
        "{}",
        view.guide("")
    );
}

#[test]
fn a_restriction_takes_the_place_of_a_check_and_tells_a_member_from_a_moderator() {
    let bot = annotated(
        Annotation::new("edit")
            .with_restriction(Restriction::roles(["Mod"]))
            .with_keywords(["rewrite"]),
    );
    let member = Caller::in_guild("1", "2");
    let [member, moderator] = [member.clone(), member.with_roles(["Mod"])].map(|it| bot.view(&it));
    assert!(
        member
            .about()
            .contains("You cannot, for this person or place:\n- /edit: needs the Mod role")
    );
    assert!(moderator.about().contains("/edit") && !moderator.about().contains("Conditions"));
    assert_eq!(moderator.search("rewrite")[0].name(), "edit");
}

#[test]
fn each_form_has_its_own_order_in_both_steps() {
    let listed = annotated(Annotation::new("man").with_usage("?man [section] <page>"));
    let renamed = Bot::builder().include(renamed::ALL).poise_prefix("?").build().unwrap();
    for text in [listed, renamed].map(|bot| described(&bot, "man")) {
        assert!(text.starts_with("- `/man <page> [section]`"), "{text}");
        assert!(text.ends_with("  - Also: `?man [section] <page>`."), "{text}");
    }
    let unknown = described(&builder().build().unwrap(), "man");
    assert!(
        unknown.ends_with("an optional argument may belong before a required one."),
        "{unknown}"
    );
}

#[test]
fn flags_are_optional_and_code_is_a_block() {
    let expected = "\
- `?build [flags] [verbose] <code>`: Compile some code.
  - `flags` (`name=value` pairs, optional): Options.
  - `verbose` (type this word to turn it on, optional): Whether to say more.
  - `code` (code block): The source.";
    let bot = Bot::builder().include(renamed::ALL).poise_prefix("?").build().unwrap();
    assert_eq!(described(&bot, "build"), expected);
    let listed =
        described(&annotated(Annotation::new("build").with_usage("[flags] <code>")), "build");
    assert!(
        listed.starts_with("- `?build [flags] <code>`") && listed.contains("`flags` (optional)"),
        "{listed}"
    );
}

#[test]
fn an_example_keeps_its_form_and_must_fit_it() {
    let man = || Annotation::new("man").with_usage("[section] <page>");
    let text = described(
        &annotated(man().with_example("?man 3 printf").with_example("/man printf 3")),
        "man",
    );
    assert!(text.ends_with("Example: `?man 3 printf`\n  - Example: `/man printf 3`"), "{text}");
    for (example, fault) in [
        ("?man", "too few words for `?man [section] <page>`"),
        ("?edit x", "starting with"),
        ("/man printf section:three", "`section`"),
    ] {
        let problems = builder().poise_annotate(man().with_example(example)).build().unwrap_err();
        assert!(problems.to_string().contains(fault), "{problems}");
    }
}

#[test]
fn a_stale_annotation_is_caught() {
    let problems = builder().poise_annotate(Annotation::new("edti")).build().unwrap_err();
    assert!(
        problems.to_string().contains("no poise command `edti` to annotate; did you mean `edit`?")
    );
    let bot = annotated(Annotation::new("man").with_usage("[part] <page>"));
    assert_starts(
        &findings(&bot),
        &["the usage of command `man` leaves out its parameter `section`"],
    );
    let swapped = Annotation::new("man").with_usage("<page> [section]");
    let bot = Bot::builder()
        .include(renamed::ALL)
        .poise_prefix("?")
        .poise_annotate(swapped)
        .build()
        .unwrap();
    assert_starts(
        &findings(&bot),
        &["the usage of command `man` is not in its order, `[section] <page>`"],
    );
}

#[test]
fn a_menu_item_has_no_parameter_and_no_finding_for_one() {
    let bot = builder().build().unwrap();
    assert_eq!(
        described(&bot, "bookmark"),
        "- `\"Bookmark\" in a message's menu`: Keep a message."
    );
    assert_eq!(findings(&bot), [""; 0]);
}

#[test]
fn every_finding_names_its_command() {
    let found = findings(&Bot::builder().poise([sloppy()], None).build().unwrap());
    assert!(
        found.len() == 2 && found.iter().all(|it| it.ends_with("(in command `sloppy`)")),
        "{found:?}"
    );
}

#[test]
fn a_permission_that_a_mention_gets_around_is_told_as_it_is_and_is_a_finding() {
    let bot = Bot::builder().poise([ban()], None).build().unwrap();
    assert!(!described(&bot, "ban").contains("unavailable"));
    assert!(
        described(&bot, "ban").contains("in Discord's menus, needs the Ban Members permission")
    );
    assert!(findings(&bot)[0].contains("anyone can run it as `@bot ban`"));
}
