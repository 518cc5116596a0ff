//! Values that YAML wants in quotes, as people write them without.

use crate::support::{Shelf, assert_problems, tea_with};

#[test]
fn a_value_that_starts_with_punctuation_loads_as_text_with_a_warning() {
    for value in [
        "**/*.rs",
        "*.{c,h}",
        "@someone",
        "`tea` and more",
        "%APPDATA%",
        ">=3.10",
        "\"Tea\" for two",
        "[beta] Tea",
        "{name} is filled in",
    ] {
        let warning = format!("unquoted `{}` at the start of key", &value[..1]);
        let library = tea_with(&format!("key: {value}"));
        assert_problems(library.warnings(), &[&format!("SKILL.md:4: {warning}")]);

        let library = tea_with(&format!("metadata:\n  key: {value}\n  room: a_b # note"));
        assert!(library.get("tea").unwrap().metadata().eq([("key", value), ("room", "a_b")]));
        assert_problems(library.warnings(), &[&format!("SKILL.md:5: {warning}")]);
    }
}

#[test]
fn the_items_of_a_list_are_read_in_the_same_way() {
    for list in ["\n  - *.rs\n  - Read", "\n- *.rs\n- Read", " [*.rs, Read]"] {
        let library = tea_with(&format!("allowed-tools:{list}"));
        assert_eq!(library.get("tea").unwrap().allowed_tools(), ["*.rs", "Read"]);
        assert_problems(library.warnings(), &["unquoted `*` at the start of allowed-tools"]);
    }
}

#[test]
fn a_description_may_start_on_the_next_line_and_hold_a_colon() {
    for lines in ["Brews tea. Use when: asked", "Brews tea.\n  Use when: asked"] {
        for ending in ["\n", "\r\n"] {
            let text = format!("---\nname: tea\ndescription:\n  {lines}\nlicense: MIT\n---\n");
            let library = Shelf::with_tea(text.replace('\n', ending)).load();
            assert_eq!(library.get("tea").unwrap().description(), "Brews tea. Use when: asked");
            assert_problems(library.warnings(), &["SKILL.md:3: unquoted colon in description"]);
        }
    }
}

#[test]
fn valid_yaml_beside_such_a_value_keeps_its_meaning() {
    let more =
        "author: @ada\nblurb: &b Pours.\nmetadata:\n  a: *b\n  b: >-\n    x: *y\n  c: 'It''s: @'";
    let library = tea_with(more);
    let metadata = library.get("tea").unwrap().metadata();
    assert!(metadata.eq([("a", "Pours."), ("b", "x: *y"), ("c", "It's: @")]));
    assert_problems(library.warnings(), &["unquoted `@` at the start of author"]);
}
