//! The encoding that a host or a project names.

use encoding_rs::Encoding;

/// What the host or the project says of files that are not Unicode.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Custom {
    pub(crate) encoding: Option<&'static Encoding>,
    /// Whether the project's compiler takes Pascal with no byte-order mark for legacy text.
    pub(crate) is_delphi: bool,
}

/// The encoding that a label such as `windows-1252` or a code page such as `932` names.
pub(crate) fn legacy(label: &str) -> Option<&'static Encoding> {
    let label = label.trim().to_ascii_lowercase();
    let label = match label.strip_prefix("cp").unwrap_or(&label) {
        "866" => "ibm866".to_owned(),
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "950" => "big5".to_owned(),
        "65001" => "utf-8".to_owned(),
        page if page.parse::<u16>().is_ok() => format!("windows-{page}"),
        _ => label,
    };
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}
