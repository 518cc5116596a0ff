//! Commands as tools, run by the real poise for a model that calls what it is told to.

use super::discord::{Discord, Who};
use super::{Context, Error, assert_starts, findings};
use poise::serenity_prelude::{self as serenity, FullEvent};
use poise::{CodeBlock, KeyValueArgs};
use selfknow::poise::Annotation;
use selfknow::{Bot, Builder, Caller, Chat, Endpoint, Provider};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// Commands that answer with their arguments.
macro_rules! echoes {
    ($($(#[$attribute:meta])* $name:ident($($parameter:tt)*) => $said:expr;)*) => {$(
        $(#[$attribute])*
        async fn $name(ctx: Context<'_>, $($parameter)*) -> Result<(), Error> {
            ctx.say(json!($said).to_string()).await?;
            Ok(())
        }
    )*};
}

async fn is_dj(ctx: Context<'_>) -> Result<bool, Error> {
    Ok(ctx.author().id == Who::Dj as u64)
}

echoes! {
    /// Play a song.
    #[poise::command(prefix_command)]
    play(#[rest] query: String) => [query];

    /// Show a tag.
    #[poise::command(prefix_command, subcommands("wipe"))]
    tag(name: String) => [name];

    /// Delete all the tags.
    #[poise::command(prefix_command)]
    wipe() => ["wiped"];

    /// Skip this song.
    #[poise::command(prefix_command, check = "is_dj", user_cooldown = 3600)]
    skip() => ["skipped"];

    /// Remove a member for now.
    #[poise::command(slash_command, prefix_command, default_member_permissions = "MANAGE_MESSAGES")]
    kick(days: u8) => [days];

    /// Translate some text.
    #[poise::command(prefix_command)]
    translate(into: Option<String>, #[rest] text: String) => (into, text);

    /// Show the queue.
    #[poise::command(slash_command)]
    queue() => ["empty"];

    /// Change the volume.
    #[poise::command(slash_command, prefix_command)]
    mute(#[flag] all: bool) => [all];

    /// Compile some code.
    #[selfknow::poise::command(prefix_command)]
    build(flags: KeyValueArgs, #[flag] quiet: bool, code: CodeBlock) => (BTreeMap::from_iter(flags.0), quiet, code.code);

    /// Take every sort of word.
    #[selfknow::poise::command(prefix_command)]
    words(count: Option<u8>, first: Option<String>, many: Vec<String>, last: String) => (count, first, many, last);

    /// Take the rest.
    #[selfknow::poise::command(prefix_command)]
    rest(#[flag] loud: bool, first: Option<String>, #[rest] tail: String) => (loud, first, tail);
}

/// Fail.
#[poise::command(prefix_command)]
async fn jam(_: Context<'_>) -> Result<(), Error> {
    Err("Out of paper.".into())
}

type Talker = Arc<OnceLock<(Bot, Chat)>>;

pub async fn on_event(
    ctx: &serenity::Context,
    event: &FullEvent,
    framework: poise::FrameworkContext<'_, (), Error>,
) -> Result<(), Error> {
    let talker = framework.options.commands[0].custom_data.downcast_ref::<Talker>().unwrap();
    let (bot, chat) = talker.get().unwrap();
    match event {
        // A call with no model, as a host's own loop makes it.
        FullEvent::Message { new_message }
            if let Some(call) = new_message.content.strip_prefix("call ") =>
        {
            let (name, arguments) = call.split_once(' ').unwrap();
            let work = |view: selfknow::View| async move { view.call(name, arguments).await };
            let told = bot.poise_with_tools(ctx, framework, new_message, work).await;
            let told = told.map_or_else(|error| error.to_string(), |reply| reply.text());
            new_message.channel_id.say(ctx, format!("told: {told}")).await?;
        }
        FullEvent::Message { new_message } => {
            bot.poise_converse(ctx, framework, chat, new_message).await?;
        }
        FullEvent::InteractionCreate { interaction } => {
            bot.poise_click(ctx, framework, chat, interaction).await?;
        }
        _ => {}
    }
    Ok(())
}

fn builder(talker: &Talker) -> Builder {
    let first = poise::Command { custom_data: Box::new(talker.clone()), ..play() };
    let listed = [first, tag(), skip(), kick(), translate(), queue(), mute(), jam()];
    let builder = Bot::builder().poise(listed, "?").include(selfknow::module!());
    let tools = ["play", "tag", "skip", "kick", "jam", "build", "words", "rest"];
    tools
        .into_iter()
        .map(|name| Annotation::new(name).tool())
        .fold(builder, Builder::poise_annotate)
}

/// The model calls `play` for Blue Train, and then repeats its result.
async fn start(more: impl FnOnce(Builder) -> Builder) -> Discord {
    let model = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", model.server_addr());
    std::thread::spawn(move || {
        for mut request in model.incoming_requests() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let last = body["messages"].as_array().unwrap().last().unwrap();
            let call = json!({ "name": "play", "arguments": r#"{"query": "Blue Train"}"# });
            let message = match last["role"] == "tool" {
                true => json!({ "role": "assistant", "content": last["content"] }),
                false => {
                    json!({ "role": "assistant", "tool_calls": [{ "id": "1", "function": call }] })
                }
            };
            let answer = json!({ "choices": [{ "message": message }] }).to_string();
            request.respond(tiny_http::Response::from_string(answer)).unwrap();
        }
    });
    let talker = Talker::default();
    let chat = Chat::new(Endpoint::new(Provider::OpenAiChat, url, "any"));
    let (bot, _) = talker.get_or_init(|| (more(builder(&talker)).build().unwrap(), chat));
    let commands = bot.poise_commands().unwrap();
    Discord::start_with(poise::FrameworkOptions { commands, ..crate::obeying() }).await
}

/// What the person sees, and then what the model is told.
async fn call(discord: &mut Discord, who: Who, tool: &str, arguments: Value) -> (String, String) {
    let (mut seen, mut message) =
        (String::new(), discord.say(who, &format!("call {tool} {arguments}")).await);
    loop {
        let text = message["content"].as_str().unwrap();
        match text.strip_prefix("told: ") {
            Some(told) => return (seen, told.to_owned()),
            None => seen += text,
        }
        message = discord.next().await.body;
    }
}

#[tokio::test]
async fn an_existing_command_obeys_a_request_and_the_model_is_told_what_it_can_know() {
    let mut discord = start(|it| it).await;
    assert_eq!(
        discord.say(Who::Member, "<@9> put on Blue Train").await["content"],
        r#"["Blue Train"]"#
    );
    assert_eq!(
        discord.next().await.body["content"],
        "`?play Blue Train` ran to its end. You cannot see what it told the person, so do not say what came of it.\n-# ✓ ?play Blue Train"
    );
    let (seen, told) = call(&mut discord, Who::Member, "jam", json!({})).await;
    assert!(
        seen == "Out of paper." && told.starts_with("`?jam` began, and then failed."),
        "{seen} {told}"
    );
}

#[tokio::test]
async fn nothing_runs_until_the_asker_approves() {
    let mut discord =
        start(|it| it.poise_annotate(Annotation::new("play").tool_with_confirm())).await;
    assert_eq!(discord.say(Who::Member, "?play Naima").await["content"], r#"["Naima"]"#);
    let question = discord.say(Who::Member, "<@9> put on Blue Train").await;
    assert!(question["content"].as_str().unwrap().contains(r#"query: "Blue Train""#), "{question}");
    let approve = json!({ "custom_id": question["components"][0]["components"][0]["custom_id"], "component_type": 2 });
    let refusal = discord.interact(Who::Dj, 3, approve.clone()).await;
    assert!(refusal.to_string().contains("put to someone else"), "{refusal}");
    discord.send_interaction(Who::Member, 3, approve);
    while discord.next().await.body["content"] != r#"["Blue Train"]"# {}
}

#[tokio::test]
async fn the_askers_own_checks_and_cooldowns_apply() {
    let mut discord = start(|it| it).await;
    let (seen, told) = call(&mut discord, Who::Member, "skip", json!({})).await;
    assert_eq!((&*seen, &*told), ("", "`?skip` was not run: this person may not use it here."));
    assert_eq!(discord.say(Who::Dj, "?skip").await["content"], r#"["skipped"]"#);
    let (seen, told) = call(&mut discord, Who::Dj, "skip", json!({})).await;
    assert!(!seen.contains("skipped") && told.contains("it can be used again in"), "{told}");

    let (seen, told) = call(&mut discord, Who::Member, "kick", json!({ "days": 3 })).await;
    assert!(seen.is_empty() && told.ends_with("needs the Manage Messages permission."), "{told}");
    assert_eq!(call(&mut discord, Who::Dj, "kick", json!({ "days": 3 })).await.0, "[3]");
}

#[tokio::test]
async fn an_argument_never_picks_another_command_or_another_parameter() {
    let usage = Annotation::new("translate").with_usage("[into] <text>").tool();
    let mut discord = start(|it| it.poise_annotate(usage)).await;
    assert_eq!(
        call(&mut discord, Who::Member, "tag", json!({ "name": "two words" })).await.0,
        r#"["two words"]"#
    );
    let both = json!({ "into": "de", "text": "good morning" });
    assert_eq!(
        call(&mut discord, Who::Member, "translate", both).await.0,
        r#"["de","good morning"]"#
    );
    let unsafe_calls = [
        ("tag", json!({ "name": "WIPE" }), "`?tag <name>`"),
        ("translate", json!({ "text": "good morning" }), "`?translate [into] <text>`"),
        ("build", json!({ "code": "a ``` b" }), "`?build [flags] [quiet] <code>`"),
    ];
    for (tool, arguments, usage) in unsafe_calls {
        let (seen, told) = call(&mut discord, Who::Member, tool, arguments).await;
        assert!(
            seen.is_empty() && told.ends_with(&format!("Offer the person {usage} to type.")),
            "{told}"
        );
    }
}

#[tokio::test]
async fn arguments_arrive_as_they_were_given_or_nothing_runs() {
    const TEXTS: [&str; 10] =
        ["a", "two words", "7", "loud", "quiet", "say \"hi\"", "a\\b", "k=v", "語 🎵", "x\ny"];
    let (mut discord, mut ran) = (start(|it| it).await, 0);
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [a, b, c] = [(); 3].map(|()| rng.choice(TEXTS).unwrap());
        let (flag, count, first) = (rng.bool(), rng.bool().then_some(5), rng.bool().then_some(a));
        let many = Vec::from_iter(rng.bool().then_some(b));
        let pairs = BTreeMap::from_iter(first.map(|it| (it.replace('=', "-"), b)));
        let flags = Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}")));
        let (tool, arguments, expected) = match seed % 3 {
            0 => (
                "words",
                json!({ "count": count, "first": first, "many": many, "last": c }),
                json!([count, first, many, c]),
            ),
            1 => (
                "rest",
                json!({ "loud": flag, "first": first, "tail": c }),
                json!([flag, first, c]),
            ),
            _ => (
                "build",
                json!({ "flags": flags, "quiet": flag, "code": c }),
                json!([pairs, flag, c]),
            ),
        };
        let (seen, told) = call(&mut discord, Who::Member, tool, arguments).await;
        ran += usize::from(!seen.is_empty());
        let is_refused = seen.is_empty() && told.contains("could be mixed up");
        assert!(
            is_refused || seen.parse::<Value>().ok() == Some(expected),
            "seed {seed}: {seen} {told}"
        );
    }
    assert!((100..150).contains(&ran), "{ran}");
}

#[test]
fn what_poise_cannot_run_safely_stays_a_command_and_the_check_says_why() {
    let wishes = ["queue", "translate", "mute"].map(|name| Annotation::new(name).tool());
    let bot = wishes
        .into_iter()
        .fold(builder(&Talker::default()), Builder::poise_annotate)
        .build()
        .unwrap();
    let starts = [
        "command `mute` is no tool, as poise does not tell whether `all` is a `#[flag]`",
        "command `queue` is no tool, as only Discord can start a slash command",
        "command `translate` is no tool, as poise does not tell in what order",
    ];
    let mut found = findings(&bot);
    found.retain(|it| !it.starts_with("the description of parameter"));
    assert_starts(&found, &starts);
    let view = bot.view(&Caller::in_guild("1", "2"));
    assert!(view.about().contains("/queue") && view.find_tool("queue").is_err());
    assert!(
        view.find_tool("play")
            .unwrap_err()
            .to_string()
            .ends_with("only in answer to a chat message.")
    );
}

#[test]
fn approval_for_all_tools_leaves_the_typed_commands_alone() {
    let bot = builder(&Talker::default()).confirm_tools(|_| true).build().unwrap();
    let view = bot.view(&Caller::in_guild("1", "2"));
    assert!(view.find_command("?play").unwrap().restrictions().is_empty());
}

#[tokio::test]
async fn a_command_gets_the_exact_text_or_does_not_run() {
    let (mut discord, mut rng, mut ran) = (start(|it| it).await, fastrand::Rng::with_seed(30), 0);
    let random =
        (0..60).map(|_| (0..5).map(|_| rng.choice(["a", "\\", "\"", " b"]).unwrap()).collect());
    for text in [r"\d+\.txt", "a\"b", r#"say "hi""#].map(String::from).into_iter().chain(random) {
        for (tool, name) in [("tag", "name"), ("play", "query")] {
            let (seen, told) =
                call(&mut discord, Who::Member, tool, json!({ name: text.trim() })).await;
            match seen.is_empty() {
                true => assert!(told.starts_with("Nothing was run"), "{told}"),
                false => assert_eq!(seen, json!([text.trim()]).to_string()),
            }
            ran += usize::from(!seen.is_empty());
        }
    }
    assert!(ran > 20, "{ran}");
}

#[tokio::test]
async fn the_model_reads_the_answer_where_the_host_shows_it() {
    let talker = Talker::default();
    let chat = Chat::new(Endpoint::new(Provider::OpenAiChat, "", "unused"));
    let (bot, _) = talker.get_or_init(|| (builder(&talker).build().unwrap(), chat));
    let mut discord = Discord::start_with(poise::FrameworkOptions {
        commands: bot.poise_commands().unwrap(),
        reply_callback: Some(|_, reply| selfknow::poise::show_model(reply)),
        ..crate::obeying()
    })
    .await;
    assert_eq!(discord.say(Who::Member, "?tag other").await["content"], r#"["other"]"#);
    let (seen, told) = call(&mut discord, Who::Member, "tag", json!({ "name": "rules" })).await;
    assert!(
        seen == r#"["rules"]"# && told.ends_with("repeat it:\n```\n[\"rules\"]\n```"),
        "{told}"
    );
}

#[test]
fn what_poise_does_not_tell_is_neither_claimed_nor_passed_over() {
    echoes! {
        /// Run some code.
        #[poise::command(prefix_command)]
        run(#[description = "Flags."] opts: KeyValueArgs, #[description = "The program."] src: CodeBlock) => (opts.0, src.code);

        /// Keep tags.
        #[poise::command(prefix_command, slash_command, subcommand_required, subcommands("queue"))]
        tags() => [""];
    }
    let builder = || Bot::builder().poise([run(), tags()], "?");
    let tools = ["run", "tags"].map(|name| Annotation::new(name).tool());
    let bot = tools.into_iter().fold(builder(), Builder::poise_annotate).build().unwrap();
    let (guide, found) =
        (bot.view(&Caller::in_dm("1")).guide("run"), bot.check().unwrap_err().to_string());
    assert!(
        guide.contains("form of these arguments is not known") && guide.contains("`src`: The"),
        "{guide}"
    );
    assert!(
        found.contains("types of `opts` and `src`") && found.contains("only leads to its"),
        "{found}"
    );

    let absent =
        |it: Annotation| builder().poise_annotate(it).poise_check(["gone"], "DJs only").build();
    assert!(
        absent(Annotation::new("gone")).is_err()
            && absent(Annotation::new("gone").if_present()).is_ok()
    );
}
