//! What a member may do in a server.

use crate::base::problem::Problem;
use crate::rules;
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
with_permissions!(constants);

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

    /// Each permission as people see it, such as "Ban Members".
    pub(crate) fn titles(self) -> Vec<String> {
        let title = |name: &str| {
            let words =
                name.split('_').map(|word| word[..1].to_owned() + &word[1..].to_lowercase());
            words.collect::<Vec<_>>().join(" ")
        };
        let named = |bit: u32| rules::PERMISSIONS.iter().find(|(_, value)| *value == 1 << bit);
        let bits = (0..u64::BITS).filter(|bit| self.0 >> bit & 1 == 1);
        bits.map(|bit| named(bit).map_or_else(|| format!("bit {bit}"), |(name, _)| title(name)))
            .collect()
    }
}

impl std::ops::BitOr for Permissions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Reads one name, such as `BAN_MEMBERS` or `ban-members`.
impl std::str::FromStr for Permissions {
    type Err = crate::base::problem::Problems;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.trim().to_uppercase().replace([' ', '-'], "_");
        rules::permission_bit(&name).map(Self).map_err(|message| Problem::new(message).into())
    }
}

impl fmt::Debug for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.titles()).finish()
    }
}
