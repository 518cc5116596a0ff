//! Languages, and a server's own settings.

use super::discord::{Discord, Who};
use super::{Context, Error};
use selfknow::{Bot, Builder, Caller, Settings, Translations};
use serde_json::json;

/// Roll a die.
#[selfknow::poise::command(
    slash_command,
    name_localized("de", "würfeln"),
    description_localized("de", "Einen Würfel werfen.")
)]
async fn roll(ctx: Context<'_>) -> Result<(), Error> {
    ctx.say("1").await?;
    Ok(())
}

const JAPANESE: &str = r#"
msgctxt "command roll: summary"
msgid "Roll a die."
msgstr "サイコロを振ります。"
"#;

fn builder() -> Builder {
    let translations = Translations::new().with_file("ja.po", JAPANESE).unwrap();
    Bot::builder().include(selfknow::module!()).translations(translations)
}

#[tokio::test]
async fn a_commands_own_localisations_and_the_files_meet_in_the_guide_and_the_menu() {
    let bot = builder().build().unwrap();
    let guide = bot.view(&Caller::in_dm("1").with_locale("de")).guide("Würfel");
    assert!(guide.contains("`/würfeln`: Einen Würfel werfen."), "{guide}");

    let mut discord = Discord::start(bot.poise_commands().unwrap()).await;
    assert_eq!(
        discord.registered[0]["description_localizations"],
        json!({ "de": "Einen Würfel werfen.", "ja": "サイコロを振ります。" })
    );
    discord.locale = "ja";
    let help = discord.slash(Who::Member, "help", json!([])).await.to_string();
    assert!(help.contains("`/roll`: サイコロを振ります。"), "{help}");
}

#[tokio::test]
async fn a_servers_own_switch_stops_poise_and_says_so_in_the_persons_language() {
    let study = Settings::new().with("switches.commands.roll", false);
    let bot = builder().settings_for(move |_| Some(study.clone())).build().unwrap();
    let mut discord = Discord::start(bot.poise_commands().unwrap()).await;
    for (locale, refusal) in [("en-US", "switched off"), ("ja", "利用できません")] {
        discord.locale = locale;
        let answer = discord.slash(Who::Member, "roll", json!([])).await;
        assert!(answer["content"].as_str().unwrap().contains(refusal), "{answer}");
    }
}
