//! What runs, by every way in.

use crate::draw::{Case, Draw, imported};
use crate::rules::{Need, Plan, State};
use crate::{bots, for_each_view, names};
use pollster::block_on;
use selfknow::{EntryKind, ErrorKind, Provider, discord};
use serde_json::json;
use std::collections::HashSet;

/// The reply, or the reason for the refusal.
pub fn dispatch(case: &Case, plan: &Plan) -> Result<String, String> {
    let result = match plan.kind {
        EntryKind::Command => block_on(case.view.run(&format!("/{}", plan.name))),
        _ => block_on(case.view.call(&plan.name, "{}")),
    };
    result.map(|reply| reply.text()).map_err(|error| {
        assert_eq!(error.kind(), ErrorKind::Refused);
        error.to_string().split_once(": ").unwrap().1.trim_end_matches('.').to_owned()
    })
}

fn reply(plan: &Plan) -> String {
    format!("ran {}", plan.name.trim_end_matches("_tool"))
}

#[test]
fn dispatch_follows_the_table() {
    for_each_view(|case| {
        for (plan, state) in case.entries() {
            let outcome = dispatch(case, plan);
            let why = || format!("seed {}, {plan:?}, {:?}", case.seed, case.asker);
            assert_eq!(outcome.is_ok(), case.asker.runs(plan), "{}", why());
            let (_, status) =
                case.view.entries().find(|(entry, _)| entry.name() == plan.name).unwrap();
            assert_eq!(status.is_available(), state == State::Available, "{}", why());
            assert_eq!(status.refusal().is_none(), case.asker.is_admitted(plan), "{}", why());
            match (state, outcome) {
                (_, Ok(text)) => assert!(text == reply(plan) || plan.name == "help", "{}", why()),
                (State::Restricted(needs), Err(reason)) => {
                    let expected: HashSet<_> = needs.iter().map(|need| need.reason()).collect();
                    assert_eq!(
                        expected,
                        reason.split("; ").map(str::to_owned).collect(),
                        "{}",
                        why()
                    );
                }
                (State::Available, Err(reason)) => {
                    assert_eq!(reason, Need::Credit.reason(), "{}", why())
                }
                _ => {}
            }
        }
    });
}

#[test]
fn a_name_is_one_tools_alone() {
    for seed in bots() {
        let Draw { builder, plans, .. } = Draw::new(&mut fastrand::Rng::with_seed(seed));
        if let Some(tool) = plans.iter().rfind(|plan| plan.kind == EntryKind::Tool) {
            assert!(builder.entry(imported(&tool.name)).build().is_err(), "seed {seed}, {tool:?}");
        }
    }
}

#[test]
fn each_provider_is_offered_the_tools_that_its_calls_can_run() {
    use Provider::{Anthropic, Gemini, OpenAiChat, OpenAiResponses};
    let mut providers = [OpenAiChat, OpenAiResponses, Anthropic, Gemini].into_iter().cycle();
    for_each_view(|case| {
        let provider = providers.next().unwrap();
        let definitions = json!(provider.tools(&case.view.tools()).unwrap()).to_string();
        for (plan, state) in case.entries() {
            let (name, is_tool) = (&plan.name, plan.kind == EntryKind::Tool);
            let why = || format!("seed {}, {provider:?}, {plan:?}", case.seed);
            assert_eq!(
                names(&definitions, name),
                is_tool && state == State::Available,
                "{}",
                why()
            );
            let said = match provider {
                OpenAiChat => {
                    json!({ "tool_calls": [{ "id": "1", "function": { "name": name } }] })
                }
                OpenAiResponses => {
                    json!({ "output": [{ "type": "function_call", "call_id": "1", "name": name }] })
                }
                Anthropic => {
                    json!({ "content": [{ "type": "tool_use", "id": "1", "name": name }] })
                }
                _ => json!({ "parts": [{ "functionCall": { "name": name } }] }),
            };
            let answer = block_on(provider.answer(&case.view, &said)).unwrap();
            let ran = json!(answer.messages()).to_string().contains(&reply(plan));
            assert_eq!(ran, is_tool && case.asker.runs(plan), "{}", why());
        }
    });
}

#[test]
fn a_discord_interaction_fares_as_the_typed_command_does() {
    for_each_view(|case| {
        for (plan, _) in case.entries() {
            let sent = json!({
                "type": 2, "id": "1", "application_id": "2", "token": "abc",
                "user": { "id": "3", "username": "user" },
                "data": { "type": 1, "name": plan.name },
            });
            let interaction = discord::Interaction::read(&sent).unwrap().unwrap();
            let runs = plan.kind == EntryKind::Command && case.asker.runs(plan);
            assert_eq!(
                block_on(interaction.run(&case.view)).is_ok(),
                runs,
                "seed {}, {plan:?}",
                case.seed
            );
        }
    });
}
