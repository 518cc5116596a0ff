//! The path from an annotated function to the prompt, the guide and dispatch.

mod about;
mod additions;
mod aliases;
mod approval;
mod attachments;
mod building;
mod check;
mod commands;
mod concurrency;
mod declarations;
mod defaults;
mod errors;
mod groups;
mod guards;
mod guide;
mod hostile_text;
mod imports;
mod layers;
mod manifest;
mod modules;
mod own_types;
mod prose;
mod reading;
mod rich;
mod schemas;
mod servers;
mod settings;
mod slips;
mod spans;
mod store_failures;
mod tools;
#[cfg(feature = "web")]
mod web;

use selfknow::{Bot, Builder, Caller, Error, Module, Reply, View};

fn builder(module: Module) -> Builder {
    Bot::builder().include(module)
}

fn member() -> Caller {
    Caller::in_guild("1", "9")
}

fn view(builder: Builder) -> View {
    builder.build().unwrap().view(&member())
}

/// The reply's text, or the error's kind and text.
fn outcome(result: impl Future<Output = Result<Reply, Error>>) -> String {
    match pollster::block_on(result) {
        Ok(reply) => reply.to_string(),
        Err(error) => format!("{:?}: {error}", error.kind()),
    }
}

#[track_caller]
fn assert_says(text: impl std::fmt::Display, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is missing from:\n{text}");
    }
}

#[track_caller]
fn assert_omits(text: impl std::fmt::Display, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} should not be in:\n{text}");
    }
}
