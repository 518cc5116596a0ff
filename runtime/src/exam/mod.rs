//! Finds out whether a model understands a bot's descriptions. No handler runs.
//!
//! The model's first answer is the one that is marked. Before it, the model may read its guide, search for tools,
//! or call a `read_only` tool, which answers that it has no data. A case makes four requests at most.
//!
//! The report says that a description did badly if most of its cases were wrong. It also says so if the tool was
//! chosen for at least two other cases, and for more of those than it got right of its own.
//!
//! ```
//! use selfknow::exam::{Cases, Exam};
//! use selfknow::{Bot, Caller, Script};
//!
//! /// Skip the current song.
//! #[selfknow::tool]
//! fn skip_song() {}
//!
//! # pollster::block_on(async {
//! let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
//! let cases = Cases::parse("exam.jsonl", r#"{"message": "next one please", "tool": "skip_song"}"#)?;
//! // Give it an `Endpoint` to examine a real model.
//! let report = Exam::new(Script::new().calls("skip_song", "{}")).run(&view, &cases).await?;
//! assert!(report.reaches(90.0), "{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # }).unwrap();
//! ```

mod case;
mod definition;
mod marking;
mod question;
mod report;
mod report_json;
mod report_text;
mod subject;
mod writing;

pub use case::Cases;
pub use definition::Exam;
#[cfg(feature = "cli")]
pub(crate) use marking::MAX_STEPS;
pub use report::Report;
