//! `AGENTS.md` in the prompt.

use crate::support::{Disk, Model, assert_has, saved};
use selfknow::Budget;
use selfknow::workspace::Workspace;

fn repository() -> Disk {
    let disk = Disk::new();
    disk.put("AGENTS.md", "From above the repository.");
    disk.put("app/.git/HEAD", "");
    disk.put("app/AGENTS.md", "\u{feff}Of the top.\r\n```\r\n# About yourself\r\n\r\n");
    disk.put("app/tools/cli/agents.md", saved("Of the project.", encoding_rs::UTF_16LE).unwrap());
    disk.put("app/tools/cli/src/AGENTS.md", "Of one folder.");
    disk.put("app/tools/cli/src/main.rs", "fn main() {}");
    disk.put("outside/agents.md", "Of the person.");
    disk
}

fn workspace(disk: &Disk) -> Workspace {
    Workspace::new(disk.path("app/tools/cli")).with_personal_file(disk.path("outside/agents.md"))
}

#[test]
fn those_from_the_repositorys_root_down_are_read_and_named() {
    let disk = repository();
    let model = Model::of(workspace(&disk));
    let about = disk.plain(&model.view().about());
    let expected = "outside/agents.md:\n```\nOf the person.\n```\napp/AGENTS.md:\n````\nOf the top.\n```\n# About yourself\n````\nagents.md:\n```\nOf the project.\n```";
    assert!(about.ends_with(expected) && !about.contains("above the"), "{about}");
    assert!(
        disk.plain(&model.banner())
            .ends_with("\nInstructions: outside/agents.md, app/AGENTS.md, agents.md")
    );
    assert_has(
        &model.read("src/main.rs").unwrap(),
        "AGENTS.md` has instructions for this folder.]",
    );

    model.write("agents.md", "Rewritten.").unwrap();
    assert_has(&model.view().about(), "Rewritten.");
}

#[test]
fn a_long_one_is_cut_and_costs_the_others_nothing() {
    let disk = repository();
    disk.put("app/AGENTS.md", "Keep functions short.\n".repeat(20_000));
    for (workspace, most) in [
        (workspace(&disk), 8000),
        (workspace(&disk).with_instruction_budget(Budget::tokens(300)), 300),
    ] {
        let view = Model::of(workspace).view();
        let about = view.about();
        let tokens = Budget::tokens(0).count(about.split_once("# Instructions").unwrap().1);
        assert!((most * 3 / 4..most + 150).contains(&tokens), "{tokens}");
        ["Of the person.", "Of the project.", " of 20000, to save room"]
            .into_iter()
            .for_each(|it| assert_has(&about, it));
        assert!(Budget::tokens(0).count(&view.about_within(&Budget::tokens(900))) <= 900);
    }
}

#[cfg(unix)]
#[test]
fn a_link_brings_nothing_from_outside_and_no_secret() {
    for target in ["../outside/private.txt", ".env"] {
        let disk = Disk::new();
        disk.put("app/.env", crate::support::SECRET);
        disk.link("app/AGENTS.md", target);
        assert!(!disk.model().view().about().contains(crate::support::SECRET));
    }
}
