//! A server's tools as entries, and its results as replies.

use super::link::Link;
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, Tool};
use selfknow::{Attachment, Bot, Call, Entry, EntryKind, Error, Part, Problems, Reply};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::Arc;

pub(super) fn entries(
    tools: &[Tool],
    prefix: &str,
    link: &Arc<Link>,
) -> Vec<Result<Entry, Problems>> {
    let import = |tool: &Tool| {
        let (link, mut tool) = (link.clone(), tool.clone());
        // With this said, MCP's default for `destructiveHint` holds.
        tool.annotations.get_or_insert_default().read_only_hint.get_or_insert(false);
        let imported = Entry::import([tool], move |name, call: Call| {
            let link = link.clone();
            async move { reply(&link.call(name, call.arguments()).await?) }
        });
        imported.map(|mut one| one.pop().map(|it| it.with_name_prefix(prefix))).transpose()
    };
    tools.iter().filter_map(import).collect()
}

/// Makes these the group's entries, so far as the bot takes them. Gives those, and why not the rest.
pub(super) fn put(
    bot: &Bot,
    group: &str,
    offered: Vec<Result<Entry, Problems>>,
) -> (Vec<Entry>, Vec<String>) {
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    for entry in offered {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(problems) => faults.extend(messages(&problems)),
        }
    }
    if bot.replace(group, entries.clone()).is_ok() {
        return (entries, faults);
    }
    // One bad tool must not cost the bot all the others.
    let all = bot.entries();
    let others = all.iter().filter(|it| it.kind() == EntryKind::Tool && it.group() != group);
    let mut names: HashSet<String> = others.map(|it| it.name().to_owned()).collect();
    entries.retain(|entry| {
        let known = faults.len();
        if let Err(problems) = Bot::builder().entry(entry.clone()).build() {
            faults.extend(messages(&problems));
        } else if !names.insert(entry.name().to_owned()) {
            faults.push(format!("the name `{}` is taken, so give another prefix", entry.name()));
        }
        faults.len() == known
    });
    if let Err(problems) = bot.replace(group, entries.clone()) {
        faults.extend(messages(&problems));
        entries.clear();
        let _ = bot.replace(group, []);
    }
    (entries, faults)
}

fn messages(problems: &Problems) -> Vec<String> {
    problems.iter().map(|problem| problem.message().to_owned()).collect()
}

fn reply(result: &CallToolResult) -> Result<Reply, Error> {
    let mut parts: Vec<Part> = result.content.iter().map(|block| part(&json!(block))).collect();
    if let Some(mut structured) = result.structured_content.clone().filter(|_| parts.is_empty()) {
        structured.sort_all_objects();
        parts.push(Part::text(structured.to_string()));
    }
    let reply = parts.into_iter().fold(Reply::default(), Reply::with_part);
    if result.is_error == Some(true) { Err(Error::failed(reply.text())) } else { Ok(reply) }
}

fn part(block: &Value) -> Part {
    let content = block.get("resource").unwrap_or(block);
    let field = |key: &str| content[key].as_str();
    let mime = field("mimeType").unwrap_or("application/octet-stream");
    let name = field("uri").and_then(|uri| uri.rsplit('/').next()).unwrap_or("file");
    let bytes = field("data").or(field("blob")).map(|it| BASE64_STANDARD.decode(it));
    match (field("text"), bytes) {
        (Some(text), _) => Part::text(text),
        (_, Some(Ok(bytes))) if mime.starts_with("image/") => Part::image(mime, bytes),
        (_, Some(Ok(bytes))) => Part::File(Attachment::new(name, bytes).with_mime(mime)),
        (_, Some(Err(_))) => Part::text("[The server sent a file that is damaged.]"),
        (_, None) => Part::text(format!("[A link to {}, which was not opened.]", content["uri"])),
    }
}
