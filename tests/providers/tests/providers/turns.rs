//! Scripted conversations in all four formats.

use crate::replies::PROVIDERS;
use crate::script::{End, calls, check_messages, messages, play, response, says, system};
use crate::toolbox;
use selfknow::Provider::{self, Anthropic, Gemini, OpenAiChat};
use selfknow::{
    Attachment, Bot, Builder, Call, Caller, Entry, Error, Message, Part, Reply, Settings, Step,
    Stop, Turn,
};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

const ADD: (&str, &str) = ("add", r#"{"a": 2, "b": 3}"#);
const WIPE: (&str, &str) = ("wipe", "{}");

fn builder() -> Builder {
    Bot::builder().include(toolbox::ENTRIES).run_unasked(|_| true)
}

fn turn_of(builder: Builder, provider: Provider) -> Turn {
    builder.build().unwrap().view(&Caller::in_dm("ada")).turn(provider)
}

fn asking(provider: Provider, text: &str) -> Turn {
    turn_of(builder(), provider).with_parts([Part::text(text)])
}

#[tokio::test]
async fn tools_run_until_the_model_answers_and_the_host_follows() {
    for provider in PROVIDERS {
        let (log, tool) = (Arc::new(Mutex::new(Vec::new())), json!({ "type": "web_search" }));
        let steps = log.clone();
        let follow = move |step: Step| {
            steps.lock().unwrap().push(match step {
                Step::Said(text) => text.to_owned(),
                Step::Called(call, outcome) => format!("{} {}", call.name(), outcome.is_ok()),
                other => format!("{other:?}").split('(').next().unwrap().to_owned(),
            });
        };
        let turn = asking(provider, "2 + 3?").with_persona("You are a clerk.").on_step(follow);
        let mut turn = turn.with_field("temperature", 0).with_field("tools", json!([tool]));
        let script = [
            ("One moment.", &[("add", r#"{"a": "#)][..], End::Whole),
            calls(&[ADD]),
            says("It is 5."),
        ];
        let (outcome, requests) = play(provider, &mut turn, &script).await;
        let outcome = outcome.unwrap();
        assert_eq!((outcome.reply(), outcome.stop()), (&Reply::new("It is 5."), Stop::Done));
        let expected = "Asking, Answered, One moment., Calling, add false, Asking, Answered, Calling, add true, Asking, Answered";
        assert_eq!(log.lock().unwrap().join(", "), expected);
        for request in &requests {
            assert_eq!(system(request), format!("You are a clerk.\n\n{}", turn.view().about()));
            let own = provider.tools(&turn.view().tools()).unwrap();
            assert_eq!(
                (
                    &request["tools"],
                    &request.get("generationConfig").unwrap_or(request)["temperature"]
                ),
                (&json!([own, vec![tool.clone()]].concat()), &json!(0))
            );
            assert_eq!(request["system"][0]["cache_control"].is_object(), provider == Anthropic);
            assert_eq!(request["max_tokens"].is_number(), provider == Anthropic);
        }

        // The next turn's server counts its calls from `c0` again.
        let mut next = asking(provider, "Again").with_earlier([outcome.messages().to_vec()]);
        let (_, later) = play(provider, &mut next, &[calls(&[ADD]), says("Still 5.")]).await;
        assert!(messages(&later[1]).starts_with(outcome.messages()));
    }
}

#[tokio::test]
async fn nothing_in_an_unfinished_reply_runs_and_the_person_is_told() {
    let view = builder().build().unwrap().view(&Caller::in_dm("ada"));
    let ends = [
        (End::Length, Stop::CutOff, "cut off"),
        (End::Filter, Stop::Filtered, "filter"),
        (End::Failure, Stop::Failed, "went wrong"),
    ];
    for (provider, (end, stop, notice)) in
        PROVIDERS.into_iter().flat_map(|it| ends.map(|end| (it, end)))
    {
        for made in [&[WIPE, ("wipe", "")][..], &[]] {
            let mut turn = asking(provider, "Tidy up");
            let (ran, _) = play(provider, &mut turn, &[("", made, end)]).await;
            let outcome = turn.outcome();
            assert_eq!((outcome.stop(), ran.is_err()), (stop, stop == Stop::Failed));
            assert!(
                outcome.reply().text().contains(notice)
                    && outcome.calls().iter().all(|it| it.1.is_err())
            );

            let body = response(provider, ("", made, end));
            match provider.answer(&view, &body).await {
                Ok(answer) => assert!(
                    answer.stop() == Some(stop)
                        && answer.calls().len() == 2
                        && answer.calls().iter().all(|it| it.1.is_err())
                ),
                Err(error) => assert!(
                    error.to_string().starts_with("The model gave no reply: ")
                        && (made.is_empty() || end == End::Failure)
                ),
            }
        }
    }
}

#[tokio::test]
async fn a_paused_reply_is_resumed() {
    for (provider, place, pause) in [
        (Anthropic, "/stop_reason", "pause_turn"),
        (Gemini, "/candidates/0/finishReason", "CONTINUATION"),
    ] {
        let mut paused = response(provider, says("Looking. "));
        *paused.pointer_mut(place).unwrap() = pause.into();
        let mut turn = asking(provider, "News?");
        assert!(!provider.answer(turn.view(), &paused).await.unwrap().is_final());
        turn.request().await.unwrap();
        turn.take(&paused).await.unwrap();
        let (outcome, requests) = play(provider, &mut turn, &[says("None.")]).await;
        assert_eq!(
            (outcome.unwrap().reply().text().as_str(), messages(&requests[0]).len()),
            ("Looking. None.", 2)
        );
    }
}

#[tokio::test]
async fn a_tool_that_ends_the_turn_is_the_last_to_run() {
    for provider in PROVIDERS {
        let script = [calls(&[("report", "{}"), ("report", "{}"), WIPE])];
        let outcome = play(provider, &mut asking(provider, "Report"), &script).await.0.unwrap();
        assert_eq!(
            (outcome.stop(), outcome.reply().text().as_str(), outcome.reply().files().len()),
            (
                Stop::EndedByTool,
                "Sent.\n[Not done: report again and wipe, because it was never run.]",
                1
            )
        );
        assert!(outcome.calls().iter().map(|it| it.1.is_ok()).eq([true, false, false]));
        check_messages(provider, outcome.messages());
    }
}

#[tokio::test]
async fn an_error_in_the_middle_loses_nothing_and_the_turn_can_go_on() {
    for provider in PROVIDERS {
        let mut turn = asking(provider, "Tidy up");
        assert!(
            play(provider, &mut turn, &[]).await.0.is_err() && turn.outcome().messages().is_empty()
        );
        let (ran, _) = play(provider, &mut turn, &[calls(&[ADD, WIPE])]).await;
        assert_eq!(ran.unwrap_err().to_string(), "The line is down.");
        let broken = turn.outcome();
        assert_eq!(
            broken.reply().text(),
            "[Something went wrong before I could answer. I had already run `wipe`.]"
        );
        check_messages(provider, broken.messages());

        let outcome = play(provider, &mut turn, &[says("All gone.")]).await.0.unwrap();
        assert_eq!((outcome.reply().text().as_str(), outcome.calls().len()), ("All gone.", 2));
    }
}

#[tokio::test]
async fn steps_are_bounded_and_silence_is_an_answer_only_after_a_change() {
    for provider in PROVIDERS {
        let outcome =
            play(provider, &mut asking(provider, "Go").with_max_steps(2), &[calls(&[ADD]); 2])
                .await
                .0
                .unwrap();
        assert_eq!(
            (outcome.stop(), outcome.reply().text().as_str()),
            (Stop::OutOfSteps, "[This took too many steps, so I stopped.]")
        );
        for (call, expected) in [(WIPE, Ok("Done.")), (ADD, Err("The model said nothing."))] {
            let (ran, _) =
                play(provider, &mut asking(provider, "Go"), &[calls(&[call]), says("")]).await;
            let said = ran.map(|it| it.reply().text()).map_err(|it| it.to_string());
            assert_eq!(said.as_deref().map_err(String::as_str), expected);
        }
    }
}

#[tokio::test]
async fn a_reply_is_mended_once_and_what_is_left_is_reported() {
    for provider in PROVIDERS {
        let (kick, question) = (says("Use `/kick @name`."), "How do I kick someone?");
        let (outcome, requests) =
            play(provider, &mut asking(provider, question), &[kick, says("I cannot.")]).await;
        assert_eq!(outcome.unwrap().reply(), &Reply::new("I cannot."));
        assert!(messages(&requests[1])[2].to_string().contains("There is no command `/kick`."));

        let outcome =
            play(provider, &mut asking(provider, question), &[kick, kick]).await.0.unwrap();
        assert_eq!(outcome.reply().text(), "Use `/kick @name`.\n[There is no command `/kick`.]");
        assert_eq!(outcome.findings().len(), 1);
        let outcome = play(
            provider,
            &mut asking(provider, "What is /kick?"),
            &[says("You ask about /kick.")],
        )
        .await
        .0
        .unwrap();
        assert!(outcome.findings().is_empty());
    }
}

#[tokio::test]
async fn only_read_only_neighbours_run_side_by_side_and_a_dropped_call_is_not_run_again() {
    let log = Arc::new(Mutex::new(String::new()));
    let tool = |name: &'static str| {
        let log = log.clone();
        Entry::tool(name, "Take a moment.").with_handler(move |_: Call| {
            let log = log.clone();
            async move {
                log.lock().unwrap().push_str(name);
                if name == "h" {
                    std::future::pending().await
                } else {
                    tokio::task::yield_now().await
                }
                log.lock().unwrap().push('.');
            }
        })
    };
    let bot = Bot::builder().entries([tool("r").read_only(), tool("w"), tool("h")]);
    let mut turn = turn_of(bot, OpenAiChat);
    let made = ["r", "r", "w", "w", "r", "h", "w"].map(|name| (name, "{}"));
    let hung = async {
        while !log.lock().unwrap().ends_with('h') {
            tokio::task::yield_now().await;
        }
    };
    let script = [calls(&made)];
    tokio::select! { _ = play(OpenAiChat, &mut turn, &script) => unreachable!(), () = hung => {} }
    check_messages(OpenAiChat, turn.outcome().messages());
    let (_, requests) = play(OpenAiChat, &mut turn, &[says("Mostly done.")]).await;
    assert_eq!(*log.lock().unwrap(), "rr..w.w.r.hw.");
    assert!(requests[0].to_string().contains("it is not known whether this call took effect"));
}

#[tokio::test]
async fn a_huge_result_or_error_is_cut_and_says_so() {
    fn huge() -> String {
        "é".repeat(1 << 20)
    }
    let long = Entry::tool("long", "Say a lot.").with_handler(async |_| huge());
    let worse =
        Entry::tool("worse", "Fail at length.").with_handler(async |_| Err::<(), _>(huge()));
    let view = builder().entries([long, worse]).build().unwrap().view(&Caller::in_dm("ada"));
    for provider in PROVIDERS {
        let answer = provider
            .answer(&view, &response(provider, calls(&[("long", "{}"), ("worse", "{}")])))
            .await
            .unwrap();
        let sent = json!(answer.messages()).to_string();
        assert!(sent.len() < 402_000 && sent.matches("and the limit is 200000").count() == 2);
    }
}

#[tokio::test]
async fn the_history_has_ids_and_times_and_the_bots_own_turns() {
    let by = |id: &str, user: &str, text: &str| {
        Message::new("Ada", text).with_id(id).with_author_id(user)
    };
    let history = [
        Message::own("Welcome.").with_id("1"),
        by("2", "70", "Hi").with_time(UNIX_EPOCH + Duration::from_secs(1_800_000_000)),
        Message::own("Hello.").with_reaction("👍", 1),
        by("4", "71", "Who was first?").with_reply_to(by("2", "70", "Hi")),
    ];
    for provider in PROVIDERS {
        let mut turn = turn_of(builder(), provider).with_history(history.clone()).without_brief();
        let sent = messages(&play(provider, &mut turn, &[says("Ada.")]).await.1[0]);
        assert!(sent.iter().map(|it| it["role"] == "user").eq([true, false, true, false, true]));
        if provider == OpenAiChat {
            assert_eq!(
                sent.iter().map(|it| it["content"].as_str().unwrap()).collect::<Vec<_>>(),
                [
                    "[You wrote:]",
                    "Welcome.",
                    "About your message above:\n[Message 1]\n\"Ada\" (user 70):\n> Hi\n[Message 2, sent 2027-01-15T08:00:00Z]",
                    "Hello.",
                    "About your message above:\n[Reaction: \"👍\" x1]\n\"Ada\" (user 71):\n[Reply to \"Ada\" (user 70), message 2: \"Hi\"]\n> Who was first?\n[Message 4]",
                ]
            );
        }
    }
}

/// Pass a recording on.
#[selfknow::attachment(mime("audio/*"), passes_on)]
fn recording(file: &Attachment) -> Part {
    Part::File(file.clone())
}

#[tokio::test]
async fn the_block_promises_the_sound_that_the_route_carries() {
    let bot = || {
        Bot::builder()
            .include(selfknow::module!())
            .settings(Settings::new().with("short_term_limit", 5))
    };
    let cases = [
        (turn_of(bot(), OpenAiChat), Some("(audio formats: MP3, WAV)"), false),
        (
            turn_of(bot(), OpenAiChat).with_media(["Audio/Ogg"]),
            Some("(audio formats: MP3, OGG, WAV)"),
            true,
        ),
        (turn_of(bot(), OpenAiChat).without_media(), None, false),
        (turn_of(bot(), Anthropic), None, false),
        (turn_of(bot(), Gemini), Some("- Pass a recording on.\n"), true),
    ];
    for (turn, promise, is_heard) in cases {
        let voice = Attachment::remote("voice.ogg", 4, "files/1").with_mime("audio/ogg");
        let turn = turn.with_history([Message::new("Ada", "").with_voice(voice)]);
        let mut turn = turn.with_download(move |_| async move { Ok::<_, Error>(b"OggS".to_vec()) });
        let request = turn.request().await.unwrap().unwrap();
        let about = system(&request);
        assert!(promise.map_or(!about.contains("recording"), |it| about.contains(it)), "{about}");
        assert_eq!(about.contains("voice messages (Ogg)"), promise.is_some() && !is_heard);
        assert_eq!(
            [request.to_string().contains("T2dnUw=="), !request.to_string().contains("not heard")],
            [is_heard; 2]
        );
    }
}

#[tokio::test]
async fn a_file_of_a_generic_type_is_passed_on_by_its_name() {
    for mime in ["application/octet-stream", "binary/octet-stream", "application/unknown"] {
        let file = Attachment::new("voice.ogg", *b"OggS").with_mime(mime);
        let mut turn = turn_of(Bot::builder().include(selfknow::module!()), Gemini)
            .with_history([Message::new("Ada", "Listen.").with_attachment(file)]);
        let request = turn.request().await.unwrap().unwrap().to_string();
        assert!(request.contains("T2dnUw==") && request.contains("audio/ogg"), "{mime}: {request}");
    }
}

#[tokio::test]
async fn the_briefing_stands_beside_the_message_and_not_in_the_prompt() {
    for provider in PROVIDERS {
        let mut turn = asking(provider, "Can you draw a chart?");
        let (_, with) = play(provider, &mut turn, &[says("Yes.")]).await;
        let brief = turn.view().brief("Can you draw a chart?").await;
        let (_, without) = play(
            provider,
            &mut asking(provider, "Can you draw a chart?").without_brief(),
            &[says("Yes.")],
        )
        .await;
        let has_it = |request: &Value| {
            messages(request)[0].to_string().contains(json!(brief).to_string().trim_matches('"'))
        };
        assert!(brief.contains("(chart)") && has_it(&with[0]) && !has_it(&without[0]), "{brief}");
        assert_eq!(system(&with[0]), system(&without[0]));
    }
}

#[tokio::test]
async fn a_model_that_is_sent_no_tools_is_told_of_none() {
    let mut turn = asking(OpenAiChat, "Tidy up").with_max_tools(0);
    let (outcome, requests) =
        play(OpenAiChat, &mut turn, &[calls(&[WIPE]), says("I cannot.")]).await;
    assert!(requests[0].get("tools").is_none() && !system(&requests[0]).contains("wipe"));
    assert!(outcome.unwrap().calls()[0].1.is_err());
}

#[tokio::test]
async fn a_turn_can_be_spawned_and_a_private_result_makes_its_reply_private() {
    let notes = Entry::tool("notes", "Read the person's diary.")
        .with_handler(async |_| Reply::new("Dear diary").ephemeral());
    let mut turn = turn_of(builder().entry(notes), Gemini);
    let task = tokio::spawn(async move {
        let mut script = [calls(&[("notes", "{}")]), says("It starts: Dear diary")]
            .map(|it| response(Gemini, it))
            .into_iter();
        turn.run(async move |_: Value| script.next().ok_or("over")).await
    });
    assert!(task.await.unwrap().unwrap().reply().is_ephemeral());
}
