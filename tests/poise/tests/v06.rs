//! The suite on poise 0.6. poise's macro names `::poise`, so each version needs a crate of its own.

extern crate poise as poise07;
extern crate poise06 as poise;

mod suite;

use selfknow::{Bot, Caller};
use suite::{Context, Error};

fn examples() -> String {
    "`?convert 3 km`\n`?convert 5 lb`".to_owned()
}

/// Convert between units.
#[selfknow::poise::command(prefix_command, help_text_fn = "examples")]
async fn convert(_ctx: Context<'_>) -> Result<(), Error> {
    Ok(())
}

#[test]
fn help_text_from_a_function_keeps_its_lines() {
    let bot = Bot::builder().poise([convert()], "?").build().unwrap();
    let guide = bot.view(&Caller::in_dm("ada")).guide("convert");
    assert!(guide.contains("  `?convert 3 km`\n  `?convert 5 lb`"), "{guide}");
}

#[test]
fn a_list_for_another_version_is_refused_and_kept() {
    let bot = Bot::builder().poise([convert()], "?").build().unwrap();
    let problems = bot.poise_commands::<poise07::Command<(), Error>>().unwrap_err();
    assert!(problems.to_string().contains("has another type"), "{problems}");
    assert_eq!(suite::names(&bot), ["convert", "help"]);
}

fn talking() -> poise::FrameworkOptions<(), Error> {
    poise::FrameworkOptions {
        event_handler: |ctx, event, framework, _| {
            Box::pin(suite::talking::on_event(ctx, event, framework))
        },
        ..Default::default()
    }
}

fn obeying() -> poise::FrameworkOptions<(), Error> {
    poise::FrameworkOptions {
        event_handler: |ctx, event, framework, _| {
            Box::pin(suite::tools::on_event(ctx, event, framework))
        },
        ..Default::default()
    }
}
