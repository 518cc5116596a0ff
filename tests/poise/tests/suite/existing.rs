//! A bot written for poise alone.

use super::{Command, Context, Error, assert_starts, described, findings, names};
use poise::serenity_prelude as serenity;
use selfknow::{Bot, Builder, Caller, Group, Permissions, Switch};

/// Commands with empty bodies.
macro_rules! commands {
    ($($(#[$attribute:meta])* $name:ident($($parameter:tt)*);)*) => {$(
        $(#[$attribute])*
        #[allow(unused_variables, clippy::too_many_arguments)]
        async fn $name(ctx: Context<'_>, $($parameter)*) -> Result<(), Error> {
            Ok(())
        }
    )*};
}
pub(super) use commands;

#[derive(poise::ChoiceParameter)]
enum Mode {
    Off,
    #[name = "This song"]
    Song,
}

async fn never_run(_: Context<'_>) -> Result<bool, Error> {
    panic!("a poise check was run")
}

commands! {
    /// Play a song.
    ///
    /// Examples:
    /// `?play blue train`
    #[poise::command(prefix_command, aliases("p"), category = "Music", user_cooldown = 5)]
    play(#[description = "What to search for."] #[rest] query: String);

    /// Change how the player behaves.
    #[poise::command(slash_command, prefix_command, aliases("T!"), category = "Music")]
    tune(
        #[description = "What starts again."] repeat: Option<Mode>,
        #[description = "How loud."] #[min = 1] #[max = 100] volume: u32,
        #[description = "Semitones."] shift: i64,
        #[description = "How fast."] #[max = 2.5] speed: Option<f64>,
        #[description = "A caption."] #[max_length = 40] note: Option<String>,
        #[description = "Who asked."] fan: Option<serenity::User>,
        #[description = "Whether to say so."] #[flag] loud: bool,
    );

    /// Manage what plays next.
    #[poise::command(
        slash_command, prefix_command, subcommands("show", "clear"), subcommand_required,
        aliases("q"), guild_only, category = "Music", check = "never_run"
    )]
    queue();

    /// List the songs.
    #[poise::command(slash_command, prefix_command, aliases("ls"))]
    show();

    /// Remove every song.
    #[poise::command(prefix_command, required_permissions = "MANAGE_MESSAGES", global_cooldown = 3600)]
    clear();

    /// Remove a member for good.
    #[poise::command(
        slash_command, default_member_permissions = "BAN_MEMBERS",
        required_bot_permissions = "BAN_MEMBERS", aliases("b")
    )]
    ban();

    /// Remove a member for now.
    #[poise::command(slash_command, prefix_command, default_member_permissions = "KICK_MEMBERS")]
    kick();

    /// Tell the moderators about a message.
    #[poise::command(context_menu_command = "Flag This", nsfw_only)]
    report(#[description = "The one at fault."] message: serenity::Message);

    /// Stop the bot.
    #[poise::command(prefix_command, owners_only, hide_in_help)]
    shutdown();

    /// Explain things my own way.
    #[poise::command(prefix_command, rename = "help")]
    own_help();

    #[poise::command(slash_command, subcommands("bare"), rename = "Top")]
    top();

    #[poise::command(slash_command)]
    bare(count: u8);

    /// Hold the song.
    #[poise::command(prefix_command, aliases("p"))]
    pause();

    /// Print a letter.
    #[poise::command(slash_command)]
    p();
}

fn builder() -> Builder {
    Bot::builder().poise([play(), tune(), queue(), ban(), kick(), report(), shutdown()], "?")
}

fn bot() -> Bot {
    builder().build().unwrap()
}

#[test]
fn the_about_block_shows_each_command_as_it_is_reached() {
    let moderator = Caller::in_guild("1", "2").with_permissions(Permissions::ADMINISTRATOR);
    let about = bot().view(&moderator).about();
    let lists = "\
- Music: ?play, ?queue clear, /queue show, /tune
- general: /ban, /kick, \"Flag This\" in a message's menu
- help: /help
";
    assert!(about.contains(lists), "{about}");
    assert_eq!(findings(&bot()), [""; 0]);
}

#[test]
fn a_text_command_has_its_prefix_aliases_cooldown_and_help_text() {
    let expected = "\
- `?play <query>`: Play a song.
  - `query`: What to search for.
  - Also: `?p`.
  - Restrictions: once every 5 seconds for each person.
  Examples:
  `?play blue train`";
    assert_eq!(described(&bot(), "play"), expected);
    let view = bot().view(&Caller::in_dm("ada"));
    assert_eq!(view.search("?play")[0].name(), "play");
    assert!(![view.about(), view.guide(""), bot().docs()].concat().contains("/play"));
}

#[test]
fn parameters_have_their_types_bounds_and_choices() {
    let expected = "\
- `/tune <volume> <shift> [repeat] [speed] [note] [fan] [loud]`: Change how the player behaves.
  - `volume` (whole number, 1 to 100): How loud.
  - `shift` (whole number): Semitones.
  - `repeat` (optional): What starts again. One of `Off` or `This song`.
  - `speed` (number, at most 2.5, optional): How fast.
  - `note` (text, at most 40 characters, optional): A caption.
  - `fan` (user, optional): Who asked.
  - `loud` (true or false, optional): Whether to say so.
  - Also: `?tune`, `?T!`.
  - In a text command, an optional argument may belong before a required one.";
    assert_eq!(described(&bot(), "tune"), expected);
}

#[test]
fn a_subcommand_takes_on_what_its_parent_imposes() {
    let expected = "\
- `?queue clear`: Remove every song. (unavailable: needs the Manage Messages permission)
  - Also: `?q clear`.
  - Restrictions: servers only; needs the Manage Messages permission; once every hour for everyone together; has extra conditions.
  About `queue`: Manage what plays next.";
    assert_eq!(described(&bot(), "queue clear"), expected);
    assert!(described(&bot(), "queue show").contains("`?queue show`, `?queue ls`, `?q show`."));
}

#[test]
fn the_host_can_describe_a_check() {
    let bot = builder().poise_check(["queue"], "Needs the DJ role.").build().unwrap();
    assert!(
        described(&bot, "queue show").contains("Restrictions: servers only; Needs the DJ role.")
    );

    let problems = builder().poise_check(["qeue", "play"], "for DJs").build().unwrap_err();
    let problems: Vec<_> = problems.iter().map(|problem| problem.message().to_owned()).collect();
    assert_starts(
        &problems,
        &[
            "no poise command `play` has a `check`",
            "no poise command `qeue` has a `check` to describe; did you mean `queue`?",
        ],
    );
}

#[test]
fn discords_default_permissions_do_not_bind_a_text_command() {
    let ban = "\
- `/ban`: Remove a member for good. (unavailable: needs the Ban Members permission)
  - Restrictions: needs the Ban Members permission; the bot needs the Ban Members permission.";
    let kick = "\
- `/kick`: Remove a member for now.
  - Also: `?kick`.
  - Restrictions: in Discord's menus, needs the Kick Members permission by default.";
    assert_eq!([described(&bot(), "ban"), described(&bot(), "kick")], [ban, kick]);
}

#[test]
fn a_menu_item_is_found_by_its_title() {
    let guide = bot().view(&Caller::in_dm("ada")).guide("flag this");
    assert!(guide.contains("\"Flag This\" in a message's menu`: Tell the moderators"), "{guide}");
    assert!(guide.contains("age-restricted channels only"), "{guide}");
}

#[test]
fn a_hidden_command_is_not_described_and_still_runs() {
    assert!(!bot().view(&Caller::in_dm("ada").with_owner(true)).guide("").contains("shutdown"));
    assert!(names(&bot()).contains(&"shutdown".to_owned()));
}

#[test]
fn a_category_joins_the_group_of_its_name() {
    let bot = builder().group(Group::new("music", "Listen together.")).build().unwrap();
    let guide = bot.view(&Caller::in_dm("ada")).guide("");
    assert!(guide.contains("### music: Listen together.\n- `?play"), "{guide}");
}

#[test]
fn a_bots_own_help_stays() {
    let bot = Bot::builder().poise([own_help()], "?").build().unwrap();
    assert_eq!(described(&bot, "help"), "- `?help`: Explain things my own way.");
    let commands: Vec<Command> = bot.poise_commands().unwrap();
    assert!(commands.iter().map(|command| &*command.source_code_name).eq(["own_help"]));
}

#[test]
fn a_bot_with_only_text_commands_leads_with_the_text_form_of_help() {
    let bot = Bot::builder().poise([play()], "!").build().unwrap();
    assert!(described(&bot, "help").starts_with("- `!help [topic]`"));
}

#[test]
fn faults_are_findings_and_the_bot_still_builds() {
    let bot = Bot::builder().poise([top(), play(), pause(), p()], "?").build().unwrap();
    assert_starts(
        &findings(&bot),
        &[
            "Discord refuses capitals in the name \"Top\"",
            "command `?p` is defined twice",
            "the description of command `Top bare` is blank",
            "the description of command `Top` is blank",
            "the description of parameter `count` of command `Top bare` is blank",
        ],
    );
    assert!(!bot.view(&Caller::in_dm("ada")).guide("bare").contains("A slash command"));
}

#[test]
fn an_alias_does_not_take_the_name_of_a_slash_command() {
    let tune = Command { aliases: vec!["p".into()].into_iter().collect(), ..tune() };
    assert_eq!(findings(&Bot::builder().poise([tune, p()], "?").build().unwrap()), [""; 0]);
}

#[test]
fn commands_that_cannot_run_are_findings() {
    let lost = Command { subcommands: vec![p(), report()], ..pause() };
    let nowhere = Command { guild_only: true, dm_only: true, ..ban() };
    assert_starts(
        &findings(&Bot::builder().poise([lost, nowhere], "?").build().unwrap()),
        &[
            "command `ban` is both `guild_only` and `dm_only`",
            "nobody can reach command `pause p`",
            "poise runs a menu item only at the top level",
        ],
    );
}

#[test]
fn with_no_prefix_a_text_command_follows_a_mention() {
    let bot = Bot::builder().poise([pause(), kick()], None).build().unwrap();
    assert!(described(&bot, "pause").starts_with("- `@bot pause`"));
    assert!(!described(&bot, "kick").contains("Also"));
    assert_starts(
        &findings(&bot),
        &[
            "command `kick` needs the Kick Members permission only in",
            "command `pause` is a text command and no prefix was given",
        ],
    );
}

#[test]
fn what_is_switched_off_is_not_handed_over() {
    let without = |switch| names(&builder().switch_off(switch).build().unwrap()).join(", ");
    assert_eq!(without(Switch::group("Music")), "ban, kick, report, shutdown, help");
    assert_eq!(
        without(Switch::group("general")),
        "play, tune, queue, queue show, queue clear, help"
    );
    assert_eq!(without(Switch::command("queue")), "play, tune, ban, kick, report, shutdown, help");
    assert!(!without(Switch::command("help")).contains("help"));
}

#[test]
fn a_parent_does_not_become_a_slash_command_when_its_last_one_goes() {
    let builder = Bot::builder().poise([queue()], "?").switch_off(Switch::command("queue show"));
    let commands: Vec<Command> = builder.build().unwrap().poise_commands().unwrap();
    assert_eq!(commands[0].subcommands.len(), 1);
    assert!(commands[0].create_as_slash_command().is_none());
}

#[test]
fn a_list_is_handed_over_once_and_must_have_been_given() {
    let bot = bot();
    names(&bot);
    let message = |bot: &Bot| bot.poise_commands::<Command>().unwrap_err().to_string();
    assert!(message(&bot).contains("handed over already"));
    assert!(message(&Bot::builder().build().unwrap()).contains("has no poise commands"));
}

#[test]
fn any_text_in_a_command_is_read_without_a_panic() {
    let texts = ["", " ", "\n", "a b", "É", "`", "\u{feff}x", "x\r\n\r\ny", "/", "語🎵", "help"];
    for (first, second) in texts.iter().flat_map(|first| texts.map(|second| (*first, second))) {
        let command = Command {
            name: first.into(),
            description: Some(second.into()),
            help_text: Some(second.into()),
            category: Some(second.into()),
            subcommands: vec![Command { name: second.into(), ..tune() }],
            ..play()
        };
        match Bot::builder().poise([command], "?").build() {
            Ok(bot) => {
                findings(&bot);
                assert!(!bot.view(&Caller::in_dm("ada")).guide(second).is_empty());
                assert_eq!(names(&bot)[0], first);
            }
            Err(_) => {
                assert!([first, second].iter().any(|it| it.trim().is_empty() || it.contains('\n')))
            }
        }
    }
}
