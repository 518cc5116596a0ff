//! The keys that put a skill in the prompt.

use selfknow::skills::Project;

use crate::support::{Shelf, assert_problems, tea_with};

pub const FORMS: &str = "metadata:\n  codebot-language: delphi\n  codebot-when: vcl, 36\n  \
                         codebot-agents: codeWriter, codeWritingSubagent";

fn loads(metadata: &str, tags: &str) -> bool {
    let library = tea_with(&format!("metadata:\n  {metadata}"));
    library.get("tea").unwrap().auto_load(&Project::new().with_tags([tags]), None).is_loaded()
}

#[test]
fn all_keys_must_hold_and_the_verdict_says_why() {
    let library = tea_with(FORMS);
    let verdict = |language, tags, agent| {
        let project = Project::new().with_language(language).with_tags([tags]);
        library.get("tea").unwrap().auto_load(&project, agent).to_string()
    };
    let yes =
        "yes: language delphi; vcl; compiler 36 or newer; agent codeWriter or codeWritingSubagent";
    let writer = Some("codeWriter");
    assert_eq!(verdict("delphi", "vcl, 37", writer), yes);
    assert_eq!(verdict("Delphi", "VCL,fmx,35,36", Some("codewritingsubagent")), yes);
    assert_eq!(verdict("delphi", "vcl, 35", writer), "no: needs compiler 36 or newer, not 35");
    assert_eq!(verdict("delphi", "fmx, 37", writer), "no: needs vcl, which is not in use");
    assert_eq!(
        verdict("delphi", "vcl, 37", Some("planner")),
        "no: needs agent codeWriter or codeWritingSubagent, not planner"
    );
    assert_eq!(
        verdict("c#", "vcl, 37", None),
        "no: needs language delphi, not c#; needs agent codeWriter or codeWritingSubagent, and none is set"
    );
}

#[test]
fn versions_compare_by_component() {
    let huge = "9".repeat(40);
    let cases = [
        ("36", "36.0", true),
        ("36.0.0", "36", true),
        ("36.9", "36.10", true),
        ("36.10", "36.9", false),
        ("36.10", "36.1", false),
        ("36.0.1", "36", false),
        ("9", "10", true),
        ("036", "36", true),
        ("0", "vcl", false),
        ("36", &huge, true),
        (&huge, "36", false),
    ];
    for (oldest, compiler, expected) in cases {
        assert_eq!(
            loads(&format!("codebot-when: {oldest}"), compiler),
            expected,
            "{oldest} on {compiler}"
        );
    }
}

#[test]
fn a_skill_without_keys_never_auto_loads() {
    for metadata in ["room: kitchen", "codebot-when:", "codebot-when: ' , '", "acme-when: vcl"] {
        assert!(!loads(metadata, "vcl"), "{metadata}");
    }
}

#[test]
fn a_list_counts_and_an_unreadable_key_never_holds() {
    assert!(loads("codebot-when: [vcl, 36]", "vcl, 36"));
    assert!(!loads("codebot-when: [vcl, 36]", "vcl"));
    assert!(!loads("codebot-when: vcl\n  codebot-language: {is: delphi}", "vcl"));
}

#[test]
fn a_host_adds_its_own_prefix_and_agents() {
    let shelf = Shelf::new();
    shelf.add("tea", "metadata:\n  codebot-when: vcl\n  acme-agents: reply");
    let skills = shelf.skills().with_prefix("acme");
    assert_problems(skills.load().warnings(), &["SKILL.md:6: unknown agent `reply`"]);

    let library = skills.with_agents(["reply"]).load();
    assert_problems(library.warnings(), &[]);
    let loads = |tag, agent| {
        library.get("tea").unwrap().auto_load(&Project::new().with_tags([tag]), Some(agent))
    };
    assert!(loads("vcl", "reply").is_loaded());
    assert!(!loads("fmx", "reply").is_loaded());
    assert!(!loads("vcl", "planner").is_loaded());
}

#[test]
fn slips_that_would_fail_silently_warn() {
    let cases = [
        ("codebot-when: vcl", "indent it under `metadata:`"),
        ("metadata:\n  codebot-agent: planner", "did you mean `codebot-agents`?"),
        ("metadata:\n  codebot-lang: delphi", "did you mean `codebot-language`?"),
        ("metadata:\n  codebot-when: vcl 36", "neither one word nor a version"),
        ("metadata:\n  codebot-when: 36+", "neither one word nor a version"),
        ("metadata:\n  codebot-when:", "is empty"),
        ("disable-model-invocation: maybe", "taken as true"),
        (
            "disable-model-invocation: true\nmetadata:\n  codebot-when: vcl",
            "also stops auto-loading",
        ),
    ];
    for (keys, warning) in cases {
        assert_problems(tea_with(keys).warnings(), &[warning]);
    }
    assert_problems(
        tea_with("metadata:\n  code: 7\n  codebot-when: c++, win64, 3d, .net").warnings(),
        &[],
    );
}
