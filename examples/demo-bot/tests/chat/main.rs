//! `demo-bot chat`, from its standard input to a scripted endpoint and back.

mod exam;
mod server;

use server::{Response, SILENCE, bot, calls, chat, refuses, says, streams};

#[test]
fn the_model_gets_the_about_block_the_tools_and_the_history() {
    let script = vec![calls(&[("skip_song", "")]), says("Skipped it."), says("You're welcome.")];
    let session = chat(&[], "\u{feff}Next song\r\n\r\nThanks\n", script);
    assert_eq!(session.stdout, "Skipped it.\n✓ /skip\nYou're welcome.\n");
    assert!(session.succeeded);

    let printed = |command| String::from_utf8(bot().arg(command).output().unwrap().stdout).unwrap();
    let first = &session.requests[0];
    let (system, about) = (first["messages"][0]["content"].as_str().unwrap(), printed("about"));
    let abilities = about.lines().skip_while(|line| !line.starts_with("Your abilities"));
    assert!(abilities.clone().count() > 5 && abilities.clone().all(|line| system.contains(line)));
    assert!(
        system.contains("the last 10 to 20 messages of the chat: their text.")
            && system.contains("/reset")
    );
    assert_eq!(first["tools"], printed("tools").parse::<serde_json::Value>().unwrap());
    assert!(first["messages"][1]["content"].as_str().unwrap().contains("You can: "));
    let result = "Skipped Clair de lune. Now playing: Maple Leaf Rag";
    assert_eq!(session.contents(2), ["Next song", "", result, "Skipped it.", "Thanks"]);
}

#[test]
fn each_bad_call_gets_an_error_that_the_model_can_act_on() {
    let bad = [
        ("set_volume", r#"{"percent": "#),
        ("set_volume", r#"{"percent": 101}"#),
        ("skip_songs", "{}"),
        ("warn_member", "{}"),
        ("set_volume", r#"{"percent": "30"}"#),
    ];
    let session = chat(&[], "Louder\n", vec![calls(&bad), says("Done.")]);
    let expected =
        ["one JSON object", "from 0 to 100", "did you mean `skip_song`?", "not available", "30%"];
    let results = &session.contents(1)[2..];
    assert_eq!(results.len(), expected.len());
    for (result, expected) in results.iter().zip(expected) {
        assert!(result.contains(expected), "{result}");
        assert_eq!(result.starts_with("Error: "), expected != "30%");
    }
}

#[test]
fn the_tool_loop_is_bounded_and_the_chat_goes_on() {
    let mut script: Vec<_> = (0..3).map(|_| calls(&[("get_queue", "{}")])).collect();
    script.push(says("Hello."));
    let session = chat(&["--max-steps", "3"], "Loop\nHi\n", script);
    assert!(session.stderr.contains("still calling tools"));
    assert_eq!(
        (session.stdout.as_str(), session.succeeded),
        ("[This took too many steps, so I stopped.]\nHello.\n", false)
    );
}

#[test]
fn commands_run_without_the_model_on_the_same_state() {
    let input = "/volume 7\n/volme\nHow loud?\n/quit\nNever sent\n";
    let session = chat(&[], input, vec![calls(&[("get_queue", "{}")]), says("Quiet.")]);
    assert_eq!(session.stdout, "Volume is 7%, from 50%.\nQuiet.\n");
    assert!(session.stderr.contains("did you mean `/volume`?"));
    assert!(session.contents(1).last().unwrap().contains(r#""volume":7"#));
}

#[test]
fn a_call_that_needs_approval_is_put_to_the_person() {
    for (flags, input, result) in [
        (&[][..], "Stop\nn\n", "declined"),
        (&[], "Stop\nY\n", "Stopped"),
        (&["--yes"], "Stop\n", "Stopped"),
    ] {
        let flags = [&["--role", "DJ"], flags].concat();
        let session =
            chat(&flags, input, vec![calls(&[("stop_music", "{}")]), says("As you wish.")]);
        assert!(
            session.stderr.contains("Run `stop_music`?") && session.contents(1)[2].contains(result)
        );
    }
}

#[test]
fn attachments_are_opened_or_explained() {
    let folder = tempfile::tempdir().unwrap();
    let [film, program] = ["my film.srt", "a.exe"].map(|name| folder.path().join(name));
    std::fs::write(&film, "1\n00:00:01,000 --> 00:00:02,000\nRosebud.\n").unwrap();
    std::fs::write(&program, b"MZ\0\0").unwrap();
    let input = format!("/attach '{}'\n/attach missing.txt\nWhat is said?\n", film.display());
    let session = chat(&["--attach", program.to_str().unwrap()], &input, vec![says("A name.")]);
    let message = session.contents(0)[0];
    assert!(
        message.contains("Rosebud.") && message.contains("\"a.exe\" was not opened"),
        "{message}"
    );
    assert!(session.stderr.contains("error: missing.txt: "));
}

#[test]
fn a_tool_can_hand_over_a_file_and_end_the_turn() {
    let folder = tempfile::tempdir().unwrap();
    let export = || calls(&[("remember", r#"{"fact": "likes jazz"}"#), ("export_notes", "{}")]);
    let flags = ["--dm", "--save-to", folder.path().to_str().unwrap()];
    let session = chat(&flags, "My notes\nAgain\n", vec![export(), export()]);
    assert!(
        session.succeeded
            && session
                .stdout
                .starts_with("Here are your notes.\n✓ /memory save likes jazz\n[file "),
        "{}",
        session.stdout
    );
    let saved: Vec<_> =
        folder.path().read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(saved.len(), 2);
    assert!(std::fs::read_to_string(&saved[0]).unwrap().contains("likes jazz"));
}

#[test]
fn history_keeps_to_the_limit_that_the_about_block_states() {
    let input: String = (0..12).map(|number| format!("message {number}\n")).collect();
    let session = chat(&[], &input, (0..12).map(|_| says("Yes.")).collect());
    let read = [9, 10, 11].map(|request| session.contents(request));
    let read = read.each_ref().map(|messages| (messages[0], messages.len()));
    assert_eq!(read, [("message 0", 19), ("message 5", 11), ("message 5", 13)]);
}

#[test]
fn a_memory_file_keeps_the_conversation_until_it_is_reset() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("memory.redb");
    let flags = ["--memory", file.to_str().unwrap()];
    chat(&flags, "I am Ada\n", vec![says("Hello.")]);
    let session = chat(&flags, "Who am I?\n/reset\n", vec![says("Ada.")]);
    assert_eq!(session.contents(0), ["I am Ada", "Hello.", "Who am I?"]);
    assert_eq!(session.stdout, "Ada.\nI have forgotten this conversation.\n");
    assert!(!session.requests[0].to_string().contains("restart of the bot"));
    assert_eq!(chat(&flags, "And now?\n", vec![says("No idea.")]).contents(0), ["And now?"]);
}

#[test]
fn failed_requests_are_explained() {
    let script = vec![
        refuses(401, "Incorrect API key"),
        Response(404, "<html>Not found</html>".into()),
        Response(200, r#"{"choices": []}"#.into()),
        refuses(200, "Upstream is down"),
        says(""),
        Response(503, "Busy".into()),
        says("\u{1b}[2JBack."),
    ];
    let session = chat(&[], "a\nb\nc\nd\ne\nf\n", script);
    let expected = [
        "401 Unauthorized: Incorrect API key",
        "404 Not Found: <html>Not found</html>",
        "no `choices[0].message`",
        "Upstream is down",
        "said nothing",
    ];
    let errors: Vec<_> =
        session.stderr.lines().filter(|line| line.starts_with("error: ")).collect();
    assert_eq!(errors.len(), expected.len(), "{errors:?}");
    errors
        .iter()
        .zip(expected)
        .for_each(|(error, cause)| assert!(error.contains(cause), "{error}"));
    let shown = "[Something went wrong before I could answer.]\n".repeat(5) + "[2JBack.\n";
    assert_eq!((session.stdout, session.succeeded), (shown, false));
}

#[test]
fn an_endpoint_that_never_answers_is_given_up_on() {
    let session = chat(&["--timeout", "2"], "Hello?\n", vec![SILENCE]);
    assert!(session.stderr.contains("no reply in 2s") && !session.succeeded);
}

#[test]
fn there_is_no_default_address_or_model() {
    let cases: [(&[&str], &str); 3] = [
        (&["--model", "m"], "OPENAI_BASE_URL"),
        (&["--url", "nowhere"], "OPENAI_MODEL"),
        (&["--url", "nowhere", "--model", "m"], "https://"),
    ];
    for (flags, mend) in cases {
        let output = bot().arg("chat").args(flags).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(mend));
    }
}

#[test]
fn a_streamed_answer_is_printed_once_with_its_tokens() {
    let pieces = ["Here it is. ", "Run this:\n```sh\nls\n", "pwd\n", "```\n", "That is all"];
    let session = chat(&["--usage"], "How?\n/queue show\n", vec![streams(&pieces, Some("stop"))]);
    assert!(session.stdout.starts_with(&format!("{}\n", pieces.concat())), "{}", session.stdout);
    assert_eq!(session.stderr, "[tokens: 70 input (0 cached), 5 output (0 reasoning)]\n");
    assert_eq!(session.requests[0]["stream"], true);
}

#[test]
fn the_backup_answers_after_a_stream_that_breaks_and_repeats_no_tool() {
    let script = vec![calls(&[("skip_song", "")]), streams(&["Skip"], None), says("Skipped it.")];
    let session = chat(&["--fallback-model", "scripted"], "Next song\n", script);
    assert_eq!((&*session.stdout, session.succeeded), ("Skipped it.\n✓ /skip\n", true));
    assert!(
        session.stderr.contains("[asking the backup]")
            && session.contents(2) == session.contents(1)
    );
}

/// Add `-- --nocapture` for the figure.
#[test]
fn four_fifths_of_the_input_repeat_the_start_of_the_request_before() {
    let words = |n| format!("Line {n}. {}", "A few plain words. ".repeat(20))[..300].to_owned();
    let input = String::from_iter((0..60).map(|n| words(2 * n) + "\n"));
    let session = chat(&[], &input, (0..60).map(|n| says(&words(2 * n + 1))).collect());
    // Providers put the tools first.
    let text = |request: &serde_json::Value| format!("{}{}", request["tools"], request["messages"]);
    let texts = Vec::from_iter(session.requests.iter().map(text));
    let shared = |pair: &[String]| {
        pair[0].bytes().zip(pair[1].bytes()).take_while(|(before, after)| before == after).count()
    };
    let repeated: usize = texts.windows(2).map(shared).sum();
    let percent = repeated * 100 / texts.concat().len();
    println!("{percent}% of {} bytes", texts.concat().len());
    assert!(texts.len() == 60 && percent >= 80, "{percent}%");
}
