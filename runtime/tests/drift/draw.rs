//! A random bot, made in every way that a host can make one, and random views of it.

use crate::rules::{AGENTS, Asker, Need, OFF_REASON, Off, Plan, State, Traits};
use crate::{annotated, files, skills};
use fastrand::Rng;
use selfknow::{Bot, Builder, Call, Caller, Entry, EntryKind, Group, Settings, Switch, View};
use serde_json::json;
use std::collections::HashSet;
use std::future::ready;

/// They share the bot's caches, so a cache that mixed callers up would show.
pub const VIEWS_PER_BOT: u64 = 5;

/// One view of one bot.
pub struct Case<'a> {
    pub seed: u64,
    pub bot: &'a Bot,
    pub view: View,
    pub asker: Asker,
    caller: Caller,
    overrides: Option<Settings>,
    for_view: &'a [Switch],
    pub plans: &'a [Plan],
    pub max_bytes: u64,
}

impl Case<'_> {
    /// The same view of the bot as it is now, in a locale that is the caller's own or the server's.
    #[cfg_attr(not(feature = "translations"), expect(dead_code))]
    pub fn in_locale(&self, locale: &str, is_servers: bool) -> View {
        let caller = self.caller.clone().with_locale(if is_servers { "tlh" } else { locale });
        let view = self.asker.agent.into_iter().fold(self.bot.view(&caller), View::with_agent);
        let view = self.for_view.iter().cloned().try_fold(view, View::switch_off).unwrap();
        let overrides = self.overrides.clone().unwrap_or_default();
        view.with_settings(overrides.with("locale", if is_servers { locale } else { "ru" }))
            .unwrap()
    }

    /// The commands and tools that are spoken of as such, each with its state.
    pub fn entries(&self) -> impl Iterator<Item = (&Plan, State)> {
        let is_entry =
            |plan: &&Plan| plan.kind != EntryKind::Attachment && plan.groups != ["skills"];
        self.plans.iter().filter(is_entry).map(|plan| (plan, self.asker.state(plan)))
    }
}

/// Runs `test` on views of one bot.
pub fn views(seed: u64, mut test: impl FnMut(&Case)) {
    let rng = &mut Rng::with_seed(seed);
    let Draw { builder, mut plans, max_bytes, may_raise } = Draw::new(rng);
    let bot = builder.build().unwrap();
    let for_view = switch(rng, &bot, &mut plans);
    for _ in 0..VIEWS_PER_BOT {
        let (asker, caller) = Asker::draw(rng);
        let (mut plans, mut wanted) = (plans.clone(), max_bytes);
        let overrides = rng.bool().then(|| overrides(rng, &mut plans, &mut wanted));
        let max_bytes = if may_raise { wanted } else { wanted.min(max_bytes) };
        let view = asker.agent.into_iter().fold(bot.view(&caller), View::with_agent);
        let view = for_view.iter().cloned().try_fold(view, View::switch_off).unwrap();
        let view = overrides.iter().fold(view, |view, it| view.with_settings(it).unwrap());
        test(&Case {
            seed,
            bot: &bot,
            view,
            asker,
            caller,
            overrides,
            for_view: &for_view,
            plans: &plans,
            max_bytes,
        });
    }
}

/// One server's settings, which are written into its plans too.
fn overrides(rng: &mut Rng, plans: &mut [Plan], max_bytes: &mut u64) -> Settings {
    *max_bytes = rng.u64(1..1000);
    let mut overrides = Settings::new().with("attachments.max_download_bytes", *max_bytes);
    let mut keys = HashSet::new();
    for _ in 0..rng.u8(..3) {
        let target = plans[rng.usize(..plans.len())].clone();
        let (is_group, is_kind) = (rng.u8(..3) == 0, target.kind == EntryKind::Attachment);
        let key = match target.kind {
            _ if is_group => format!("switches.groups.{}", target.groups[0]),
            EntryKind::Command => format!("switches.commands.{}", target.name),
            EntryKind::Tool => format!("switches.tools.{}", target.name),
            _ => format!("attachments.{}.enabled", target.name),
        };
        if !keys.insert(key.clone()) {
            continue;
        }
        let off = Off { for_whole_bot: false, has_reason: (is_group || !is_kind) && rng.bool() };
        overrides =
            overrides.with(&key, if off.has_reason { json!(OFF_REASON) } else { json!(false) });
        let is_covered = |it: &&mut Plan| match is_group {
            true => it.groups.contains(&target.groups[0]),
            false => it.name == target.name || it.twin == Some(&target.name),
        };
        plans.iter_mut().filter(is_covered).for_each(|plan| plan.offs.push(off));
    }
    overrides
}

pub struct Draw {
    pub builder: Builder,
    pub plans: Vec<Plan>,
    max_bytes: u64,
    /// Whether a server may allow larger files.
    may_raise: bool,
}

impl Draw {
    pub fn new(rng: &mut Rng) -> Self {
        let (attachments_on, max_bytes) = (rng.u8(..8) > 0, rng.u64(1..1000));
        let mut settings = Settings::new()
            .with("short_term_limit", 10)
            .with("attachments.embeds.include_images", true)
            .with("attachments.enabled", attachments_on)
            .with("attachments.max_download_bytes", max_bytes);
        let (mut builder, mut plans) = skills::draw(rng, Bot::builder());
        plans.push(Plan::new(EntryKind::Command, "help", &["help"]));
        for (module, own) in annotated::modules().into_iter().filter(|_| rng.bool()) {
            builder = builder.include(module);
            plans.extend(own);
        }

        let place = if rng.bool() { Need::Guild } else { Need::Dm };
        let homes = ["general", "labelx", "group0x", "group1x", "group2x"];
        for number in 0..rng.u8(1..14) {
            let (mut plan, entry) = entry(rng, &format!("entry{number}x"), place);
            let home = rng.choice(homes).unwrap();
            plan.groups = vec![home.to_owned()];
            builder = builder.entry(if home == "general" { entry } else { entry.with_group(home) });
            if plan.kind == EntryKind::Attachment {
                let enabled = rng.u8(..6) > 0;
                settings = settings.with(&format!("attachments.{}.enabled", plan.name), enabled);
                let off = Off { for_whole_bot: true, has_reason: false };
                plan.offs.extend((!enabled || !attachments_on).then_some(off));
            } else if rng.u8(..12) == 0 {
                let section = if plan.kind == EntryKind::Tool { "tools" } else { "commands" };
                settings = settings.with(&format!("switches.{section}.{}", plan.name), false);
                plan.offs.push(Off { for_whole_bot: true, has_reason: false });
            }
            plans.push(plan);
        }

        // A name that nobody declares is only a label.
        for name in homes.into_iter().chain(["help", "skills"]) {
            if rng.u8(..4) == 0 {
                continue;
            }
            let (mut traits, group) =
                (Traits::draw(rng, place), Group::new(name, "Things that go together."));
            // That fails the build.
            traits.needs.retain(|need| name != "skills" || !matches!(need, Need::Credit));
            let group = traits
                .needs
                .iter()
                .map(|need| need.restriction())
                .fold(group, Group::with_restriction);
            builder = builder.group(if traits.hidden { group.hidden() } else { group });
            plans
                .iter_mut()
                .filter(|plan| plan.groups == [name])
                .for_each(|plan| plan.traits.add(&traits));
        }
        if rng.u8(..3) == 0 {
            let (home, agent) =
                (rng.choice(["general", "labelx", "skills"]).unwrap(), rng.choice(AGENTS).unwrap());
            builder = builder.reserve_tools([agent], move |tool| tool.group() == home);
            let picked = plans
                .iter_mut()
                .filter(|plan| plan.kind == EntryKind::Tool && plan.groups == [home]);
            picked.for_each(|plan| plan.agent = plan.agent.or(Some(agent)));
        }
        let may_raise = rng.bool();
        let builder =
            builder.servers_may_raise(may_raise.then_some("attachments.max_download_bytes"));
        Self { builder: builder.settings(settings), plans, max_bytes, may_raise }
    }
}

/// A tool whose name becomes `name` once providers can take it.
pub fn imported(name: &str) -> Entry {
    let definitions = json!([{ "name": name.replace('_', "."), "description": "Do a thing." }]);
    let run = |name: String, _: Call| ready(format!("ran {}", name.replace('.', "_")));
    Entry::import(definitions, run).unwrap().remove(0)
}

fn entry(rng: &mut Rng, name: &str, place: Need) -> (Plan, Entry) {
    let (mut claims, reply) = (Default::default(), format!("ran {name}"));
    let run = move |_| ready(reply.clone());
    let entry = match rng.u8(..8) {
        0..3 => {
            claims = files::draw_claims(rng);
            let kind = Entry::attachment(name, &format!("Files for {name}")).with_handler(run);
            kind.with_mime(claims.0.clone()).with_extensions(claims.1.clone())
        }
        3..5 => Entry::command(name, "Do a thing.").with_handler(run),
        5..7 => Entry::tool(name, "Do a thing.").with_handler(run),
        _ => imported(&format!("far_{name}")),
    };
    let agent = rng.choice([None, None, Some(AGENTS[0]), Some(AGENTS[1])]).unwrap();
    let agent = agent.filter(|_| entry.kind() == EntryKind::Tool);
    let traits = Traits::draw(rng, place);
    let entry =
        traits.needs.iter().map(|need| need.restriction()).fold(entry, Entry::with_restriction);
    let entry = if traits.hidden { entry.hidden() } else { entry }.with_agents(agent);
    let (entry, offs) = match rng.u8(..12) {
        0 => (entry.switched_off(OFF_REASON), vec![Off { for_whole_bot: true, has_reason: true }]),
        _ => (entry, Vec::new()),
    };
    (Plan { traits, agent, claims, offs, ..Plan::new(entry.kind(), entry.name(), &[]) }, entry)
}

/// Switches some groups and entries off, and some of those on again. Gives the views' switches.
fn switch(rng: &mut Rng, bot: &Bot, plans: &mut [Plan]) -> Vec<Switch> {
    let of = |plan: &Plan| match plan.kind {
        EntryKind::Command => Switch::command(&plan.name),
        EntryKind::Tool => Switch::tool(&plan.name),
        _ => Switch::attachment(&plan.name),
    };
    let mut groups: Vec<&String> = plans.iter().flat_map(|plan| &plan.groups).collect();
    groups.sort();
    groups.dedup();
    let among = |covers: &dyn Fn(&Plan) -> bool| {
        (0..plans.len()).filter(|at| covers(&plans[*at])).collect()
    };
    // Each target with the names that it goes by, and the entries that it covers.
    let mut targets: Vec<(Vec<Switch>, Vec<usize>)> = Vec::new();
    targets.extend(
        groups
            .iter()
            .map(|name| (vec![Switch::group(name)], among(&|it| it.groups.contains(name)))),
    );
    for plan in plans.iter().filter(|plan| plan.kind != EntryKind::Tool || plan.twin.is_none()) {
        let halves: Vec<usize> = among(&|it| it.name == plan.name || it.twin == Some(&plan.name));
        targets.push((halves.iter().map(|at| of(&plans[*at])).collect(), halves));
    }

    let mut for_view = Vec::new();
    for (names, covered) in targets {
        if rng.usize(..9) >= names.len() {
            continue;
        }
        let off = Off { for_whole_bot: rng.bool(), has_reason: rng.bool() };
        let switch = rng.choice(&names).unwrap().clone();
        let switch = if off.has_reason { switch.because(OFF_REASON) } else { switch };
        if off.for_whole_bot {
            bot.switch_off(switch).unwrap()
        } else {
            for_view.push(switch)
        }
        if off.for_whole_bot && rng.u8(..3) == 0 {
            bot.switch_on(rng.choice(names).unwrap()).unwrap();
        } else {
            covered.into_iter().for_each(|at| plans[at].offs.push(off));
        }
    }
    for_view
}
