//! With all commands under one for Slack, the bot says and does the same in that spelling.

use crate::draw::Draw;
use crate::rules::Asker;
use crate::{bots, names};
use fastrand::Rng;
use pollster::block_on;
use selfknow::{EntryKind, slack};

#[test]
fn every_command_is_named_under_the_one_and_runs_there() {
    for seed in bots() {
        let draw = || Draw::new(&mut Rng::with_seed(seed));
        let (Draw { builder, plans, .. }, (_, caller)) =
            (draw(), Asker::draw(&mut Rng::with_seed(seed)));
        let bots = [builder.build().unwrap(), draw().builder.slack_command("dj").build().unwrap()];
        let [plain, under] = bots.each_ref().map(|bot| bot.view(&caller));
        let said = under.about() + &under.guide("");
        assert_eq!(said.replace("/dj ", "/"), plain.about() + &plain.guide(""), "seed {seed}");
        let menus =
            bots.each_ref().map(|bot| slack::manifest(bot, "DJ").unwrap()["features"].to_string());
        for plan in plans.iter().filter(|plan| plan.kind == EntryKind::Command) {
            let (bare, name) = (format!("/{}", plan.name), &plan.name);
            let (ran, expected) =
                (block_on(under.run(&format!("/dj {name}"))), block_on(plain.run(&bare)));
            assert_eq!(
                ran.map(drop).map_err(|it| it.kind()),
                expected.map(drop).map_err(|it| it.kind())
            );
            assert!(
                !names(&said, &bare) && !under.verify(&format!("Type `{bare}`.")).is_empty(),
                "seed {seed}"
            );
            assert_eq!(
                menus.each_ref().map(|menu| names(menu, name)),
                [plan.is_offered(); 2],
                "seed {seed}"
            );
        }
    }
}
