//! The statics that the macros emit, and the slice in which the linker gathers them.

#![expect(
    clippy::exhaustive_structs,
    clippy::exhaustive_enums,
    reason = "only the pinned macro crate builds these"
)]
#![allow(missing_docs, missing_debug_implementations)]

use crate::entry::adapter::Runs;
use crate::entry::arg::{ForModels, ForPeople, Listing};
use crate::entry::call::BoxFuture;
pub use crate::entry::guard::Per;
use crate::entry::output::OutputSchema;
use crate::value::context::{Context, Need};
use crate::value::problem::Location;
use selfknow_common::packed::{self, Field};
use serde_json::Value;
use std::any::Any;
use std::sync::OnceLock;

#[cfg(not(target_family = "wasm"))]
selfknow_macros::__declare_items!();

/// WebAssembly has no linker sections to gather; entries are given to the builder there.
#[cfg(target_family = "wasm")]
pub static ITEMS: [Item; 0] = [];

/// Stands in for the macro that is declared beside the slice.
#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __no_linker {
    ($($item:tt)*) => {
        ::core::compile_error!(
            "the linker cannot gather annotated items on WebAssembly; give the builder `Entry` values"
        );
    };
}
#[cfg(target_family = "wasm")]
pub use __no_linker as item;

/// All the items in the program; `None` if it holds two copies of this very version of the crate,
/// at which linkme panics.
pub(crate) fn items() -> Option<&'static [Item]> {
    static LINKED: OnceLock<Option<&[Item]>> = OnceLock::new();
    *LINKED.get_or_init(|| std::panic::catch_unwind(|| &ITEMS[..]).ok())
}

pub struct Item {
    /// See [`packed`].
    pub text: &'static str,
    pub module: &'static str,
    pub options: &'static [Opt],
    pub body: Body,
}

impl Item {
    pub(crate) fn name(&self) -> &'static str {
        self.field(Field::Name).unwrap_or_default()
    }

    pub(crate) fn line(&self) -> u32 {
        self.field(Field::Line).and_then(|line| line.parse().ok()).unwrap_or_default()
    }

    pub(crate) fn location(&self) -> Location {
        Location::source(self.field(Field::File).unwrap_or_default(), self.line())
    }

    pub(crate) fn is_group(&self) -> bool {
        matches!(self.body, Body::Group(_))
    }

    /// One of its own fields, which come before those of its parameters.
    pub(crate) fn field(&self, wanted: Field) -> Option<&'static str> {
        let mut own = packed::read(self.text).take_while(|(field, _)| *field != Field::Param);
        own.find_map(|(field, text)| (field == wanted).then_some(text))
    }
}

pub enum Body {
    /// Naming the group's type tells rustc that the type is in use.
    Group(GroupId),
    Command(&'static dyn Runs<ForPeople>),
    /// Or an attachment kind.
    Tool(&'static dyn Runs<ForModels>),
    /// A command that another framework runs. Only that framework's adapter can read it.
    Foreign(&'static (dyn Any + Sync)),
}

pub enum Opt {
    GuildOnly,
    DmOnly,
    OwnerOnly,
    Requires(u64),
    Roles(&'static [&'static str]),
    Check(fn(&Context) -> bool, &'static str),
    AsyncCheck(fn(Context) -> BoxFuture<bool>, &'static str),
    Confirm,
    /// Times are in milliseconds.
    Cooldown(u32, u64, Per),
    Timeout(u64),
    /// Each label with its command line.
    Buttons(&'static [(&'static str, &'static str)]),
    /// Its text, file and line.
    Example(&'static str, &'static str, u32),
    Hidden,
    Group(GroupId),
    Aliases(&'static [&'static str]),
    Keywords(&'static [&'static str]),
    Agents(&'static [&'static str]),
    ReadOnly,
    Destructive,
    NoReceipt,
    Toolbox,
    Blocking,
    PassesOn,
    Mime(&'static [&'static str]),
    Extensions(&'static [&'static str]),
    Output(OutputSchema),
    /// The lines of a description that is not all literals.
    Docs(&'static [&'static str]),
    /// Of a handler that has more than its adapter's type names.
    Needs(&'static [fn() -> Need]),
    /// The type of the next parameter that is [`Listed`](super::taking::Listed).
    Type(Listing),
    /// With the number of its parameter.
    Rule(usize, Rule),
}

/// What only the compiler can work out of a parameter.
#[derive(Clone, Copy)]
pub enum Rule {
    Docs(&'static [&'static str]),
    Default(fn() -> Value),
    Min(f64),
    Max(f64),
    MinLength(f64),
    MaxLength(f64),
    Autocomplete(fn(Context, String) -> BoxFuture<Vec<String>>),
}

#[derive(Clone, Copy)]
pub struct GroupId {
    pub module: &'static str,
    pub name: &'static str,
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    label = "not a group",
    note = "put `#[selfknow::group]` on `{Self}`"
)]
pub trait IsGroup {
    const ID: GroupId;
}

/// The code points in the first paragraph, for the assertions on descriptions that are not
/// literals. It never counts more than `build()` does, which has the last word.
pub const fn summary_length(lines: &[&str]) -> usize {
    let (mut length, mut blanks, mut breaks, mut line) = (0, 0, 0, 0);
    while line < lines.len() {
        let mut rest = lines[line].as_bytes();
        while let [byte, after @ ..] = rest {
            match rest {
                [0xef, 0xbb, 0xbf, ..] => {}
                [b'\n', ..] => breaks += 1,
                [b' ' | b'\t' | b'\r', ..] => blanks += 1,
                [0x80..0xc0, ..] => {}
                _ if length > 0 && breaks > 1 => return length,
                _ => {
                    let gap = if breaks > 0 { byte.is_ascii() as usize } else { blanks };
                    length += 1 + if length > 0 { gap } else { 0 };
                    (blanks, breaks) = (0, 0);
                }
            }
            rest = after;
        }
        breaks += 1;
        line += 1;
    }
    length
}

/// A module and all below it, for [`Builder::include`](crate::Builder::include). Made by
/// [`module!`](crate::module).
#[derive(Clone, Copy, Debug)]
pub struct Module {
    pub(crate) path: &'static str,
}

pub const fn module(path: &'static str) -> Module {
    Module { path }
}

/// The module in which it is written, and all below it, as a [`Module`].
///
/// A library hands its entries over as a constant. Naming that constant also makes the linker keep
/// them.
///
/// If you have renamed the dependency, `extern crate new_name as selfknow;` at the crate's root saves giving
/// `crate` to each macro. Different versions of selfknow can share a program.
///
/// ```
/// mod dice {
///     pub const ENTRIES: selfknow::Module = selfknow::module!();
///
///     /// Toss a coin.
///     #[selfknow::command]
///     fn toss() -> &'static str { "Heads." }
/// }
///
/// let bot = selfknow::Bot::builder().include(dice::ENTRIES).build()?;
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[macro_export]
macro_rules! module {
    () => {
        $crate::__private::module(::core::module_path!())
    };
}
