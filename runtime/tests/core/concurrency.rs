//! Many threads use a bot while it changes.

use crate::{builder, member};
use selfknow::{Attachment, Bot, Entry, Settings};
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};

/// Grids ({rows} by {columns})
#[selfknow::attachment(extensions("grid"))]
async fn grid(
    /// How tall.
    #[default(2)]
    rows: u32,
    /// How wide.
    #[default(2)]
    columns: u32,
) -> String {
    format!("({rows} by {columns})")
}

fn all_set_to(n: u32) -> Settings {
    ["short_term_limit", "attachments.grid.rows", "attachments.grid.columns"]
        .into_iter()
        .fold(Settings::new(), |settings, key| settings.with(key, n))
}

/// The number that one view gives everywhere.
fn seen(bot: &Bot) -> u32 {
    let view = bot.view(&member());
    let about = view.about();
    let n = about.split("last ").nth(1).unwrap().split(' ').next().unwrap();
    let size = format!("({n} by {n})");
    let opened = pollster::block_on(view.open(Attachment::new("a.grid", "x")))[1].to_string();
    let help = pollster::block_on(view.call("get_bot_guide", "")).unwrap().text();
    assert!([&about, &opened, &help].iter().all(|text| text.contains(&size)), "{about}\n{opened}");
    n.parse().unwrap()
}

#[test]
fn no_thread_sees_a_half_applied_reload() {
    let bot = builder(selfknow::module!()).settings(all_set_to(2)).build().unwrap();
    let (start, done) = (Barrier::new(7), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                start.wait();
                let mut last = 0;
                while !done.load(Ordering::Acquire) {
                    let now = seen(&bot);
                    assert!(now >= last);
                    last = now;
                }
                assert_eq!(seen(&bot), 200);
            });
        }
        start.wait();
        let reloads: Vec<_> = (3..=200).map(|n| bot.reload(all_set_to(n))).collect();
        done.store(true, Ordering::Release);
        assert!(reloads.iter().all(Result::is_ok));
    });
}

#[test]
fn changes_made_at_the_same_time_all_land() {
    let bot = Bot::builder().build().unwrap();
    std::thread::scope(|scope| {
        for n in 0..16 {
            let bot = bot.clone();
            scope.spawn(move || bot.add([Entry::tool(format!("t{n}"), "Do a thing.")]).unwrap());
        }
    });
    assert_eq!(bot.view(&member()).tools().len(), 16 + 1);
}
