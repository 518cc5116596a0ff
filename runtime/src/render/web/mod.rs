//! The reference as one HTML file that needs nothing else.

pub(crate) mod accent;
mod body;
mod card;
pub(crate) mod html;
mod markdown;
mod mentions;
mod places;
mod script;
mod search_data;

use super::reference::Reference;
use crate::access::Scene;
use crate::search::Index;
use crate::text::language::{Language, say};
use crate::text::locale::Locale;
use accent::Accent;
use html::escaped;
use std::sync::Arc;

/// Only what is written in the file may run or be drawn.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
                      img-src data:; base-uri 'none'; form-action 'none'";

const RIGHT_TO_LEFT: [&str; 8] = ["ar", "ckb", "dv", "fa", "he", "ps", "ur", "yi"];

/// What the author chooses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub(crate) title: Option<String>,
    pub(crate) accent: Accent,
    pub(crate) invite: Option<String>,
}

/// The bot in one language.
pub(crate) struct Version {
    /// `None` for a bot with no translations.
    pub(crate) locale: Option<Locale>,
    /// That of a caller who meets every restriction.
    pub(crate) scene: Scene,
    /// The one that the guide searches in this language.
    pub(crate) index: Arc<Index>,
}

/// `first` is what a reader without scripts gets, and the `others` wait in templates. Places on the
/// page are named after `source`, so that a link works in every language.
pub(crate) fn page(look: &Look, source: &Scene, first: &Version, others: &[Version]) -> String {
    let reference = Reference::new(source);
    let mut bodies = vec![(first, body::body(look, &reference, first))];
    for version in others {
        let body = body::body(look, &reference, version);
        // One file may serve two locales, as `pt_BR.po` does `pt`.
        if bodies.iter().all(|(_, known)| *known != body) {
            bodies.push((version, body));
        }
    }
    let versions: Vec<&Version> = bodies.iter().map(|(version, _)| *version).collect();
    let bodies = bodies.iter().enumerate().map(|(at, (version, body))| match at {
        0 => format!("<div id=\"page\">\n{body}</div>\n"),
        _ => format!("<template {}>\n{body}</template>\n", version.attributes()),
    });
    format!(
        r#"<!doctype html>
<html {attributes}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta property="og:title" content="{title}">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>
{colours}
{style}</style>
<noscript><style>.search, .copy {{ display: none !important; }}</style></noscript>
</head>
<body>
{bodies}<script type="application/json" id="search-data">{data}</script>
<script>
{script}</script>
</body>
</html>
"#,
        attributes = first.attributes(),
        title = escaped(&look.title(&first.scene.catalog.language)),
        icon = look.accent.icon(),
        colours = look.accent.properties(),
        bodies = bodies.collect::<String>(),
        style = include_str!("page.css"),
        data = search_data::json(source, &versions),
        script = script::script(),
    )
    // Git may have checked out any of the sources with CRLF.
    .replace('\r', "")
}

impl Look {
    fn title(&self, language: &Language) -> String {
        self.title.clone().unwrap_or_else(|| say!(language, "Commands"))
    }
}

impl Version {
    fn attributes(&self) -> String {
        let Some(locale) = &self.locale else { return r#"lang="en" dir="ltr""#.to_owned() };
        let direction = if RIGHT_TO_LEFT.contains(&locale.language()) { "rtl" } else { "ltr" };
        format!(r#"lang="{locale}" dir="{direction}""#)
    }
}
