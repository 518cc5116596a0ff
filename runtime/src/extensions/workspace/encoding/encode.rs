//! From a file's bytes to text and back, or a refusal wherever that would lose something.

use super::custom::Custom;
use crate::extensions::charset::{Charset, Evidence};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::{BOM, has_extension, is_binary};
use crate::text::quoted;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1252};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

const PASCAL: [&str; 4] = ["pas", "dpr", "dpk", "inc"];

impl Custom {
    /// Whether `path`, with no byte-order mark, would be compiled as legacy text.
    pub(crate) fn is_legacy_source(self, path: &Path) -> bool {
        self.encoding.map_or(self.is_delphi, |named| named != UTF_8) && has_extension(path, &PASCAL)
    }

    /// The text, with its byte-order mark, of a file that can be written back byte for byte.
    pub(crate) fn decode(
        self,
        name: &str,
        path: &Path,
        bytes: &[u8],
    ) -> Result<(String, Charset), Refusal> {
        let charset = match self.encoding {
            _ if !self.is_legacy_source(path) || !bytes.is_ascii() || is_binary(bytes) => {
                Charset::of(bytes, false, self.encoding)
            }
            Some(named) => Charset::sure(named),
            None => Charset { encoding: WINDOWS_1252, evidence: Evidence::Weak },
        };
        let text = charset.encoding.decode_without_bom_handling(bytes).0;
        if is_binary(text.as_bytes()) {
            return Err(Refusal::binary(name, bytes.len() as u64));
        }
        let again = bytes_of(&text, charset.encoding);
        if again != bytes {
            let same = again.iter().zip(bytes).take_while(|(a, b)| a == b).count();
            let before = charset.encoding.decode_without_bom_handling(&bytes[..same]).0;
            refuse!(
                "`{name}` is not valid {} at line {}, or mixes encodings, so a change could damage \
                 it. Ask the user to save it as UTF-8.",
                charset.encoding.name(),
                before.split('\n').count()
            );
        }
        Ok((text.into_owned(), charset))
    }
}

impl Charset {
    /// The bytes of `new`, which takes the place of `old` in a file.
    pub(crate) fn encode<'a>(
        self,
        name: &str,
        old: &str,
        new: &'a str,
    ) -> Result<Cow<'a, [u8]>, Refusal> {
        let Self { encoding, evidence } = self;
        if encoding.output_encoding() == UTF_8 {
            return Ok(bytes_of(new, encoding));
        }
        // ASCII is UTF-8 as well, and a mark says so to every compiler.
        if old.is_ascii() && new.starts_with(BOM) {
            return Ok(bytes_of(new, UTF_8));
        }
        let beyond_ascii = |text: &str| text.chars().filter(|c| !c.is_ascii()).collect();
        let [had, has]: [BTreeSet<char>; 2] = [old, new].map(beyond_ascii);
        let is_latin = is_latin(old, encoding);
        for c in has.difference(&had) {
            let (c, code) = (c.to_string(), u32::from(*c));
            let character = format!("{} (U+{code:04X})", quoted(&c));
            let is_same_in =
                |other| exact(&c, other).is_some_and(|it| Some(it) == exact(&c, encoding));
            let is_safe_guess =
                is_latin && [WINDOWS_1250, WINDOWS_1252].into_iter().all(is_same_in);
            if evidence != Evidence::Sure && !is_safe_guess {
                refuse!(
                    "The encoding of `{name}` is unsure (perhaps {}), so {character} cannot be \
                     added. Nothing was changed. Write it as an escape, or ask the user to name \
                     the encoding.",
                    encoding.name()
                );
            }
            if exact(&c, encoding).is_none() {
                refuse!(
                    "`{name}` is in {}, which has no {character}. Nothing was changed. Write it \
                     as an escape, or use another character.",
                    encoding.name()
                );
            }
        }
        Ok(bytes_of(new, encoding))
    }

    /// What a reader should know of a file that is not plain UTF-8.
    pub(crate) fn note(self) -> Option<String> {
        let name = self.encoding.name();
        match self.evidence {
            Evidence::Sure if self.encoding == UTF_8 => None,
            Evidence::Sure => Some(format!("[The file is in {name}, and edits keep that.]")),
            Evidence::Weak => {
                Some(format!("[This is not valid UTF-8. It is shown as {name}, which is unsure.]"))
            }
            Evidence::Damaged => Some(format!(
                "[This is not valid {name}: \u{fffd} stands for unreadable bytes, and the file \
                 cannot be edited.]"
            )),
        }
    }
}

/// Delphi reads a form with no byte-order mark in the system's code page, so its IDE writes only ASCII.
pub(crate) fn require_form_text(
    name: &str,
    path: &Path,
    old: &str,
    new: &str,
) -> Result<(), Refusal> {
    let is_plain_form =
        has_extension(path, &["dfm", "fmx"]) && old.is_ascii() && !new.starts_with(BOM);
    if let Some(c) = new.chars().find(|c| is_plain_form && !c.is_ascii()) {
        let escape =
            String::from_iter(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("#{unit}")));
        refuse!(
            "`{name}` is a form, which holds only ASCII. Write {} as {escape}, outside the quotes, as in \
             'a'{escape}'b'. Nothing was changed.",
            quoted(&c.to_string())
        );
    }
    Ok(())
}

/// Whether an accented letter stands among plain ones, which rules out the other scripts.
fn is_latin(text: &str, encoding: &'static Encoding) -> bool {
    let is_accented = |c: char| !c.is_ascii() && c.is_alphabetic();
    encoding.is_single_byte()
        && text.split(|c: char| !c.is_alphabetic()).any(|word| {
            word.contains(is_accented) && word.chars().filter(char::is_ascii).count() >= 2
        })
}

/// `None` unless the bytes read back as the same text. Shift_JIS writes `¥` as a backslash.
fn exact<'a>(text: &'a str, encoding: &'static Encoding) -> Option<Cow<'a, [u8]>> {
    let bytes = bytes_of(text, encoding);
    (encoding.decode_without_bom_handling(&bytes).0 == text).then_some(bytes)
}

fn bytes_of<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0
    }
}
