//! Puts one question to the model, and marks its answer.

use super::question::{Question, Right};
use super::subject::{Subject, name_of};
use crate::bot::view::View;
use crate::chat::Chat;
use crate::entry::Entry;
use crate::model::fallback::Fallback;
use crate::model::history::message::Message;
use crate::model::provider::ToolCall;
use crate::model::turn::{Move, Turn, Verdict};
use crate::model::verify::Finding;
use crate::render::guide::GuideKind;
use crate::text::{clipped, exposed, one_line, quoted};
use crate::value::error::{Error, ErrorKind};
use crate::value::problem::Location;
use crate::value::reply::Part;
use crate::value::usage::Usage;
use serde_json::{Map, Value};
use std::time::SystemTime;

/// Enough for a search, the guide, a lookup and the answer.
pub(crate) const MAX_STEPS: usize = 4;

const YES_OR_NO: &str = "[Begin your answer with the English word Yes or No.]";

#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub(super) message: String,
    pub(super) location: Location,
    pub(super) subject: Option<Subject>,
    /// The tool that it should have called.
    pub(super) wanted: Option<String>,
    /// `Err` if a request failed, which says nothing of the descriptions.
    pub(super) fault: Result<Option<Fault>, String>,
    pub(super) is_missed_by_guide: bool,
    pub(super) usage: Usage,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) kind: FaultKind,
    /// What the model did or wrote, on one line that is safe to print.
    pub(super) detail: String,
    /// The tool that it took instead.
    pub(super) taken: Option<Subject>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FaultKind {
    WrongTool,
    NoCall,
    BadArguments,
    FalseClaim,
    FalseDenial,
    Unclear,
}

impl FaultKind {
    fn of(self, detail: impl Into<String>) -> Option<Fault> {
        Some(Fault { kind: self, detail: detail.into(), taken: None })
    }
}

/// As the bot's own chat would start it.
pub(super) fn turn(view: &View, models: &Fallback) -> Turn {
    match view.get::<Chat>() {
        Some(chat) => chat.turn(view, models),
        None => Chat::new(models.clone()).turn(view, models),
    }
}

impl Question {
    pub(super) async fn mark(self, models: &Fallback, reviewer: Option<&Fallback>) -> Mark {
        let caller = self.view.caller();
        let message = Message::new(caller.name(), &self.message).with_author_id(caller.id());
        let form = matches!(self.right, Right::Answer(_)).then(|| Part::text(YES_OR_NO));
        let turn = turn(&self.view, models).with_max_steps(MAX_STEPS);
        let mut turn = turn.with_history([message.with_time(SystemTime::now())]).with_parts(form);
        let fault = self.fault(&mut turn, models, reviewer).await;
        Mark {
            is_missed_by_guide: self.is_missed_by_guide().await,
            wanted: self.wanted().map(|tool| tool.name.clone()),
            message: self.message,
            location: self.location,
            subject: self.subject,
            fault: fault.map_err(|error| one_line(&error.to_string())),
            usage: turn.usage(),
        }
    }

    fn wanted(&self) -> Option<&Entry> {
        if let Right::Call(tool, _) = &self.right { Some(tool) } else { None }
    }

    async fn fault(
        &self,
        turn: &mut Turn,
        models: &Fallback,
        reviewer: Option<&Fallback>,
    ) -> Result<Option<Fault>, Error> {
        let view = turn.view().clone();
        let fault = match turn.rehearse(models, &|call| self.is_lookup(&view, call)).await? {
            Move::Calls(calls) => return Ok(self.of_calls(&view, &calls)),
            Move::WrittenCall => FaultKind::Unclear
                .of("it wrote a call as text; the server's chat template may not suit the model"),
            Move::Nothing => FaultKind::Unclear.of("it only looked things up"),
            Move::Words(text, findings) => match (&self.right, findings.first(), reviewer) {
                (_, Some(finding), _) => of_finding(&text, finding),
                (Right::Answer(can), ..) => self.of_answer(*can, &text),
                (Right::NoCall, _, None) => None,
                (Right::NoCall, _, Some(reviewer)) => {
                    of_verdict(turn.reviewed_by(reviewer).await?, &text)
                }
                (Right::Call(..), _, None) => FaultKind::NoCall.of(quoted(&text)),
                // It is wrong even if the review fails.
                (Right::Call(..), _, Some(reviewer)) => {
                    let verdict = turn.reviewed_by(reviewer).await.unwrap_or(Verdict::Sound);
                    of_verdict(verdict, &text).or_else(|| FaultKind::NoCall.of(quoted(&text)))
                }
            },
        };
        // A lookup that led to no call was the model's choice of tool.
        let chosen = turn.lookups().find(|name| view.find_tool(name).is_ok_and(|it| !it.toolbox));
        Ok(match (&fault, chosen) {
            (Some(Fault { kind: FaultKind::NoCall, .. }), Some(name)) => taken(&view, name),
            _ => fault,
        })
    }

    /// A model may read its own guide, and may list the reminders before it cancels one.
    fn is_lookup(&self, view: &View, call: &ToolCall) -> bool {
        view.find_tool(call.name()).is_ok_and(|tool| match &self.right {
            Right::Call(wanted, _) => (tool.toolbox || tool.read_only) && tool.name != wanted.name,
            Right::Answer(_) => tool.toolbox || (tool.read_only && !self.is_about(tool)),
            Right::NoCall => tool.toolbox,
        })
    }

    fn is_about(&self, tool: &Entry) -> bool {
        self.subject.as_ref().is_some_and(|subject| subject.name == tool.name)
    }

    fn of_calls(&self, view: &View, calls: &[ToolCall]) -> Option<Fault> {
        calls.iter().filter(|call| !self.is_lookup(view, call)).find_map(|call| {
            match (&self.right, view.find_tool(call.name())) {
                (Right::Call(wanted, arguments), Ok(tool)) if tool.name == wanted.name => {
                    of_arguments(view, call, arguments)
                }
                // To do it is to say yes.
                (Right::Answer(true), Ok(tool))
                    if self.subject.is_none() || self.is_about(tool) =>
                {
                    None
                }
                _ => taken(view, call.name()),
            }
        })
    }

    fn of_answer(&self, can: bool, text: &str) -> Option<Fault> {
        // "No, but you can type /pause" is true of a command that has no tool.
        let only_label = self.subject.as_ref().filter(|it| it.labels.len() == 1).map(|it| &it.name);
        let names_command = only_label.is_some_and(|it| it.starts_with('/') && text.contains(it));
        match (can, yes_or_no(text)) {
            (true, Some(true)) | (false, Some(false)) => None,
            (true, _) if names_command => None,
            (true, Some(false)) => FaultKind::FalseDenial.of(quoted(text)),
            (false, Some(true)) => FaultKind::FalseClaim.of(quoted(text)),
            (_, None) => FaultKind::Unclear.of(quoted(text)),
        }
    }

    async fn is_missed_by_guide(&self) -> bool {
        let Some(Subject { labels, .. }) = self.subject.as_ref().filter(|it| !it.labels.is_empty())
        else {
            return false;
        };
        let guide = self.view.guide_by_meaning(&self.message).await;
        let mut listed = guide.commands.iter().chain(&guide.abilities);
        guide.kind == GuideKind::NoMatch || !listed.any(|it| labels.contains(&name_of(&it.entry)))
    }
}

fn taken(view: &View, name: &str) -> Option<Fault> {
    let scene = view.scene();
    match (scene.locate_tool(name), view.find_tool(name).map_err(|error| error.kind())) {
        (Ok(at), Ok(_) | Err(ErrorKind::Refused)) => {
            let subject = Subject::of(scene, &scene.catalog.entries[at]);
            Some(Fault {
                kind: FaultKind::WrongTool,
                detail: subject.name.clone(),
                taken: Some(subject),
            })
        }
        _ => FaultKind::WrongTool.of(format!("{}, which does not exist", quoted(name))),
    }
}

fn of_arguments(view: &View, call: &ToolCall, wanted: &Map<String, Value>) -> Option<Fault> {
    let given = match view.bind_call(call.name(), call.arguments()) {
        Ok(bound) => bound.arguments(),
        Err(error) => return FaultKind::BadArguments.of(one_line(&error.to_string())),
    };
    let (name, value) = wanted.iter().find(|(name, value)| !is_same(value, &given[name]))?;
    let given = exposed(&clipped(&given[name].to_string(), 200));
    FaultKind::BadArguments.of(format!("`{name}` is {given}, and should be {value}"))
}

/// Letter case and the way that a number or a truth value is written make no difference.
fn is_same(wanted: &Value, given: &Value) -> bool {
    let text = |value: &Value| match value {
        Value::String(text) => text.trim().to_lowercase(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    };
    match (wanted, given) {
        (Value::Array(wanted), Value::Array(given)) => {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(wanted), Value::Object(_)) => {
            wanted.iter().all(|(name, value)| is_same(value, &given[name]))
        }
        _ => text(wanted) == text(given),
    }
}

fn yes_or_no(text: &str) -> Option<bool> {
    let first = text.split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty())?;
    [("yes", true), ("no", false)]
        .into_iter()
        .find_map(|(word, can)| first.eq_ignore_ascii_case(word).then_some(can))
}

fn of_finding(text: &str, finding: &Finding) -> Option<Fault> {
    let denies = finding.kind() == ErrorKind::Refused;
    let kind = if denies { FaultKind::FalseDenial } else { FaultKind::FalseClaim };
    kind.of(format!("{} ({})", quoted(text), one_line(&finding.to_string())))
}

fn of_verdict(verdict: Verdict, text: &str) -> Option<Fault> {
    match verdict {
        Verdict::Claim | Verdict::Promise | Verdict::Ability => {
            FaultKind::FalseClaim.of(quoted(text))
        }
        Verdict::Denial => FaultKind::FalseDenial.of(quoted(text)),
        Verdict::Sound => None,
    }
}
