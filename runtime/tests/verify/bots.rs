//! The four bots that the labelled replies are about.

use selfknow::{
    Bot, Builder, Caller, Entry, Invocation, Param, ParamKind, Permissions, Restriction, View,
};

/// From a usage line, in which `:2-100` gives a range and `:a|b` gives choices.
pub fn command(usage: &str) -> Entry {
    let (prefix, usage) = usage.split_at(1);
    let (name, params) = usage.split_at(usage.find(['<', '[']).unwrap_or(usage.len()));
    let mut entry =
        Entry::command(name.trim(), "Do what it is called after.").with_handler(async |_| ());
    if prefix != "/" {
        entry = entry.with_invocations([Invocation::Prefix(prefix.to_owned())]);
    }
    params.split_whitespace().map(param).fold(entry, Entry::with_param)
}

fn param(word: &str) -> Param {
    let inside = &word[1..word.len() - 1];
    let (name, values) = inside.split_once(':').unwrap_or((inside, ""));
    let of = |kind| Param::new(name, kind, "What it needs to know.");
    let param = match (name, values.split_once('-')) {
        ("member", _) => of(ParamKind::User),
        ("next", _) => of(ParamKind::Boolean),
        (_, Some((min, max))) => {
            of(ParamKind::Integer).with_range(min.parse::<u32>().unwrap()..=max.parse().unwrap())
        }
        _ => of(ParamKind::Text).with_choices(values.split_terminator('|')),
    };
    if word.starts_with('[') { param.optional() } else { param }
}

pub fn builder(name: &str) -> Builder {
    let for_moderators =
        |usage| command(usage).with_restriction(Restriction::requires(Permissions::BAN_MEMBERS));
    let (usages, more) = match name {
        "club" => (
            "/play <query> [next]; /skip; /pause; /volume <percent:0-100>; /queue show; \
             /queue remove <position:1-500>; /now-playing; /loop <mode:off|song|queue>; \
             /remind <amount:1-1000> <unit:minutes|hours|days> <text>; /roll [sides:2-100]; \
             /warn <member> <reason>; /memory save <fact>; /memory show; /memory forget <number:1-100>",
            ["/queue clear", "/ban <member> [reason]"].map(for_moderators).to_vec(),
        ),
        "arcade" => (
            "!rank [member]; !daily; !give <member> <amount:1-10000>; !shop; \
             !buy <item:sword|shield|potion>; !8ball <question>; !tag get <name>; !tag add <name> <text>",
            vec![command("!leaderboard").with_aliases(["lb"])],
        ),
        "desk" => (
            "?weather <city>; ?define <word>; ?crate <name>; ?docs <query>; ?time [zone]",
            Vec::new(),
        ),
        _ => (".seen <nick>; .tell <nick> <text>; .quote; .karma [nick]", Vec::new()),
    };
    Bot::builder().entries(usages.split("; ").map(command)).entries(more)
}

pub fn view(builder: Builder) -> View {
    builder.build().unwrap().view(&Caller::in_guild("1", "2"))
}
