//! Values that expire, in a pair of tables. The tables' names and types are for good.

use super::{FIGURES, Failure};
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Since 1970.
pub(super) type Millis = u64;

pub(super) fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as Millis
}

/// Cooldowns and waiting calls never give way, or a crowd could clear someone's.
pub(super) const USES: Shelf = Shelf { name: "uses", index: "uses by end", max_bytes: u64::MAX };
pub(super) const WAITING: Shelf =
    Shelf { name: "waiting", index: "waiting by end", max_bytes: u64::MAX };
pub(super) const CONVERSATIONS: Shelf =
    Shelf { name: "conversations", index: "conversations by end", max_bytes: 1 << 30 };

pub(super) struct Shelf {
    name: &'static str,
    index: &'static str,
    max_bytes: u64,
}

/// Each value with its end.
type Values = TableDefinition<'static, &'static str, (Millis, &'static str)>;
type Ends = TableDefinition<'static, (Millis, &'static str), ()>;

impl Shelf {
    pub(super) fn read(
        &self,
        transaction: &ReadTransaction,
        key: &str,
    ) -> Result<Option<String>, Failure> {
        live(&transaction.open_table(Values::new(self.name))?, key)
    }

    pub(super) fn get(
        &self,
        transaction: &WriteTransaction,
        key: &str,
    ) -> Result<Option<String>, Failure> {
        live(&transaction.open_table(Values::new(self.name))?, key)
    }

    pub(super) fn put(
        &self,
        transaction: &WriteTransaction,
        key: &str,
        value: &str,
        lifetime: Duration,
    ) -> Result<(), Failure> {
        self.remove(transaction, key)?;
        let end = now().saturating_add(lifetime.as_millis() as Millis);
        transaction.open_table(Values::new(self.name))?.insert(key, (end, value))?;
        transaction.open_table(Ends::new(self.index))?.insert((end, key), ())?;
        self.count(transaction, (key.len() + value.len()) as i64)?;
        self.tidy(transaction)
    }

    /// Says whether there was a value, even one that had expired.
    pub(super) fn remove(
        &self,
        transaction: &WriteTransaction,
        key: &str,
    ) -> Result<bool, Failure> {
        let mut values = transaction.open_table(Values::new(self.name))?;
        let Some((end, bytes)) = values.remove(key)?.map(|it| (it.value().0, it.value().1.len()))
        else {
            return Ok(false);
        };
        transaction.open_table(Ends::new(self.index))?.remove((end, key))?;
        self.count(transaction, -((key.len() + bytes) as i64))?;
        Ok(true)
    }

    /// Drops what has expired and, while the shelf is over its size, what would expire next.
    pub(super) fn tidy(&self, transaction: &WriteTransaction) -> Result<(), Failure> {
        // A reader cannot make a table.
        transaction.open_table(Values::new(self.name))?;
        while let Some((end, key)) = self.first_to_end(transaction)?
            && (end <= now() || self.count(transaction, 0)? > self.max_bytes)
            && self.remove(transaction, &key)?
        {}
        Ok(())
    }

    fn first_to_end(
        &self,
        transaction: &WriteTransaction,
    ) -> Result<Option<(Millis, String)>, Failure> {
        let ends = transaction.open_table(Ends::new(self.index))?;
        Ok(ends.first()?.map(|(it, _)| (it.value().0, it.value().1.to_owned())))
    }

    /// Adds to the bytes on the shelf, and gives them.
    fn count(&self, transaction: &WriteTransaction, added: i64) -> Result<u64, Failure> {
        let mut figures = transaction.open_table(FIGURES)?;
        let bytes = figures.get(self.name)?.map_or(0, |it| it.value()).saturating_add_signed(added);
        figures.insert(self.name, bytes)?;
        Ok(bytes)
    }
}

fn live(
    values: &impl ReadableTable<&'static str, (Millis, &'static str)>,
    key: &str,
) -> Result<Option<String>, Failure> {
    Ok(values.get(key)?.filter(|it| it.value().0 > now()).map(|it| it.value().1.to_owned()))
}

#[test]
fn a_shelf_keeps_to_its_size_and_drops_what_has_expired() -> Result<(), Failure> {
    let backend = redb::backends::InMemoryBackend::new();
    let transaction = redb::Database::builder().create_with_backend(backend)?.begin_write()?;
    let shelf = Shelf { max_bytes: 30, ..CONVERSATIONS };
    for (key, hours) in [("a", 1), ("b", 2), ("c", 3), ("a", 4), ("d", 5), ("e", 0)] {
        shelf.put(&transaction, key, "123456789", Duration::from_secs(hours * 3600))?;
    }
    let kept = ["a", "b", "c", "d", "e"]
        .map(|key| shelf.get(&transaction, key).is_ok_and(|it| it.is_some()));
    assert_eq!((kept, shelf.count(&transaction, 0)?), ([true, false, true, true, false], 30));
    Ok(())
}
