//! Built-in skills: `embed!`, and the reader that it shares with the runtime.

mod embed;

/// The runtime compiles these same files through [`reader_source`], so a skill that passes at
/// compile time also loads at run time.
#[allow(dead_code, reason = "the runtime uses the rest")]
mod shared {
    pub mod folder;
    pub mod front_matter;
    pub mod yaml;
}

pub(crate) use embed::expand as embed;

pub(crate) fn reader_source() -> proc_macro::TokenStream {
    let source = concat!(
        "pub mod folder {\n",
        include_str!("shared/folder.rs"),
        "}\npub mod front_matter {\n",
        include_str!("shared/front_matter.rs"),
        "}\npub mod yaml {\n",
        include_str!("shared/yaml.rs"),
        "}",
    );
    source.parse().expect("this crate compiled the same source")
}
