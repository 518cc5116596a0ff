//! Which sorts of file a scene opens, found by putting sample files to the code that opens them.

use crate::access::Scene;
use crate::entry::{Entry, EntryKind, Output};
use crate::text::language::say;
use crate::value::file_type::{self, COMMON};

/// The sorts of file that people expect a bot to open, by how their types start.
const SORTS: [&str; 5] = ["image/", "video/", "audio/", "application/pdf", "text/"];

/// The formats in which platforms serve the pictures of embeds.
const WEB_PICTURES: [&str; 4] = ["png", "jpeg", "gif", "webp"];

/// How much of a sort opens.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Nothing,
    Part,
    All,
    /// A hidden kind opens some of it, so it can be neither claimed nor denied.
    Untold,
}

/// A file's name and type.
type Sample = (String, Option<String>);

pub(super) struct FileCoverage<'a> {
    scene: &'a Scene,
    reach: [Reach; SORTS.len()],
}

/// The sorts of file of which the bot opens none, in words for a model.
#[cfg(feature = "endpoint")]
pub(crate) fn unopened_sorts(scene: &Scene) -> impl Iterator<Item = &'static str> {
    let words = ["Pictures", "Videos", "Sound files and voice messages", "PDF files", "Text files"];
    let sorts = words.into_iter().zip(FileCoverage::new(scene).reach);
    let is_known = scene.settings.knows_attachments;
    sorts.filter(move |(_, reach)| is_known && *reach == Reach::Nothing).map(|(words, _)| words)
}

impl<'a> FileCoverage<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        let mut coverage = Self { scene, reach: [Reach::Nothing; SORTS.len()] };
        coverage.reach = SORTS.map(|family| coverage.reach_of(family));
        coverage
    }

    /// The kinds that open files here, hidden or not.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'a Entry> {
        let has_room = self.scene.settings.max_download_bytes > 0;
        let kinds = self.scene.entries(EntryKind::Attachment);
        kinds
            .filter(move |(_, status)| has_room && status.refusal().is_none())
            .map(|(kind, _)| &**kind)
    }

    /// The sorts that do not open, or only in part.
    pub(super) fn unseen(&self) -> impl Iterator<Item = String> {
        let language = &self.scene.catalog.language;
        let words = [
            (say!(language, "images"), say!(language, "other images")),
            (say!(language, "videos"), say!(language, "other videos")),
            (say!(language, "sound"), say!(language, "other sound")),
            (say!(language, "PDFs"), say!(language, "other PDFs")),
            (say!(language, "text files"), say!(language, "other text files")),
        ];
        words.into_iter().zip(self.reach).filter_map(|((all, others), reach)| match reach {
            Reach::Nothing => Some(all),
            Reach::Part => Some(others),
            Reach::All | Reach::Untold => None,
        })
    }

    /// Whether a kind for sound would be taken to cover the platforms' voice messages, which the
    /// way to the model does not carry.
    pub(super) fn loses_voice_messages(&self) -> bool {
        let voice = (String::new(), Some("audio/ogg".to_owned()));
        let is_for_it =
            |kind: &Entry| kind.mime.iter().any(|it| file_type::matches(it, "audio/ogg"));
        self.openers(&voice).is_empty() && self.kinds().any(|kind| !kind.hidden && is_for_it(kind))
    }

    /// Whether files may open that belong to no sort and no listed kind.
    pub(super) fn opens_others(&self) -> bool {
        self.kinds().any(|kind| kind.hidden) || !self.openers(&of_pattern("*/*")).is_empty()
    }

    /// Whether the pictures of embeds open; `None` if that depends on the picture or on a condition.
    pub(super) fn opens_web_pictures(&self) -> Option<bool> {
        let is_sure =
            |kind: &&Entry| !kind.hidden && !kind.restrictions.iter().any(|it| it.is_condition());
        let opens =
            |format: &&str| samples_of(format).all(|it| self.openers(&it).iter().any(is_sure));
        match self.reach[0] {
            Reach::Nothing => Some(false),
            _ => WEB_PICTURES.iter().all(opens).then_some(true),
        }
    }

    /// Whether other kinds open all that this one would.
    pub(super) fn does_without(&self, kind: &Entry) -> bool {
        let by_type = kind.mime.iter().map(|pattern| of_pattern(pattern));
        let mut samples = by_type.chain(kind.extensions.iter().map(|it| (format!("a.{it}"), None)));
        samples.all(|sample| self.openers(&sample).iter().any(|opener| !opener.hidden))
    }

    /// Which formats the kind opens of each sort that opens only in part, where its summary does
    /// not say: without them, "other images" would mean nothing.
    pub(super) fn formats(&self, kind: &Entry, summary: &str) -> Vec<String> {
        let words: Vec<String> =
            summary.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect();
        let opens = |format: &&str| {
            samples_of(format)
                .any(|it| self.openers(&it).iter().any(|opener| opener.name == kind.name))
        };
        let partial = SORTS
            .iter()
            .zip(self.reach)
            .filter(|(family, reach)| *reach == Reach::Part && shows(kind, family));
        let lines = partial.filter_map(|(family, _)| {
            let common = COMMON.iter().filter(|(mime, _)| mime.starts_with(family));
            let formats: Vec<&str> =
                common.filter_map(|(_, names)| names.iter().copied().find(opens)).collect();
            let is_news = formats.iter().any(|format| !words.iter().any(|word| word == format));
            let sort = family.strip_suffix('/').filter(|_| is_news)?;
            let (language, names) =
                (&self.scene.catalog.language, formats.join(", ").to_uppercase());
            Some(match sort {
                "image" => say!(language, "image formats: {names}", names),
                "video" => say!(language, "video formats: {names}", names),
                "audio" => say!(language, "audio formats: {names}", names),
                _ => say!(language, "text formats: {names}", names),
            })
        });
        lines.collect()
    }

    /// The kinds that open any file whose type starts so.
    pub(super) fn openers_of_sort(&self, family: &str) -> Vec<&'a Entry> {
        let mut openers = self.openers_of_any(self.samples_of_sort(family));
        openers.retain(|kind| shows(kind, family));
        openers
    }

    /// The kinds that open files with this extension, whether they come with one of `types` or none.
    pub(super) fn openers_of_format(&self, extension: &str, types: &[&str]) -> Vec<&'a Entry> {
        let typed = types.iter().map(|mime| (format!("a.{extension}"), Some((*mime).to_owned())));
        self.openers_of_any(samples_of(extension).chain(typed).collect())
    }

    fn openers_of_any(&self, samples: Vec<Sample>) -> Vec<&'a Entry> {
        let openers: Vec<&Entry> = samples.iter().flat_map(|it| self.openers(it)).collect();
        self.kinds().filter(|kind| openers.iter().any(|it| it.name == kind.name)).collect()
    }

    fn samples_of_sort(&self, family: &str) -> Vec<Sample> {
        let common = COMMON.iter().filter(|(mime, _)| mime.starts_with(family));
        let formats = common.flat_map(|(_, names)| *names).flat_map(|format| samples_of(format));
        let claimed = self.kinds().flat_map(|kind| &kind.mime).filter(|it| it.starts_with(family));
        let rare = family.ends_with('/').then(|| format!("{family}*"));
        formats.chain(claimed.chain(&rare).map(|pattern| of_pattern(pattern))).collect()
    }

    fn reach_of(&self, family: &str) -> Reach {
        let (mut opened, mut refused) = (false, false);
        for sample in self.samples_of_sort(family) {
            let mut openers = self.openers(&sample);
            openers.retain(|kind| shows(kind, family));
            match &openers[..] {
                [] => refused = true,
                openers if openers.iter().all(|kind| kind.hidden) => return Reach::Untold,
                _ => opened = true,
            }
        }
        match (opened, refused) {
            (false, _) => Reach::Nothing,
            (true, true) => Reach::Part,
            (true, false) => Reach::All,
        }
    }

    fn openers(&self, (name, mime): &Sample) -> Vec<&'a Entry> {
        let suited = self.scene.kinds_for(name, mime.as_deref()).into_iter();
        let has_room = self.scene.settings.max_download_bytes > 0;
        suited
            .filter(|at| has_room && self.scene.statuses[*at].refusal().is_none())
            .map(|at| &*self.scene.catalog.entries[at])
            .collect()
    }
}

/// To read the source of an SVG is not to see an image.
fn shows(kind: &Entry, family: &str) -> bool {
    kind.output() != Output::OwnText || family == "text/"
}

/// A file of a common format, as it comes with its type and without.
fn samples_of(extension: &str) -> impl Iterator<Item = Sample> {
    let name = format!("a.{extension}");
    [file_type::of_name(&name).map(str::to_owned), None]
        .into_iter()
        .map(move |mime| (name.clone(), mime))
}

/// A file that only this pattern, or a wider one, takes.
fn of_pattern(pattern: &str) -> Sample {
    (String::new(), Some(pattern.replace('*', "x-rare")))
}
