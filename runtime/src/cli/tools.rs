//! The `tools` subcommand.

use super::Outcome;
use crate::model::mcp;
use crate::{Provider, View};
use clap::{Args, ValueEnum};

#[derive(Args, Clone, Debug)]
pub(super) struct Tools {
    /// Whose format
    #[arg(long, default_value = "openai", ignore_case = true)]
    format: Format,
    /// For the provider's strict mode
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// OpenAI Chat Completions
    Openai,
    /// OpenAI Responses
    OpenaiResponses,
    /// Anthropic Messages
    Anthropic,
    /// Gemini generateContent
    Gemini,
    /// The Model Context Protocol
    Mcp,
}

impl Tools {
    pub(super) fn run(&self, view: &View) -> Outcome {
        let provider = match self.format {
            Format::Openai => Some(Provider::OpenAiChat),
            Format::OpenaiResponses => Some(Provider::OpenAiResponses),
            Format::Anthropic => Some(Provider::Anthropic),
            Format::Gemini => Some(Provider::Gemini),
            Format::Mcp => None,
        };
        let tools = view.tools();
        let definitions = match (provider, self.strict) {
            (Some(provider), false) => provider.tools(&tools)?,
            (Some(provider), true) => provider.strict_tools(&tools)?,
            (None, false) => {
                tools.iter().map(|tool| mcp::structured_tool(tool)).collect::<Result<_, _>>()?
            }
            (None, true) => return Err("MCP has no strict mode; leave out `--strict`".into()),
        };
        Ok(serde_json::to_string_pretty(&definitions)?)
    }
}
