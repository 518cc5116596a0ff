//! The guide and the skills' files, for whoever may use the tools that give the same.

#[cfg(feature = "skills")]
use super::skills;
use super::typed;
use rmcp::ErrorData;
use rmcp::model::ReadResourceResult;
use selfknow::{Entry, RestrictionKind, View};
use serde_json::{Value, json};

const GUIDE: &str = "guide://overview";
const GUIDE_TOOL: &str = "get_bot_guide";

pub(super) const MARKDOWN: &str = "text/markdown";

pub(super) fn list(view: &View) -> Vec<Value> {
    let guide = offers_guide(view).then(|| {
        let description = "All that this server can do.";
        json!({ "uri": GUIDE, "name": "guide", "description": description, "mimeType": MARKDOWN })
    });
    let all = guide.into_iter();
    #[cfg(feature = "skills")]
    let all = all.chain(skills::resources(view));
    all.collect()
}

pub(super) async fn read(view: View, uri: String) -> Result<ReadResourceResult, ErrorData> {
    let found = (uri == GUIDE && offers_guide(&view)).then(|| (MARKDOWN, view.guide("")));
    #[cfg(feature = "skills")]
    let found = match found {
        None => skills::read(view, uri.clone()).await?,
        found => found,
    };
    let unknown = || ErrorData::resource_not_found("There is no such resource.", None);
    let (mime, text) = found.ok_or_else(unknown)?;
    Ok(ReadResourceResult::new(typed(json!([{ "uri": uri, "mimeType": mime, "text": text }]))?))
}

fn offers_guide(view: &View) -> bool {
    free_tool(view, GUIDE_TOOL).is_some_and(Entry::is_guide)
}

/// The tool, if it is listed and nothing more is asked when it is called. A resource is read with no
/// call, and so must not stand in for a tool that has a check, a cooldown or a price.
pub(super) fn free_tool<'a>(view: &'a View, name: &str) -> Option<&'a Entry> {
    use RestrictionKind::{Check, DmOnly, GuildOnly, OwnerOnly, Requires, Roles, Timeout};
    let tool = view.find_tool(name).ok().filter(|tool| !tool.is_hidden())?;
    let mut kinds = tool.restrictions().iter().map(|it| it.kind());
    kinds
        .all(|it| {
            matches!(
                it,
                GuildOnly | DmOnly | OwnerOnly | Requires(_) | Roles(_) | Check | Timeout(_)
            )
        })
        .then_some(tool)
}
