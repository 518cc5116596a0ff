//! Tool definitions for the Model Context Protocol.

use super::dialect::Dialect;
use crate::entry::Entry;
use crate::value::problem::Problems;
use serde_json::{Value, json};

pub(crate) fn definition(tool: &Entry) -> Result<Value, Problems> {
    let schema = Dialect::Mcp.rewrite(tool).map_err(|fault| {
        tool.location.problem(format!("MCP cannot take {}: {fault}", tool.subject()))
    })?;
    let mut definition =
        json!({ "name": tool.name, "description": tool.description(), "inputSchema": schema });
    // Clients skip their confirmation for a tool that is said to be harmless, so a tool whose
    // author said nothing keeps the protocol's cautious defaults.
    if tool.read_only || tool.destructive {
        definition["annotations"] =
            json!({ "readOnlyHint": tool.read_only, "destructiveHint": tool.destructive });
    }
    definition.sort_all_objects();
    Ok(definition)
}
