//! A bot's embedder, and the vectors that it has given. They outlive each snapshot.

use super::embedder::Embedder;
use crate::catalog::Catalog;
use crate::dispatch::execute::{survive, within};
use crate::entry::call::BoxFuture;
use crate::render::documents::{self, Texts};
use crate::search::{Meaning, Nearness, Space, Vector, YARDSTICKS};
use crate::text::counted;
use crate::text::language::AS_WRITTEN;
use crate::text::order::Order;
use crate::value::error::Error;
use crate::value::progress::Progress;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

const BATCH: usize = 32;

/// How long a search waits for its vectors. Discord wants an answer within three seconds.
const PATIENCE: Duration = Duration::from_secs(2);

type Embed = dyn Fn(Vec<String>) -> BoxFuture<Result<Vec<Vec<f32>>, Error>> + Send + Sync;

pub(crate) struct Meanings {
    embed: Box<Embed>,
    dimensions: OnceLock<usize>,
    /// `Err` while one task has them, with the others that wait, so that no text is embedded twice.
    known: Mutex<Result<Known, Vec<Waker>>>,
}

type Known = HashMap<String, Vector>;

/// Puts the vectors back however its task ends, so that the next goes on from there.
struct Loan<'a>(&'a Meanings, Known);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let waiting = std::mem::replace(&mut *self.0.lock(), Ok(std::mem::take(&mut self.1)));
        waiting.err().into_iter().flatten().for_each(Waker::wake);
    }
}

impl Meanings {
    pub(super) fn new(embedder: impl Embedder) -> Self {
        let embedder = Arc::new(embedder);
        let embed = move |texts: Vec<String>| -> BoxFuture<_> {
            let embedder = embedder.clone();
            Box::pin(async move { embedder.embed(&texts).await })
        };
        Self {
            embed: Box::new(embed),
            dimensions: OnceLock::new(),
            known: Mutex::new(Ok(Known::new())),
        }
    }

    /// `space` is where the snapshot of `catalog` keeps its vectors.
    pub(super) async fn warm_up(
        &self,
        catalog: &Catalog,
        space: &OnceLock<Space>,
        progress: &Progress,
    ) -> Result<(), Error> {
        // The first call may have to connect, or to load a model.
        self.vectors(&YARDSTICKS[..1]).await?;
        within(PATIENCE, self.vectors(&YARDSTICKS[1..2]))
            .await
            .unwrap_or_else(|| Err(too_slow()))?;
        self.space(catalog, space, progress).await.map(drop)
    }

    pub(super) async fn nearness(
        &self,
        catalog: &Catalog,
        space: &OnceLock<Space>,
        query: &str,
    ) -> Result<Nearness, Error> {
        let measuring = async {
            let space = self.space(catalog, space, &Progress::default()).await?;
            Ok(space.nearness(query, &self.vectors(&[query]).await?[0]))
        };
        within(PATIENCE, measuring).await.unwrap_or_else(|| Err(too_slow()))
    }

    async fn space<'a>(
        &self,
        catalog: &Catalog,
        space: &'a OnceLock<Space>,
        progress: &Progress,
    ) -> Result<&'a Space, Error> {
        if let Some(space) = space.get() {
            return Ok(space);
        }
        let mut loan = self.borrow().await;
        if let Some(space) = space.get() {
            return Ok(space);
        }
        let (known, documents) = (&mut loan.1, documents::texts(catalog));
        let wanted: HashSet<&str> =
            documents.iter().flat_map(Texts::all).chain(YARDSTICKS).collect();
        known.retain(|text, _| wanted.contains(text.as_str()));
        let mut missing: Vec<&str> =
            wanted.into_iter().filter(|it| !known.contains_key(*it)).collect();
        missing.order();
        let report = |done: usize| {
            progress.report(done as u64, Some(missing.len() as u64), "Embedding the catalog");
        };
        for (at, batch) in missing.chunks(BATCH).enumerate() {
            report(at * BATCH);
            let vectors = self.vectors(batch).await?;
            known.extend(batch.iter().map(|text| (*text).to_owned()).zip(vectors));
        }
        report(missing.len());
        let of = |text: &str| known.get(text).cloned();
        let documents = documents.iter().map(|Texts { name, descriptions }| {
            let descriptions = descriptions.iter().filter_map(|it| of(it)).collect();
            Meaning::new(name.as_deref().and_then(of), descriptions)
        });
        let yardsticks: Vec<Vector> = YARDSTICKS.into_iter().filter_map(of).collect();
        Ok(space.get_or_init(|| Space::new(documents.collect(), &yardsticks)))
    }

    /// One for each text.
    async fn vectors(&self, texts: &[&str]) -> Result<Vec<Vector>, Error> {
        let fault = |fault: &str| Error::failed(format_args!("The embedder {fault}."));
        let given = survive(|| (self.embed)(texts.iter().map(|it| (*it).to_owned()).collect()));
        let given = given.await.ok_or_else(|| fault("panicked"))??;
        if given.len() != texts.len() {
            return Err(fault(&format!(
                "gave {} for {}",
                counted(given.len(), "vector"),
                counted(texts.len(), "text")
            )));
        }
        let vector = |numbers: &Vec<f32>| {
            let vector = Vector::new(numbers)
                .ok_or_else(|| fault("gave a vector that is empty, all zeros or not finite"))?;
            match (vector.dimensions(), *self.dimensions.get_or_init(|| vector.dimensions())) {
                (now, before) if now == before => Ok(vector),
                (now, before) => {
                    Err(fault(&format!("gave a vector of {now} dimensions after one of {before}")))
                }
            }
        };
        given.iter().map(vector).collect()
    }

    async fn borrow(&self) -> Loan<'_> {
        std::future::poll_fn(|context| {
            let mut slot = self.lock();
            match std::mem::replace(&mut *slot, Err(Vec::new())) {
                Ok(known) => Poll::Ready(Loan(self, known)),
                Err(mut waiting) => {
                    waiting.push(context.waker().clone());
                    *slot = Err(waiting);
                    Poll::Pending
                }
            }
        })
        .await
    }

    fn lock(&self) -> MutexGuard<'_, Result<Known, Vec<Waker>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn too_slow() -> Error {
    Error::failed(format_args!(
        "The embedder took over {}, and searches do not wait longer. If it runs in this process, \
         build it with optimisation: `--release`, or `opt-level = 3` under `[profile.dev.package.\"*\"]`.",
        AS_WRITTEN.duration(PATIENCE)
    ))
}
