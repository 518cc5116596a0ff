//! Counts tokens against a chat's allowances. What a store keeps here must go on being read.

use super::memory::{MAX_TRIES, Memory};
use super::timing::{Millis, now};
use crate::access::talk::Allowance;
use crate::dispatch::cooldown::whose;
use crate::dispatch::observe::log_cause;
use crate::dispatch::store::{Conversations, Failure};
use crate::text::order::Order;
use crate::value::caller::Caller;
use crate::value::error::Error;
use serde_json::{Value, json};
use std::time::Duration;

/// Tokens that were used within this part of a period are counted together, and end together.
const SLICES: u64 = 100;

/// A picture counts as about 1,000 tokens, whatever its size.
const MEDIA_BYTES: usize = 4000;

/// When each amount stops counting, oldest first.
type Uses = Vec<(Millis, u64)>;

impl Memory<'_> {
    /// Of the allowances that are used up, the one that takes longest to have room, with that time.
    pub(super) async fn exhausted(
        &self,
        caller: &Caller,
    ) -> Result<Option<(Allowance, Duration)>, Failure> {
        let mut waits = Vec::new();
        for allowance in &self.terms.allowances {
            let key = key(allowance, caller);
            let mut uses = running(self.commons.tokens.get(&key).as_deref())?;
            if self.store.conversations() != Conversations::NotKept {
                uses.extend(running(self.store.load(&key).await?.as_deref())?);
                uses.order();
            }
            let mut left = allowance.tokens;
            let last_straw = uses.iter().rev().find(|(_, tokens)| {
                left = left.saturating_sub(*tokens);
                left == 0
            });
            let wait = |(end, _): &(Millis, u64)| Duration::from_millis(end.saturating_sub(now()));
            waits.extend(last_straw.map(|it| (*allowance, wait(it))));
        }
        Ok(waits.into_iter().max_by_key(|(_, wait)| *wait))
    }

    /// The tokens are spent already, so what the store cannot take is counted in the process.
    pub(super) async fn charge(&self, caller: &Caller, tokens: u64) {
        let mut charged = Vec::new();
        for allowance in self.terms.allowances.iter().filter(|_| tokens > 0) {
            let (key, period) = (key(allowance, caller), allowance.period);
            if charged.contains(&key) {
                continue;
            }
            let is_stored = self.store.conversations() != Conversations::NotKept && {
                let stored = self.add_in_store(&key, period, tokens).await.map_err(Error::failed);
                stored
                    .inspect_err(|cause| log_cause("The store did not count some tokens.", cause))
                    .is_ok()
            };
            if !is_stored {
                self.add_in_process(&key, period, tokens);
            }
            charged.push(key);
        }
    }

    async fn add_in_store(&self, key: &str, period: Duration, tokens: u64) -> Result<(), Failure> {
        for _ in 0..MAX_TRIES {
            let old = self.store.load(key).await?;
            let new = with_use(running(old.as_deref())?, period, tokens);
            if self.store.swap(key, old.as_deref(), Some(&new), period).await? {
                return Ok(());
            }
        }
        Err("too many are counting at once".into())
    }

    fn add_in_process(&self, key: &str, period: Duration, tokens: u64) {
        for _ in 0..MAX_TRIES {
            let old = self.commons.tokens.get(key);
            let new = with_use(running(old.as_deref()).unwrap_or_default(), period, tokens);
            let (is_old, bytes) = (|held: Option<&String>| held == old.as_ref(), new.len());
            if self.commons.tokens.put_if(key, is_old, (new, bytes), period) {
                return;
            }
        }
    }
}

fn with_use(mut uses: Uses, period: Duration, tokens: u64) -> String {
    let length = period.as_millis() as Millis;
    let (end, slice) = (now() + length, |end: Millis| end / length.div_ceil(SLICES));
    let earlier = uses.pop_if(|(last, _)| slice(*last) >= slice(end));
    uses.push((end, tokens.saturating_add(earlier.map_or(0, |(_, tokens)| tokens))));
    json!(uses).to_string()
}

/// It lacks the amount, so the counts hold when the host changes that.
fn key(allowance: &Allowance, caller: &Caller) -> String {
    json!(["tokens", allowance.period.as_millis() as u64, whose(allowance.per, caller)]).to_string()
}

fn running(stored: Option<&str>) -> Result<Uses, Failure> {
    let mut uses: Uses = stored.map(serde_json::from_str).transpose()?.unwrap_or_default();
    let now = now();
    uses.retain(|(end, _)| *end > now);
    Ok(uses)
}

/// A guess, from the [`weight`].
pub(super) fn tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

/// The bytes of text in a request or a response.
pub(super) fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => {
            let of_field = |(key, value): (&String, &Value)| match key.as_str() {
                "image_url" | "video_url" | "audio_url" | "input_audio" | "file_data"
                | "source" | "inlineData" => weight(value).min(MEDIA_BYTES),
                _ => weight(value),
            };
            fields.iter().map(of_field).sum()
        }
        _ => 0,
    }
}
