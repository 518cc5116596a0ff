//! What a file's type and name say of it.

/// Types that say nothing about the content.
const GENERIC: [&str; 4] = [
    "application/octet-stream",
    "binary/octet-stream",
    "application/binary",
    "application/unknown",
];

/// The types that people commonly send, each with its extensions. The first names the format.
pub(crate) const COMMON: [(&str, &[&str]); 29] = [
    ("image/png", &["png"]),
    ("image/jpeg", &["jpeg", "jpg", "jfif"]),
    ("image/gif", &["gif"]),
    ("image/webp", &["webp"]),
    ("image/avif", &["avif"]),
    ("image/bmp", &["bmp"]),
    ("image/heic", &["heic"]),
    ("image/heif", &["heif"]),
    ("image/svg+xml", &["svg"]),
    ("image/tiff", &["tiff", "tif"]),
    ("video/mp4", &["mp4", "m4v"]),
    ("video/mpeg", &["mpeg", "mpg"]),
    ("video/quicktime", &["mov"]),
    ("video/webm", &["webm"]),
    ("video/x-matroska", &["mkv"]),
    ("video/x-msvideo", &["avi"]),
    ("audio/aac", &["aac"]),
    ("audio/flac", &["flac"]),
    ("audio/mp4", &["m4a"]),
    ("audio/mpeg", &["mp3"]),
    ("audio/ogg", &["ogg", "oga", "opus"]),
    ("audio/wav", &["wav"]),
    ("application/pdf", &["pdf"]),
    ("text/csv", &["csv"]),
    ("text/html", &["html", "htm"]),
    ("text/markdown", &["md", "markdown"]),
    ("text/plain", &["txt", "log"]),
    ("text/tab-separated-values", &["tsv"]),
    ("text/xml", &["xml"]),
];

/// Extensions of other formats that are never plain text.
const PACKED: [&str; 44] = [
    "zip", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "tar", "jar", "apk", "deb", "rpm", "dmg",
    "iso", "exe", "dll", "msi", "so", "bin", "wasm", "class", "pyc", "db", "sqlite", "parquet",
    "doc", "docx", "ppt", "pptx", "xls", "xlsx", "xlsm", "odt", "odp", "ods", "epub", "psd", "ico",
    "ttf", "otf", "woff2", "wmv", "flv",
];

/// How the types of such formats start.
const PACKED_TYPES: [&str; 13] = [
    "image/",
    "video/",
    "audio/",
    "font/",
    "application/pdf",
    "application/zip",
    "application/x-zip",
    "application/gzip",
    "application/x-7z",
    "application/msword",
    "application/vnd.ms-",
    "application/vnd.oasis.",
    "application/vnd.openxmlformats",
];

/// What to do about a photograph that [`is_rare_photo`].
pub(crate) const SEND_INSTEAD: &str = "send it as JPEG or PNG, or send a screenshot of it";

/// The formats in which phones keep photographs, and which little else can read.
pub(crate) fn is_rare_photo(mime: &str) -> bool {
    matches!(mime.trim_end_matches("-sequence"), "image/heic" | "image/heif" | "image/avif")
}

/// Whether the name or the type is that of a format which is never plain text.
pub(crate) fn is_binary(name: &str, stated: Option<&str>) -> bool {
    let is_packed = |mime: &str| PACKED_TYPES.iter().any(|start| mime.starts_with(start));
    stated.into_iter().chain(of_name(name)).any(is_packed)
        || name.rsplit_once('.').is_some_and(|(_, extension)| PACKED.contains(&extension))
}

pub(crate) fn is_generic(mime: &str) -> bool {
    GENERIC.contains(&mime)
}

/// The type that a name suggests, for a file that comes with none or a generic one.
pub(crate) fn of_name(name: &str) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    let is_it = |known: &&str| known.eq_ignore_ascii_case(extension);
    COMMON.iter().find(|(_, extensions)| extensions.iter().any(is_it)).map(|(mime, _)| *mime)
}

/// A file's type: the stated one if that says anything, or else what its name suggests.
pub(crate) fn of<'a>(name: &str, stated: Option<&'a str>) -> Option<&'a str> {
    stated.filter(|mime| !is_generic(mime)).or_else(|| of_name(name))
}

/// Whether a file of this type can go to any model, as text.
pub(crate) fn is_text(mime: &str) -> bool {
    mime.starts_with("text/") || mime == "application/json"
}

/// `pattern` is a type, a family such as `audio/*`, or `*/*`.
pub(crate) fn matches(pattern: &str, mime: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == mime, |it| it == "*/" || mime.starts_with(it))
}
