//! The ZIP archive that holds a file's parts, with limits on how far it may unpack.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::fault::{damaged, too_large};
use super::work::Work;
use super::xml::Stream;
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::byte_size;

const MAX_PART: u64 = 100 << 20;
const MAX_TOTAL: u64 = 256 << 20;
/// A list of styles or links is kept, at many times its size.
const MAX_LIST: u64 = 12 << 20;
const MAX_NAME: usize = 512;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The place and size of each part, by its name in lower case.
    parts: HashMap<String, (usize, u64)>,
    /// Bytes that may still be read. Many links can lead to one large part.
    allowance: Cell<u64>,
    pub(super) work: Work,
}

/// A link from one part to another, or to the web.
pub(super) struct Link {
    pub(super) id: String,
    /// The last word of its type, such as `slide`.
    pub(super) kind: String,
    pub(super) target: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8], work: Work) -> Result<Self, Unreadable> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let (mut parts, mut total) = (HashMap::new(), 0);
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(damaged)?;
            let (name, size) = (key(&part.name().map_err(damaged)?), part.size());
            if size > MAX_PART {
                return Err(unpacks_past(MAX_PART));
            }
            if name.len() > MAX_NAME {
                return Err(damaged(()));
            }
            total += size;
            if total > MAX_TOTAL {
                return Err(unpacks_past(MAX_TOTAL));
            }
            // A stated size may be false. A broken part matters only once it is read.
            let mut content = part.take(size + 1);
            if io::copy(&mut content, &mut io::sink()).is_ok() && content.limit() == 0 {
                return Err(damaged(()));
            }
            parts.insert(name, (index, size));
        }
        Ok(Self { archive, parts, allowance: Cell::new(MAX_TOTAL + MAX_PART), work })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    pub(super) fn bytes(&self, name: &str) -> Result<Vec<u8>, Unreadable> {
        let &(index, size) = self.parts.get(&key(name)).ok_or_else(|| damaged(()))?;
        let left = self.allowance.get().checked_sub(size);
        self.allowance.set(left.ok_or_else(|| unpacks_past(MAX_TOTAL))?);
        let mut archive = self.archive.clone();
        let mut bytes = Vec::with_capacity(usize::try_from(size).map_err(damaged)?);
        let part = archive.by_index(index).map_err(damaged)?;
        part.take(size).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    pub(super) fn stream(&self, name: &str) -> Result<Stream, Unreadable> {
        Ok(Stream::new(self.bytes(name)?, self.work.clone()))
    }

    /// The same, for a part of which all is kept.
    pub(super) fn list(&self, name: &str) -> Result<Stream, Unreadable> {
        match self.parts.get(&key(name)) {
            Some((_, size)) if *size > MAX_LIST => {
                Err(too_large("it has too many styles or links"))
            }
            _ => self.stream(name),
        }
    }

    /// The parts of one kind that these links lead to.
    pub(super) fn parts<'l>(&self, links: &'l [Link], kind: &str) -> impl Iterator<Item = &'l str> {
        links.iter().filter(move |it| it.kind == kind && self.has(&it.target)).map(|it| &*it.target)
    }

    /// The names of those who have commented, by their ids, from the parts of these kinds.
    pub(super) fn names<const N: usize>(
        &self,
        links: &[Link],
        kinds: [&str; N],
        elements: &[&str],
    ) -> Result<HashMap<String, String>, Unreadable> {
        let mut names = HashMap::new();
        for part in kinds.iter().filter_map(|kind| self.parts(links, kind).next()) {
            let mut stream = self.list(part)?;
            while let Some(it) = stream.next_of(elements)? {
                let name = it.attribute("name").or(it.attribute("displayName"));
                names.extend(
                    it.attribute("id").zip(name).map(|(id, name)| (id.into(), name.into())),
                );
            }
        }
        Ok(names)
    }

    /// The links of a part, or with no name those of the package.
    pub(super) fn links(&self, part: &str) -> Result<Vec<Link>, Unreadable> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let list = format!("{folder}_rels/{file}.rels");
        let mut links = Vec::new();
        if !self.has(&list) {
            return Ok(links);
        }
        let mut stream = self.list(&list)?;
        while let Some(link) = stream.next_of(&["Relationship"])? {
            let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| link.attribute(name))
            else {
                continue;
            };
            let target = match link.attribute("TargetMode") {
                Some("External") => target.to_owned(),
                _ => resolve(folder, target),
            };
            let kind = kind.rsplit('/').next().unwrap_or(kind).to_owned();
            links.push(Link { id: id.to_owned(), kind, target });
        }
        Ok(links)
    }
}

/// What the parts say that they come to. [`Package::open`] holds them to that.
pub(super) fn unpacked_size(bytes: &[u8]) -> Option<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    (0..archive.len())
        .try_fold(0_u64, |total, index| total.checked_add(archive.by_index_raw(index).ok()?.size()))
}

fn unpacks_past(limit: u64) -> Unreadable {
    too_large(&format!("it unpacks to more than {}", byte_size(limit)))
}

fn key(name: &str) -> String {
    name.trim_start_matches('/').replace('\\', "/").to_ascii_lowercase()
}

fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
