//! Takes in tools that were defined for a provider or for MCP.

use crate::entry::call::Call;
use crate::entry::{Entry, Origin};
use crate::text::quoted;
use crate::value::problem::{Code, Location, Problems};
use crate::value::reply::IntoReply;
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;

/// The longest tool name that every provider takes.
const MAX_NAME: usize = 64;

impl Entry {
    /// Makes entries of tools that you already have, so that the About block, the guide and
    /// restrictions cover them.
    ///
    /// `definitions` is a list in the format of OpenAI, Anthropic or MCP, or an object with one under
    /// `tools`: as JSON text, a `serde_json::Value`, or an SDK's own types. `dispatcher` gets the
    /// tool's name and the [`Call`], once access and arguments have been checked.
    ///
    /// A missing description does not stop the bot; [`Bot::check`](crate::Bot::check) reports it. A
    /// name that providers refuse, such as `files.read`, is offered as `files_read`, and the
    /// dispatcher still gets the original. Two tools with one name are an error when the bot is
    /// built, so give each server's tools a [prefix](Self::with_name_prefix).
    ///
    /// MCP's `readOnlyHint` and `destructiveHint` carry over, and a tool with only `readOnlyHint: false` is
    /// destructive. An argument that the schema does not list is refused, unless `additionalProperties` allows it.
    ///
    /// Dispatch enforces every keyword of the schema but `format`. Where it cannot, that tool is switched off, and
    /// `check` says why. That is so for `$dynamicRef`, and for a pattern with a back-reference, a Unicode class, or a
    /// look-around anywhere but at its start.
    ///
    /// Calls run side by side, so the dispatcher's future must own what it uses. To keep a client in
    /// it, clone the client before an `async move` block: an `async move ||` closure does not compile.
    ///
    /// ```
    /// use selfknow::{Bot, Call, Caller, Entry};
    /// use std::sync::Arc;
    ///
    /// struct Client;
    ///
    /// impl Client {
    ///     async fn call(&self, name: &str, arguments: serde_json::Value) -> String {
    ///         format!("{name}({arguments})")
    ///     }
    /// }
    ///
    /// let definitions = r#"[{ "type": "function", "function": {
    ///     "name": "forecast",
    ///     "description": "Get tomorrow's weather.",
    ///     "parameters": { "properties": { "city": { "type": "string" } }, "required": ["city"] }
    /// } }]"#;
    /// let client = Arc::new(Client);
    /// let tools = Entry::import(definitions, move |name: String, call: Call| {
    ///     let client = client.clone();
    ///     async move { client.call(&name, call.arguments()).await }
    /// })?;
    ///
    /// let view = Bot::builder().entries(tools).build()?.view(&Caller::in_dm("ada"));
    /// let reply = pollster::block_on(view.call("forecast", r#"{"city": "Oslo"}"#))?;
    /// assert_eq!(reply.text(), r#"forecast({"city":"Oslo"})"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn import<F>(
        definitions: impl Serialize,
        dispatcher: impl Fn(String, Call) -> F + Send + Sync + 'static,
    ) -> Result<Vec<Self>, Problems>
    where
        F: Future<Output: IntoReply> + Send + 'static,
    {
        let dispatcher = Arc::new(dispatcher);
        let tools = read_all(serde_json::to_value(definitions), &Location::caller())?;
        let tools = tools.into_iter().map(|(name, tool)| {
            let dispatcher = dispatcher.clone();
            tool.with_handler(move |call| dispatcher(name.clone(), call))
        });
        Ok(tools.collect())
    }

    /// Puts text before a tool's name, to keep the tools of two servers apart. The name is cut to
    /// the 64 characters that providers take, and the dispatcher still gets the original.
    ///
    /// ```
    /// use selfknow::{Call, Entry};
    ///
    /// let tools = Entry::import(r#"[{ "name": "search" }]"#, async |name, _: Call| name)?;
    /// let mut tools = tools.into_iter().map(|tool| tool.with_name_prefix("wiki_"));
    /// assert_eq!(tools.next().unwrap().name(), "wiki_search");
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[must_use]
    pub fn with_name_prefix(self, prefix: &str) -> Self {
        let name = portable(&format!("{prefix}{}", self.name));
        self.with_name(name)
    }
}

/// Each tool with its original name.
fn read_all(
    definitions: serde_json::Result<Value>,
    location: &Location,
) -> Result<Vec<(String, Entry)>, Problems> {
    let definitions = match definitions {
        Ok(Value::String(text)) => text.trim_start_matches('\u{feff}').parse(),
        other => other,
    };
    let definitions = definitions.map_err(|error| {
        location.problem(Code::Import, format!("the tool definitions are not JSON: {error}"))
    })?;
    let list = definitions.get("tools").unwrap_or(&definitions).as_array().ok_or_else(|| {
        location.problem(
            Code::Import,
            "the tool definitions must be a list, or an object with one under `tools`",
        )
    })?;
    let (mut tools, mut problems) = (Vec::new(), Vec::new());
    for (number, definition) in (1_usize..).zip(list) {
        match read(definition, location) {
            Ok(tool) => tools.push(tool),
            Err(fault) => problems
                .push(location.problem(Code::Import, format!("tool definition {number} {fault}"))),
        }
    }
    Problems::check(problems).map(|()| tools)
}

fn read(definition: &Value, location: &Location) -> Result<(String, Entry), String> {
    let tool = definition.get("function").unwrap_or(definition);
    let schemas = ["parameters", "inputSchema", "input_schema"].map(|key| &tool[key]);
    let schema = schemas.into_iter().find(|schema| !schema.is_null());
    if let Some(kind) =
        definition["type"].as_str().filter(|kind| *kind != "function" && schema.is_none())
    {
        return Err(format!(
            "is of type {}, not a function; leave it out here, and add it to your requests \
             yourself",
            quoted(kind)
        ));
    }
    let name = tool["name"].as_str().filter(|name| !name.is_empty());
    let name =
        name.ok_or("has no `name`; each must be an object in the format of OpenAI or MCP")?;
    let hints = &tool["annotations"];
    let texts = [&tool["description"], &tool["title"], &hints["title"]];
    let description =
        texts.into_iter().filter_map(Value::as_str).find(|text| !text.trim().is_empty());

    let read_only = hints["readOnlyHint"] == true;
    // In MCP, a tool that changes anything is destructive unless it says otherwise.
    let destructive = hints["destructiveHint"].as_bool().unwrap_or(hints["readOnlyHint"] == false);
    let entry = Entry {
        read_only,
        destructive: !read_only && destructive,
        origin: Origin::Imported(name.to_owned()),
        location: location.clone(),
        ..Entry::tool(portable(name), description.unwrap_or_default())
    };
    Ok((name.to_owned(), schema.into_iter().fold(entry, Entry::with_schema)))
}

fn portable(name: &str) -> String {
    let lead = name.starts_with(|c: char| c.is_ascii_digit() || c == '-').then_some('_');
    let rest = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    lead.into_iter().chain(rest).take(MAX_NAME).collect()
}
