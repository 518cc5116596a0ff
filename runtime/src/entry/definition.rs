//! One thing that a bot can do.

use crate::entry::adapter::Adapter;
use crate::entry::call::{Call, Handler};
use crate::entry::example::Example;
use crate::entry::invocation::Invocation;
use crate::entry::local::{Local, Localisation};
use crate::entry::membership::Membership;
use crate::entry::output::OutputSchema;
use crate::entry::param::Param;
use crate::entry::restriction::Restriction;
use crate::entry::signature::Signature;
use crate::entry::usage::TextUsage;
use crate::schema::{self, Author};
use crate::text::strings;
use crate::value::button::Button;
use crate::value::context::Need;
use crate::value::problem::Location;
use crate::value::reply::IntoReply;
use selfknow_common::rules::split_description;
use serde_json::Value;
use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

/// Who sets an [`Entry`] off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EntryKind {
    /// A person types or picks it.
    Command,
    /// A model calls it.
    Tool,
    /// A file of this kind arrives.
    Attachment,
}

impl EntryKind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Tool => "tool",
            Self::Attachment => "attachment kind",
        }
    }
}

/// A command, a tool or an attachment kind: its description and its handler in one value.
///
/// The macros make these. Make one yourself for what is known only at run time, such as a plugin
/// or a remote tool; the bot holds it to the same rules. With no handler it is described, and the
/// host runs it.
///
/// ```
/// use selfknow::{Bot, Call, Caller, Entry, Error, Param, ParamKind};
///
/// let double = Entry::tool("double", "Multiply a number by two.")
///     .with_param(Param::new("n", ParamKind::Integer, "The number.").with_range(0..=1000))
///     .with_handler(async |call: Call| Ok::<_, Error>((call.arg::<u32>("n")? * 2).to_string()));
/// let view = Bot::builder().entry(double).build()?.view(&Caller::in_dm("ada"));
/// assert_eq!(pollster::block_on(view.call("double", r#"{"n": 21}"#))?.text(), "42");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Entry {
    pub(crate) kind: EntryKind,
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) groups: Membership,
    pub(crate) aliases: Vec<String>,
    pub(crate) keywords: Vec<String>,
    pub(crate) signature: Arc<Signature>,
    pub(crate) output_schema: Option<OutputSchema>,
    pub(crate) text_usage: TextUsage,
    pub(crate) restrictions: Vec<Restriction>,
    /// Why it is off, whatever the switches say.
    pub(crate) outage: Option<String>,
    pub(crate) hidden: bool,
    pub(crate) invocations: Vec<Invocation>,
    pub(crate) agents: Vec<String>,
    pub(crate) read_only: bool,
    pub(crate) destructive: bool,
    pub(crate) has_receipt: bool,
    /// Whether it is confined and shows what it changed, so that nobody is asked by default.
    pub(crate) is_confined: bool,
    /// Whether it is one of the tools for a project's files.
    pub(crate) is_in_workspace: bool,
    /// Whether its handler may find that one call needs approval.
    pub(crate) may_ask: bool,
    /// Whether the text of its handler's errors is shown, whatever their type.
    pub(crate) shows_errors: bool,
    /// How long its handler may take, where that stops itself.
    pub(crate) own_time: Option<Duration>,
    /// For a built-in attachment kind, the bytes that opening a file may take.
    pub(crate) memory: Option<fn(&[u8]) -> u64>,
    pub(crate) toolbox: bool,
    pub(crate) mime: Vec<String>,
    pub(crate) extensions: Vec<String>,
    /// The other half of a `#[command(tool)]`.
    pub(crate) twin: Option<String>,
    pub(crate) origin: Origin,
    /// An attachment kind of ours: a kind of the host's that suits a file as well takes it.
    pub(crate) gives_way: bool,
    /// A kind's summary without its fine print, for the About block, which every request pays for.
    pub(crate) gist: Option<&'static str>,
    /// What an attachment kind's handler gives the model.
    pub(crate) gives: Output,
    /// One of the built-in ways into the guide.
    pub(crate) is_guide: bool,
    /// The built-in command that has the bot forget a conversation.
    pub(crate) is_reset: bool,
    /// For the two built-in commands that answer a confirmation, whether this is the yes.
    pub(crate) approves: Option<bool>,
    /// The places of its middleware among the bot's.
    pub(crate) layers: Vec<usize>,
    pub(crate) buttons: Vec<Button>,
    pub(crate) examples: Vec<Example>,
    /// `None` for a closure, whose needs are unknown.
    pub(crate) needs: Option<&'static [fn() -> Need]>,
    /// The handler also takes an `Option<&T>`, whose type is unknown.
    pub(crate) asks: bool,
    pub(crate) handler: Option<Handler>,
    pub(crate) local: Option<Arc<Local>>,
    #[allow(dead_code, reason = "poise's commands have them, and translations read them")]
    pub(crate) localisations: Vec<Localisation>,
    pub(crate) location: Location,
}

/// Who wrote an entry, and so who answers for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The host wrote it for this library.
    Own,
    /// A tool that was described elsewhere under this name, and that we dispatch.
    Imported(String),
    /// A command that another framework registers and dispatches.
    Adopted,
}

/// What an attachment kind makes of a file, as far as that is known before it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    Unknown,
    #[allow(dead_code, reason = "only the built-in kinds give these, and each needs a feature")]
    Pictures,
    /// The file's content if that is plain text, whatever its name and type say.
    OwnText,
    SameFile,
}

impl Entry {
    #[track_caller]
    pub(crate) fn new(kind: EntryKind, name: String, description: &str) -> Self {
        let (summary, detail) = split_description(description);
        Self {
            kind,
            name,
            summary,
            detail,
            groups: Membership::default(),
            aliases: Vec::new(),
            keywords: Vec::new(),
            signature: Arc::default(),
            output_schema: None,
            text_usage: TextUsage::AsListed,
            restrictions: Vec::new(),
            outage: None,
            hidden: false,
            invocations: if kind == EntryKind::Command {
                vec![Invocation::Slash]
            } else {
                Vec::new()
            },
            agents: Vec::new(),
            read_only: false,
            destructive: false,
            has_receipt: true,
            is_confined: false,
            is_in_workspace: false,
            may_ask: false,
            shows_errors: false,
            own_time: None,
            memory: None,
            toolbox: false,
            mime: Vec::new(),
            extensions: Vec::new(),
            twin: None,
            origin: Origin::Own,
            gives_way: false,
            gist: None,
            gives: Output::Unknown,
            is_guide: false,
            is_reset: false,
            approves: None,
            layers: Vec::new(),
            buttons: Vec::new(),
            examples: Vec::new(),
            needs: None,
            asks: false,
            handler: None,
            local: None,
            localisations: Vec::new(),
            location: Location::caller(),
        }
    }

    /// A slash command. A name with spaces, such as `"memory save"`, makes a subcommand.
    #[track_caller]
    pub fn command(name: impl Into<String>, description: &str) -> Self {
        Self::new(EntryKind::Command, name.into(), description)
    }

    /// A tool for models.
    #[track_caller]
    pub fn tool(name: impl Into<String>, description: &str) -> Self {
        Self::new(EntryKind::Tool, name.into(), description)
    }

    /// A kind of file. Its parameters are limits, and need defaults. With no handler, files of
    /// this kind go to the model as they are.
    #[track_caller]
    pub fn attachment(name: impl Into<String>, description: &str) -> Self {
        Self::new(EntryKind::Attachment, name.into(), description)
    }

    /// Gives it another name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets what runs it. To keep state in it, see [`import`](Self::import).
    #[must_use]
    pub fn with_handler<F>(self, handler: impl Fn(Call) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output: IntoReply> + Send + 'static,
    {
        let handler = Handler::Closure(Arc::new(move |call| {
            let future = handler(call);
            Box::pin(async move { future.await.into_reply() })
        }));
        Self { handler: Some(handler), needs: None, ..self }
    }

    /// Sets a synchronous handler that may be slow. It runs [off the executor](crate::Builder::offload),
    /// as one marked `blocking` does.
    #[must_use]
    pub fn with_blocking_handler<R: IntoReply>(
        self,
        handler: impl Fn(Call) -> R + Send + Sync + 'static,
    ) -> Self {
        let handler = Handler::Blocking(Arc::new(move |call| handler(call).into_reply()));
        Self { handler: Some(handler), needs: None, ..self }
    }

    /// Whether the handler might look for a value of this type.
    #[inline]
    pub(crate) fn may_take(&self, ty: TypeId) -> bool {
        self.asks || self.needs.is_none_or(|needs| needs.iter().any(|need| need().is_met_by(ty)))
    }

    /// Moves an annotated synchronous handler off the host's executor.
    pub(crate) fn blocking(mut self) -> Self {
        if let Some(Handler::Linked(adapter @ Adapter { is_async: false, .. })) = self.handler {
            self.handler =
                Some(Handler::Blocking(Arc::new(move |mut call| adapter.run(&mut call))));
        }
        self
    }

    /// Adds a parameter.
    #[must_use]
    pub fn with_param(mut self, param: Param) -> Self {
        Arc::make_mut(&mut self.signature).push(param);
        self
    }

    /// Adds a tool's parameters from the JSON Schema of its arguments. If dispatch could not
    /// enforce the schema, the tool is switched off with the reason, and
    /// [`check`](crate::Bot::check) reports it.
    #[must_use]
    pub fn with_schema(mut self, arguments: &Value) -> Self {
        let signature = Arc::make_mut(&mut self.signature);
        match schema::inline(arguments, Author::Other) {
            Ok(mut inlined) => {
                signature.unenforced = schema::unenforced(arguments, &mut inlined);
                schema::tidy(&mut inlined, Author::Other);
                signature.push_properties(inlined);
            }
            Err(fault) => signature.faults.push(fault),
        }
        if signature.unenforced.is_some() {
            self.outage = Some("its arguments cannot be checked".to_owned());
        }
        self
    }

    /// Puts it in a group. If the bot has a [`Group`](crate::Group) of that name, the group's
    /// restrictions apply; otherwise the name is only a label.
    #[must_use]
    pub fn with_group(mut self, group: impl Into<String>) -> Self {
        self.groups.enter(group.into());
        self
    }

    /// Adds a restriction.
    #[must_use]
    pub fn with_restriction(mut self, restriction: Restriction) -> Self {
        self.restrictions.push(restriction);
        self
    }

    /// Puts this button under each of its replies, and names it in the guide.
    #[must_use]
    pub fn with_button(mut self, button: Button) -> Self {
        self.buttons.push(button);
        self
    }

    /// Adds an example: a whole line for a command, or the JSON arguments of a tool. The bot does
    /// not build if it does not fit the parameters.
    ///
    /// ```
    /// use selfknow::{Bot, Entry, Param, ParamKind};
    ///
    /// let sides = Param::new("sides", ParamKind::Integer, "How many it has.");
    /// let roll = Entry::command("roll", "Roll a die.").with_param(sides);
    /// assert!(Bot::builder().entry(roll.clone().with_example("/roll 20")).build().is_ok());
    /// assert!(Bot::builder().entry(roll.with_example("/roll many")).build().is_err());
    /// ```
    #[must_use]
    #[track_caller]
    pub fn with_example(self, example: &str) -> Self {
        self.with_example_at(example, Location::caller())
    }

    pub(crate) fn with_example_at(mut self, example: &str, location: Location) -> Self {
        self.examples.push(Example { text: example.trim().to_owned(), location });
        self
    }

    /// Adds words by which the guide finds it.
    #[must_use]
    pub fn with_keywords(mut self, keywords: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keywords.extend(strings(keywords));
        self
    }

    /// Adds other whole names for a command.
    #[must_use]
    pub fn with_aliases(mut self, aliases: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.aliases.extend(strings(aliases));
        self
    }

    /// Sets the ways in which people reach a command, in place of the slash.
    #[must_use]
    pub fn with_invocations(self, invocations: impl IntoIterator<Item = Invocation>) -> Self {
        Self { invocations: invocations.into_iter().collect(), ..self }
    }

    /// Adds agents that a tool is meant for. With none, it is for all.
    #[must_use]
    pub fn with_agents(mut self, agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.agents.extend(strings(agents));
        self
    }

    /// Adds MIME types that an attachment kind opens, such as `image/png` or `audio/*`.
    #[must_use]
    pub fn with_mime(mut self, patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.mime.extend(strings(patterns).map(|pattern| pattern.to_lowercase()));
        self
    }

    /// Adds file extensions that an attachment kind opens, without the dot.
    #[must_use]
    pub fn with_extensions(
        mut self,
        extensions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.extensions.extend(strings(extensions).map(|extension| extension.to_lowercase()));
        self
    }

    /// Says that an attachment kind's handler gives the model the file itself, as a kind with no
    /// handler does. A [`Turn`](crate::Turn) then promises only the types that its provider takes.
    #[must_use]
    pub fn passes_on(self) -> Self {
        Self { gives: Output::SameFile, ..self }
    }

    /// Leaves it out of every description. It still runs.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// Has it off, and described as unavailable for this reason, until it is
    /// [replaced](crate::Bot::replace). This is for a plugin or a remote server that is down, as it
    /// leaves the host's own switches alone.
    #[must_use]
    pub fn switched_off(self, reason: &str) -> Self {
        Self { outage: Some(reason.to_owned()), ..self }
    }

    /// Marks a command that was read from another framework, which goes on registering and running
    /// it. It is left out of [Discord's menu](crate::discord::commands), and what is wrong with its
    /// words is a finding of [`check`](crate::Bot::check) that does not stop the build.
    #[must_use]
    pub fn adopted(self) -> Self {
        Self { origin: Origin::Adopted, ..self }
    }

    /// Hints that a tool changes nothing.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    /// Says that a tool may destroy something, so a model's call to it waits for approval. If it has
    /// no handler, the host that runs it must do the asking.
    #[must_use]
    pub fn destructive(self) -> Self {
        Self { destructive: true, ..self }
    }

    /// Leaves a tool out of a turn's [receipt](crate::Reply::receipt). A call of it that fails is
    /// still noted.
    #[must_use]
    pub fn without_receipt(self) -> Self {
        Self { has_receipt: false, ..self }
    }

    /// Marks a tool as being about the toolbox itself, so that it is not listed as an ability.
    #[must_use]
    pub fn toolbox(self) -> Self {
        Self { toolbox: true, ..self }
    }
}
