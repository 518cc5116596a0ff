//! What [`selfknow`](https://docs.rs/selfknow)'s macros and its runtime both apply, so that what
//! passes at compile time also passes at run time. Both pin this crate, and it may change in any
//! release: depend on `selfknow` instead.

pub mod packed;
pub mod rules;
pub mod time;

/// Reading a skill's folder.
#[cfg(feature = "skills")]
pub mod skills {
    pub mod folder;
    pub mod front_matter;
    mod unquoted;
    pub mod yaml;
}
