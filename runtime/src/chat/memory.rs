//! One conversation's record, wherever it is kept, and the lock on its turns.

use super::join::Commons;
use super::record::{Bounds, Record};
use super::stored_message::StoredMessage;
use super::timing::{now, sleep, with_chore};
use crate::access::talk::{SharedTerms, Terms};
use crate::bot::view::View;
use crate::dispatch::lock;
use crate::dispatch::store::{AnyStore, Conversations, Failure};
use crate::model::history::message::Message;
use crate::value::error::Error;
use crate::value::traits::InRoom;
use serde_json::json;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::Duration;

/// No text takes more than this in a record.
const BYTES_FOR_TOKEN: usize = 8;
const MIN_BYTES: usize = 16 << 10;

/// The messages among which a chain of replies is followed.
const CHAIN_WINDOW: usize = 200;

/// Each try that fails means that another has succeeded.
pub(super) const MAX_TRIES: usize = 200;

/// How long the lock of a process that has died holds the others up.
const LEASE: Duration = Duration::from_secs(15);
const LOOK_EVERY: Duration = Duration::from_millis(200);

pub(super) struct Memory<'a> {
    pub(super) commons: &'a Commons,
    pub(super) room: &'a InRoom,
    pub(super) terms: &'a Terms,
    pub(super) bounds: Bounds,
    pub(super) store: &'a dyn AnyStore,
    /// Once the store has failed it is left alone, as each try may take seconds.
    fault: Mutex<Option<Error>>,
}

impl<'a> Memory<'a> {
    /// `None` unless the view has a chat, and a room that is a conversation.
    pub(super) fn of(view: &'a View) -> Option<Self> {
        let (terms, history) = (&*view.get::<SharedTerms>()?.0, &view.settings().history);
        let bounds = Bounds {
            items: match history.limit? {
                0 | 1 => 0,
                limit if history.reply_chain => limit.max(CHAIN_WINDOW),
                limit => limit,
            },
            bytes: terms.memory_tokens.saturating_mul(BYTES_FOR_TOKEN).max(MIN_BYTES),
            age: terms.memory_time.as_millis() as u64,
        };
        let (store, fault) = (&*view.policy().store, Mutex::default());
        let room = view.get::<InRoom>().filter(|room| !room.traits.outside_conversations)?;
        Some(Self { commons: view.get()?, room, terms, bounds, store, fault })
    }

    pub(super) fn keeps_anything(&self) -> bool {
        self.bounds.items > 0
    }

    pub(super) fn stored(&self, message: &Message) -> StoredMessage {
        StoredMessage::of(message, self.bounds.bytes)
    }

    /// `None` if the store has failed.
    pub(super) async fn load(&self) -> Option<Record> {
        self.unless_failed(async { self.read(self.fetch().await?.as_deref()) }).await
    }

    /// `change` is called again whenever another has changed the record meanwhile.
    pub(super) async fn update(&self, change: &mut (dyn FnMut(&mut Record) + Send)) {
        self.unless_failed(self.rewrite(&mut |stored| {
            let mut record = self.read(stored)?;
            change(&mut record);
            record.trim(&self.bounds);
            Ok(record)
        }))
        .await;
    }

    /// This also drops the calls that wait here, as each holds a copy of the conversation.
    pub(super) async fn forget(&self) -> Result<(), Failure> {
        let mut waiting = Vec::new();
        self.rewrite(&mut |stored| {
            let mut record = self.read(stored).unwrap_or_default();
            waiting = std::mem::take(&mut record.waiting);
            (record.items, record.files, record.start) = Default::default();
            // A turn tells by this that it began before the reset.
            record.reset = Some(now().max(record.reset.unwrap_or_default().saturating_add(1)));
            Ok(record)
        })
        .await?;
        for key in waiting {
            self.store.take(&key).await?;
        }
        Ok(())
    }

    pub(super) async fn drop_call(&self, key: &str) {
        self.unless_failed(self.store.take(key)).await;
    }

    /// Does the work while no other process has a turn in this conversation. If the store fails, the
    /// work is done all the same.
    pub(super) async fn exclusively<T>(&self, work: impl Future<Output = T>) -> T {
        if self.store.conversations() != Conversations::Shared {
            return work.await;
        }
        let key = json!(["turn", self.room.key]).to_string();
        let owner = format!("{:016x}", RandomState::new().hash_one(()));
        let (swap, own) = (|old, new| self.store.swap(&key, old, new, LEASE), Some(&*owner));
        while self.unless_failed(swap(None, own)).await == Some(false) {
            sleep(LOOK_EVERY).await;
        }
        // A store that has restarted may have lost the lock.
        let renew =
            || async { matches!(swap(own, own).await, Ok(true)) || swap(None, own).await.is_ok() };
        let output = with_chore(work, |_| LEASE / 3, renew).await;
        // If this fails, it still expires.
        let _ = swap(own, None).await;
        output
    }

    pub(super) fn result(&self) -> Result<(), Error> {
        lock(&self.fault).clone().map_or(Ok(()), Err)
    }

    async fn unless_failed<T>(&self, work: impl Future<Output = Result<T, Failure>>) -> Option<T> {
        self.result().ok()?;
        let note = |cause: Failure| {
            let error = Error::failed(format!("The bot went on without its memory: {cause}."));
            *lock(&self.fault) = Some(error.with_source(cause));
        };
        work.await.map_err(note).ok()
    }

    fn read(&self, stored: Option<&str>) -> Result<Record, Failure> {
        let mut record = stored.map(Record::read).transpose()?.unwrap_or_default();
        record.drop_expired(&self.bounds);
        Ok(record)
    }

    async fn rewrite(&self, next: &mut Rewrite<'_>) -> Result<(), Failure> {
        for _ in 0..MAX_TRIES {
            let old = self.fetch().await?;
            let new = next(old.as_deref())?.write();
            if old.as_ref() == Some(&new) || self.replace(old, new).await? {
                return Ok(());
            }
        }
        Err("too many are writing to the conversation at once".into())
    }

    fn key(&self) -> String {
        json!(["conversation", self.room.key]).to_string()
    }

    async fn fetch(&self) -> Result<Option<String>, Failure> {
        match self.store.conversations() {
            Conversations::NotKept => Ok(self.commons.conversations.get(&self.room.key)),
            _ => self.store.load(&self.key()).await,
        }
    }

    async fn replace(&self, old: Option<String>, mut new: String) -> Result<bool, Failure> {
        let lifetime = self.terms.memory_time;
        if self.store.conversations() != Conversations::NotKept {
            return self.store.swap(&self.key(), old.as_deref(), Some(&new), lifetime).await;
        }
        new.shrink_to_fit();
        let (is_old, bytes) = (|held: Option<&String>| held == old.as_ref(), new.len());
        Ok(self.commons.conversations.put_if(&self.room.key, is_old, (new, bytes), lifetime))
    }
}

type Rewrite<'a> = dyn FnMut(Option<&str>) -> Result<Record, Failure> + Send + 'a;
