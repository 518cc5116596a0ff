//! The check of a model's reply.

mod bots;
mod drafts;

use bots::{builder, command, view};
use selfknow::{ErrorKind, Switch};
use serde_json::Value;

/// What was found, and what there was to find.
#[derive(Debug, Default, PartialEq)]
struct Score {
    invented: (usize, usize),
    unparsable: (usize, usize),
    /// Replies that were wrongly faulted.
    innocent: (usize, usize),
}

fn cases(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| line.parse().unwrap())
}

/// With no step left to mend it in, the reply keeps its findings.
fn in_a_turn(view: &selfknow::View, asked: &str, reply: &str) -> Vec<selfknow::Finding> {
    let turn = view.turn(selfknow::Provider::OpenAiChat).with_parts([selfknow::Part::text(asked)]);
    let said = serde_json::json!({ "choices": [{ "message": { "content": reply } }] });
    let model = async |_: serde_json::Value| Ok::<_, selfknow::Error>(said.clone());
    let outcome = pollster::block_on(turn.without_brief().with_max_steps(1).run(model));
    outcome.unwrap().findings().to_vec()
}

fn score(lines: &str) -> Score {
    let mut score = Score::default();
    for case in cases(lines) {
        let text = |key: &str| case[key].as_str().unwrap();
        let findings = in_a_turn(&view(builder(text("bot"))), text("asked"), text("reply"));
        let culprits = case["culprits"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        // Where a whole command is invented, the finding does not go on to its subcommand.
        let is_found = |culprit: &&str| {
            findings
                .iter()
                .any(|it| format!("{culprit} ").starts_with(&format!("{} ", it.command())))
        };
        let found = (culprits.clone().filter(is_found).count(), culprits.count());
        let (tally, (hits, all), wanted) = match text("label") {
            "invented" => (&mut score.invented, found, found.1),
            "unparsable" => (&mut score.unparsable, found, found.1),
            _ => (&mut score.innocent, (findings.len().min(1), 1), 0),
        };
        *tally = (tally.0 + hits, tally.1 + all);
        if hits != wanted {
            println!(
                "{case}\n    {:?}",
                findings.iter().map(ToString::to_string).collect::<Vec<_>>()
            );
        }
    }
    score
}

#[test]
fn the_labelled_replies_score_as_the_manual_says() {
    let development = Score { invented: (455, 456), unparsable: (67, 70), innocent: (0, 480) };
    let held_out = Score { invented: (196, 202), unparsable: (26, 30), innocent: (6, 200) };
    let scores = [include_str!("development.jsonl"), include_str!("held_out.jsonl")].map(score);
    assert_eq!(scores, [development, held_out]);
}

#[cfg(feature = "workspace")]
#[test]
fn a_bot_with_a_workspace_may_speak_of_routes_flags_and_code() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = selfknow::workspace::Workspace::new(folder.path());
    let bot = selfknow::Bot::builder().entries(["/undo", "/build", "/test"].map(command));
    let view = view(bot.workspace(workspace.with_users(["1"])));
    for reply in [
        "Fixed. `/ping` now returns pong.",
        "Call `/health` to check",
        "Pass `/silent` to the installer",
        "I changed it to `!ready`",
        "I'll add /health next.",
        "Tell me if /health still fails.",
    ] {
        assert_eq!(view.verify(reply), []);
    }
    // The replies that are faulted: of 30 that invent a command, and of 50 that do not.
    let mut faulted = [0, 0];
    for case in cases(include_str!("coding.jsonl")) {
        let text = |key: &str| case[key].as_str().unwrap();
        let is_faulted = !in_a_turn(&view, text("asked"), text("reply")).is_empty();
        faulted[usize::from(case["invented"].is_null())] += usize::from(is_faulted);
        if is_faulted == case["invented"].is_null() {
            println!("{case}");
        }
    }
    assert_eq!(faulted, [20, 0]);
}

#[test]
fn a_finding_says_where_it_is_and_how_to_mend_it() {
    let reply = "Try /skipp, then `/volume 150`, then /skipp again. **!pause** works too.";
    let findings = view(builder("club")).verify(reply);
    let found: Vec<_> =
        findings.iter().map(|it| (&reply[it.range()], it.kind(), it.to_string())).collect();
    let too_loud = "Bad arguments for `/volume`: `percent` must be a whole number from 0 to 100, not \"150\".\nUsage: `/volume <percent>`";
    assert_eq!(
        found,
        [
            (
                "/skipp",
                ErrorKind::Unknown,
                "There is no command `/skipp`; did you mean `/skip`?".to_owned()
            ),
            ("/volume 150", ErrorKind::Invalid, too_loud.to_owned()),
            (
                "!pause",
                ErrorKind::Unknown,
                "There is no command `!pause`; did you mean `/pause`?".to_owned()
            ),
        ]
    );
}

#[test]
fn the_command_that_the_person_named_may_be_repeated() {
    let findings =
        in_a_turn(&view(builder("club")), "what does /kick do", "You ask about /kick. Use /mute.");
    assert!(findings.iter().map(|it| it.command()).eq(["/mute"]));
}

#[test]
fn hidden_and_silenced_commands_change_no_result() {
    let secrets =
        ["/kick <member>", "/queue shuffle", "/stop", "/skipper", "?wiki <topic>", "$dump"];
    let hidden = builder("club").entries(secrets.map(|usage| command(usage).hidden()));
    let off = builder("club")
        .entries(secrets.map(|it| command(it).with_group("off")))
        .switch_off(Switch::group("off"));
    let (plain, others) = (view(builder("club")), [view(hidden), view(off)]);
    let replies = cases(include_str!("development.jsonl"))
        .map(|case| case["reply"].as_str().unwrap().to_owned());
    for reply in replies.chain(["Use /kik, /skippe, `$dum` or `/kick a b`.".to_owned()]) {
        assert!(others.iter().all(|other| other.verify(&reply) == plain.verify(&reply)), "{reply}");
    }
}

#[test]
fn any_text_is_checked_without_a_panic() {
    let pieces = [
        "/", "!", "?", ".", "`", "```", "``", "**", "\"", "「", "」", " ", "\n", "\r\n", ", ",
        ". ", "queue", "volume", "é", "没有", "İ", "5", "no", ":", "<", "-",
    ];
    let (view, mut rng) = (
        view(builder("club").entries([command("?ask"), command(".ask")])),
        fastrand::Rng::with_seed(15),
    );
    for length in (0..20_000).map(|round| if round % 500 == 0 { 2000 } else { 14 }) {
        let text: String = (0..length).map(|_| *rng.choice(&pieces).unwrap()).collect();
        let findings = view.verify(&text);
        assert!(
            findings.len() <= 20 && findings.iter().all(|it| text.get(it.range()).is_some()),
            "{text:?}"
        );
    }
}
