//! Hands a view's tools and About block to an agent of rig 0.44.
//!
//! ```
//! # use selfknow::rig044::rig_agent as rig;
//! use rig::AgentBuilder;
//! use selfknow::{View, rig044::Toolkit};
//!
//! async fn ask(builder: AgentBuilder, view: View) -> Result<(), Box<dyn std::error::Error>> {
//!     let toolkit = Toolkit::new(view)?;
//!     let agent = toolkit.equip(builder.preamble("You are a DJ.")).build();
//!     println!("{}", agent.prompt("Next song, please.").max_turns(8).await?.output());
//!     Ok(())
//! }
//! ```

pub use rig_agent;

use rig_agent::agent::{
    AgentBuilder, AgentHook, CompletionCallAction, CompletionCallEvent, HookContext,
    InvalidToolCallAction, InvalidToolCallContext, InvalidToolCallReason, OutcomeAction,
    OutcomeEvent, WithBuilderTools,
};
use rig_core::message::{ImageMediaType, MimeType, ToolName, ToolResultContent};
use rig_core::tool::context::ContextValue;
use rig_core::tool::{DynamicTool, ToolContext, ToolErrorKind, ToolExecutionError, ToolOutput};
use selfknow::{Attachment, Entry, Error, ErrorKind, Part, Problems, Provider, Reply, View, mcp};
use serde_json::Value;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// The `reason` of the `PromptError::Cancelled` that a run stops with when a tool
/// [ends the turn](Reply::end_turn). Rig has no other way to stop early.
pub const TURN_ENDED: &str = "a tool ended the turn";

type Outbox = Arc<Mutex<Vec<Attachment>>>;

/// A view's tools as rig runs them. Like the view, it belongs to one caller.
#[derive(Clone)]
pub struct Toolkit {
    view: View,
    tools: Vec<DynamicTool>,
    files: Outbox,
}

impl Toolkit {
    /// Fails, naming the tool, if one has a schema that no provider takes.
    pub fn new(view: View) -> Result<Self, Problems> {
        let (view, files) = (view.unattended(), Outbox::default());
        // This format has the plain schemas, with no limit on their number.
        let entries = view.tools();
        let definitions = Provider::OpenAiResponses.tools(&entries)?;
        let tools = entries.iter().zip(definitions).filter_map(|(entry, mut definition)| {
            tool(entry, definition["parameters"].take(), view.clone(), files.clone())
        });
        Ok(Self { tools: tools.collect(), view, files })
    }

    /// Appends the About block to the preamble, and adds the tools. Set your own preamble before
    /// this, and add your own tools after it.
    ///
    /// A call of a tool that is unknown or restricted is answered with the reason, and the run goes
    /// on. A tool that ends the turn stops the run with [`TURN_ENDED`].
    pub fn equip(&self, agent: AgentBuilder) -> AgentBuilder<WithBuilderTools> {
        agent
            .append_preamble(&format!("\n{}", self.view.about()))
            .add_hook(Steering(self.view.clone()))
            .dynamic_tools(self.tools.clone())
    }

    /// The files that tools have made for the person since this was last called.
    pub fn take_files(&self) -> Vec<Attachment> {
        std::mem::take(&mut self.files.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl fmt::Debug for Toolkit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Toolkit").field("view", &self.view).finish_non_exhaustive()
    }
}

/// `None` for an empty name, which no bot can be built with.
fn tool(entry: &Entry, schema: Value, view: View, files: Outbox) -> Option<DynamicTool> {
    let name = ToolName::new(entry.name()).ok()?;
    let shared = Arc::new((name.clone(), view, files));
    Some(DynamicTool::new_with_context(
        name,
        entry.description(),
        schema,
        move |context: &mut ToolContext, arguments: Value| {
            let shared = shared.clone();
            Box::pin(async move {
                let (name, view, files) = &*shared;
                let reply =
                    view.call(name.as_str(), &arguments.to_string()).await.map_err(failure)?;
                files
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend_from_slice(reply.files());
                if reply.ends_turn() {
                    context.insert_result(EndsTurn).map_err(ToolExecutionError::from_error)?;
                }
                output(view.find_tool(name.as_str()).map_err(failure)?, &reply)
            })
        },
    ))
}

fn output(tool: &Entry, reply: &Reply) -> Result<ToolOutput, ToolExecutionError> {
    let blank = |part: &&Part| matches!(part, Part::Text(text) if text.trim().is_empty());
    let filled = reply
        .to_plain()
        .parts()
        .iter()
        .filter(|part| !blank(part))
        .cloned()
        .fold(Reply::default(), Reply::with_part);
    let content = |(at, block): (usize, &Value)| {
        let picture = block["mimeType"].as_str().and_then(ImageMediaType::from_mime_type);
        match (block["text"].as_str(), block["data"].as_str().zip(picture), filled.parts().get(at))
        {
            (Some(text), ..) => ToolResultContent::text(text),
            (_, Some((data, known)), _) => ToolResultContent::image_base64(data, Some(known), None),
            (.., part) => {
                let name = if let Some(Part::File(file)) = part { file.name() } else { "picture" };
                ToolResultContent::text(format!(
                    "[{name:?} is not shown: a result holds only text and pictures.]"
                ))
            }
        }
    };
    let result = mcp::result(tool, &filled);
    let blocks = result["content"].as_array().into_iter().flatten();
    ToolOutput::content(blocks.enumerate().map(content).collect::<Vec<_>>())
}

fn failure(error: Error) -> ToolExecutionError {
    match error.kind() {
        ErrorKind::Refused => ToolExecutionError::refused(error.to_string()),
        ErrorKind::Invalid => {
            ToolExecutionError::new(ToolErrorKind::InvalidArgs, error.to_string())
        }
        _ => ToolExecutionError::new(ToolErrorKind::Other, error.to_string()),
    }
}

/// Passes from a tool's result to the run that it belongs to.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct EndsTurn;

impl ContextValue for EndsTurn {
    const KEY: &'static str = "selfknow.ends_turn";
}

struct Steering(View);

impl AgentHook for Steering {
    async fn on_outcome(&self, run: &HookContext, event: OutcomeEvent<'_>) -> OutcomeAction {
        if let Some(Ok(Some(mark))) = event.tool_context().map(ToolContext::result::<EndsTurn>) {
            run.scratchpad().insert(mark);
        }
        OutcomeAction::proceed()
    }

    /// Stopping here lets the other calls of that reply finish, so the history stays valid.
    async fn on_completion_call(
        &self,
        run: &HookContext,
        _: CompletionCallEvent<'_>,
    ) -> CompletionCallAction {
        match run.scratchpad().get::<EndsTurn>() {
            Some(EndsTurn) => CompletionCallAction::Stop(TURN_ENDED.to_owned()),
            None => CompletionCallAction::Continue,
        }
    }

    async fn on_invalid_tool_call(
        &self,
        _: &HookContext,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        if !matches!(call.reason, InvalidToolCallReason::UnknownTool) {
            return None;
        }
        match self.0.find_tool(&call.tool_name) {
            Ok(tool) => {
                let is_listed = self.0.status(tool).is_some_and(|status| status.is_available());
                is_listed.then(|| InvalidToolCallAction::repair(tool.name()))
            }
            Err(refusal) => Some(InvalidToolCallAction::Skip { reason: refusal.to_string() }),
        }
    }
}
