//! What a member may do in a server.

use crate::value::problem::{Code, Problem};
use selfknow_common::rules;
use std::fmt;

/// A set of permissions, with Discord's names and bits. Other platforms map theirs onto these.
///
/// ```
/// use selfknow::Permissions;
///
/// let moderator = Permissions::KICK_MEMBERS | Permissions::BAN_MEMBERS;
/// assert!(moderator.allows(Permissions::BAN_MEMBERS));
/// assert!(Permissions::ADMINISTRATOR.allows(moderator));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Permissions(u64);

macro_rules! constants {
    ($($name:ident $bit:literal)*) => {
        impl Permissions {
            $(
                #[doc = concat!("Discord's permission bit ", $bit, ".")]
                pub const $name: Self = Self(1 << $bit);
            )*
        }
    };
}
selfknow_common::with_permissions!(constants);

impl Permissions {
    /// The set with these bits, as Discord sends them. Bits without a name are kept.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The set as Discord's bits.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Whether these hold all of `needed`. An administrator holds everything.
    pub const fn allows(self, needed: Self) -> bool {
        self.0 & Self::ADMINISTRATOR.0 != 0 || self.0 & needed.0 == needed.0
    }

    /// What a channel's permissions come to in one of its threads, where Discord lets
    /// `SEND_MESSAGES_IN_THREADS` stand for `SEND_MESSAGES`.
    #[must_use]
    pub const fn in_thread(self) -> Self {
        match self.0 & Self::SEND_MESSAGES_IN_THREADS.0 {
            0 => Self(self.0 & !Self::SEND_MESSAGES.0),
            _ => Self(self.0 | Self::SEND_MESSAGES.0),
        }
    }

    /// Each permission as people see it, such as "Ban Members".
    pub(crate) fn titles(self) -> Vec<String> {
        let named = |bit: u32| rules::PERMISSIONS.iter().find(|(_, value)| *value == 1 << bit);
        let bits = (0..u64::BITS).filter(|bit| self.0 >> bit & 1 == 1);
        bits.map(|bit| named(bit).map_or_else(|| format!("bit {bit}"), |(name, _)| title(name)))
            .collect()
    }
}

/// The labels in Discord's settings that are not just the API's name in title case.
const LABELS: [(&str, &str); 15] = [
    ("CREATE_INSTANT_INVITE", "Create Invite"),
    ("MANAGE_GUILD", "Manage Server"),
    ("STREAM", "Video"),
    ("VIEW_CHANNEL", "View Channels"),
    ("SEND_TTS_MESSAGES", "Send Text-to-Speech Messages"),
    ("VIEW_GUILD_INSIGHTS", "View Server Insights"),
    ("USE_VAD", "Use Voice Activity"),
    ("MANAGE_GUILD_EXPRESSIONS", "Manage Expressions"),
    ("REQUEST_TO_SPEAK", "Request to Speak"),
    ("SEND_MESSAGES_IN_THREADS", "Send Messages in Threads"),
    ("USE_EMBEDDED_ACTIVITIES", "Use Activities"),
    ("MODERATE_MEMBERS", "Timeout Members"),
    ("VIEW_CREATOR_MONETIZATION_ANALYTICS", "View Server Subscription Insights"),
    ("CREATE_GUILD_EXPRESSIONS", "Create Expressions"),
    ("SEND_POLLS", "Create Polls"),
];

fn title(name: &str) -> String {
    if let Some((_, label)) = LABELS.iter().find(|(known, _)| *known == name) {
        return (*label).to_owned();
    }
    let words = name.split('_').map(|word| word[..1].to_owned() + &word[1..].to_lowercase());
    words.collect::<Vec<_>>().join(" ")
}

impl std::ops::BitOr for Permissions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Reads one name, such as `BAN_MEMBERS` or `ban-members`, or Discord's label, such as `Manage Server`.
impl std::str::FromStr for Permissions {
    type Err = crate::value::problem::Problems;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let spell = |name: &str| name.trim().to_uppercase().replace([' ', '-'], "_");
        let name = spell(name);
        let labelled = LABELS.iter().find(|(_, label)| spell(label) == name);
        rules::permission_bit(labelled.map_or(&name, |(name, _)| name))
            .map(Self)
            .map_err(|message| Problem::new(Code::UnknownName, message).into())
    }
}

impl fmt::Debug for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.titles()).finish()
    }
}
