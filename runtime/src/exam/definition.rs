//! Writes and runs cases, a few at a time.

use super::case::{Case, Cases};
use super::marking::turn;
use super::question::questions;
use super::report::Report;
use super::writing::{Task, tasks};
use crate::bot::view::View;
use crate::entry::call::BoxFuture;
use crate::model::fallback::Fallback;
use crate::text::one_line;
use crate::value::error::Error;
use crate::value::problem::Problems;
use crate::value::progress::Progress;
use futures_util::future::{FutureExt, Shared};
use futures_util::stream::{self, StreamExt};
use std::fmt;
use std::pin::pin;

const DEFAULT_JOBS: usize = 4;
const DEFAULT_REQUESTS_EACH: usize = 3;

/// If this many fail before one succeeds, the address or the key is wrong, and the rest would too.
const HOPELESS: usize = 8;

/// Puts members' messages to a model, with the bot's real prompt and tools, and marks what it does.
///
/// No handler, middleware, observer or async check runs, and no cooldown or allowance is spent. If the bot has
/// a [chat](crate::Builder::chat), each turn gets its persona and its options.
///
/// ```no_run
/// use selfknow::exam::Exam;
/// use selfknow::{Endpoint, Provider, View};
///
/// async fn examine(view: &View) -> Result<(), Box<dyn std::error::Error>> {
///     let exam = Exam::new(Endpoint::new(Provider::OpenAiChat, "http://localhost:8080/v1", "local"));
///     let cases = exam.write(view).await?;
///     std::fs::write("exam.jsonl", cases.to_string())?;
///     println!("{}", exam.run(view, &cases).await?);
///     Ok(())
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Exam {
    models: Fallback,
    examiner: Option<Fallback>,
    jobs: usize,
    requests_each: usize,
    progress: Progress,
    interruption: Shared<BoxFuture<()>>,
}

impl Exam {
    /// An exam for this model, which is the one that the bot talks through.
    pub fn new(model: impl Into<Fallback>) -> Self {
        Self {
            models: model.into(),
            examiner: None,
            jobs: DEFAULT_JOBS,
            requests_each: DEFAULT_REQUESTS_EACH,
            progress: Progress::default(),
            interruption: std::future::pending().boxed().shared(),
        }
    }

    /// Has another model write the cases. It also [reviews](crate::Turn::with_review) each reply that
    /// makes no call, in one more request, for claims such as "Done!". Choose a strong one.
    pub fn with_examiner(self, model: impl Into<Fallback>) -> Self {
        Self { examiner: Some(model.into()), ..self }
    }

    /// Sets how many requests are under way at once. The default is 4.
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Sets how many requests are written for each tool. The default is 3.
    pub fn with_requests_each(self, count: usize) -> Self {
        Self { requests_each: count.max(1), ..self }
    }

    /// Says how far it has come, as to [`Progress::on_terminal`].
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Stops once `interruption` is ready, and gives what it has by then.
    pub fn until(self, interruption: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { interruption: interruption.boxed().shared(), ..self }
    }

    /// Has the model write cases for the bot as this caller meets it. It fails if none could be written.
    pub async fn write(&self, view: &View) -> Result<Cases, Error> {
        let (tasks, writer) = (self.tasks(view), self.examiner.as_ref());
        let work = Vec::from_iter(tasks.iter().map(|it| it.write(writer.unwrap_or(&self.models))));
        let written = self.side_by_side(work, |(cases, _)| cases.is_ok(), "Writing cases").await;
        let (mut cases, mut cause) = (Cases::default(), None);
        for (task, outcome) in tasks.iter().zip(written) {
            let Some((written, usage)) = outcome else {
                cases.gaps.push(format!("{}: The writing stopped before this.", task.name()));
                continue;
            };
            cases.usage += usage;
            match written {
                Ok(written) => cases.all.extend(written),
                Err(error) => {
                    cases.gaps.push(one_line(&format!("{}: {error}", task.name())));
                    cause.get_or_insert(error);
                }
            }
        }
        (1..).zip(&mut cases.all).for_each(|(line, case): (u32, &mut Case)| case.line = line);
        match cases.all.is_empty() {
            true => Err(cause.unwrap_or_else(|| Error::failed("No case was written in time."))),
            false => Ok(cases),
        }
    }

    /// Runs each case as a turn. It fails, before any request, if a case does not fit the bot. A
    /// request that fails is in the report, and is neither right nor wrong.
    pub async fn run(&self, view: &View, cases: &Cases) -> Result<Report, Problems> {
        let reviewer = self.examiner.as_ref();
        let questions = questions(view, cases)?.into_iter();
        let work = Vec::from_iter(questions.map(|it| it.mark(&self.models, reviewer)));
        let marks = self.side_by_side(work, |mark| mark.fault.is_ok(), "Running cases").await;
        Ok(Report::new(marks, cases, reviewer.is_some()))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn requests_to_write(&self, view: &View) -> usize {
        self.tasks(view).len()
    }

    /// What the bot can take in depends on the model.
    fn tasks(&self, view: &View) -> Vec<Task> {
        tasks(turn(view, &self.models).view(), self.requests_each)
    }

    /// The outcomes in the order of the work, with `None` for what was not finished.
    async fn side_by_side<T>(
        &self,
        work: Vec<impl Future<Output = T>>,
        succeeded: fn(&T) -> bool,
        label: &str,
    ) -> Vec<Option<T>> {
        let total = work.len() as u64;
        let mut outcomes = Vec::from_iter(work.iter().map(|_| None));
        let numbered =
            Vec::from_iter(work.into_iter().enumerate().map(|(at, it)| it.map(move |it| (at, it))));
        let running = stream::iter(numbered).buffer_unordered(self.jobs);
        let mut running = pin!(running.take_until(self.interruption.clone()));
        let (mut done, mut has_succeeded) = (0, false);
        self.progress.report(0, Some(total), label);
        while (has_succeeded || done < HOPELESS)
            && let Some((at, outcome)) = running.next().await
        {
            has_succeeded |= succeeded(&outcome);
            (outcomes[at], done) = (Some(outcome), done + 1);
            self.progress.report(done as u64, Some(total), label);
        }
        if (done as u64) < total {
            self.progress.report(total, Some(total), label);
        }
        outcomes
    }
}

impl fmt::Debug for Exam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exam").field("models", &self.models).finish_non_exhaustive()
    }
}
