//! In any language, the same things run, and the guide gives the refusal's words.

use crate::rules::State;
use crate::{for_each_view, names};
use ferrocat_po::{MsgStr, SerializeOptions, parse_po, stringify_po};
use pollster::block_on;
use selfknow::{Bot, EntryKind, ErrorKind, Translations};

/// Marks two thirds of the bot's texts and names as translated.
fn translate(bot: &Bot, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut file = parse_po(&bot.translation_template_with_names()).unwrap();
    for item in file.items.iter_mut().filter(|_| rng.u8(..3) > 0) {
        item.msgstr = MsgStr::Singular(format!("訳{}", item.msgid));
    }
    let text = stringify_po(&file, &SerializeOptions::default());
    bot.reload_translations(Translations::new().with_file("ja.po", &text).unwrap()).unwrap();
}

#[test]
fn a_language_changes_the_words_and_nothing_that_runs() {
    let (mut last, mut renamed, mut views) = (None, 0, 0);
    for_each_view(|case| {
        if last.replace(case.seed) != Some(case.seed) {
            translate(case.bot, case.seed);
        }
        views += 1;
        let view = case.in_locale(["ja", "ja-JP", "de"][views % 3], views % 2 == 0);
        let (guide, about) = (view.guide_data(""), view.about());
        for (plan, state) in case.entries().filter(|(plan, _)| plan.kind == EntryKind::Command) {
            let why = || format!("seed {}, {plan:?}, {state:?}\n{guide}", case.seed);
            let (entry, status) = view.entries().find(|(it, _)| it.name() == plan.name).unwrap();
            renamed += usize::from(entry.label().contains('訳'));
            let outcome = block_on(view.run(&entry.label()));
            assert_eq!(outcome.is_ok(), case.asker.runs(plan), "{}", why());
            let listing = guide.commands.iter().find(|it| it.entry.name() == plan.name);
            let is_unsaid =
                matches!(state, State::Off { has_reason: false } | State::Hidden { .. });
            assert_eq!(listing.is_none(), is_unsaid, "{}", why());
            assert_eq!(names(&guide.to_string(), &entry.label()[1..]), !is_unsaid, "{}", why());
            assert!(!status.is_available() || about.contains(&entry.label()), "{}", why());
            if let Err(refusal) = outcome {
                let (kind, refusal) = (refusal.kind(), refusal.to_string());
                assert!(
                    kind == ErrorKind::Refused && !refusal.contains("is not available"),
                    "{}",
                    why()
                );
                let reason = listing.and_then(|it| it.unavailable.as_ref());
                assert!(
                    reason.is_none_or(|it| refusal.contains(it) && guide.to_string().contains(it)),
                    "{}",
                    why()
                );
                assert_eq!(reason.is_some(), !is_unsaid && state != State::Available, "{}", why());
            }
        }
        let tools = |view: &selfknow::View| {
            Vec::from_iter(
                view.tools().iter().map(|it| (it.label(), it.description(), it.schema().clone())),
            )
        };
        assert_eq!(tools(&view), tools(&case.view), "seed {}", case.seed);
        assert!(
            !about.contains("訳Things") && !about.contains("訳needs"),
            "seed {}\n{about}",
            case.seed
        );
    });
    assert!(renamed > 100);
}
