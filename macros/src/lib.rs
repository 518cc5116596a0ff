//! The procedural macros of `selfknow`.
