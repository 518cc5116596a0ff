//! The page's script, from its files.

/// They share one scope, so a file may use what those before it declare.
const FILES: [&str; 13] = [
    include_str!("script/data.js"),
    include_str!("script/text.js"),
    include_str!("script/english.js"),
    include_str!("script/typos.js"),
    include_str!("script/lexicon.js"),
    include_str!("script/query.js"),
    include_str!("script/rank.js"),
    include_str!("script/subject.js"),
    include_str!("script/guide.js"),
    include_str!("script/results.js"),
    include_str!("script/links.js"),
    include_str!("script/copy.js"),
    include_str!("script/languages.js"),
];

/// With no indentation, and no line that is only a comment. No string in it spans lines.
pub(super) fn script() -> String {
    let is_comment = |line: &str| {
        line.starts_with("//")
            || line.starts_with("* ")
            || matches!(line, "/**" | "*" | "*/")
            || (line.starts_with("/**") && line.ends_with("*/"))
    };
    let lines = FILES.iter().flat_map(|file| file.lines()).map(str::trim);
    lines.filter(|line| !line.is_empty() && !is_comment(line)).flat_map(|it| [it, "\n"]).collect()
}
