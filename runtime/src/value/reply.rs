//! What handlers return.

use crate::text::one_line;
use crate::value::attachment::Attachment;
use crate::value::error::Error;
use crate::value::rich::Rich;
use serde::Serialize;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

/// The result of a handler that returns nothing. Discord and several providers refuse an empty one.
pub(crate) const NOTHING_TO_SAY: &str = "Done.";

/// A piece of content for a model or a person.
///
/// ```
/// use selfknow::Part;
///
/// let parts = [Part::text("The chart:"), Part::image("image/png", [0x89, b'P', b'N', b'G'])];
/// assert_eq!(parts[1].to_string(), "[image/png, 4 bytes]");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Text.
    Text(String),
    /// A picture, made with [`Part::image`].
    #[non_exhaustive]
    Image {
        /// Its type, such as `image/png`.
        mime: String,
        /// The encoded picture.
        bytes: Vec<u8>,
    },
    /// A file that the host passes to the model as it is.
    File(Attachment),
}

impl Part {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// An encoded picture.
    pub fn image(mime: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::Image { mime: mime.into(), bytes: bytes.into() }
    }
}

/// Prints text as it is, and anything else as its type and size.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Image { mime, bytes } => write!(f, "[{mime}, {} bytes]", bytes.len()),
            Self::File(file) => {
                write!(f, "[file {}, {} bytes]", crate::text::quoted(file.name()), file.size())
            }
        }
    }
}

/// A handler's whole answer. Return one when plain text is not enough.
///
/// ```
/// use selfknow::{Attachment, Reply};
///
/// /// Send the person their notes as a file.
/// #[selfknow::tool]
/// fn export_notes() -> Reply {
///     Reply::new("Sent.").with_file(Attachment::new("notes.txt", "milk")).end_turn()
/// }
///
/// assert_eq!(export_notes().text(), "Sent.");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    parts: Vec<Part>,
    // Boxed, as few replies have either, and a reply is moved many times on its way out.
    pub(super) rich: Option<Box<Rich>>,
    extras: Option<Box<Extras>>,
}

/// It is made only to be changed, so that equal replies compare as equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Extras {
    /// The places of the parts that are notes, in order.
    notes: Vec<usize>,
    files: Vec<Attachment>,
    receipt: Option<String>,
    diff: String,
    ephemeral: bool,
    pings: bool,
    ends_turn: bool,
}

static NO_EXTRAS: Extras = Extras {
    notes: Vec::new(),
    files: Vec::new(),
    receipt: None,
    diff: String::new(),
    ephemeral: false,
    pings: false,
    ends_turn: false,
};

impl Reply {
    fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&NO_EXTRAS)
    }

    /// A reply with this text. [`Reply::default`] has none.
    pub fn new(text: impl Into<String>) -> Self {
        Self { parts: vec![Part::text(text)], ..Self::default() }
    }

    /// Adds a part.
    #[must_use]
    pub fn with_part(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Adds a remark of your own, as one line in square brackets: "Stopped after page 20".
    ///
    /// An attachment kind's text reaches the model in code blocks, and its notes outside them, so
    /// that a file cannot imitate one. Keep the file's own words out of a note.
    #[must_use]
    pub fn with_note(mut self, note: &str) -> Self {
        self.extras.get_or_insert_default().notes.push(self.parts.len());
        self.with_part(Part::Text(format!("[{}]", one_line(note))))
    }

    /// Adds a file for the person. A model is not shown it.
    #[must_use]
    pub fn with_file(mut self, file: Attachment) -> Self {
        self.extras.get_or_insert_default().files.push(file);
        self
    }

    /// Shows the reply to the caller alone, where the platform can.
    #[must_use]
    pub fn ephemeral(mut self) -> Self {
        self.extras.get_or_insert_default().ephemeral = true;
        self
    }

    /// Lets the users and roles that the text mentions be notified. By default nobody is.
    #[must_use]
    pub fn allow_pings(mut self) -> Self {
        self.extras.get_or_insert_default().pings = true;
        self
    }

    /// Ends the model's turn: the host should not ask it for more.
    #[must_use]
    pub fn end_turn(mut self) -> Self {
        self.extras.get_or_insert_default().ends_turn = true;
        self
    }

    /// Adds a unified diff of what a tool has changed. A turn shows it in its [receipt](Self::receipt),
    /// and the model does not read it.
    #[must_use]
    pub fn with_diff(mut self, diff: &str) -> Self {
        let own = &mut self.extras.get_or_insert_default().diff;
        own.extend(
            diff.split_inclusive('\n')
                .chain((!diff.is_empty() && !diff.ends_with('\n')).then_some("\n")),
        );
        self
    }

    pub(crate) fn diff(&self) -> &str {
        &self.extras().diff
    }

    /// The receipt without its diffs.
    pub(crate) fn receipt_line(&self) -> Option<&str> {
        self.receipt()?.rsplit('\n').next()
    }

    pub(crate) fn with_receipt(mut self, receipt: Option<String>) -> Self {
        if receipt.is_some() {
            self.extras.get_or_insert_default().receipt = receipt;
        }
        self
    }

    /// Rewrites each text part and the receipt, as to spell commands for a platform.
    #[must_use]
    pub fn map_text(mut self, mut rewrite: impl FnMut(&str) -> String) -> Self {
        for part in &mut self.parts {
            if let Part::Text(text) = part {
                *text = rewrite(text);
            }
        }
        self.map_receipt(rewrite)
    }

    /// The text parts, joined by line breaks.
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// All the parts.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Each part, and whether it is a note.
    pub(crate) fn into_marked_parts(self) -> impl Iterator<Item = (Part, bool)> {
        let notes = self.extras.map(|extras| extras.notes).unwrap_or_default();
        let parts = self.parts.into_iter().enumerate();
        parts.map(move |(at, part)| (part, notes.binary_search(&at).is_ok()))
    }

    /// The parts that are [notes](Self::with_note), brackets included.
    pub fn notes(&self) -> impl Iterator<Item = &Part> {
        self.extras().notes.iter().filter_map(|at| self.parts.get(*at))
    }

    /// One short line on the changes that a [`Turn`](crate::Turn) has made, such as
    /// `✓ /remind 5 minutes tea`. It is no part of the text: show it below, as small print.
    /// [`for_chat`](Self::for_chat) and the adapters do.
    ///
    /// A change is named by the command that does the same, or else by its tool, and its arguments
    /// follow. If the line would pass 120 characters, the arguments are left out, and then the last names.
    ///
    /// If the model starts a line with ✓ itself, that becomes a bullet, except in a code block. The model
    /// can still use another mark that looks alike.
    ///
    /// If tools have changed files, their [diffs](Self::with_diff) stand before that line, in a code block.
    pub fn receipt(&self) -> Option<&str> {
        self.extras().receipt.as_deref()
    }

    /// The same reply, with its receipt as your platform writes small print.
    #[must_use]
    pub fn map_receipt(self, style: impl FnOnce(&str) -> String) -> Self {
        let styled = |(whole, line): (&str, &str)| {
            whole[..whole.len() - line.len()].to_owned() + &style(line)
        };
        let receipt = self.receipt().zip(self.receipt_line()).map(styled);
        self.with_receipt(receipt)
    }

    /// The files for the person.
    pub fn files(&self) -> &[Attachment] {
        &self.extras().files
    }

    /// Whether only the caller should see it.
    pub fn is_ephemeral(&self) -> bool {
        self.extras().ephemeral
    }

    /// Whether its mentions may notify anyone.
    pub fn allows_pings(&self) -> bool {
        self.extras().pings
    }

    /// Whether it ends the model's turn.
    pub fn ends_turn(&self) -> bool {
        self.extras().ends_turn
    }
}

/// Prints the parts one after another, and then the embeds and buttons.
impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = self.rich.is_some().then(|| self.to_plain());
        let mut parts = plain.as_ref().unwrap_or(self).parts.iter().enumerate();
        parts.try_for_each(|(at, part)| write!(f, "{}{part}", if at == 0 { "" } else { "\n" }))
    }
}

/// Returns any `Serialize` value as JSON text. Keys are sorted, so that equal values give equal text.
///
/// ```
/// use selfknow::{IntoReply, Json};
///
/// let reply = Json(serde_json::json!({ "b": 1, "a": [true] })).into_reply()?;
/// assert_eq!(reply.text(), r#"{"a":[true],"b":1}"#);
/// # Ok::<(), selfknow::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "a wrapper that users write as `Json(value)`")]
pub struct Json<T>(pub T);

/// What a handler may return. Implement it to return a type of your own.
///
/// ```
/// use selfknow::{Error, IntoReply, Reply};
///
/// struct Celsius(f32);
///
/// impl IntoReply for Celsius {
///     fn into_reply(self) -> Result<Reply, Error> {
///         Ok(Reply::new(format!("{} °C", self.0)))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a handler cannot return `{Self}`",
    label = "not a reply",
    note = "return text, `()`, `Vec<Part>`, `Reply`, `Json(value)`, or a `Result` of one of those \
            whose error implements `Display`"
)]
pub trait IntoReply {
    /// The reply, or the failure to report.
    fn into_reply(self) -> Result<Reply, Error>;
}

macro_rules! replies {
    ($($type:ty: $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl IntoReply for $type {
            fn into_reply(self) -> Result<Reply, Error> {
                Ok($convert(self))
            }
        }
    )*};
}

replies! {
    Reply: std::convert::identity;
    (): |()| Reply::default();
    String: Reply::new;
    &str: Reply::new;
    Cow<'_, str>: Reply::new;
    Part: |part| Reply::default().with_part(part);
    Vec<Part>: |parts| Reply { parts, ..Reply::default() };
}

#[diagnostic::do_not_recommend]
impl<T: IntoReply, E: fmt::Display> IntoReply for Result<T, E> {
    fn into_reply(self) -> Result<Reply, Error> {
        self.map_err(|error| Error::of_handler(&error))?.into_reply()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> IntoReply for Json<T> {
    fn into_reply(self) -> Result<Reply, Error> {
        let text = serde_json::to_string(&self.0).and_then(|text| sorted(&text, MAX_SORTED_DEPTH));
        text.map(Reply::new)
            .map_err(|error| Error::failed(format_args!("The result is not valid JSON: {error}.")))
    }
}

/// Below this depth keys keep their order, which bounds the recursion.
const MAX_SORTED_DEPTH: usize = 64;

/// Sorts keys in the text itself: a trip through `Value` would print `0.1_f32` as 0.10000000149.
fn sorted(json: &str, depth: usize) -> serde_json::Result<String> {
    let inner = |value: &RawValue| RawValue::from_string(sorted(value.get(), depth - 1)?);
    match json.as_bytes().first() {
        Some(b'{') if depth > 0 => {
            let mut fields = serde_json::from_str::<BTreeMap<String, Box<RawValue>>>(json)?;
            for value in fields.values_mut() {
                *value = inner(value)?;
            }
            serde_json::to_string(&fields)
        }
        Some(b'[') if depth > 0 => {
            let items = serde_json::from_str::<Vec<&RawValue>>(json)?.into_iter().map(inner);
            serde_json::to_string(&items.collect::<serde_json::Result<Vec<_>>>()?)
        }
        _ => Ok(json.to_owned()),
    }
}
