//! Who may use an entry, and where.

use crate::entry::call::BoxFuture;
use crate::entry::guard::{Guard, Per};
use crate::text::language::{Language, PERMISSION, say, say_n};
use crate::text::{one_line, strings};
use crate::value::context::Context;
use crate::value::permissions::Permissions;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// The gettext context of the words of a check.
pub(crate) const CONDITION: &str = "condition";

/// A condition on using an entry or a group. `Display` gives the reason that the prompt, the guide
/// and a refusal all print.
///
/// ```
/// use selfknow::{Permissions, Restriction};
///
/// let restriction = Restriction::requires(Permissions::BAN_MEMBERS);
/// assert_eq!(restriction.to_string(), "needs the Ban Members permission");
/// ```
#[derive(Clone)]
pub struct Restriction {
    pub(crate) rule: Rule,
    pub(crate) enforcer: Enforcer,
    /// That in which it prints.
    pub(crate) language: Language,
}

/// Who holds callers to a restriction, which decides whom it spares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(not(any(feature = "poise06", feature = "poise07")), allow(dead_code))]
pub(crate) enum Enforcer {
    Dispatch,
    /// Another framework, which takes everyone to have these permissions in a direct message.
    Framework {
        in_dm: Permissions,
    },
    /// Discord, which asks for no permission in a direct message.
    Platform,
    /// Dispatch, which asks for permissions only where others read along.
    DispatchInGroups,
}

/// What a [`Restriction`] asks for. The words of a check are what the restriction prints.
///
/// ```
/// use selfknow::{Restriction, RestrictionKind};
///
/// assert_eq!(Restriction::roles(["DJ"]).kind(), RestrictionKind::Roles(&["DJ".into()]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestrictionKind<'a> {
    /// A server or a group chat.
    GuildOnly,
    /// A direct message.
    DmOnly,
    /// The bot's owner.
    OwnerOnly,
    /// All of these permissions.
    Requires(Permissions),
    /// Any of these roles.
    Roles(&'a [String]),
    /// The host's test, settled when a view is made.
    Check,
    /// The host's test, settled at dispatch.
    AsyncCheck,
    /// Something that others enforce.
    Described,
    /// The person's approval of each call.
    Confirm,
    /// The same, for a model's calls alone.
    ConfirmForModels,
    /// No more than this many calls in this time, among those who share a count.
    Cooldown(u32, Duration, Per),
    /// A time limit.
    Timeout(Duration),
}

#[derive(Clone)]
pub(crate) enum Rule {
    GuildOnly,
    DmOnly,
    OwnerOnly,
    Requires(Permissions),
    Roles(Vec<String>),
    Check {
        description: String,
        test: Arc<dyn Fn(&Context) -> bool + Send + Sync>,
        /// The same for every use of one function, so that a view runs it once.
        identity: usize,
    },
    /// Decided at dispatch, by `test` or by whoever handles the entry.
    Condition {
        description: String,
        test: Option<AsyncTest>,
    },
    Guard(Guard),
}

type AsyncTest = Arc<dyn Fn(Context) -> BoxFuture<bool> + Send + Sync>;

impl Restriction {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, enforcer: Enforcer::Dispatch, language: Language::default() }
    }

    /// Only in servers and group chats.
    pub fn guild_only() -> Self {
        Self::new(Rule::GuildOnly)
    }

    /// Only in direct messages.
    pub fn dm_only() -> Self {
        Self::new(Rule::DmOnly)
    }

    /// Only for the bot's owner.
    pub fn owner_only() -> Self {
        Self::new(Rule::OwnerOnly)
    }

    /// Only for callers with all of these permissions.
    pub fn requires(permissions: Permissions) -> Self {
        Self::new(Rule::Requires(permissions))
    }

    /// Only for callers with at least one of these roles, spelled exactly so.
    pub fn roles(roles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Rule::Roles(strings(roles).collect()))
    }

    /// Only where `test` passes. It runs once for each view; a panic counts as a failure.
    pub fn check(
        test: impl Fn(&Context) -> bool + Send + Sync + 'static,
        description: &str,
    ) -> Self {
        let test = Arc::new(test);
        let identity = Arc::as_ptr(&test).addr();
        Self::new(Rule::Check { description: one_line(description), test, identity })
    }

    pub(crate) fn check_with(function: fn(&Context) -> bool, description: &str) -> Self {
        Self::new(Rule::Check {
            description: one_line(description),
            test: Arc::new(function),
            identity: function as usize,
        })
    }

    /// Only where `test` passes. It runs at dispatch, so the entry stays listed, with the condition.
    pub fn async_check<F>(
        test: impl Fn(Context) -> F + Send + Sync + 'static,
        description: &str,
    ) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        let test: AsyncTest = Arc::new(move |context| Box::pin(test(context)));
        Self::new(Rule::Condition { description: one_line(description), test: Some(test) })
    }

    /// A condition that something else enforces, such as a quota. It is only described.
    pub fn described(description: &str) -> Self {
        Self::new(Rule::Condition { description: one_line(description), test: None })
    }

    /// What it asks for.
    pub fn kind(&self) -> RestrictionKind<'_> {
        match &self.rule {
            Rule::GuildOnly => RestrictionKind::GuildOnly,
            Rule::DmOnly => RestrictionKind::DmOnly,
            Rule::OwnerOnly => RestrictionKind::OwnerOnly,
            Rule::Requires(permissions) => RestrictionKind::Requires(*permissions),
            Rule::Roles(roles) => RestrictionKind::Roles(roles),
            Rule::Check { .. } => RestrictionKind::Check,
            Rule::Condition { test: Some(_), .. } => RestrictionKind::AsyncCheck,
            Rule::Condition { test: None, .. } => RestrictionKind::Described,
            Rule::Guard(Guard::Confirm) => RestrictionKind::Confirm,
            Rule::Guard(Guard::ConfirmForModels | Guard::ConfirmByDefault) => {
                RestrictionKind::ConfirmForModels
            }
            Rule::Guard(Guard::Cooldown { times, period, per }) => {
                RestrictionKind::Cooldown(*times, *period, *per)
            }
            Rule::Guard(Guard::Timeout(limit)) => RestrictionKind::Timeout(*limit),
        }
    }

    pub(crate) fn requires_in_groups(permissions: Permissions) -> Self {
        Self { enforcer: Enforcer::DispatchInGroups, ..Self::requires(permissions) }
    }

    /// The host's description of a check.
    #[cfg(feature = "translations")]
    pub(crate) fn own_words(&self) -> Option<&str> {
        match &self.rule {
            Rule::Check { description, .. } | Rule::Condition { description, .. } => {
                Some(description)
            }
            _ => None,
        }
    }

    /// Whether dispatch has work to do for it.
    pub(crate) fn is_awaited(&self) -> bool {
        matches!(self.rule, Rule::Condition { test: Some(_), .. } | Rule::Guard(_))
    }

    /// Whether it is settled only at dispatch.
    pub(crate) fn is_condition(&self) -> bool {
        matches!(self.rule, Rule::Condition { .. } | Rule::Guard(_))
    }
}

impl fmt::Display for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let language = &self.language;
        f.write_str(&match &self.rule {
            Rule::Guard(guard) => guard.words(language),
            Rule::GuildOnly => say!(language, "servers only"),
            Rule::DmOnly => say!(language, "direct messages only"),
            Rule::OwnerOnly => say!(language, "the bot's owner only"),
            Rule::Requires(permissions) => {
                let local = |title: &String| language.text(PERMISSION, title).to_owned();
                let titles: Vec<String> = permissions.titles().iter().map(local).collect();
                let names = language.all_of(&titles);
                say_n!(
                    language,
                    "needs the {names} permission",
                    "needs the {names} permissions",
                    titles.len(),
                    names
                )
            }
            Rule::Roles(roles) => {
                // A number is an ID, which Discord shows by name in a mention.
                let shown = |role: &String| match role.parse::<u64>() {
                    Ok(_) => format!("<@&{role}>"),
                    Err(_) => role.clone(),
                };
                let names = one_line(&language.any_of(&Vec::from_iter(roles.iter().map(shown))));
                say!(language, "needs the {names} role", names)
            }
            Rule::Check { description, .. } | Rule::Condition { description, .. } => {
                one_line(language.text(CONDITION, description).trim_end_matches(['.', '。']))
            }
        })
    }
}

impl fmt::Debug for Restriction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Restriction({self})")
    }
}
