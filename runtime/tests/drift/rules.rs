//! The table in `docs/access.md`, worked out apart from the library.

use fastrand::Rng;
use selfknow::{Caller, Context, EntryKind, Permissions, Restriction};

pub const AGENTS: [&str; 2] = ["planner", "writer"];

/// What a caller may have, and an entry may ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Guild,
    Dm,
    Owner,
    Ban,
    Role,
    Supporter,
    /// An async check, which is settled only at dispatch.
    Credit,
}

pub async fn has_credit(context: &Context) -> bool {
    context.caller().name() == "rich"
}

impl Need {
    pub fn restriction(self) -> Restriction {
        match self {
            Self::Guild => Restriction::guild_only(),
            Self::Dm => Restriction::dm_only(),
            Self::Owner => Restriction::owner_only(),
            Self::Ban => Restriction::requires(Permissions::BAN_MEMBERS),
            Self::Role => Restriction::roles(["DJ", "Host"]),
            Self::Supporter => Restriction::check(
                |context: &Context| context.caller().id() == "supporter",
                "supporters only",
            ),
            Self::Credit => {
                Restriction::async_check(async |context| has_credit(&context).await, "needs credit")
            }
        }
    }

    pub fn reason(self) -> String {
        self.restriction().to_string()
    }
}

/// What a group and an entry can both have.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub needs: Vec<Need>,
    pub hidden: bool,
}

impl Traits {
    pub fn draw(rng: &mut Rng, place: Need) -> Self {
        let needs = [place, Need::Owner, Need::Ban, Need::Role, Need::Supporter, Need::Credit];
        Self {
            needs: needs.into_iter().filter(|_| rng.u8(..10) == 0).collect(),
            hidden: rng.u8(..10) == 0,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.needs.extend(&other.needs);
        self.hidden |= other.hidden;
    }
}

/// A switch that is off.
#[derive(Clone, Copy, Debug)]
pub struct Off {
    pub for_whole_bot: bool,
    pub has_reason: bool,
}

pub const OFF_REASON: &str = "it is being moved";

/// One entry, with all that it takes on from its groups.
#[derive(Clone, Debug)]
pub struct Plan {
    pub kind: EntryKind,
    pub name: String,
    /// Nearest first.
    pub groups: Vec<String>,
    pub traits: Traits,
    pub agent: Option<&'static str>,
    /// The other half of a `#[command(tool)]`.
    pub twin: Option<&'static str>,
    pub offs: Vec<Off>,
    /// The types and extensions of an attachment kind.
    pub claims: (Vec<&'static str>, Vec<&'static str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Off { has_reason: bool },
    Hidden { runs: bool },
    Restricted(Vec<Need>),
    Elsewhere,
    Available,
}

impl Plan {
    pub fn new(kind: EntryKind, name: &str, groups: &[&str]) -> Self {
        let (traits, agent, twin, offs, claims) = Default::default();
        let groups = groups.iter().map(|group| (*group).to_owned()).collect();
        Self { kind, name: name.to_owned(), groups, traits, agent, twin, offs, claims }
    }

    /// Whether the bot as a whole offers it, as its menus should.
    pub fn is_offered(&self) -> bool {
        !self.traits.hidden && !self.offs.iter().any(|off| off.for_whole_bot)
    }

    pub fn has_condition(&self) -> bool {
        self.traits.needs.contains(&Need::Credit)
    }
}

#[derive(Debug)]
pub struct Asker {
    pub has: Vec<Need>,
    pub agent: Option<&'static str>,
}

impl Asker {
    pub fn draw(rng: &mut Rng) -> (Self, Caller) {
        let place = if rng.bool() { Need::Guild } else { Need::Dm };
        let others = [Need::Owner, Need::Ban, Need::Role, Need::Supporter, Need::Credit];
        let has: Vec<_> = others.into_iter().filter(|_| rng.bool()).chain([place]).collect();
        let id = if has.contains(&Need::Supporter) { "supporter" } else { "visitor" };
        let caller =
            if place == Need::Guild { Caller::in_guild(id, "9") } else { Caller::in_dm(id) };
        let permissions = match (has.contains(&Need::Ban), rng.bool()) {
            (true, true) => Permissions::BAN_MEMBERS,
            (true, false) => Permissions::ADMINISTRATOR,
            (false, _) => Permissions::KICK_MEMBERS,
        };
        let caller = caller
            .with_name(if has.contains(&Need::Credit) { "rich" } else { "poor" })
            .with_owner(has.contains(&Need::Owner))
            .with_permissions(permissions)
            .with_roles([if has.contains(&Need::Role) { "Host" } else { "Guest" }]);
        let agent = rng.choice([None, Some("planner"), Some("Planner"), Some("writer")]).unwrap();
        (Self { has, agent }, caller)
    }

    pub fn state(&self, plan: &Plan) -> State {
        let is_unmet = |need: &Need| *need != Need::Credit && !self.has.contains(need);
        let unmet: Vec<Need> = plan.traits.needs.iter().copied().filter(is_unmet).collect();
        let is_anothers =
            self.agent.zip(plan.agent).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b));
        if !plan.offs.is_empty() {
            State::Off {
                has_reason: !plan.traits.hidden && plan.offs.iter().any(|off| off.has_reason),
            }
        } else if plan.traits.hidden {
            State::Hidden { runs: unmet.is_empty() && !is_anothers }
        } else if !unmet.is_empty() {
            State::Restricted(unmet)
        } else if is_anothers {
            State::Elsewhere
        } else {
            State::Available
        }
    }

    /// Whether the view lets it through, to its async check if it has one.
    pub fn is_admitted(&self, plan: &Plan) -> bool {
        matches!(self.state(plan), State::Available | State::Hidden { runs: true })
    }

    pub fn runs(&self, plan: &Plan) -> bool {
        self.is_admitted(plan) && (!plan.has_condition() || self.has.contains(&Need::Credit))
    }
}
