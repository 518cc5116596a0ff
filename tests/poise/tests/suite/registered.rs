//! `#[selfknow::poise::command]`.

use super::existing::commands;
use super::{Command, Context, Error, assert_starts, described, findings, names};
use poise::serenity_prelude as serenity;
use selfknow::{Bot, Builder, Caller, Module, Switch};

fn builder(module: Module) -> Builder {
    Bot::builder().include(module).poise_prefix("?")
}

mod trees {
    use super::*;
    pub const ALL: Module = selfknow::module!();

    commands! {
        /// Add something.
        #[selfknow::poise::command(slash_command)]
        add();

        /// Keep notes.
        #[selfknow::poise::command(slash_command, subcommands("notes::add"))]
        note();

        /// Keep tags.
        #[selfknow::poise::command(slash_command, owners_only, subcommands("tags::add", "tags::plain"))]
        tag();
    }

    pub mod notes {
        use super::*;

        /// Add something.
        #[selfknow::poise::command(slash_command)]
        pub async fn add(_ctx: Context<'_>) -> Result<(), Error> {
            Ok(())
        }
    }

    pub mod tags {
        use super::*;
        pub const ALL: Module = selfknow::module!();

        /// Add a tag.
        #[selfknow::poise::command(slash_command, custom_data = 7_u8)]
        pub async fn add(_ctx: Context<'_>) -> Result<(), Error> {
            Ok(())
        }

        /// Not renamed yet.
        #[poise::command(slash_command)]
        pub async fn plain(_ctx: Context<'_>) -> Result<(), Error> {
            Ok(())
        }
    }

    #[test]
    fn subcommands_are_under_their_parents_only() {
        let bot = builder(ALL).build().unwrap();
        let all = ["add", "note", "note add", "tag", "tag add", "tag plain", "help"];
        assert_eq!(names(&bot), all);
        assert_eq!(names(&bot), all);
        assert_eq!(findings(&bot), [""; 0]);
    }

    #[test]
    fn a_command_that_is_still_listed_by_hand_is_there_once() {
        let parent = Command { name: "old".into(), subcommands: vec![add()], ..note() };
        let bot = builder(ALL).poise([tag(), parent], None).build().unwrap();
        assert_eq!(names(&bot), ["tag", "tag add", "tag plain", "old", "old add", "help"]);
    }

    #[test]
    fn a_subcommand_does_not_slip_out_of_a_parent_that_was_not_included() {
        let bot = builder(tags::ALL).build().unwrap();
        assert_eq!(names(&bot), ["help"]);
        assert_starts(&findings(&bot), &["`add` is not part of the bot: it is a subcommand"]);
    }

    #[test]
    fn a_parent_goes_with_its_last_subcommand() {
        let bot = builder(ALL).switch_off(Switch::command("note add")).build().unwrap();
        assert_eq!(names(&bot), ["add", "tag", "tag add", "tag plain", "help"]);
    }

    #[test]
    fn custom_data_is_left_alone() {
        let commands: Vec<Command> = builder(ALL).build().unwrap().poise_commands().unwrap();
        assert_eq!(commands[2].subcommands[0].custom_data.downcast_ref(), Some(&7_u8));
    }

    #[test]
    fn a_command_of_another_type_is_named_by_its_place() {
        let bot = builder(ALL).build().unwrap();
        let problems = bot.poise_commands::<poise::Command<u8, Error>>().unwrap_err();
        assert_eq!(problems.iter().filter(|problem| problem.file() == Some(file!())).count(), 3);
    }
}

mod passing_through {
    use super::*;

    async fn allowed(_: Context<'_>) -> Result<bool, Error> {
        Ok(true)
    }

    macro_rules! twins {
        ($($name:ident $attribute:path;)*) => {$(commands! {
            /// Roll \
            /// dice.
            ///
            /// More on that.
            #[$attribute(
                slash_command, prefix_command, rename = "roll", aliases("r"), check = "allowed",
                name_localized("de", "wurf"), default_member_permissions = "SPEAK", guild_only,
            )]
            $name(
                #[description = "A label."] #[rename = "label"] #[max_length = 9] text: Option<String>,
                #[description = "Faces."] #[description_localized("de", "Seiten.")] #[min = 2] sides: u8,
            );
        })*};
    }
    twins! { ours selfknow::poise::command; theirs poise::command; }

    #[test]
    fn the_command_is_the_one_that_poise_would_make() {
        let facts = |command: Command| {
            let body = serde_json::to_value(command.create_as_slash_command()).unwrap();
            (body, command.help_text, command.aliases, command.checks.len())
        };
        assert_eq!(facts(ours()), facts(theirs()));
    }
}

/// All that is valid for its kind of command, though not for a slash command.
mod lenient {
    use super::*;

    commands! {
        /// A summary that runs on and on, well past the hundred characters that Discord allows for a slash command.
        #[selfknow::poise::command(prefix_command, slash_command = false, rename = "C++")]
        compile(
            /// The standard to follow.
            ///
            /// The newest, if left out.
            standard: Option<u8>,
            #[rest] r#code: String,
        );

        /// Show a member's picture.
        #[selfknow::poise::command(context_menu_command = "Show Avatar")]
        avatar(user: serenity::User);

        /// Look something up.
        #[selfknow::poise::command(slash_command, keywords("encyclopedia"), crate = ::selfknow)]
        wiki(
            /// Where to look.
            language: Option<String>,
            /// What to
            /// look for.
            r#type: String,
        );
    }

    /// Work with any bot.
    #[selfknow::poise::command(slash_command)]
    async fn generic<U: Send + Sync, E>(_ctx: poise::Context<'_, U, E>) -> Result<(), E> {
        Ok(())
    }

    #[test]
    fn undescribed_parameters_are_findings_at_their_commands() {
        let bot =
            builder(selfknow::module!()).poise([generic::<(), Error>()], None).build().unwrap();
        assert_starts(
            &findings(&bot),
            &["the description of parameter `code` of command `C++` is blank"],
        );
        assert_eq!(names(&bot), ["generic", "C++", "avatar", "wiki", "help"]);
    }

    #[test]
    fn a_generic_command_that_nobody_lists_is_a_finding() {
        let found = findings(&builder(selfknow::module!()).build().unwrap());
        assert!(
            found[1].starts_with("`generic` is not part of the bot: it is generic"),
            "{found:?}"
        );
    }

    #[test]
    fn parameters_are_shown_in_the_order_in_which_they_are_given() {
        let bot = builder(selfknow::module!()).build().unwrap();
        let typed = described(&bot, "C++");
        assert!(typed.starts_with("- `?C++ [standard] <code>`"), "{typed}");
        assert!(typed.contains("The standard to follow. The newest, if left out."), "{typed}");
        assert!(described(&bot, "wiki").starts_with("- `/wiki <type> [language]`"));
        assert_eq!(wiki().parameters[0].description.as_deref(), Some("What to look for."));
        assert_eq!(bot.view(&Caller::in_dm("ada")).search("encyclopedia")[0].name(), "wiki");
    }
}

mod grouped {
    use super::*;

    /// Keep order.
    #[selfknow::group(roles("Mod"))]
    struct Moderation;

    commands! {
        /// Caution a member.
        #[selfknow::poise::command(slash_command, category = "Warnings")]
        warn();

        /// Silence a member.
        #[selfknow::poise::command(slash_command)]
        mute();
    }

    #[test]
    fn a_command_takes_on_its_group_however_it_joins_the_bot() {
        let listed = Bot::builder().poise([warn(), mute()], None);
        for bot in [builder(selfknow::module!()), listed].map(|builder| builder.build().unwrap()) {
            let about = bot.view(&Caller::in_guild("1", "2")).about();
            assert!(
                about.contains("- Warnings (/warn), moderation (/mute): needs the Mod role"),
                "{about}"
            );
        }
    }
}

mod clashing {
    use super::*;

    commands! {
        /// Answer at once.
        #[selfknow::poise::command(slash_command)]
        ping();

        /// Answer in a while.
        #[selfknow::poise::command(slash_command, rename = "ping")]
        other();
    }

    #[test]
    fn two_commands_with_one_name_stop_the_build() {
        let problems = builder(selfknow::module!()).build().unwrap_err().to_string();
        assert!(problems.contains("command `ping` is defined twice, here and at"), "{problems}");
    }
}
