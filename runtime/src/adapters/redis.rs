//! Counts, waiting calls and conversations in Redis.

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisResult, cmd};
use selfknow::{Conversations, Error, Limit, Store};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, timeout_at};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// From an answer that came too late, the command that takes back what was done.
type Undo<T> = Box<dyn FnOnce(T) -> Option<Cmd> + Send>;

/// Discord waits three seconds for an answer.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// How long an answer is still awaited, to undo what came too late.
const LATE_LIMIT: Duration = Duration::from_secs(30);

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

/// It also gives the time that the value had left, so that it can be put back.
const TAKE: &str = "
local left = redis.call('PTTL', KEYS[1])
return { redis.call('GETDEL', KEYS[1]), left }";

/// An empty text stands for no value. A second try after a lost answer finds the first one's work.
const SWAP: &str = "
local held = redis.call('GET', KEYS[1]) or ''
if held ~= ARGV[1] and held ~= ARGV[2] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
return 1";

/// A [`Store`] that several processes share, in one Redis server of version 6.2 or later. It needs
/// tokio. It connects on first use, and again after the server has been away.
///
/// A call is refused if the server takes over two seconds. If it answers within 30, what it did for
/// that call is undone, so the person can try again.
///
/// ```
/// let store = selfknow::RedisStore::new("redis://localhost")?.with_prefix("dj:");
/// let bot = selfknow::Bot::builder().store(store).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RedisStore {
    client: Client,
    prefix: String,
    /// Held while connecting, so that all who wait get the one connection.
    line: Arc<Mutex<Line>>,
    /// How many late answers are still to be undone.
    late: watch::Sender<usize>,
}

#[derive(Default)]
struct Line {
    connection: Option<MultiplexedConnection>,
    /// How many have been made.
    count: u64,
}

impl RedisStore {
    /// Fails if the address is malformed. For `rediss://`, turn on a TLS feature of the `redis` crate.
    pub fn new(url: &str) -> Result<Self, Error> {
        let client = Client::open(url.trim()).map_err(|cause| {
            Error::invalid(format_args!(
                "That is no Redis address ({cause}); write it as redis://HOST:PORT."
            ))
        })?;
        let (line, late) = Default::default();
        Ok(Self { client, prefix: "selfknow:".to_owned(), line, late })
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

    /// A connection may have died unseen since its last use, so a command that `may_repeat` gets a
    /// second try on a new one.
    async fn send<T: FromRedisValue + Send + 'static>(
        &self,
        command: Cmd,
        undo: Option<Undo<T>>,
        may_repeat: bool,
    ) -> Result<T, Failure> {
        let deadline = Instant::now() + TIME_LIMIT;
        let stalled = || Failure::from(format!("Redis gave no answer in {TIME_LIMIT:?}"));
        if undo.is_some() {
            // A second try must not meet what the first has yet to undo.
            let mut late = self.late.subscribe();
            let settled = timeout_at(deadline, late.wait_for(|count| *count == 0)).await;
            settled.map(drop).map_err(|_| stalled())?;
        }
        let mut tries = 1 + usize::from(may_repeat);
        loop {
            let line = timeout_at(deadline, self.connection()).await;
            let (number, connection) = line.map_err(|_| stalled())??;
            let mut answer = Box::pin(query::<T>(connection.clone(), command.clone()));
            let error = match timeout_at(deadline, &mut answer).await {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(error)) => error,
                Err(_) => {
                    self.follow_up(number, connection, answer, undo);
                    return Err(stalled());
                }
            };
            hang_up(&self.line, number).await;
            tries -= 1;
            if tries == 0 || !error.is_connection_dropped() {
                return Err(error.into());
            }
        }
    }

    /// Goes on waiting for an answer that the caller has given up on.
    fn follow_up<T: Send + 'static>(
        &self,
        number: u64,
        connection: MultiplexedConnection,
        answer: impl Future<Output = RedisResult<T>> + Send + 'static,
        undo: Option<Undo<T>>,
    ) {
        let (line, late) = (self.line.clone(), self.late.clone());
        late.send_modify(|count| *count += 1);
        tokio::spawn(async move {
            match answer.await.map(|value| undo?(value)) {
                Ok(Some(undoing)) => drop(query::<()>(connection, undoing).await),
                Ok(None) => {}
                Err(_) => hang_up(&line, number).await,
            }
            late.send_modify(|count| *count -= 1);
        });
    }

    /// With its number.
    async fn connection(&self) -> RedisResult<(u64, MultiplexedConnection)> {
        let mut line = self.line.lock().await;
        if let Some(connection) = &line.connection {
            return Ok((line.count, connection.clone()));
        }
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIME_LIMIT))
            .set_response_timeout(Some(LATE_LIMIT));
        let connection = self.client.get_multiplexed_async_connection_with_config(&config).await?;
        *line = Line { connection: Some(connection.clone()), count: line.count + 1 };
        Ok((line.count, connection))
    }
}

async fn query<T: FromRedisValue>(mut on: MultiplexedConnection, command: Cmd) -> RedisResult<T> {
    command.query_async(&mut on).await
}

/// Drops that connection, unless another caller has replaced it already.
async fn hang_up(line: &Mutex<Line>, number: u64) {
    let mut line = line.lock().await;
    if line.count == number {
        line.connection = None;
    }
}

fn set(key: &str, value: &str, millis: u64) -> Cmd {
    let mut command = cmd("SET");
    command.arg(key).arg(value).arg("PX").arg(millis.max(1));
    command
}

/// Done twice, only a refund could let through a call that should be refused.
impl Store for RedisStore {
    async fn spend(&self, limits: &[Limit]) -> Result<Option<Duration>, Failure> {
        let mut command = self.script(SPEND, limits);
        for limit in limits {
            command.arg(limit.times().saturating_sub(1)).arg(limit.period().as_millis() as u64);
        }
        let refund = self.script(REFUND, limits);
        let undo = Box::new(|wait: u64| (wait == 0).then_some(refund));
        let wait = self.send(command, Some(undo), true).await?;
        Ok((wait > 0).then(|| Duration::from_millis(wait)))
    }

    async fn refund(&self, limits: &[Limit]) -> Result<(), Failure> {
        self.send(self.script(REFUND, limits), None, false).await
    }

    async fn put(&self, key: &str, value: String, lifetime: Duration) -> Result<(), Failure> {
        self.send(set(&self.key(key), &value, lifetime.as_millis() as u64), None, true).await
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        let (key, mut command) = (self.key(key), cmd("EVAL"));
        command.arg(TAKE).arg(1).arg(&key);
        let undo = Box::new(move |(value, left): (Option<String>, i64)| {
            Some(set(&key, &value?, left.try_into().ok()?))
        });
        Ok(self.send(command, Some(undo), true).await?.0)
    }

    fn conversations(&self) -> Conversations {
        Conversations::Shared
    }

    async fn load(&self, key: &str) -> Result<Option<String>, Failure> {
        self.send(Cmd::get(self.key(key)), None, true).await
    }

    async fn swap(
        &self,
        key: &str,
        old: Option<&str>,
        new: Option<&str>,
        lifetime: Duration,
    ) -> Result<bool, Failure> {
        let mut command = cmd("EVAL");
        command.arg(SWAP).arg(1).arg(self.key(key)).arg(old.unwrap_or_default());
        command.arg(new.unwrap_or_default()).arg((lifetime.as_millis() as u64).max(1));
        self.send(command, None, true).await
    }
}

/// Leaves out the address, which may hold a password.
impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
