//! Two sections of the About block under one budget.

use selfknow::skills::{Edit, Skills, Source};
use selfknow::workspace::Workspace;
use selfknow::{Bot, Budget, Caller};

#[test]
fn the_about_block_fits_any_budget_that_its_shortest_form_fits() {
    let root = tempfile::tempdir().unwrap();
    let skills = Skills::new().with_folder(Source::Team, root.path());
    let edit =
        Edit::new().with_description("Brewing times and heats. Use when making a pot of tea.");
    for number in 0..30 {
        skills.create(Source::Team, &format!("tea-{number}"), &edit).unwrap();
    }
    let bot = Bot::builder().skills(skills).workspace(Workspace::new(root.path())).build().unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let size = |text: &str| Budget::tokens(0).count(text);
    let (shortest, whole) = (size(&view.about_within(&Budget::tokens(0))), size(&view.about()));
    assert!(shortest + 200 < whole);
    for tokens in (shortest..whole).step_by(7) {
        let about = view.about_within(&Budget::tokens(tokens));
        assert!(size(&about) <= tokens, "over {tokens} tokens:\n{about}");
        assert!(about.contains("# Skills") && about.contains("# Your files"), "{about}");
    }
    assert_eq!(view.about_within(&Budget::tokens(whole + 5)), view.about());
}
