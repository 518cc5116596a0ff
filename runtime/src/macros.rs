//! The macros, documented here so that their examples run against the runtime.

/// Makes a function a command that people type.
///
/// The doc comment is its description: the first paragraph is the summary, and the rest is detail
/// for the guide. A parameter taken by value comes from the person and must be described. One
/// taken by reference comes from the host. The function stays an ordinary function.
///
/// ```
/// # struct Player;
/// /// Take songs out of the queue.
/// #[selfknow::command(name = "queue remove", aliases("rm"), requires(MANAGE_MESSAGES))]
/// async fn remove(
///     player: &Player,
///     /// The place of the first one.
///     #[range(1, 500)]
///     position: u32,
///     /// How many to take.
///     #[default(1)]
///     count: u32,
/// ) -> String {
///     format!("Removed {count} from place {position}.")
/// }
/// ```
///
/// A person can give `String` or `&str`, an integer, a float, `bool`, a [`User`](crate::User),
/// [`Channel`](crate::Channel), [`Role`](crate::Role) or [`Attachment`](crate::Attachment), a
/// [`Choice`] enum, a type of your own with `#[parse]`, or an `Option` of one.
/// The function returns an [`IntoReply`](crate::IntoReply).
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `name = "memory save"` | Another name than the function's. Spaces make a subcommand |
/// | `aliases("p", ..)` | Other whole names that can be typed |
/// | `tool`, `tool = "name"` | Also a tool, under the same restrictions; takes the options of [`tool`] |
/// | `keywords("song", ..)` | Words by which the guide finds it |
/// | `blocking` | Runs a plain function [off the executor](crate::Builder::offload), so that it may be slow |
/// | `buttons("Skip" = "/skip", ..)` | [`Button`](crate::Button)s under each of its replies, which the guide names |
/// | `group = Music` | A [`group`] other than the enclosing one |
/// | `description = TEXT` | A constant in place of the doc comment |
/// | `crate = path` | Where `selfknow` is, if you renamed it |
///
/// Below it, each `#[example("/play blue train")]` adds a line that the guide shows. The bot does not
/// build if the line does not fit the parameters.
///
/// # Restrictions
///
/// These go on commands, tools, attachment kinds and groups.
///
/// | Option | Who may use it |
/// |---|---|
/// | `guild_only`, `dm_only` | Callers in a server; in a direct message |
/// | `owner_only` | The bot's owner |
/// | `requires(BAN_MEMBERS, ..)` | Those with all of these [`Permissions`](crate::Permissions) |
/// | `roles("DJ", ..)` | Those with any of these roles |
/// | `check(function, "who")` | Those for whom a `fn(&`[`Context`](crate::Context)`) -> bool` holds. Run once for each view |
/// | `async_check(function, "who")` | The same for an `async fn`. Run at dispatch, and described as a condition |
/// | `hidden` | Anyone who knows the name: it is described nowhere |
///
/// # Guards
///
/// These go on commands, tools and groups, and all but `confirm` on attachment kinds.
///
/// | Option | Meaning |
/// |---|---|
/// | `confirm` | Each call waits until the person [approves](crate::View::approve) it |
/// | `cooldown(2, "1h")` | Each person has that many calls in that time. `per = server`, `channel` or `everyone` shares the count |
/// | `timeout = "10s"` | An `async` handler is stopped after that time |
///
/// # On parameters
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[default(value)]` | Makes it optional |
/// | `#[range(1, 10)]`, `#[range(min = 1)]`, `#[range(max = 10)]` | Bounds a number, ends included |
/// | `#[length(..)]` | The same for the characters of a text or the items of a list |
/// | `#[choices("a", "b")]` | Allows only these strings or numbers. With `"ja_JP" = "日本語"`, people see the label |
/// | `#[autocomplete(function)]` | A command [suggests](crate::View::autocomplete) what an `async fn(&Context, &str)` returns |
/// | `#[parse]` | Reads any `FromStr` type whose error is `Display` from text. A default is text too |
/// | `#[rest]` | This text takes the rest of a typed line. Without it, the last text parameter does |
///
/// # Descriptions
///
/// A description reaches people and models as it is written, rustdoc's headings and links included.
/// It may also be a block comment, `include_str!(..)`, `concat!(..)` or a constant
/// (`#[doc = TEXT]`). The compiler checks the last three for blankness and length, and
/// [`build`](crate::Builder::build) does the rest.
pub use selfknow_macros::command;

/// Makes a function a tool that a model calls.
///
/// A parameter taken by value comes from the model, must be described, and may be of any type that
/// is `Deserialize + JsonSchema`. `#[flatten]` takes the parameters from the fields of a struct.
///
/// ```
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Query {
///     /// Words that the note must hold.
///     words: Vec<String>,
/// }
///
/// /// Search the person's notes.
/// #[selfknow::tool(read_only, agents("reply"))]
/// fn search_notes(caller: &selfknow::Caller, #[flatten] query: Query) -> selfknow::Json<Vec<String>> {
///     selfknow::Json(query.words)
/// }
/// ```
///
/// | Option | Meaning |
/// |---|---|
/// | `agents("planner", ..)` | The agents that it is meant for; all, if left out |
/// | `read_only`, `destructive` | Says that it changes nothing, or may destroy something. A model's call to a destructive tool waits for approval |
/// | `no_receipt` | A turn's [receipt](crate::Reply::receipt) leaves it out |
/// | `toolbox` | It is about the tools themselves, so it is not listed as an ability |
///
/// It also takes `name`, `keywords`, `blocking`, `buttons`, `group`, `description`, `crate`, the restrictions, the guards and the
/// parameter attributes of [`command`]. Its examples are JSON: `#[example({"query": "naima"})]`.
pub use selfknow_macros::tool;

/// Makes a function open one kind of attachment for the model.
///
/// A parameter taken by value is a limit. It is read from the settings, at
/// `attachments.KIND.LIMIT`, and `{limit}` in the description prints its live value, so the words
/// and the behaviour change together. A synchronous function runs off the host's executor.
///
/// ```
/// use selfknow::Attachment;
///
/// /// Subtitles (the first {max_lines} lines)
/// #[selfknow::attachment(mime("application/x-subrip"), extensions("srt"))]
/// fn subtitles(
///     file: &Attachment,
///     /// Lines read from the start.
///     #[default(200)]
///     max_lines: usize,
/// ) -> Result<String, std::str::Utf8Error> {
///     Ok(str::from_utf8(file.bytes())?.lines().take(max_lines).collect::<Vec<_>>().join("\n"))
/// }
/// ```
///
/// | Option | Meaning |
/// |---|---|
/// | `mime("image/png", "audio/*")` | The types that it opens. The most exact pattern wins |
/// | `extensions("srt", ..)` | For files with no type or a generic one; with no `mime`, for all files |
/// | `passes_on` | It gives the model the file itself, so a [`Turn`](crate::Turn) promises only the types that its provider takes |
///
/// It also takes `name`, `group`, `description`, `crate`, `cooldown`, `timeout` and the restrictions of [`command`].
pub use selfknow_macros::attachment;

/// Declares a group, on a struct. Entries in the same module and below belong to it, and take on
/// its restrictions and those of every group above it.
///
/// The first paragraph of the doc comment is the summary, and the rest is the group's notes.
///
/// ```
/// mod music {
///     /// Listen together in a voice channel.
///     ///
///     /// The buttons under the player skip and pause.
///     #[selfknow::group(guild_only)]
///     pub struct Music;
/// }
/// ```
///
/// It takes `name`, `keywords`, `description`, `crate`, and the restrictions and guards of [`command`]. With no
/// group, the module's name is a label: `music_tools` and `music::tools` give `music`.
pub use selfknow_macros::group;

/// Registers the annotated methods of an `impl` block. `&self` is the bot's state of that type.
///
/// ```
/// struct Greeter(String);
///
/// #[selfknow::handlers]
/// impl Greeter {
///     /// Say hello.
///     #[selfknow::command]
///     fn greet(&self) -> &str {
///         &self.0
///     }
/// }
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).state(Greeter("Hi!".into())).build()?;
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub use selfknow_macros::handlers;

/// Lets a command take an enum, with one choice for each variant.
///
/// A choice is named as its variant is, in `snake_case`, or by `#[choice(name = "..")]`. With
/// `#[choice(label = "..")]`, people see the label in its place, and may type either. Doc comments
/// are optional. For a `#[tool]`, derive `Deserialize` and `JsonSchema` instead, or too.
///
/// ```
/// #[derive(selfknow::Choice)]
/// enum Repeat {
///     Off,
///     /// The song that is playing.
///     #[choice(name = "song")]
///     Current,
/// }
///
/// /// Choose what to repeat.
/// #[selfknow::command]
/// fn repeat(
///     /// What starts again when it ends.
///     #[default(Repeat::Current)]
///     what: Repeat,
/// ) {}
/// ```
///
/// If you renamed the crate, add `#[choice(crate = path)]` to the enum.
pub use selfknow_macros::Choice;
