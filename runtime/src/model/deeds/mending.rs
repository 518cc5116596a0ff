//! Whether a call is an earlier one made again. Where that is in doubt it is not, and the note stays.

use super::{Deed, Fate};
use crate::access::Scene;
use crate::dispatch::bind::{bind, check_given};
use crate::dispatch::json;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::model::provider::ToolCall;
use selfknow_common::rules::nearest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// How a call that never reached a handler was malformed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Slip {
    /// No tool has its name.
    Name,
    /// With the names of the arguments that were sound.
    Form(Vec<String>),
}

impl Deed {
    /// A read-only call gives one too, as it may mend a slip in a name.
    pub(crate) fn new(scene: &Scene, call: &ToolCall, fate: Fate, step: usize) -> Self {
        let entry = scene.locate_tool(call.name()).ok().map(|at| &scene.catalog.entries[at]);
        let mut deed = Self {
            tool: entry.map_or(call.name(), |it| &it.name).to_owned(),
            arguments: call.repeatable(),
            fate,
            step,
            slip: None,
            is_mended: false,
        };
        deed.slip = match (entry, fate) {
            (None, _) => Some(Slip::Name),
            (Some(entry), Fate::Failed | Fate::Dropped)
                if bound(entry, call.arguments()).is_none() =>
            {
                let sound =
                    deed.fields().into_iter().filter(|(name, value)| is_sound(entry, name, value));
                Some(Slip::Form(sound.map(|(name, _)| name).collect()))
            }
            _ => None,
        };
        deed
    }

    pub(super) fn fields(&self) -> Map<String, Value> {
        serde_json::from_str(&self.arguments).unwrap_or_default()
    }

    /// Marks what this call makes good: each that was the very same, or else one slip that the model
    /// had been told of.
    pub(crate) fn mend(&self, earlier: &mut [Self], scene: &Scene) {
        // What may have run stays in doubt, whatever a second call does.
        let is_open =
            |it: &&mut Self| !it.is_mended && !matches!(it.fate, Fate::Done | Fate::Unknown);
        let (mut slip, mut has_mended) = (None, false);
        for deed in earlier.iter_mut().filter(is_open) {
            if self.repeats(deed, scene) {
                (deed.is_mended, has_mended) = (true, true);
            } else if slip.is_none() && deed.step < self.step && self.corrects(deed, scene) {
                slip = Some(deed);
            }
        }
        if let Some(slip) = slip.filter(|_| !has_mended) {
            slip.is_mended = true;
        }
    }

    fn repeats(&self, other: &Self, scene: &Scene) -> bool {
        let settled = |it: &Self| bound(scene.catalog.tool(&it.tool)?, &it.arguments);
        self.tool == other.tool
            && (self.fields() == other.fields()
                || settled(self).is_some_and(|own| Some(own) == settled(other)))
    }

    fn corrects(&self, slip: &Self, scene: &Scene) -> bool {
        let agrees = |name: &String| {
            slip.fields().get(name).map(plain) == self.fields().get(name).map(plain)
        };
        match &slip.slip {
            Some(Slip::Form(sound)) => self.tool == slip.tool && sound.iter().all(agrees),
            // It was written as text, in a form that could not be read.
            Some(Slip::Name) if slip.tool.is_empty() => true,
            Some(Slip::Name) => {
                let tools = scene.available(EntryKind::Tool).map(|tool| tool.name());
                let values = |it: &Self| Vec::from_iter(it.fields().values().map(plain));
                let verb = |it: &Self| it.tool.split('_').next().map(str::to_lowercase);
                let is_meant =
                    nearest(&slip.tool, tools) == Some(&self.tool) || verb(slip) == verb(self);
                is_meant && values(slip).iter().all(|value| values(self).contains(value))
            }
            None => false,
        }
    }
}

/// The arguments as the handler would get them.
fn bound(entry: &Entry, arguments: &str) -> Option<Value> {
    let mut arguments = json::read(entry, arguments).ok()?;
    bind(entry, &mut arguments).ok()?;
    Some(arguments.take_object(&entry.signature, 0))
}

fn is_sound(entry: &Entry, name: &str, value: &Value) -> bool {
    let alone = json::read(entry, &json!({ name: value }).to_string());
    entry.signature.position(name).is_some() && alone.and_then(|it| check_given(entry, it)).is_ok()
}
