//! Tools and their results in the Model Context Protocol, as plain JSON, for any server library.
//!
//! ```
//! use selfknow::{Bot, Caller, mcp};
//!
//! let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
//! let tool = view.find_tool("get_bot_guide")?;
//! assert_eq!(mcp::structured_tool(tool)?["annotations"]["readOnlyHint"], true);
//! let reply = pollster::block_on(view.call("get_bot_guide", "{}"))?;
//! assert_eq!(mcp::result(tool, &reply)["content"][0]["text"], reply.text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::dialect::Dialect;
use super::media::{Media, base64};
use crate::entry::Entry;
use crate::value::attachment::Attachment;
use crate::value::problem::{Code, Problems};
use crate::value::reply::{NOTHING_TO_SAY, Part, Reply};
use serde_json::{Value, json};

/// One item of `tools/list`. It fails, naming the tool, if its schema is too large to write out.
///
/// It has an `outputSchema` if the tool's function is written to return `Json<T>`, or a `Result` of
/// that, and `T` implements `JsonSchema`. Clients then insist on `structuredContent`, so answer its
/// calls with [`result`].
///
/// ```
/// /// List the highest scores.
/// #[selfknow::tool]
/// fn scores() -> selfknow::Json<Vec<u8>> { selfknow::Json(vec![9, 7]) }
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// let view = bot.view(&selfknow::Caller::in_dm("ada"));
/// let definition = selfknow::mcp::structured_tool(view.find_tool("scores")?)?;
/// assert_eq!(definition["outputSchema"]["type"], "array");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn structured_tool(tool: &Entry) -> Result<Value, Problems> {
    let schema = Dialect::Mcp.rewrite(tool).map_err(|fault| {
        tool.location
            .problem(Code::Provider, format!("MCP cannot take {}: {fault}", tool.subject()))
    })?;
    let mut definition =
        json!({ "name": tool.name, "description": tool.description(), "inputSchema": schema });
    // Clients skip their confirmation for a tool that is said to be harmless, so a tool whose
    // author said nothing keeps the protocol's cautious defaults.
    if tool.read_only || tool.destructive {
        definition["annotations"] =
            json!({ "readOnlyHint": tool.read_only, "destructiveHint": tool.destructive });
    }
    if let Some(schema) = tool.output_schema() {
        definition["outputSchema"] = schema;
    }
    definition.sort_all_objects();
    Ok(definition)
}

/// The whole result of a `tools/call`. If middleware has put other text in the place of the JSON
/// that a tool's schema promises, the result is an error with that text.
pub fn result(tool: &Entry, reply: &Reply) -> Value {
    let mut result = json!({ "content": content(reply), "isError": false });
    if tool.output_schema().is_some() {
        // It is read from the text, so that what middleware takes out of one is gone from both.
        match result["content"][0]["text"].as_str().and_then(|text| text.parse().ok()) {
            Some(structured) => result["structuredContent"] = structured,
            None => result["isError"] = true.into(),
        }
    }
    result.sort_all_objects();
    result
}

/// The `content` of a `tools/call` result: one block for each part, or "Done." if there is none,
/// and then one for each file that is meant for the person.
fn content(reply: &Reply) -> Vec<Value> {
    let mut content: Vec<_> = reply.to_plain().parts().iter().map(for_model).collect();
    content.extend(content.is_empty().then(|| for_model(&Part::text(NOTHING_TO_SAY))));
    content.extend(reply.files().iter().map(for_person));
    content
}

fn for_model(part: &Part) -> Value {
    let Media { name, mime, bytes } = match Media::of(part) {
        Ok(media) => media,
        Err(text) => return json!({ "type": "text", "text": text }),
    };
    match mime.split('/').next() {
        Some(sort @ ("image" | "audio")) => {
            json!({ "type": sort, "data": base64(bytes), "mimeType": mime })
        }
        _ => resource(name, &mime, bytes),
    }
}

fn for_person(file: &Attachment) -> Value {
    if !file.is_downloaded() {
        return for_model(&Part::File(file.clone()));
    }
    let mut block =
        resource(file.name(), file.mime().unwrap_or("application/octet-stream"), file.bytes());
    block["annotations"] = json!({ "audience": ["user"] });
    block
}

/// A resource has no name but its URI, so the file's name goes there, cut down to what needs no escape.
fn resource(name: &str, mime: &str, bytes: &[u8]) -> Value {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
    let uri = format!("attachment:///{name}");
    json!({ "type": "resource", "resource": { "uri": uri, "mimeType": mime, "blob": base64(bytes) } })
}
