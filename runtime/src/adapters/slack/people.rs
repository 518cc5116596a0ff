//! Who people are, as far as Slack says.

use super::app::Session;
use super::{lock, text};
use selfknow::{Caller, Error, Permissions};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);
/// An admin who is demoted keeps their rights for this long.
const RIGHTS_TIME: Duration = MINUTE;
const NAME_TIME: Duration = Duration::from_secs(3600);
/// Slack takes 100 lookups a minute, and a text full of mentions must leave some for the callers.
const NAMES_A_MINUTE: usize = 50;
const MAX_KNOWN: usize = 10_000;

#[derive(Default)]
pub(super) struct People {
    known: Mutex<HashMap<String, (Instant, Arc<Person>)>>,
    /// The channel of each one's direct messages with the bot.
    channels: Mutex<HashMap<String, String>>,
    /// When each of the last minute's names was looked up.
    lookups: Mutex<Vec<Instant>>,
}

impl People {
    fn known(&self, id: &str, max_age: Duration) -> Option<Arc<Person>> {
        let (since, person) = lock(&self.known).get(id).cloned()?;
        (since.elapsed() < max_age).then_some(person)
    }

    fn may_look_up_name(&self) -> bool {
        let mut lookups = lock(&self.lookups);
        lookups.retain(|at| at.elapsed() < MINUTE);
        let has_room = lookups.len() < NAMES_A_MINUTE;
        lookups.extend(has_room.then(Instant::now));
        has_room
    }
}

struct Person {
    name: String,
    locale: Option<String>,
    time_zone: String,
    is_admin: bool,
}

impl Person {
    fn of(user: &Value, team: &str) -> Self {
        let names =
            [&user["profile"]["display_name"], &user["real_name"], &user["name"], &user["id"]];
        let is = |keys: &[&str]| keys.iter().any(|key| user[key] == true);
        Self {
            name: names
                .map(text)
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default()
                .to_owned(),
            locale: user["locale"].as_str().map(str::to_owned),
            time_zone: text(&user["tz"]).to_owned(),
            // A shared channel has the admins of other workspaces in it.
            is_admin: is(&["is_admin", "is_owner", "is_primary_owner"])
                && !is(&["is_restricted", "is_ultra_restricted", "is_stranger", "deleted"])
                && user["team_id"] == team,
        }
    }
}

impl Session {
    /// Whoever cannot be looked up has no permissions.
    pub(super) async fn caller(&self, id: &str, channel: &str, is_direct: bool) -> Caller {
        let caller = if is_direct {
            Caller::in_dm(id).on_platform()
        } else {
            Caller::in_guild(id, &self.team)
        };
        let mut caller = caller.with_channel(channel);
        let Some(person) = self.report(self.person(id, RIGHTS_TIME).await) else { return caller };
        if let Some(locale) = &person.locale {
            caller = caller.with_locale(locale);
        }
        let permissions =
            if person.is_admin { Permissions::ADMINISTRATOR } else { Permissions::default() };
        caller
            .with_name(&person.name)
            .with_time_zone(&person.time_zone)
            .with_permissions(permissions)
    }

    pub(super) async fn name(&self, id: &str) -> Option<String> {
        if self.people.known(id, NAME_TIME).is_none() && !self.people.may_look_up_name() {
            return None;
        }
        Some(self.person(id, NAME_TIME).await.ok()?.name.clone())
    }

    async fn person(&self, id: &str, max_age: Duration) -> Result<Arc<Person>, Error> {
        if let Some(person) = self.people.known(id, max_age) {
            return Ok(person);
        }
        let answer =
            self.api.get("users.info", &[("user", id), ("include_locale", "true")]).await?;
        let person = Arc::new(Person::of(&answer["user"], &self.team));
        keep(&self.people.known, id, (Instant::now(), person.clone()));
        Ok(person)
    }

    pub(super) async fn direct_channel(&self, id: &str) -> Result<String, Error> {
        if let Some(channel) = lock(&self.people.channels).get(id) {
            return Ok(channel.clone());
        }
        let answer = self.api.post("conversations.open", &json!({ "users": id })).await?;
        let channel = text(&answer["channel"]["id"]).to_owned();
        keep(&self.people.channels, id, channel.clone());
        Ok(channel)
    }

    /// A slash command also works in a direct message between two people, where nothing is private.
    pub(super) async fn is_direct(&self, id: &str, channel: &str) -> bool {
        channel.starts_with('D')
            && self.report(self.direct_channel(id).await).is_some_and(|it| it == channel)
    }
}

fn keep<T>(cache: &Mutex<HashMap<String, T>>, id: &str, value: T) {
    let mut cache = lock(cache);
    if cache.len() >= MAX_KNOWN {
        cache.clear();
    }
    cache.insert(id.to_owned(), value);
}
