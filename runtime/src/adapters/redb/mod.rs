//! Counts, waiting calls and conversations in one file.

mod shelf;

use redb::backends::FileBackend;
use redb::{
    Database, DatabaseError, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction,
};
use selfknow::{Conversations, Error, Limit, Store};
use shelf::{CONVERSATIONS, Millis, USES, WAITING, now};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Holds `version`, and the bytes on each shelf.
const FIGURES: TableDefinition<&str, u64> = TableDefinition::new("selfknow");
const VERSION: u64 = 1;

/// redb's own default is 1 GiB.
const CACHE_BYTES: usize = 16 << 20;

/// A [`Store`] in one file, for a bot that is one process. It works on any executor, and is cheap to
/// clone. Each change is on the disk before the bot goes on, so a crash loses none.
///
/// Conversations take up to 1 GiB of it, and those that would expire first then give way. The file
/// is not encrypted, and on Unix only its owner may read it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("bot.redb");
/// let bot = selfknow::Bot::builder().store(selfknow::RedbStore::open(path)?).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct RedbStore(Arc<Database>);

impl RedbStore {
    /// Opens the file, or makes it. It fails if another process has it open, or if it holds
    /// something else, which is left as it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        open(path).map(|database| Self(Arc::new(database))).map_err(|cause| {
            Error::failed(format!("{} cannot be the bot's store: {cause}.", path.display()))
        })
    }

    /// `change` also says whether there is anything to write.
    async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&WriteTransaction) -> Result<(T, bool), Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let database = self.0.clone();
        blocking::unblock(move || {
            let transaction = database.begin_write()?;
            let (output, has_changed) = change(&transaction)?;
            if has_changed {
                transaction.commit()?
            } else {
                transaction.abort()?
            }
            Ok(output)
        })
        .await
    }
}

fn open(path: &Path) -> Result<Database, Failure> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
    let opened =
        Database::builder().set_cache_size(CACHE_BYTES).create_with_backend(FileBackend::new(file));
    let database = opened.map_err(|cause| match cause {
        DatabaseError::DatabaseAlreadyOpen => {
            "it is open already; stop the other bot, or share a `RedisStore`".to_owned()
        }
        cause => format!("it is damaged, or is no redb file ({cause}); name another"),
    })?;
    let transaction = database.begin_write()?;
    let mut figures = transaction.open_table(FIGURES)?;
    let version = figures.get("version")?.map_or(VERSION, |it| it.value());
    if version > VERSION {
        return Err(format!(
            "it has version {version}, and this selfknow reads up to {VERSION}; update it"
        )
        .into());
    }
    figures.insert("version", VERSION)?;
    drop(figures);
    [USES, WAITING, CONVERSATIONS].iter().try_for_each(|shelf| shelf.tidy(&transaction))?;
    transaction.commit()?;
    Ok(database)
}

/// The times at which a limit's uses stop counting, oldest first.
fn ends(transaction: &WriteTransaction, limit: &Limit) -> Result<Vec<Millis>, Failure> {
    let mut ends: Vec<Millis> =
        serde_json::from_str(USES.get(transaction, limit.key())?.as_deref().unwrap_or("[]"))?;
    let now = now();
    ends.retain(|end| *end > now);
    Ok(ends)
}

fn set_ends(transaction: &WriteTransaction, limit: &Limit, ends: &[Millis]) -> Result<(), Failure> {
    USES.put(transaction, limit.key(), &serde_json::to_string(ends)?, limit.period())
}

impl Store for RedbStore {
    async fn spend(&self, limits: &[Limit]) -> Result<Option<Duration>, Failure> {
        let limits = limits.to_vec();
        self.write(move |transaction| {
            let (now, mut wait) = (now(), None);
            for limit in &limits {
                let mut ends = ends(transaction, limit)?;
                let in_the_way =
                    ends.len().checked_sub(limit.times() as usize).and_then(|at| ends.get(at));
                wait =
                    wait.max(in_the_way.map(|end| Duration::from_millis(end.saturating_sub(now))));
                ends.push(now.saturating_add(limit.period().as_millis() as Millis));
                set_ends(transaction, limit, &ends)?;
            }
            Ok((wait, wait.is_none()))
        })
        .await
    }

    async fn refund(&self, limits: &[Limit]) -> Result<(), Failure> {
        let limits = limits.to_vec();
        self.write(move |transaction| {
            for limit in &limits {
                let mut ends = ends(transaction, limit)?;
                ends.pop();
                set_ends(transaction, limit, &ends)?;
            }
            Ok(((), true))
        })
        .await
    }

    async fn put(&self, key: &str, value: String, lifetime: Duration) -> Result<(), Failure> {
        let key = key.to_owned();
        self.write(move |transaction| Ok((WAITING.put(transaction, &key, &value, lifetime)?, true)))
            .await
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        let key = key.to_owned();
        self.write(move |transaction| {
            let value = WAITING.get(transaction, &key)?;
            Ok((value, WAITING.remove(transaction, &key)?))
        })
        .await
    }

    fn conversations(&self) -> Conversations {
        Conversations::Kept
    }

    async fn load(&self, key: &str) -> Result<Option<String>, Failure> {
        let (database, key) = (self.0.clone(), key.to_owned());
        blocking::unblock(move || CONVERSATIONS.read(&database.begin_read()?, &key)).await
    }

    async fn swap(
        &self,
        key: &str,
        old: Option<&str>,
        new: Option<&str>,
        lifetime: Duration,
    ) -> Result<bool, Failure> {
        let (key, old, new) = (key.to_owned(), old.map(str::to_owned), new.map(str::to_owned));
        self.write(move |transaction| {
            let is_old = CONVERSATIONS.get(transaction, &key)? == old;
            match new {
                _ if !is_old => {}
                Some(new) => CONVERSATIONS.put(transaction, &key, &new, lifetime)?,
                None => drop(CONVERSATIONS.remove(transaction, &key)?),
            }
            Ok((is_old, is_old))
        })
        .await
    }
}

impl fmt::Debug for RedbStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedbStore").finish_non_exhaustive()
    }
}
