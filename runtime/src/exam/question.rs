//! A case, held to the bot that it is for.

use super::case::{Case, Cases};
use super::subject::Subject;
use crate::bot::view::View;
use crate::dispatch::{bind::check_given, json};
use crate::entry::{Entry, EntryKind};
use crate::text::{one_line, quoted, suggestion};
use crate::value::problem::{Code, Location, Problems};
use serde_json::{Map, Value};
use std::sync::Arc;

pub(super) struct Question {
    /// As the case's caller meets the bot.
    pub(super) view: View,
    pub(super) message: String,
    pub(super) location: Location,
    pub(super) right: Right,
    pub(super) subject: Option<Subject>,
}

pub(super) enum Right {
    Call(Arc<Entry>, Map<String, Value>),
    NoCall,
    Answer(bool),
}

impl Cases {
    /// Fails, naming each line, if a case no longer fits the bot, as when its tool was renamed. It
    /// needs no model.
    pub fn check(&self, view: &View) -> Result<(), Problems> {
        questions(view, self).map(drop)
    }
}

pub(super) fn questions(view: &View, cases: &Cases) -> Result<Vec<Question>, Problems> {
    let (mut questions, mut problems) = (Vec::new(), Vec::new());
    for case in &cases.all {
        let location = cases.location(case.line);
        match question(view, case, location.clone()) {
            Ok(question) => questions.push(question),
            Err(fault) => problems.push(location.problem(Code::ExamCase, fault)),
        }
    }
    Problems::check(problems).map(|()| questions)
}

fn question(view: &View, case: &Case, location: Location) -> Result<Question, String> {
    let usual = view.caller();
    let caller = case.caller.as_ref().map_or(Ok(usual.clone()), |who| who.instead_of(usual))?;
    let view = view.for_caller(match &case.locale {
        Some(locale) => caller.with_locale(locale),
        None => caller,
    });
    let right = match (&case.tool, case.can) {
        (Some(Some(tool)), _) => call(&view, tool.trim(), case.arguments.clone())?,
        (_, Some(can)) => Right::Answer(can),
        _ => Right::NoCall,
    };
    let subject = match (&case.about, &right) {
        (Some(name), _) => Some(Subject::named(view.scene(), name.trim())?),
        (None, Right::Call(tool, _)) => Some(Subject::of(view.scene(), tool)),
        (None, _) => None,
    };
    Ok(Question { message: case.message.clone(), location, right, subject, view })
}

fn call(view: &View, name: &str, arguments: Option<Map<String, Value>>) -> Result<Right, String> {
    let mut tools = view.scene().entries(EntryKind::Tool);
    let names = tools.clone().map(|(tool, _)| tool.name());
    let Some((tool, status)) = tools.find(|(tool, _)| tool.name == name) else {
        let mend = suggestion(name, names);
        let mend = mend.as_deref().unwrap_or("name one, or write null for no call");
        return Err(format!("the bot has no tool {}; {mend}", quoted(name)));
    };
    if !status.is_available() {
        let reason = status.refusal().unwrap_or("it is hidden");
        return Err(format!(
            "the model is not offered `{name}` for this caller ({reason}); give the line a \
             `caller`, or write null for no call"
        ));
    }
    let arguments = arguments.unwrap_or_default();
    let given = json::read(tool, &Value::from(arguments.clone()).to_string());
    if let Some(key) = arguments.keys().find(|key| !takes(tool, key)) {
        let mend = suggestion(key, tool.params().iter().map(|param| param.name()));
        let mend = mend.as_deref().unwrap_or("leave it out");
        return Err(format!("`{name}` has no parameter {}; {mend}", quoted(key)));
    }
    given.and_then(|it| check_given(tool, it)).map_err(|error| one_line(&error.to_string()))?;
    Ok(Right::Call(tool.clone(), arguments))
}

fn takes(tool: &Entry, key: &str) -> bool {
    tool.signature.position(key).is_some() || tool.signature.whole().is_some()
}
