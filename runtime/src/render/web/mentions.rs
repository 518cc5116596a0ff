//! Gives the commands that a text mentions the names that their cards have.

use crate::render::reference::Reference;
use std::cmp::Reverse;

/// Each label as the source has it and as it is translated, the longest first.
pub(super) struct Mentions(Vec<(String, String)>);

impl Mentions {
    pub(super) fn new(reference: &Reference) -> Self {
        let mut labels = Vec::new();
        for listing in reference.chapters.iter().flat_map(|it| &it.commands) {
            let (source, local) = (listing.entry.source().label(), listing.entry.label());
            // With no prefix, a command's name is an ordinary word too.
            if source.starts_with(char::is_alphanumeric) {
                continue;
            }
            // A text may speak of `/queue`, and mean all its subcommands.
            let ends = source.match_indices(' ').zip(local.match_indices(' '));
            labels.extend(ends.map(|((a, _), (b, _))| (source[..a].into(), local[..b].into())));
            labels.push((source, local));
        }
        labels.retain(|(source, local)| source != local);
        labels.sort_by_key(|(source, _)| Reverse(source.len()));
        labels.dedup();
        Self(labels)
    }

    pub(super) fn renamed(&self, text: &str) -> String {
        // Japanese and Chinese put no space around a name.
        let in_name = |c: char| c.is_ascii_alphanumeric() || "_-/".contains(c);
        let (mut renamed, mut rest) = (String::with_capacity(text.len()), text);
        let mut in_address = false;
        while let Some(first) = rest.chars().next() {
            in_address = !first.is_whitespace() && (in_address || rest.starts_with("://"));
            let is_sign = !first.is_alphanumeric() && !first.is_whitespace();
            let may_start = is_sign && !in_address && !renamed.ends_with(in_name);
            let mention = self.0.iter().take_while(|_| may_start).find_map(|(source, local)| {
                let after = rest.strip_prefix(source).filter(|it| !it.starts_with(in_name))?;
                Some((&**local, after))
            });
            let (written, after) = mention.unwrap_or_else(|| rest.split_at(first.len_utf8()));
            renamed += written;
            rest = after;
        }
        renamed
    }
}
