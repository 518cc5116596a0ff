//! Knows the crate only as `renamed`, and says so on each macro.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

/// Everything in this library.
pub const ENTRIES: renamed::Module = renamed::module!();

/// Things that nobody asked for.
#[renamed::group(crate = renamed)]
struct Uninvited;

#[derive(renamed::Choice, Clone, Copy)]
#[choice(crate = renamed)]
enum Door {
    Back,
}

#[renamed::handlers(crate = renamed)]
impl Uninvited {
    /// Come in unasked.
    #[command(tool)]
    fn intrude(
        /// The way in.
        _door: Door,
    ) {
    }
}
