//! The `exam` subcommand.

use super::{Outcome, diagnose, print};
use crate::exam::{Cases, Exam, MAX_STEPS, Report};
use crate::text::counted;
use crate::{Endpoint, Fallback, Progress, Provider, View};
use futures_util::FutureExt;
use std::fs::OpenOptions;
use std::io::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The subcommand's own name. `exam` is an alias, as only an alias can be taken back.
pub(super) const NAME: &str = "examine";
pub(super) const ALIAS: &str = "exam";

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(clap::Args, Clone, Debug)]
#[group(id = "ExamFlags")]
pub(super) struct Flags {
    /// The model's address, up to and including its version, as in https://HOST/v1
    #[arg(long)]
    url: String,
    /// The model's name
    #[arg(long, value_name = "NAME")]
    model: String,
    /// The API that it speaks
    #[arg(long, default_value = "openai", ignore_case = true)]
    provider: Api,
    /// The API key [default: OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, by provider]
    #[arg(long)]
    key: Option<String>,
    /// Run the cases in this file of JSON Lines, and write none
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "each"])]
    cases: Option<PathBuf>,
    /// Keep the cases that are written in this new file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How many requests to write for each tool [default: 3]
    #[arg(long, value_name = "N")]
    each: Option<NonZeroUsize>,
    /// A model at the same address that writes the cases, and reads replies for false claims
    #[arg(long, value_name = "NAME")]
    examiner: Option<String>,
    /// What stands before the About block [default: the persona of the bot's chat]
    #[arg(long, value_name = "TEXT")]
    persona: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 if the score is below this
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    at_least: Option<f64>,
    /// How many requests to make at once [default: 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How long to wait for each response
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    timeout: NonZeroU32,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Api {
    /// OpenAI Chat Completions, which most servers speak
    Openai,
    /// OpenAI Responses
    OpenaiResponses,
    /// Anthropic Messages
    Anthropic,
    /// Gemini generateContent
    Gemini,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("give a number from 0 to 100")
}

impl Flags {
    pub(super) async fn run(&self, view: View) -> Outcome {
        let flags = self.clone();
        crate::adapters::tokio_runtime::spawn(async move { flags.hold(&view).await })?.await?
    }

    async fn hold(&self, view: &View) -> Outcome {
        let interruption = tokio::signal::ctrl_c().then(async |heard| match heard {
            Ok(()) => {}
            Err(_) => std::future::pending().await,
        });
        let exam = self.exam()?.until(interruption);
        let cases = match &self.cases {
            Some(file) => Cases::read(file)?,
            None => self.write(&exam, view).await?,
        };
        let (count, each) = (cases.count(), MAX_STEPS + usize::from(self.examiner.is_some()));
        cases.check(view)?;
        diagnose(&format!(
            "Running {}, in {count} to {} requests. No handler runs.",
            counted(count, "case"),
            count * each
        ));
        let report = exam.run(view, &cases).await?;
        let text = if self.json { format!("{:#}", report.to_json()) } else { report.to_string() };
        let Some(shortfall) = self.shortfall(&report) else { return Ok(text) };
        // The exit code says more than a closed pipe would.
        let _ = print(std::io::stdout(), &text);
        Err(shortfall.into())
    }

    fn exam(&self) -> Result<Exam, Failure> {
        let mut models = Fallback::from(self.endpoint(&self.model)?);
        if let Some(persona) = self.persona.clone() {
            models = models.with_turn(move |turn| turn.with_persona(&persona));
        }
        let mut exam = Exam::new(models).with_progress(Progress::on_terminal());
        if let Some(name) = &self.examiner {
            exam = exam.with_examiner(self.endpoint(name)?);
        }
        if let Some(jobs) = self.jobs {
            exam = exam.with_jobs(jobs.get());
        }
        if let Some(each) = self.each {
            exam = exam.with_requests_each(each.get());
        }
        Ok(exam)
    }

    fn endpoint(&self, model: &str) -> Result<Endpoint, Failure> {
        let (provider, variable) = match self.provider {
            Api::Openai => (Provider::OpenAiChat, "OPENAI_API_KEY"),
            Api::OpenaiResponses => (Provider::OpenAiResponses, "OPENAI_API_KEY"),
            Api::Anthropic => (Provider::Anthropic, "ANTHROPIC_API_KEY"),
            Api::Gemini => (Provider::Gemini, "GEMINI_API_KEY"),
        };
        let key = self.key.clone().or_else(|| std::env::var(variable).ok());
        let endpoint = Endpoint::new(provider, &self.url, model)
            .with_key(key.unwrap_or_default())
            .with_timeout(Duration::from_secs(self.timeout.get().into()));
        endpoint.check()?;
        Ok(endpoint)
    }

    async fn write(&self, exam: &Exam, view: &View) -> Result<Cases, Failure> {
        // Opened first, so that no request is paid for in vain.
        let file = self
            .save
            .as_deref()
            .map(|path| Ok::<_, String>((path, blank_file(path)?)))
            .transpose()?;
        diagnose(&format!(
            "Writing cases, in {}.",
            counted(exam.requests_to_write(view), "request")
        ));
        let cases =
            exam.write(view).await.map_err(|error| format!("no case could be written: {error}"))?;
        cases.gaps().iter().for_each(|gap| diagnose(&format!("warning: no case for {gap}")));
        let Some((path, mut file)) = file else { return Ok(cases) };
        let name = path.display().to_string();
        file.write_all(cases.to_string().as_bytes()).map_err(|error| format!("{name}: {error}"))?;
        diagnose(&format!("Saved {} in {name}.", counted(cases.count(), "case")));
        Ok(cases.in_file(name))
    }

    fn shortfall(&self, report: &Report) -> Option<String> {
        let (score, unanswered) = (report.percent(), counted(report.unanswered(), "case"));
        match self.at_least {
            _ if report.total() == 0 => Some("no case was answered".to_owned()),
            _ if report.not_run > 0 => Some("the exam was interrupted".to_owned()),
            Some(least) if score < least => {
                Some(format!("the score of {score:.1}% is below {least}%"))
            }
            Some(least) if !report.reaches(least) => {
                Some(format!("with {unanswered} unanswered, the score may be below {least}%"))
            }
            _ => None,
        }
    }
}

/// Cases that someone has mended are never written over.
fn blank_file(path: &Path) -> Result<std::fs::File, String> {
    let failed = |error| format!("{}: {error}", path.display());
    let file = OpenOptions::new().append(true).create(true).open(path).map_err(failed)?;
    match file.metadata().map_err(failed)?.len() {
        0 => Ok(file),
        _ => Err(format!(
            "{} is not empty; run it with `--cases`, or save to another file",
            path.display()
        )),
    }
}
