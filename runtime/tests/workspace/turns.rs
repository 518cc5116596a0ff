//! The workspace in a turn: diffs in the receipt, and many steps.

use crate::support::{Disk, assert_has};
use pollster::block_on;
use selfknow::{Chat, Error, Part, Provider, Script};
use serde_json::{Value, json};

#[test]
fn the_receipt_has_each_diff_and_the_model_is_not_given_them_as_its_own_words() {
    let disk = Disk::new();
    let edit = json!({ "path": "main.txt", "old": "two", "new": "✓ 2" });
    let script = Script::new().calls("edit_file", edit).says("Nothing changed.").says("No.");
    let (chat, view) = (Chat::new(script.clone()), disk.model().view());
    let reply = block_on(chat.answer(&view, "Edit.")).unwrap();
    let diff =
        "```diff\n--- a/main.txt\n+++ b/main.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+✓ 2\n three\n```\n";
    assert_eq!(reply.receipt().unwrap(), format!("{diff}✓ edit file main.txt two ` 2`"));
    let posted = selfknow::discord::message_bodies(&reply, 0).remove(0).0["content"].clone();
    assert_has(posted.as_str().unwrap(), &format!("Nothing changed.\n{diff}-# ✓ edit file"));
    block_on(chat.answer(&view, "Sure?")).unwrap();
    assert!(!script.requests()[2].contains("```diff"));

    let long = disk.model().turn(&[
        ("write_file", json!({ "path": "a", "content": "line\n".repeat(20_000) })),
        ("delete_file", json!({ "path": "main.txt" })),
    ]);
    let receipt = long.reply().receipt().unwrap();
    assert!(
        receipt.contains("+line\n[Lines that are not shown: 9") && receipt.contains("\n-three\n")
    );
}

#[test]
fn a_turn_that_waits_for_approval_is_taken_back_as_one() {
    let disk = Disk::new();
    let write = |path| json!({ "path": path, "content": "x\n" });
    let script = Script::new()
        .calls("write_file", write("a.txt"))
        .calls("write_file", write(".cargo/config.toml"))
        .says("Done.");
    let (chat, model) = (Chat::new(script), disk.model());
    let question = block_on(chat.answer(&model.view(), "Write.")).unwrap();
    let answer =
        block_on(chat.answer(&model.view(), question.buttons()[0].command().unwrap())).unwrap();
    let shown = |reply: &selfknow::Reply| {
        ["b/a.txt", "b/.cargo"].map(|it| reply.receipt().unwrap().contains(it))
    };
    assert_eq!([shown(&question), shown(&answer)], [[true, false], [false, true]]);
    assert_eq!(
        model.undo().unwrap(),
        "I have taken back my changes to `a.txt` and `.cargo/config.toml`."
    );
}

fn calling(provider: Provider, name: &str, arguments: Value) -> Value {
    match provider {
        Provider::OpenAiChat => {
            json!({ "tool_calls": [{ "function": { "name": name, "arguments": arguments } }] })
        }
        Provider::OpenAiResponses => {
            json!({ "output": [{ "type": "function_call", "name": name, "arguments": arguments }] })
        }
        Provider::Anthropic => {
            json!({ "content": [{ "type": "tool_use", "name": name, "input": arguments }] })
        }
        _ => json!({ "parts": [{ "functionCall": { "name": name, "args": arguments } }] }),
    }
}

#[test]
fn fifty_steps_fit_the_budget_and_the_latest_result_is_whole() {
    let disk = Disk::new();
    let text = "let total = price * count + shipping;\n".repeat(850) + "the last line\n";
    disk.put("app/big.rs", &text);
    for provider in
        [Provider::OpenAiChat, Provider::OpenAiResponses, Provider::Anthropic, Provider::Gemini]
    {
        let mut turn =
            disk.model().view().turn(provider).with_parts([Part::text("Go.")]).with_max_steps(50);
        for step in 0..50 {
            let request = block_on(turn.request()).unwrap().unwrap().to_string();
            assert!(request.len() < 160_000, "{provider}, step {step}: {}", request.len());
            assert!(step == 0 || request.contains("the last line"));
            assert!(step < 6 || request.contains("may take 32000 tokens"));
            let response = match step % 5 {
                4 => calling(
                    provider,
                    "write_file",
                    json!({ "path": format!("{provider}{step}"), "content": text }),
                ),
                _ => calling(provider, "read_file", json!({ "path": "big.rs" })),
            };
            block_on(turn.take(&response)).unwrap();
        }
    }
}

#[test]
fn results_that_are_past_a_small_models_context_are_shortened_too() {
    let disk = Disk::new();
    disk.put("app/big.rs", "let total = price * count;\n".repeat(1200));
    let model = async |request: Value| match request.to_string() {
        request if request.len() > 20_000 => {
            Err(Error::invalid("That exceeds the available context size."))
        }
        request if request.contains("let total") => Ok(json!({ "content": "Read." })),
        _ => Ok(calling(Provider::OpenAiChat, "read_file", json!({ "path": "big.rs" }))),
    };
    assert_eq!(
        block_on(disk.model().view().turn(Provider::OpenAiChat).run(model)).unwrap().reply().text(),
        "Read."
    );
}

#[cfg(feature = "skills")]
#[test]
fn a_loaded_skill_is_shortened_last() {
    use selfknow::skills::{Skills, Source};
    let disk = Disk::new();
    disk.put("app/big.rs", "let total = price * count;\n".repeat(1200));
    let steps = "Take a lock first.\n".repeat(60);
    disk.put(
        "skills/threads/SKILL.md",
        format!(
            "---\nname: threads\ndescription: Use threads safely.\n---\n{steps}The last rule.\n"
        ),
    );
    let skills = Skills::new().with_folder(Source::Team, disk.path("skills"));
    let bot = selfknow::Bot::builder().workspace(disk.workspace()).skills(skills).build().unwrap();
    let mut turn = crate::support::Model(bot).view().turn(Provider::OpenAiChat).with_max_steps(50);
    let reads = std::iter::repeat_n(("read_file", json!({ "path": "big.rs" })), 8);
    for (tool, arguments) in [("load_skill", json!({ "name": "threads" }))].into_iter().chain(reads)
    {
        block_on(turn.request()).unwrap();
        block_on(turn.take(&calling(Provider::OpenAiChat, tool, arguments))).unwrap();
    }
    let request = block_on(turn.request()).unwrap().unwrap().to_string();
    assert!(request.contains("may take 32000 tokens") && request.contains("The last rule."));
}
