//! The report, for programs.

use super::marking::{FaultKind, Mark};
use super::report::Report;
use serde_json::{Value, json};

impl Report {
    /// The same as JSON, with `right` and `total` at its top level, and every case that ran.
    pub fn to_json(&self) -> Value {
        let ([low, high], usage) = (self.interval(), self.usage());
        let tenths = |percent: f64| (self.total() > 0).then(|| (percent * 10.0).round() / 10.0);
        let descriptions = self.weak().into_iter().map(|(subject, tally)| {
            json!({
                "name": subject.name, "file": subject.location.file, "line": subject.location.line,
                "cases": tally.asked, "wrong": tally.wrong, "taken_for_others": tally.taken,
            })
        });
        let confusions = self.confusions().into_iter().map(|((wanted, taken), marks)| {
            json!({ "wanted": wanted, "taken": taken, "times": marks.len() })
        });
        json!({
            "right": self.right(),
            "total": self.total(),
            "failed": self.unanswered() - self.not_run,
            "not_run": self.not_run,
            "percent": tenths(self.percent()),
            "interval": [tenths(low), tenths(high)],
            "descriptions": Vec::from_iter(descriptions),
            "confusions": Vec::from_iter(confusions),
            "cases": Vec::from_iter(self.marks.iter().map(case)),
            "usage": {
                "input": usage.input, "cached": usage.cached,
                "output": usage.output, "reasoning": usage.reasoning,
            },
        })
    }
}

fn case(mark: &Mark) -> Value {
    let (result, detail) = match &mark.fault {
        Ok(None) => ("right", None),
        Ok(Some(fault)) => (name(fault.kind), Some(&fault.detail)),
        Err(cause) => ("failed", Some(cause)),
    };
    json!({
        "line": mark.location.line,
        "message": mark.message,
        "about": mark.subject.as_ref().map(|subject| &subject.name),
        "result": result,
        "detail": detail,
        "missed_by_guide": mark.is_missed_by_guide,
    })
}

fn name(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::WrongTool => "wrong_tool",
        FaultKind::NoCall => "no_call",
        FaultKind::BadArguments => "bad_arguments",
        FaultKind::FalseClaim => "false_claim",
        FaultKind::FalseDenial => "false_denial",
        FaultKind::Unclear => "unclear",
    }
}
