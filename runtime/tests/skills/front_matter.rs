//! Reading one skill file.

use crate::support::{Shelf, assert_problems, names, tea_with};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "---\nname: tea\ndescription: >\n  Brews\n  tea.\nmetadata:\n  codebot-when: vcl\n---\n\n    code\nline\n";
    let audit = Shelf::with_tea(clean).load().get("tea").unwrap().audit();
    let saved = [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n")];
    let typed = [
        format!("\n\n{clean}\n\n"),
        clean.replace("---", "---  "),
        clean
            .replace("name", "Name")
            .replace("description", "DESCRIPTION")
            .replace("metadata", "Metadata"),
        clean.replace("metadata", "\n# a comment\nmetadata"),
        clean.trim_end().to_owned(),
    ];
    for text in saved.iter().chain(&typed) {
        let library = Shelf::with_tea(text).load();
        assert_problems(library.warnings(), &[]);
        let tea = library.get("tea").unwrap();
        assert_eq!((tea.description(), tea.body()), ("Brews tea.", "    code\nline"), "{text:?}");
        assert!(tea.metadata().eq([("codebot-when", "vcl")]));
        assert_eq!(tea.audit().hash() == audit.hash(), saved.contains(text));
    }
}

#[test]
fn scalars_stay_text() {
    let library = tea_with("metadata:\n  a: 36.10\n  b: no\n  c: 007\n  d: null\n  e: 1e3\n  f:");
    let values: Vec<_> = library.get("tea").unwrap().metadata().map(|(_, value)| value).collect();
    assert_eq!(values, ["36.10", "no", "007", "null", "1e3", ""]);
}

#[test]
fn a_comment_that_cuts_the_description_warns() {
    let library =
        Shelf::with_tea("---\nname: tea\ndescription: Posts in #general daily.\n---").load();
    assert_eq!(library.get("tea").unwrap().description(), "Posts in");
    assert_problems(library.warnings(), &["SKILL.md:3: an unquoted ` #`"]);

    for whole in ["\"Posts in #general\" # note", "Writes C# code.\n# note"] {
        let library = Shelf::with_tea(format!("---\nname: tea\ndescription: {whole}\n---")).load();
        assert_problems(library.warnings(), &[]);
    }
}

#[test]
fn unquoted_colons_are_read_as_meant() {
    let text = "---\nname: tea\ndescription: Brews thé_vert\n  at https://tea.example. Use when: asked\n\
                argument-hint: [tea] [minutes]\nlicense: a:b\nmetadata:\n  room: kitchen\n---";
    let library = Shelf::with_tea(text).load();
    let tea = library.get("tea").unwrap();
    assert_eq!(tea.description(), "Brews thé_vert at https://tea.example. Use when: asked");
    assert!(tea.metadata().eq([("room", "kitchen")]));
    assert_problems(library.warnings(), &["SKILL.md:3: unquoted colon in description"]);
}

#[test]
fn indenting_with_no_break_spaces_warns() {
    let library = tea_with("metadata:\n\u{a0}\u{a0}room: kitchen");
    assert_problems(library.warnings(), &["SKILL.md:5: YAML does not take a no-break space"]);
}

#[test]
fn allowed_tools_keep_their_arguments() {
    let library = tea_with("allowed-tools: Bash(git add:*, git rm:*) Read, Grep");
    assert_eq!(
        library.get("tea").unwrap().allowed_tools(),
        ["Bash(git add:*, git rm:*)", "Read", "Grep"]
    );
}

#[test]
fn aliases_work_and_a_repeated_key_warns() {
    let library = tea_with("blurb: &b Pours tea.\ndescription: *b");
    assert_eq!(library.get("tea").unwrap().description(), "Pours tea.");
    assert_problems(library.warnings(), &["SKILL.md:3: `description` is given again below"]);
}

#[test]
fn a_file_that_cannot_load_is_reported_and_stops_no_other() {
    let wrap = |yaml: &str| format!("---\ndescription: Brews tea.\n{yaml}\n---\n").into_bytes();
    let doubling: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1)).collect();
    let deepening: String = (1..40).map(|n| format!("a{n}: &a{n} [[*a{}]]\n", n - 1)).collect();
    let utf16 = "\u{feff}---\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(Vec<u8>, &str); 15] = [
        (Vec::new(), "SKILL.md:1: skipped: no front matter"),
        ("---\ndescription: Brews tea.\n".into(), "never ends"),
        ("---\n---\n".into(), "missing description"),
        ("---\ndescription:\n---\n".into(), "SKILL.md:2: skipped: missing description"),
        ("---\ndescription: \" \u{200b}\"\n---\n".into(), "missing description"),
        ("---\ndescription: [TODO]\n---\n".into(), "not text"),
        ("---\ndescription:Brews\n---\n".into(), "a space after the colon"),
        (utf16, "not UTF-8"),
        ("---\rdescription: Brews tea.\r---\r".into(), "end in CR alone"),
        (
            wrap("name:\u{a0}tea\nlicense: MIT"),
            "SKILL.md:3: skipped: YAML does not take a no-break",
        ),
        (wrap(&format!("a0: &a0 x\n{doubling}")), "aliases expand to more than 64 KiB"),
        (wrap(&format!("a0: &a0 x\n{deepening}")), "nested more than 32 levels"),
        (wrap("a: &a [*a]"), "refers to itself"),
        (wrap(&format!("a:\n  {}x", "- ".repeat(100_000))), "nested more than 32 levels"),
        (wrap(&"#".repeat(1024 * 1024)), "over the limit of 1 MiB"),
    ];
    for (text, cause) in cases {
        let shelf = Shelf::with_tea(text);
        shelf.add("water", "");
        let library = shelf.load();
        assert_eq!(names(&library), ["water"], "{cause}");
        assert_problems(library.warnings(), &[cause]);
    }
}

#[test]
fn a_file_of_exactly_the_limit_loads() {
    let head = "---\nname: tea\ndescription: Brews tea.\n---\n";
    let library = Shelf::with_tea(head.to_owned() + &"x".repeat(1024 * 1024 - head.len())).load();
    assert_eq!(names(&library), ["tea"]);
}
