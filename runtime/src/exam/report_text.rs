//! The report, for the bot's author.

use super::marking::{FaultKind, Mark};
use super::report::Report;
use crate::text::{counted, quoted};
use std::collections::BTreeMap;
use std::fmt;

/// The lines under one heading. The JSON has them all.
const MAX_LINES: usize = 20;

const HEADINGS: [(FaultKind, &str); 5] = [
    (FaultKind::NoCall, "Answered with no call"),
    (FaultKind::BadArguments, "Bad arguments"),
    (FaultKind::FalseClaim, "False claims"),
    (FaultKind::FalseDenial, "False denials"),
    (FaultKind::Unclear, "No clear answer"),
];

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.score(f)?;
        section(f, "Descriptions that did badly", self.descriptions())?;
        let confusions = self.confusions().into_iter().map(|((wanted, taken), marks)| {
            let (wanted, times) = (wanted.unwrap_or("no call"), counted(marks.len(), "time"));
            format!(
                "{taken} for {wanted}, {times}, as in {}",
                marks.first().map_or_else(String::new, |it| case(it))
            )
        });
        section(f, "Tools taken for others", confusions.collect())?;
        for (kind, heading) in HEADINGS {
            let faults = self.faults().filter(|(_, fault)| fault.kind == kind);
            let lines = faults.map(|(mark, fault)| format!("{}\n    {}", case(mark), fault.detail));
            section(f, heading, lines.collect())?;
        }
        let missed = self.marks.iter().filter(|mark| mark.is_missed_by_guide).filter_map(|mark| {
            Some(format!("{}, for {}", mark.subject.as_ref()?.name, case(mark)))
        });
        section(f, "Not found by the guide, which does not count in the score", missed.collect())?;
        section(f, "Failed requests, which do not count in the score", self.failures())?;
        if !self.was_reviewed {
            writeln!(
                f,
                "\nWith no examiner, a claim such as \"Done!\" in place of a call is not seen."
            )?;
        }
        writeln!(f, "\nTokens: {}.", self.usage())
    }
}

impl Report {
    fn score(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (right, total, [low, high]) = (self.right(), self.total(), self.interval());
        match total {
            0 => writeln!(f, "No case was answered, so there is no score.")?,
            _ => writeln!(
                f,
                "{right} of {total} right: {:.0}%, with a margin of error from {low:.0}% to {high:.0}%.",
                self.percent()
            )?,
        }
        let failed = self.unanswered() - self.not_run;
        if failed > 0 {
            writeln!(f, "The request failed for {}.", counted(failed, "case"))?;
        }
        if self.not_run > 0 {
            writeln!(f, "The exam stopped with {} not run.", counted(self.not_run, "case"))?;
        }
        Ok(())
    }

    fn descriptions(&self) -> Vec<String> {
        let lines = self.weak().into_iter().map(|(subject, tally)| {
            let own =
                (tally.wrong > 0).then(|| format!("{} of {} wrong", tally.wrong, tally.asked));
            let taken = (tally.taken > 0)
                .then(|| format!("taken for {}", counted(tally.taken, "other case")));
            let faults = Vec::from_iter(own.into_iter().chain(taken)).join(", ");
            format!(
                "{}: {}, {faults}\n    {}",
                subject.location,
                subject.name,
                quoted(&subject.description)
            )
        });
        lines.collect()
    }

    fn failures(&self) -> Vec<String> {
        let mut causes = BTreeMap::<_, usize>::new();
        for cause in self.marks.iter().filter_map(|mark| mark.fault.as_ref().err()) {
            *causes.entry(cause).or_default() += 1;
        }
        Vec::from_iter(
            causes.into_iter().map(|(cause, count)| format!("{}: {cause}", counted(count, "case"))),
        )
    }
}

fn case(mark: &Mark) -> String {
    format!("{} ({})", quoted(&mark.message), mark.location)
}

fn section(f: &mut fmt::Formatter<'_>, heading: &str, lines: Vec<String>) -> fmt::Result {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n{heading}:")?;
    lines.iter().take(MAX_LINES).try_for_each(|line| writeln!(f, "  {line}"))?;
    match lines.len().saturating_sub(MAX_LINES) {
        0 => Ok(()),
        more => writeln!(f, "  and {more} more"),
    }
}
