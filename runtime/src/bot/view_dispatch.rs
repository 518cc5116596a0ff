//! What a view does: tool calls, typed commands and attachments.

use super::view::View;
use super::view_guards::Consent;
use crate::dispatch::bind::bind;
use crate::dispatch::execute::{execute, meet_conditions};
use crate::dispatch::observe::Watch;
use crate::dispatch::{files, json, typed};
use crate::entry::call::{Arguments, Call};
use crate::entry::{Entry, EntryKind};
use crate::value::attachment::Attachment;
use crate::value::context::Values;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::{Part, Reply};
use std::any::TypeId;
use std::fmt::Display;
use std::future::ready;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

impl View {
    /// Runs a model's tool call. `arguments` is the JSON text that the model wrote, 4 MiB at most.
    ///
    /// Slips with one meaning are mended: `"5"` for 5, `"false"`, a choice in another letter case,
    /// JSON text for a list or object, `null` for an omitted option, and `""` for no arguments. A
    /// string parameter is never reinterpreted.
    ///
    /// `functions.` or `default_api.` before the name is ignored. For an option, `""` means that it
    /// was left out, unless that is a valid value. The JSON may nest 32 levels.
    ///
    /// A `#[serde(alias)]` on a field or a variant is accepted, under the bounds of what it stands
    /// for. The exceptions are the places that serde hides: anything in an untagged enum, and a
    /// variant's alias inside an internally tagged enum or a `#[serde(flatten)]` field. There the
    /// model is told the proper name.
    ///
    /// A call to a `destructive` tool [waits for approval](Error::confirmation), and any call is
    /// stopped at its [time limit](crate::Builder::call_time).
    ///
    /// A handler's panic becomes an error, and its message goes to the panic hook alone. With
    /// `panic = "abort"` there is nothing to catch.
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
    pub fn call(&self, tool: &str, arguments: &str) -> impl Future<Output = Result<Reply, Error>> {
        self.call_with(tool, arguments, Consent::ToAsk)
    }

    /// It has as few futures within futures as it can, since each is copied on the way in.
    pub(crate) fn call_with(
        &self,
        tool: &str,
        arguments: &str,
        consent: Consent,
    ) -> impl Future<Output = Result<Reply, Error>> {
        traced("call", async move {
            let mut watch = self.watch(EntryKind::Tool, tool);
            let outcome = 'run: {
                let found = self.scene().locate_tool(tool);
                let entry = match found.and_then(|at| self.admit(at, &mut watch)) {
                    Ok(entry) => entry,
                    Err(refusal) => break 'run Err(refusal),
                };
                let mut call = self.prepare(entry, Arguments::empty(&entry.signature));
                let read = json::read_into(entry, arguments, &mut call.arguments);
                if let Err(fault) = read.and_then(|()| bind(entry, &mut call.arguments)) {
                    break 'run Err(fault);
                }
                watch.bound(&call);
                // The rest is boxed, so that a call which needs none of it does not carry its state.
                if !entry.is_plain() {
                    break 'run Box::pin(self.run_checked(entry, consent, call)).await;
                }
                let mut running = execute(entry, &mut call, &self.snapshot.blueprint.offload);
                match running.poll_once().await {
                    Poll::Ready(outcome) => outcome,
                    Poll::Pending => Box::pin(self.in_time(entry, running.once_woken())).await,
                }
            };
            watch.report(&outcome);
            outcome
        })
    }

    /// The call as its handler would get it. Nothing runs, and no observer hears of it.
    #[cfg(feature = "endpoint")]
    pub(crate) fn bind_call(&self, tool: &str, arguments: &str) -> Result<Call, Error> {
        let entry = self.find_tool(tool)?;
        let mut arguments = json::read(entry, arguments)?;
        bind(entry, &mut arguments)?;
        Ok(self.prepare(entry, arguments))
    }

    /// Runs a command that a person typed, such as `/play blue train next:true`.
    ///
    /// Arguments go by position or as `name:value`. Quotes hold words together, and the last text
    /// parameter takes the rest of the line. Text that is no command gives
    /// [`ErrorKind::NotACommand`].
    ///
    /// Another text parameter takes the rest if it is marked `#[rest]`. It gets the text as it was
    /// typed, less the white space at its ends. A `#[parse]` parameter takes one word, or the rest
    /// of the line if it comes last and no other parameter is text.
    ///
    /// | Typed | Gives |
    /// |---|---|
    /// | `/play blue train next:yes` | A named argument stands before or after the text, and never inside it |
    /// | `/play what comes next: yes` | Prose. Once the text has begun, a name with a space after its colon is part of it |
    /// | `/eval get({ timeout:5 })` | Prose. Nothing in brackets, inline code or a code block is a name |
    /// | `/order bean seeds 5` | Required parameters after the text take the last words. Optional ones need their name, or quotes around the text |
    /// | `/play "blue train" true` | Quotes hold words together; so do `“”`, `‘’`, `«»` and `「」`. If the words after them fit no parameter, the quotes are part of the text |
    /// | `/search rust book` | An optional number, truth value, choice or parsed type is passed over if the word is not one, and a later parameter takes it. One that has a `#[default]` is never passed over |
    /// | `/ban <@42>`, `/ban @name` | A `User`, `Channel` or `Role`. Typed text is not looked up, so the ID is what was written. A mention of another sort is refused |
    ///
    /// Names are read in any letter case and in full-width letters, and numbers in the digits of
    /// any script. The arguments may have 64 KiB.
    pub async fn run(&self, text: &str) -> Result<Reply, Error> {
        self.run_with(text, Vec::new()).await
    }

    /// The same, with the message's files, which fill the command's file parameters in order.
    pub async fn run_with(&self, text: &str, files: Vec<Attachment>) -> Result<Reply, Error> {
        self.run_typed(text, files, |file| ready(Ok(file))).await
    }

    /// The same, for [files that are not here yet](Attachment::remote). `download` is called for
    /// those that the command takes, once the caller and the arguments have passed every check,
    /// and never for one over `attachments.max_download_bytes`.
    ///
    /// ```
    /// use selfknow::{Attachment, Bot, Caller};
    ///
    /// /// Count the bytes in a file.
    /// #[selfknow::command]
    /// fn size(
    ///     /// The one to measure.
    ///     file: Attachment,
    /// ) -> String {
    ///     file.bytes().len().to_string()
    /// }
    ///
    /// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
    /// let files = vec![Attachment::remote("list.txt", 4, "files/7")];
    /// let download = async |_: Attachment| Ok::<_, std::io::Error>(b"milk".to_vec());
    /// assert_eq!(pollster::block_on(view.run_downloading("/size", files, download))?.text(), "4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub async fn run_downloading<F, E>(
        &self,
        text: &str,
        files: Vec<Attachment>,
        download: impl Fn(Attachment) -> F,
    ) -> Result<Reply, Error>
    where
        F: Future<Output = Result<Vec<u8>, E>>,
        E: Display,
    {
        let limit = self.settings().max_download_bytes;
        self.run_typed(text, files, |file| files::fetch(self.language(), file, limit, &download))
            .await
    }

    async fn run_typed<F: Future<Output = Result<Attachment, Error>>>(
        &self,
        text: &str,
        files: Vec<Attachment>,
        fetch: impl Fn(Attachment) -> F,
    ) -> Result<Reply, Error> {
        let mut watch =
            self.watch(EntryKind::Command, text.split_whitespace().next().unwrap_or_default());
        let outcome = traced("run", async {
            let (at, rest) = self.spoken().locate_command(text)?;
            let entry = self.admit(at, &mut watch)?;
            self.run_command(entry, || typed::read(entry, rest, files), fetch, &mut watch).await
        });
        let outcome = outcome.await;
        watch.report(&outcome);
        outcome
    }

    /// Opens an attachment, as parts for the model. A file that is unsupported, too large or
    /// broken gives a note with its name and the reason, so the model never has to guess.
    ///
    /// A kind is chosen by MIME type, or by extension when the type is absent or generic.
    ///
    /// Failing both, it is chosen by the type that a common extension suggests. If part of a PDF or
    /// a video can be read, the model gets that part and a note.
    pub async fn open(&self, file: Attachment) -> Vec<Part> {
        self.open_fetching(file, &ready).await
    }

    /// The same, with the note as an error.
    #[cfg(feature = "cli")]
    pub(crate) async fn try_open(&self, file: Attachment) -> Result<Vec<Part>, Error> {
        self.try_open_fetching(file, &ready).await
    }

    /// Whether a file would be opened, from its name, type and size alone. Ask before downloading.
    ///
    /// With `open_text`, it is true of a file of no known type, such as `Makefile`, as only its
    /// content can show whether it is text.
    pub fn would_open(&self, file: &Attachment) -> bool {
        self.scene().find_kinds(file).is_ok()
    }

    /// Runs a command that the scene has admitted, however it was sent. Nothing is fetched for a
    /// call that will be refused.
    pub(crate) async fn run_command<F: Future<Output = Result<Attachment, Error>>>(
        &self,
        entry: &Arc<Entry>,
        read: impl FnOnce() -> Result<Arguments, Error>,
        fetch: impl Fn(Attachment) -> F,
        watch: &mut Watch,
    ) -> Result<Reply, Error> {
        // With no handler, the arguments are the host's to read, and may be more than it describes.
        let mut arguments = Arguments::empty(&entry.signature);
        if entry.handler.is_some() {
            arguments = read()?;
            bind(entry, &mut arguments)?;
        }
        let mut call = self.prepare(entry, arguments);
        watch.bound(&call);
        meet_conditions(entry, &self.context).await?;
        let ready = async move {
            for file in &mut call.arguments.files {
                *file = fetch(file.clone()).await?;
            }
            Ok(call)
        };
        match entry.is_plain() {
            true => execute(entry, &mut ready.await?, &self.snapshot.blueprint.offload).await,
            false => Box::pin(self.run_guarded(entry, Consent::ToAsk, ready)).await,
        }
    }

    /// `fetch` gives a file its content, once a kind has agreed to open it.
    pub(crate) async fn open_fetching<F: Future<Output = Attachment>>(
        &self,
        file: Attachment,
        fetch: &impl Fn(Attachment) -> F,
    ) -> Vec<Part> {
        let opened = self.try_open_fetching(file, fetch).await;
        opened.unwrap_or_else(files::unopened)
    }

    pub(crate) async fn try_open_fetching<F: Future<Output = Attachment>>(
        &self,
        file: Attachment,
        fetch: &impl Fn(Attachment) -> F,
    ) -> Result<Vec<Part>, Error> {
        let mut watch = self.watch(EntryKind::Attachment, file.name());
        let outcome = traced("open", async {
            let kind = self.choose_kind(&file).await?;
            watch.found(kind);
            let (mut fetched, mut _turn) = (file.clone(), None);
            let ready = async {
                if kind.memory.is_some() {
                    let offload = &self.snapshot.blueprint.offload;
                    _turn = Some(offload.turn_to_fetch(kind, self.caller()).await?);
                }
                fetched = fetch(file.clone()).await;
                self.prepare_to_read(kind, &fetched)
            };
            let opening = Box::pin(self.run_guarded(kind, Consent::Given, ready));
            match self.in_time(kind, opening).await {
                Err(error) if error.kind() == ErrorKind::HandledElsewhere => {
                    Ok(Reply::default().with_part(Part::File(fetched)))
                }
                Err(error) if error.kind() == ErrorKind::Failed && kind.gives_way => {
                    Box::pin(self.open_as_text(&fetched, kind, &mut watch)).await.ok_or(error)
                }
                outcome => outcome,
            }
        });
        let outcome = outcome.await.map_err(|error| files::about_file(&file, error));
        watch.report(&outcome);
        outcome.map(|reply| files::framed(&file, reply.to_plain()))
    }

    /// A built-in kind has failed on the file. Its name or type may have been wrong.
    async fn open_as_text(
        &self,
        file: &Attachment,
        tried: &Entry,
        watch: &mut Watch,
    ) -> Option<Reply> {
        let scene = self.scene();
        let kind = scene.admit(scene.text_kind()?).ok().filter(|kind| kind.name != tried.name)?;
        meet_conditions(kind, &self.context).await.ok()?;
        let ready = ready(self.prepare_to_read(kind, file));
        let reply = self.run_guarded(kind, Consent::Given, ready).await.ok()?;
        watch.found(kind);
        Some(reply)
    }

    /// A kind whose condition fails leaves the file to the next, as a restricted one does.
    pub(crate) async fn choose_kind(&self, file: &Attachment) -> Result<&Arc<Entry>, Error> {
        let mut refusal = None;
        for kind in self.scene().find_kinds(file)? {
            match self.in_time(kind, meet_conditions(kind, &self.context)).await {
                Ok(()) => return Ok(kind),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.unwrap_or_else(|| Error::failed("")))
    }

    fn prepare_to_read(&self, kind: &Arc<Entry>, file: &Attachment) -> Result<Call, Error> {
        // The size that was stated may have been wrong.
        self.scene().admit_size(file)?;
        if kind.handler.is_some() && !file.is_downloaded() {
            return Err(Error::invalid("it was not downloaded."));
        }
        let limits =
            self.settings().kinds.get(&kind.name).into_iter().flat_map(|kind| &kind.limits);
        let mut call = self.prepare(
            kind,
            Arguments { slots: limits.cloned().map(Some).collect(), ..Arguments::default() },
        );
        call.lent.insert(file.clone());
        Ok(call)
    }

    #[inline]
    pub(super) fn prepare(&self, entry: &Arc<Entry>, arguments: Arguments) -> Call {
        let mut lent = Values::default();
        if entry.may_take(TypeId::of::<Self>()) {
            lent.insert(self.clone());
        }
        Call {
            context: self.context.clone(),
            entry: entry.clone(),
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
        if let Some(source) = std::error::Error::source(error) {
            tracing::warn!(target: "selfknow", parent: &span, source, "a handler failed");
        }
    }
    outcome
}

#[cfg(not(feature = "tracing"))]
pub(crate) fn traced<F>(_: &'static str, dispatch: F) -> F {
    dispatch
}
