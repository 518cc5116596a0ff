//! Downloads a model's files. The hub's own client would bring a C library with it.

use super::model::FILES;
use crate::text::quoted;
use crate::value::progress::Progress;
use reqwest::blocking::{Client, Response};
use std::error::Error;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

const HUB: &str = "https://huggingface.co";

/// The commits of the models that we have measured. Any other model is taken from its main branch.
const REVISIONS: [(&str, &str); 2] = [
    ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
];

/// How long the hub may be silent.
const PATIENCE: Duration = Duration::from_secs(300);

/// The folder that has the model.
pub(super) fn fetch(name: &str, progress: &Progress) -> Result<PathBuf, String> {
    let (owner, model) =
        name.trim().split_once('/').unwrap_or(("sentence-transformers", name.trim()));
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if !is_plain(owner) || !is_plain(model) {
        return Err(format!(
            "{} is not the name of a model; give one such as `sentence-transformers/all-MiniLM-L6-v2`, or load a folder.",
            quoted(name)
        ));
    }
    let cache = dirs::cache_dir()
        .ok_or("This user has no cache folder; download the model, and load its folder.")?;
    let folder = cache.join("selfknow/models").join(owner).join(model);
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| HUB.to_owned());
    let pinned = REVISIONS.iter().find(|(known, _)| known.split_once('/') == Some((owner, model)));
    let revision = pinned.map_or("main", |(_, commit)| commit);
    for file in FILES.iter().filter(|file| !folder.join(file).exists()) {
        let url =
            format!("{}/{owner}/{model}/resolve/{revision}/{file}", hub.trim_end_matches('/'));
        let message = format!("Downloading {file}");
        let report = |done, total| progress.report(done, total, &message);
        // The blocking client must not be used on an async runtime's thread.
        let work = || download(&url, &folder.join(file), &report);
        let outcome = std::thread::scope(|scope| scope.spawn(work).join());
        outcome.unwrap_or_else(|_| Err("the download crashed".into())).map_err(|cause| {
            let status = cause.downcast_ref().and_then(reqwest::Error::status);
            let cause =
                std::iter::successors(Some(&*cause as &dyn Error), |&it| it.source()).last();
            let cause = cause.map(ToString::to_string).unwrap_or_default();
            let mend = match status.map(|status| status.as_u16()) {
                Some(401 | 403 | 404) => "check that it names a public sentence-transformers model",
                _ => "try again, or download it another way and load its folder",
            };
            format!(
                "The model `{owner}/{model}` could not be downloaded from {url}: {cause}; {mend}."
            )
        })?;
    }
    Ok(folder)
}

/// The file appears whole, or not at all.
fn download(
    url: &str,
    path: &Path,
    report: &Report<'_>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    report(0, None);
    let response = Client::builder().timeout(PATIENCE).build()?.get(url).send()?;
    let body = response.error_for_status().map_err(reqwest::Error::without_url)?;
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    let mut counted = Counted { total: body.content_length(), body, done: 0, report };
    let size = io::copy(&mut counted, &mut partial)?;
    report(size, Some(size));
    partial.persist(path)?;
    Ok(())
}

/// Takes the bytes that have come, and how many there are in all if the hub has said.
type Report<'a> = dyn Fn(u64, Option<u64>) + 'a;

struct Counted<'a> {
    body: Response,
    done: u64,
    total: Option<u64>,
    report: &'a Report<'a>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.body.read(buffer)?;
        self.done += count as u64;
        (self.report)(self.done, self.total);
        Ok(count)
    }
}

#[test]
fn a_download_reports_its_bytes_and_ends_at_their_total() {
    use std::io::{BufRead, BufReader, Write};
    for (header, total) in [("Content-Length: 50000", Some(50_000)), ("Connection: close", None)] {
        let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/weights", server.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut stream = server.accept().unwrap().0;
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 200 OK\r\n{header}\r\n\r\n{}", "x".repeat(50_000)).unwrap();
        });
        let (folder, (heard, reports)) = (tempfile::tempdir().unwrap(), std::sync::mpsc::channel());
        let report = |done, total| heard.send((done, total)).unwrap();
        download(&url, &folder.path().join("weights"), &report).unwrap();
        let reports = Vec::from_iter(reports.try_iter());
        assert!(reports.iter().any(|it| (1..50_000).contains(&it.0) && it.1 == total));
        assert_eq!(reports.last(), Some(&(50_000, Some(50_000))));
    }
}
