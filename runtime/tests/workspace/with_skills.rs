//! The workspace beside the bot's other parts: skills under one budget, and agents.

use selfknow::skills::{Skills, Source};
use selfknow::workspace::Workspace;
use selfknow::{Bot, Budget, Caller};

#[test]
fn the_about_block_fits_any_budget_that_its_shortest_form_fits() {
    let root = tempfile::tempdir().unwrap();
    let skills = Skills::new().with_folder(Source::Team, root.path());
    for number in 0..30 {
        let folder = root.path().join(format!("tea-{number}"));
        let about = "Brewing times and heats. Use when making a pot of tea.";
        std::fs::create_dir(&folder).unwrap();
        let text = format!("---\nname: tea-{number}\ndescription: {about}\n---\n");
        std::fs::write(folder.join("SKILL.md"), text).unwrap();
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

#[test]
fn one_reservation_makes_a_reviewer_that_only_reads() {
    let root = tempfile::tempdir().unwrap();
    let builder = Bot::builder().workspace(Workspace::new(root.path()));
    let bot = builder.reserve_tools(["coder"], |tool| !tool.is_read_only()).build().unwrap();
    for (agent, may_write) in [("coder", true), ("reviewer", false)] {
        let view = bot.view(&Caller::in_dm("ada")).with_agent(agent);
        let written =
            pollster::block_on(view.call("write_file", r#"{"path": "a", "content": "b"}"#));
        assert_eq!(written.is_ok(), may_write);
        assert_eq!(view.about().contains("no tool that edits files"), !may_write);
        assert!(pollster::block_on(view.call("read_file", r#"{"path": "a"}"#)).is_ok());
    }
}
