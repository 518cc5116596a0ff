//! Who is asking, and where.

use crate::text::strings;
use crate::value::permissions::Permissions;

/// Who is talking to the bot, and where. Restrictions are checked against this.
///
/// ```
/// use selfknow::{Caller, Permissions};
///
/// let moderator = Caller::in_guild("1001", "42")
///     .with_name("Ada")
///     .with_permissions(Permissions::BAN_MEMBERS)
///     .with_roles(["DJ"]);
/// assert_eq!(moderator.guild(), Some("42"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    id: String,
    name: Option<String>,
    guild: Option<String>,
    channel: Option<String>,
    locale: Option<String>,
    time_zone: Option<String>,
    permissions: Permissions,
    roles: Vec<String>,
    owner: bool,
    pub(crate) origin: Origin,
}

/// How a caller has reached the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The host's own code made the caller, and says no more.
    Host,
    Platform,
    /// They run the bot's command line.
    #[cfg(feature = "cli")]
    Terminal,
}

impl Caller {
    /// A user in a direct message, or in any other one-to-one setting such as a terminal.
    pub fn in_dm(user: impl Into<String>) -> Self {
        Self {
            id: user.into(),
            name: None,
            guild: None,
            channel: None,
            locale: None,
            time_zone: None,
            permissions: Permissions::default(),
            roles: Vec::new(),
            owner: false,
            origin: Origin::Host,
        }
    }

    /// A member of a server or group chat, with no permissions or roles yet.
    pub fn in_guild(user: impl Into<String>, guild: impl Into<String>) -> Self {
        Self { guild: Some(guild.into()), ..Self::in_dm(user) }
    }

    /// Sets the display name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the channel's ID.
    #[must_use]
    pub fn with_channel(self, channel: impl Into<String>) -> Self {
        Self { channel: Some(channel.into()), ..self }
    }

    /// Sets the language that they read, such as `ja` or `pt-BR`. It changes nothing for a bot that
    /// has no translations.
    #[must_use]
    pub fn with_locale(self, locale: impl Into<String>) -> Self {
        Self { locale: Some(locale.into()), ..self }
    }

    /// Sets their time zone, which a turn tells the model. Given an offset such as `+02:00`, it also
    /// works out their day and hour. Given a name such as `Europe/Berlin`, it leaves that to the model.
    #[must_use]
    pub fn with_time_zone(self, zone: impl Into<String>) -> Self {
        Self { time_zone: Some(zone.into()).filter(|it| !it.trim().is_empty()), ..self }
    }

    /// Adds permissions that the caller has in this place.
    #[must_use]
    pub fn with_permissions(self, permissions: Permissions) -> Self {
        Self { permissions: self.permissions | permissions, ..self }
    }

    /// Adds roles, by name or ID: whichever the bot's `roles(..)` restrictions use.
    #[must_use]
    pub fn with_roles(mut self, roles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.roles.extend(strings(roles));
        self
    }

    /// Adds the names of roles whose IDs were given to [`with_roles`](Self::with_roles). A name that
    /// is a number is left out: any server can name a role after the ID of another.
    #[must_use]
    pub fn with_role_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with_roles(strings(names).filter(|name| !name.bytes().all(|b| b.is_ascii_digit())))
    }

    /// Says whether the caller owns the bot. This meets `owner_only`, and grants nothing else.
    #[must_use]
    pub fn with_owner(self, owner: bool) -> Self {
        Self { owner, ..self }
    }

    /// Says that they wrote from a chat platform, where anyone may send a direct message. They then get
    /// the workspace only if the host has named them. A caller in a server or a [`Room`](crate::Room)
    /// counts so without this.
    #[must_use]
    pub fn on_platform(self) -> Self {
        Self { origin: Origin::Platform, ..self }
    }

    /// The same person in that server or in none, with no permission, role or ownership.
    #[cfg(feature = "endpoint")]
    pub(crate) fn without_standing(&self, guild: Option<String>) -> Self {
        let (permissions, roles, owner) = Default::default();
        Self { guild, permissions, roles, owner, ..self.clone() }
    }

    /// The user's ID.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The display name, or the ID if none was given.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// The server's ID; `None` in a direct message.
    pub fn guild(&self) -> Option<&str> {
        self.guild.as_deref()
    }

    /// The channel's ID, if one was given.
    pub fn channel(&self) -> Option<&str> {
        self.channel.as_deref()
    }

    /// The locale, as it was given.
    pub fn locale(&self) -> Option<&str> {
        self.locale.as_deref()
    }

    /// The time zone, as it was given.
    pub fn time_zone(&self) -> Option<&str> {
        self.time_zone.as_deref()
    }

    /// The caller's permissions in this place.
    pub fn permissions(&self) -> Permissions {
        self.permissions
    }

    /// The caller's roles.
    pub fn roles(&self) -> &[String] {
        &self.roles
    }

    /// Whether the caller owns the bot.
    pub fn is_owner(&self) -> bool {
        self.owner
    }
}
