//! The subcommands.

use super::approval::settled;
use super::stale::compare;
use super::{Cli, Outcome, diagnose};
use crate::entry::EntryKind;
use crate::{Attachment, Bot, Budget, Part, Reply, View};
use clap::Subcommand;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Subcommand)]
pub(super) enum Command {
    /// Print the block that ends the system prompt
    About {
        /// Shed detail to fit this many tokens
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
    /// Print the help for a topic, or the overview
    Guide {
        /// A name, a few words or a question
        topic: Vec<String>,
        /// Shed detail to fit this many tokens
        #[arg(long, value_name = "TOKENS")]
        budget: Option<usize>,
    },
    /// Print the facts that a model would be given beside a message
    Brief {
        /// What a person wrote
        #[arg(required = true)]
        message: Vec<String>,
    },
    /// Run a command as a person would type it
    Run {
        /// Such as "/play blue train"
        #[arg(required = true, allow_negative_numbers = true)]
        text: Vec<String>,
        /// A file to attach
        #[arg(long, value_name = "FILE")]
        attach: Vec<PathBuf>,
        /// Approve the call, if it asks
        #[arg(long)]
        yes: bool,
    },
    /// Call a tool as a model would
    Call {
        /// The tool's name
        tool: String,
        /// Its arguments, as a JSON object
        json: Option<String>,
        /// Approve the call, if it asks
        #[arg(long)]
        yes: bool,
    },
    /// Print what the model would get from an attachment
    Open {
        /// The file
        file: PathBuf,
        /// Its MIME type, if its name does not tell
        #[arg(long)]
        mime: Option<String>,
    },
    /// Print the body that registers the commands with a platform
    Commands {
        /// The platform
        #[arg(long, ignore_case = true)]
        format: Platform,
        /// The app's name, for Slack [default: that of this program]
        #[arg(long)]
        name: Option<String>,
    },
    /// Print the tool definitions that a model would be sent
    Tools(super::tools::Tools),
    /// Serve the tools over MCP, on standard input and output
    #[cfg(feature = "rmcp3")]
    Mcp,
    /// Look for faults that no macro can see
    Check,
    /// Find out whether a model understands the descriptions
    #[cfg(feature = "endpoint")]
    #[command(name = super::exam::NAME, visible_alias = super::exam::ALIAS)]
    Exam(super::exam::Flags),
    /// Print the bot's whole surface as JSON
    Manifest,
    /// Print a Markdown reference for the bot's users
    Docs {
        /// Print nothing, and fail if this file differs
        #[arg(long, value_name = "FILE")]
        check: Option<PathBuf>,
    },
    /// Print a web page of the commands, as one HTML file
    #[cfg(feature = "web")]
    #[command(name = super::web::NAME, visible_alias = super::web::ALIAS)]
    Web(super::web::Web),
    /// List, show, create, edit or audit skills
    #[cfg(feature = "skills")]
    #[command(subcommand)]
    Skills(super::skills::Command),
    /// Write the template for translators
    #[cfg(feature = "translations")]
    #[command(subcommand)]
    Translations(super::translations::Command),
    /// Print where the bot may read and write
    #[cfg(feature = "workspace")]
    Workspace {
        /// List every place, one to a line
        #[arg(long)]
        full: bool,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Platform {
    /// The bulk overwrite of application commands
    Discord,
    /// setMyCommands, in the caller's language
    Telegram,
    /// The manifest of an app with Socket Mode
    Slack,
}

impl Command {
    pub(super) fn reports_warnings(&self) -> bool {
        match self {
            #[cfg(feature = "skills")]
            Self::Skills(command) => command.writes(),
            other => matches!(other, Self::Check),
        }
    }

    fn searches(&self) -> bool {
        match self {
            Self::Guide { .. } | Self::Brief { .. } | Self::Run { .. } | Self::Call { .. } => true,
            #[cfg(feature = "endpoint")]
            Self::Exam(_) => true,
            _ => false,
        }
    }

    pub(super) async fn run(&self, bot: &Bot, cli: &Cli) -> Outcome {
        let view = cli.view_of(bot);
        if self.searches() {
            #[cfg(feature = "embeddings")]
            bot.warm_up_with(&crate::Progress::on_terminal()).await?;
            #[cfg(not(feature = "embeddings"))]
            bot.warm_up().await?;
        }
        Ok(match self {
            Self::About { budget: None } => view.about(),
            Self::About { budget: Some(tokens) } => view.about_within(&Budget::tokens(*tokens)),
            Self::Guide { topic, budget } => {
                let guide = view.guide_by_meaning(&topic.join(" ")).await;
                budget.map_or_else(|| guide.to_string(), |it| guide.within(&Budget::tokens(it)))
            }
            Self::Brief { message } => view.brief(&message.join(" ")).await,
            Self::Run { text, attach, yes } => {
                let files =
                    attach.iter().map(|path| read(path, &view)).collect::<Result<_, _>>()?;
                shown(&settled(&view, view.run_with(&text.join(" "), files).await, *yes).await?)
            }
            Self::Call { tool, json, yes } => {
                let outcome = view.call(tool, json.as_deref().unwrap_or_default()).await;
                shown(&settled(&view, outcome, *yes).await?)
            }
            Self::Open { file, mime } => {
                let file = mime.iter().fold(read(file, &view)?, Attachment::with_mime);
                view.try_open(file).await?.iter().map(|part| measured(part) + "\n").collect()
            }
            Self::Commands { format, name } => serde_json::to_string_pretty(&match format {
                Platform::Discord => crate::discord::commands(bot)?,
                Platform::Slack => {
                    crate::slack::manifest(bot, &name.clone().unwrap_or_else(program_name))?
                }
                Platform::Telegram => {
                    let (mut menus, locale) = (crate::telegram::menus(bot)?, view.locale());
                    let code =
                        locale.as_ref().and_then(|it| it.split('-').next()).unwrap_or_default();
                    menus.swap_remove(
                        menus.iter().position(|it| it["language_code"] == code).unwrap_or(0),
                    )
                }
            })?,
            Self::Tools(tools) => tools.run(&view)?,
            #[cfg(feature = "rmcp3")]
            Self::Mcp => {
                let agent = cli.agent.clone();
                let server = crate::adapters::rmcp3::Server::for_caller(bot, view.caller().clone());
                let server =
                    server.with_view(move |view| agent.iter().fold(view, View::with_agent));
                server.serve_stdio().await.map(|()| String::new())?
            }
            Self::Check => bot.check().map(|()| "No problems found.".to_owned())?,
            #[cfg(feature = "endpoint")]
            Self::Exam(exam) => exam.run(view).await?,
            Self::Manifest => bot.manifest(),
            Self::Docs { check: None } => bot.docs(),
            Self::Docs { check: Some(file) } => compare(file, &bot.docs(), "`docs`")?,
            #[cfg(feature = "web")]
            Self::Web(web) => web.run(bot)?,
            #[cfg(feature = "skills")]
            Self::Skills(command) => command.run(bot, &view)?,
            #[cfg(feature = "translations")]
            Self::Translations(command) => command.run(bot),
            #[cfg(feature = "workspace")]
            Self::Workspace { full } => {
                let places = bot.places().ok_or("this bot was given no workspace")?;
                if *full { places.full_banner() } else { places.banner() }
            }
        })
    }
}

fn program_name() -> String {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn shown(reply: &Reply) -> String {
    for file in reply.files() {
        diagnose(&format!("file for the person: {} ({} bytes)", file.name(), file.size()));
    }
    reply.to_string()
}

/// A file as a platform would hand it over. One over the download limit is not read.
fn read(path: &Path, view: &View) -> Result<Attachment, String> {
    let unreadable = |error| format!("{}: {error}", path.display());
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(format!("{}: not a regular file", path.display()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut file = Attachment::remote(name, metadata.len(), path.display().to_string());
    if metadata.len() <= view.settings().max_download_bytes {
        file = file.with_bytes(std::fs::read(path).map_err(unreadable)?);
    }
    // A kind that lists the extension knows better than the table, to which `.ts` is a video.
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let claimed = view
        .snapshot
        .catalog
        .of_kind(EntryKind::Attachment)
        .iter()
        .any(|kind| kind.extensions.contains(&extension));
    Ok(mime_guess::from_ext(&extension)
        .first_raw()
        .filter(|_| !claimed)
        .into_iter()
        .fold(file, Attachment::with_mime))
}

/// A part as text, and a picture with its width and height.
fn measured(part: &Part) -> String {
    let Part::Image { mime, bytes } = part else { return part.to_string() };
    match imagesize::blob_size(bytes) {
        Ok(size) => format!("[{mime}, {} × {}, {} bytes]", size.width, size.height, bytes.len()),
        Err(_) => part.to_string(),
    }
}
