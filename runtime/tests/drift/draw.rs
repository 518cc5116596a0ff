//! A random bot and a random caller, with what should happen worked out apart from the library.

use fastrand::Rng;
use selfknow::{
    Bot, Caller, Context, Entry, EntryKind, Group, Permissions, Restriction, Settings, Switch, View,
};

const AGENTS: [&str; 2] = ["planner", "writer"];
/// Each sort of file that the About block knows: its name there, a type and an extension.
pub const MEDIA: [(&str, &str, &str); 6] = [
    ("images", "image/png", "png"),
    ("videos", "video/mp4", "mp4"),
    ("sound", "audio/ogg", "ogg"),
    ("PDFs", "application/pdf", "pdf"),
    ("text files", "text/plain", "txt"),
    ("other file types", "application/zip", "zip"),
];

/// What a caller may have, and an entry may ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Guild,
    Dm,
    Owner,
    Ban,
    Role,
    Supporter,
}

impl Need {
    fn restriction(self) -> Restriction {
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
        }
    }

    pub fn reason(self) -> String {
        self.restriction().to_string()
    }
}

/// A row of the table in `docs/access.md`.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Off { reason: Option<&'static str> },
    Hidden { runs: bool },
    Restricted(Vec<Need>),
    Elsewhere,
    Available,
}

#[derive(Debug)]
pub struct Drawn {
    pub kind: EntryKind,
    pub name: String,
    pub group: String,
    pub state: State,
    /// Whether the bot as a whole offers it, as its menus should.
    pub offered: bool,
}

pub struct Draw {
    pub bot: Bot,
    pub view: View,
    pub entries: Vec<Drawn>,
    pub max_bytes: u64,
}

/// What a group and an entry can both have.
#[derive(Default)]
struct Traits {
    needs: Vec<Need>,
    hidden: bool,
    /// Whether it is for the whole bot, and the reason given.
    off: Option<(bool, Option<&'static str>)>,
}

impl Traits {
    fn draw(rng: &mut Rng, place: Need) -> Self {
        let needs = [place, Need::Owner, Need::Ban, Need::Role, Need::Supporter];
        Self {
            needs: needs.into_iter().filter(|_| rng.u8(..9) == 0).collect(),
            hidden: rng.u8(..10) == 0,
            off: (rng.u8(..8) == 0)
                .then(|| (rng.bool(), rng.bool().then_some("it is being moved"))),
        }
    }
}

pub fn draw(seed: u64) -> Draw {
    let rng = &mut Rng::with_seed(seed);
    let (caller, has) = caller(rng);
    let agent = rng.choice([None, Some(AGENTS[0]), Some(AGENTS[1])]).unwrap();
    let (attachments_on, max_bytes) = (rng.u8(..8) > 0, rng.u64(1..1000));
    let mut settings = Settings::new()
        .with("attachments.enabled", attachments_on)
        .with("attachments.max_download_bytes", max_bytes);
    let (mut builder, mut drawn, mut switches) = (Bot::builder(), Vec::new(), Vec::new());
    let mut media = MEDIA[..5].to_vec();
    rng.shuffle(&mut media);

    for group in (0..rng.u8(1..5)).map(|n| format!("group{n}x")) {
        let place = if rng.bool() { Need::Guild } else { Need::Dm };
        let shared = Traits::draw(rng, place);
        let declared = Group::new(&group, "Things that go together.");
        let declared = shared
            .needs
            .iter()
            .map(|need| need.restriction())
            .fold(declared, Group::with_restriction);
        builder = builder.group(if shared.hidden { declared.hidden() } else { declared });
        switches.extend(shared.off.map(|off| (Switch::group(&group), off)));

        for _ in 0..rng.u8(1..7) {
            let (name, own) = (format!("entry{}x", drawn.len()), Traits::draw(rng, place));
            let (mut disabled, mut meant_for) = (false, None);
            let (entry, switch) = match (rng.u8(..5), media.last()) {
                (0, Some((_, mime, extension))) => {
                    let kind = Entry::attachment(*extension, &format!("Files named {extension}"));
                    let (kind, switch) = (kind.with_mime([*mime]), Switch::attachment(extension));
                    let enabled = rng.u8(..6) > 0;
                    settings = settings.with(&format!("attachments.{extension}.enabled"), enabled);
                    disabled = !enabled || !attachments_on;
                    (kind.with_extensions(media.pop().map(|(.., extension)| extension)), switch)
                }
                (1 | 2, _) => (Entry::command(&name, "Do a thing."), Switch::command(&name)),
                _ => {
                    meant_for = rng.choice([None, None, Some(AGENTS[0]), Some(AGENTS[1])]).unwrap();
                    (Entry::tool(&name, "Do a thing.").with_agents(meant_for), Switch::tool(&name))
                }
            };
            switches.extend(own.off.map(|off| (switch, off)));

            let offs = [shared.off, own.off].into_iter().flatten();
            let hidden = shared.hidden || own.hidden;
            let unmet: Vec<_> = shared
                .needs
                .iter()
                .chain(&own.needs)
                .copied()
                .filter(|need| !has.contains(need))
                .collect();
            let state = if disabled || offs.clone().next().is_some() {
                State::Off {
                    reason: offs.clone().find_map(|(_, reason)| reason).filter(|_| !hidden),
                }
            } else if hidden {
                State::Hidden { runs: unmet.is_empty() }
            } else if !unmet.is_empty() {
                State::Restricted(unmet)
            } else if agent.is_some() && meant_for.is_some() && agent != meant_for {
                State::Elsewhere
            } else {
                State::Available
            };
            let offered = !hidden && !offs.clone().any(|(whole_bot, _)| whole_bot);
            let (kind, name) = (entry.kind(), entry.name().to_owned());
            drawn.push(Drawn { kind, name: name.clone(), group: group.clone(), state, offered });

            let entry = own
                .needs
                .iter()
                .map(|need| need.restriction())
                .fold(entry, Entry::with_restriction);
            let entry = entry
                .with_group(&group)
                .with_handler(move |_| std::future::ready(format!("ran {name}")));
            builder = builder.entry(if own.hidden { entry.hidden() } else { entry });
        }
    }

    let bot = builder.settings(settings).build().unwrap();
    let mut for_view = Vec::new();
    for (switch, (whole_bot, reason)) in switches {
        let switch = reason.into_iter().fold(switch, Switch::because);
        if whole_bot { bot.switch_off(switch).unwrap() } else { for_view.push(switch) }
    }
    // Other callers come first, so that a cache that mixed them up would show.
    for _ in 0..4 {
        bot.view(&self::caller(rng).0).about();
    }
    let view = agent.into_iter().fold(bot.view(&caller), View::with_agent);
    let view = for_view.into_iter().try_fold(view, View::switch_off).unwrap();
    Draw { bot, view, entries: drawn, max_bytes }
}

fn caller(rng: &mut Rng) -> (Caller, Vec<Need>) {
    let place = if rng.bool() { Need::Guild } else { Need::Dm };
    let others = [Need::Owner, Need::Ban, Need::Role, Need::Supporter];
    let has: Vec<_> = others.into_iter().filter(|_| rng.bool()).chain([place]).collect();
    let id = if has.contains(&Need::Supporter) { "supporter" } else { "visitor" };
    let caller = if place == Need::Guild { Caller::in_guild(id, "9") } else { Caller::in_dm(id) };
    let permissions = match (has.contains(&Need::Ban), rng.bool()) {
        (true, true) => Permissions::BAN_MEMBERS,
        (true, false) => Permissions::ADMINISTRATOR,
        (false, _) => Permissions::KICK_MEMBERS,
    };
    let caller = caller
        .with_owner(has.contains(&Need::Owner))
        .with_permissions(permissions)
        .with_roles([if has.contains(&Need::Role) { "Host" } else { "Guest" }]);
    (caller, has)
}
