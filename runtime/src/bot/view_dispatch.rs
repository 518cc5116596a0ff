//! What a view does: tool calls, typed commands and attachments.

use super::view::View;
use crate::base::attachment::Attachment;
use crate::base::context::Values;
use crate::base::error::{Error, ErrorKind};
use crate::base::reply::{Part, Reply};
use crate::dispatch::bind::bind;
use crate::dispatch::execute::execute;
use crate::dispatch::{files, json, typed};
use crate::entry::Entry;
use crate::entry::call::{Arguments, Call};
use std::any::TypeId;
use std::sync::OnceLock;

impl View {
    /// Runs a model's tool call. `arguments` is the JSON text that the model wrote, 4 MiB at most.
    ///
    /// Slips with one meaning are mended: `"5"` for 5, `"false"`, a choice in another letter case,
    /// JSON text for a list or object, `null` for an omitted option, and `""` for no arguments. A
    /// string parameter is never reinterpreted.
    ///
    /// ```
    /// /// Add two numbers.
    /// #[selfknow::tool]
    /// fn add(
    ///     /// The first number.
    ///     a: i32,
    ///     /// The second number.
    ///     b: i32,
    /// ) -> String {
    ///     (i64::from(a) + i64::from(b)).to_string()
    /// }
    ///
    /// # pollster::block_on(async {
    /// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
    /// let view = bot.view(&selfknow::Caller::in_dm("ada"));
    /// assert_eq!(view.call("add", r#"{"a": 2, "b": "3"}"#).await?.text(), "5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub async fn call(&self, tool: &str, arguments: &str) -> Result<Reply, Error> {
        traced("call", async {
            let entry = self.scene().find_tool(tool)?;
            self.invoke(entry, json::read(entry, arguments)?).await
        })
        .await
    }

    /// Runs a command that a person typed, such as `/play blue train next:true`.
    ///
    /// Arguments go by position or as `name:value`. Quotes hold words together, and the last text
    /// parameter takes the rest of the line. Text that is no command gives
    /// [`ErrorKind::NotACommand`].
    pub async fn run(&self, text: &str) -> Result<Reply, Error> {
        self.run_with(text, Vec::new()).await
    }

    /// The same, with the message's files, which fill the command's file parameters in order.
    pub async fn run_with(&self, text: &str, files: Vec<Attachment>) -> Result<Reply, Error> {
        traced("run", async {
            let (entry, rest) = self.scene().find_command(text)?;
            self.invoke(entry, typed::read(entry, rest, files)?).await
        })
        .await
    }

    /// Opens an attachment, as parts for the model. A file that is unsupported, too large or
    /// broken gives a note with its name and the reason, so the model never has to guess.
    ///
    /// A kind is chosen by MIME type, or by extension when the type is absent or generic.
    pub async fn open(&self, file: Attachment) -> Vec<Part> {
        self.try_open(file).await.unwrap_or_else(|note| vec![Part::Text(format!("[{note}]"))])
    }

    /// The same, with the note as an error.
    pub async fn try_open(&self, file: Attachment) -> Result<Vec<Part>, Error> {
        match traced("open", self.read(&file)).await {
            Ok(reply) => Ok(files::framed(&file, reply)),
            Err(error) => Err(files::about_file(&file, &error)),
        }
    }

    /// Whether a file would be opened, from its name, type and size alone. Ask before downloading.
    pub fn would_open(&self, file: &Attachment) -> bool {
        self.scene().find_kind(file).is_ok()
    }

    /// Runs an entry that the scene has admitted.
    pub(crate) fn invoke(
        &self,
        entry: &Entry,
        arguments: Arguments,
    ) -> impl Future<Output = Result<Reply, Error>> {
        let mut call = self.prepare(entry, arguments);
        async move {
            record_entry(entry);
            bind(entry, &mut call.arguments)?;
            execute(entry, &mut call, &self.snapshot.blueprint.offload).await
        }
    }

    /// Checks the conditions of an admitted entry that has no handler, and gives the refusal or
    /// `HandledElsewhere`. Its arguments are the host's to read, and may be more than it describes.
    pub(crate) async fn refer(&self, entry: &Entry) -> Result<Reply, Error> {
        record_entry(entry);
        let mut call = self.prepare(entry, Arguments::empty(&entry.signature));
        execute(entry, &mut call, &self.snapshot.blueprint.offload).await
    }

    async fn read(&self, file: &Attachment) -> Result<Reply, Error> {
        let kind = self.scene().find_kind(file)?;
        record_entry(kind);
        if kind.handler.is_some() && !file.is_downloaded() {
            return Err(Error::invalid("it was not downloaded."));
        }
        let limits =
            self.snapshot.settings.kinds.get(&kind.name).into_iter().flat_map(|kind| &kind.limits);
        let mut call = self.prepare(
            kind,
            Arguments { slots: limits.cloned().map(Some).collect(), ..Arguments::default() },
        );
        call.lent.insert(file.clone());
        match execute(kind, &mut call, &self.snapshot.blueprint.offload).await {
            Err(error) if error.kind() == ErrorKind::HandledElsewhere => {
                Ok(Reply::default().with_part(Part::File(file.clone())))
            }
            outcome => outcome,
        }
    }

    #[inline]
    fn prepare(&self, entry: &Entry, arguments: Arguments) -> Call {
        let mut lent = Values::default();
        if entry
            .needs
            .is_none_or(|needs| needs.iter().any(|need| need().is_met_by(TypeId::of::<Self>())))
        {
            lent.insert(self.clone());
        }
        Call {
            context: self.context.clone(),
            signature: entry.signature.clone(),
            arguments,
            lent,
            fault: OnceLock::new(),
        }
    }
}

/// Runs a dispatch in a span. Arguments and replies are people's words, so they are not recorded.
#[cfg(feature = "tracing")]
pub(crate) async fn traced<T>(
    action: &'static str,
    dispatch: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    use tracing::field::{Empty, debug};
    let span =
        tracing::info_span!(target: "selfknow", "dispatch", action, entry = Empty, error = Empty);
    let outcome = tracing::Instrument::instrument(dispatch, span.clone()).await;
    if let Err(error) = &outcome {
        span.record("error", debug(error.kind()));
    }
    outcome
}

#[cfg(not(feature = "tracing"))]
pub(crate) fn traced<F>(_: &'static str, dispatch: F) -> F {
    dispatch
}

fn record_entry(_entry: &Entry) {
    #[cfg(feature = "tracing")]
    tracing::Span::current().record("entry", _entry.name());
}
