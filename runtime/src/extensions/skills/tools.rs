//! `load_skill` and `read_skill_reference`.

use super::library::{Library, no_such_skill};
use super::offer::{GROUP, Offer};
use super::prompt::Requested;
use super::skill::Skill;
use crate::entry::call::host;
use crate::{Call, Entry, Error, Param, ParamKind, Reply};
use std::future::ready;

pub(super) const LOAD_TOOL: &str = "load_skill";
const READ_TOOL: &str = "read_skill_reference";

/// Those of the two that a model could have a use for.
pub(super) fn entries(library: &Library) -> Vec<Entry> {
    let name = || Param::new("name", ParamKind::Text, "The skill's name, as it is listed.");
    let mut tools = Vec::new();
    if library.invocable().next().is_some() {
        let description = "Get a skill's instructions, and the list of its reference files.";
        let tool = Entry::tool(LOAD_TOOL, description).with_param(name());
        tools.push(tool.with_handler(|call| ready(skill(&call).map(Skill::instructions))));
    }
    if !tools.is_empty() || library.iter().any(|skill| skill.references().next().is_some()) {
        let path =
            Param::new("path", ParamKind::Text, "One of the paths under its \"References\".");
        let tool = Entry::tool(READ_TOOL, "Read one of a skill's reference files.");
        tools.push(tool.with_param(name()).with_param(path).with_blocking_handler(read_reference));
    }
    tools.into_iter().map(|tool| tool.with_group(GROUP).read_only().toolbox()).collect()
}

/// The skill that the call names. One that the model may not load is answered as if it did not exist.
fn skill(call: &Call) -> Result<&Skill, Error> {
    let library = &host::<Offer>(call)?.library;
    let name: String = call.arg("name")?;
    let allowed =
        |skill: &&Skill| skill.is_model_invocable() || Requested::includes(&call.context, skill);
    let skill = library.get(&name).filter(allowed);
    skill.ok_or_else(|| Error::failed(no_such_skill(&name, library.invocable())))
}

fn read_reference(call: Call) -> Result<Reply, Error> {
    let path: String = call.arg("path")?;
    skill(&call)?.read_reference(&path).map(Reply::new).map_err(Error::failed)
}
