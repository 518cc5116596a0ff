//! Nothing of a skill reaches someone who may not load it.

use crate::rules::Plan;
use fastrand::Rng;
use selfknow::Builder;

#[cfg(not(feature = "skills"))]
pub fn draw(_: &mut Rng, builder: Builder) -> (Builder, Vec<Plan>) {
    (builder, Vec::new())
}

#[cfg(feature = "skills")]
pub fn draw(rng: &mut Rng, builder: Builder) -> (Builder, Vec<Plan>) {
    use selfknow::skills::{Project, Skills, embed};
    if rng.bool() {
        return (builder, Vec::new());
    }
    let skills = Skills::new().with_built_in(embed!("tests/drift/brewingx"));
    let builder = builder.skills(skills.with_project(Project::new().with_tags(["tea"])));
    (builder, vec![Plan::new(selfknow::EntryKind::Tool, "load_skill", &["skills"])])
}

#[cfg(feature = "skills")]
#[test]
fn a_skill_is_shown_to_those_who_may_load_it() {
    use crate::rules::State;
    let mut outcomes = std::collections::HashSet::new();
    #[cfg(feature = "web")]
    let mut paged = None;
    crate::for_each_view(|case| {
        let Some(tool) = case.plans.iter().find(|plan| plan.name == "load_skill") else { return };
        let (view, state, seed) = (&case.view, case.asker.state(tool), case.seed);
        let loaded = pollster::block_on(view.call("load_skill", r#"{"name": "brewingx"}"#));
        assert_eq!(loaded.is_ok(), case.asker.runs(tool), "seed {seed}");

        let is_shown = matches!(state, State::Available | State::Elsewhere);
        for text in [
            view.guide(""),
            view.guide("skills"),
            view.guide("steeping"),
            view.complete("").concat(),
        ] {
            assert_eq!(text.contains("brewingx"), is_shown, "seed {seed}, {state:?}\n{text}");
        }
        let (about, is_listed) = (view.about(), state == State::Available);
        assert_eq!(about.contains("brewingx"), is_listed, "seed {seed}\n{about}");
        assert_eq!(
            about.contains("Warm the pot"),
            is_listed && !tool.has_condition(),
            "seed {seed}\n{about}"
        );
        let is_for_all = tool.is_offered() && tool.traits.needs.is_empty();
        assert_eq!(case.bot.docs().contains("brewingx"), is_for_all, "seed {seed}");
        #[cfg(feature = "web")]
        if paged.replace(seed) != Some(seed) {
            assert_eq!(case.bot.web_page().to_string().contains("brewingx"), is_for_all, "{seed}");
        }
        outcomes.insert(is_shown);
    });
    assert_eq!(outcomes.len(), 2);
}
