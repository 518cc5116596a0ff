//! Counts and waiting calls in Redis.

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisResult, cmd};
use selfknow::{Error, Limit, Store};
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Discord waits three seconds for an answer.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// Each key is a list of the times at which its uses stop counting, latest first. The clock is the
/// server's, so those of the processes need not agree.
const SPEND: &str = "
local time = redis.call('TIME')
local now, wait = time[1] * 1000 + math.floor(time[2] / 1000), 0
for at, key in ipairs(KEYS) do
    wait = math.max(wait, (tonumber(redis.call('LINDEX', key, ARGV[2 * at - 1])) or 0) - now)
end
if wait > 0 then return wait end
for at, key in ipairs(KEYS) do
    redis.call('LPUSH', key, string.format('%d', now + ARGV[2 * at]))
    redis.call('LTRIM', key, 0, ARGV[2 * at - 1])
    redis.call('PEXPIRE', key, ARGV[2 * at])
end
return 0";

const REFUND: &str = "for _, key in ipairs(KEYS) do redis.call('LPOP', key) end";

/// A [`Store`] that several processes share, in one Redis server of version 6.2 or later. It needs
/// tokio. It connects on first use, and again after the server has been away.
///
/// ```
/// let store = selfknow::RedisStore::new("redis://localhost")?.with_prefix("dj:");
/// let bot = selfknow::Bot::builder().store(store).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RedisStore {
    client: Client,
    prefix: String,
    connection: Mutex<Option<MultiplexedConnection>>,
}

impl RedisStore {
    /// Fails if the address is malformed. For `rediss://`, turn on a TLS feature of the `redis` crate.
    pub fn new(url: &str) -> Result<Self, Error> {
        let client = Client::open(url.trim()).map_err(|cause| {
            Error::invalid(format_args!(
                "That is no Redis address ({cause}); write it as redis://HOST:PORT."
            ))
        })?;
        Ok(Self { client, prefix: "selfknow:".to_owned(), connection: Mutex::default() })
    }

    /// Sets what each key starts with, to keep two bots apart. The default is `selfknow:`.
    #[must_use]
    pub fn with_prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn script(&self, script: &str, limits: &[Limit]) -> Cmd {
        let keys: Vec<String> = limits.iter().map(|limit| self.key(limit.key())).collect();
        let mut command = cmd("EVAL");
        command.arg(script).arg(keys.len()).arg(keys);
        command
    }

    /// A connection may have died unseen since its last use, and is then replaced once.
    async fn send<T: FromRedisValue>(&self, command: &Cmd, may_repeat: bool) -> RedisResult<T> {
        let kept = self.connection().clone();
        if let Some(mut connection) = kept {
            let outcome = command.query_async(&mut connection).await;
            let Err(error) = &outcome else { return outcome };
            *self.connection() = None;
            if !may_repeat || !error.is_connection_dropped() {
                return outcome;
            }
        }
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIME_LIMIT))
            .set_response_timeout(Some(TIME_LIMIT));
        let mut connection =
            self.client.get_multiplexed_async_connection_with_config(&config).await?;
        *self.connection() = Some(connection.clone());
        command.query_async(&mut connection).await
    }

    fn connection(&self) -> MutexGuard<'_, Option<MultiplexedConnection>> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Done twice, only a refund could let through a call that should be refused.
impl Store for RedisStore {
    async fn spend(&self, limits: &[Limit]) -> Result<Option<Duration>, Failure> {
        let mut command = self.script(SPEND, limits);
        for limit in limits {
            command.arg(limit.times().saturating_sub(1)).arg(limit.period().as_millis() as u64);
        }
        let wait: u64 = self.send(&command, true).await?;
        Ok((wait > 0).then(|| Duration::from_millis(wait)))
    }

    async fn refund(&self, limits: &[Limit]) -> Result<(), Failure> {
        Ok(self.send(&self.script(REFUND, limits), false).await?)
    }

    async fn put(&self, key: &str, value: String, lifetime: Duration) -> Result<(), Failure> {
        let mut command = cmd("SET");
        command.arg(self.key(key)).arg(value).arg("PX").arg(lifetime.as_millis() as u64);
        Ok(self.send(&command, true).await?)
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        Ok(self.send(cmd("GETDEL").arg(self.key(key)), true).await?)
    }
}

/// Leaves out the address, which may hold a password.
impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
