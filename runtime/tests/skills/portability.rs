//! Advice on what only stricter readers refuse.

use crate::support::{Shelf, assert_problems, tea_with};
use selfknow::Bot;

#[test]
fn a_name_that_others_refuse_loads_and_gets_its_portable_form() {
    for (name, portable) in [("My_Skill", "my-skill"), ("a--b", "a-b"), ("trail-", "trail")] {
        let shelf = Shelf::new();
        shelf.add(name, "");
        let bot = Bot::builder().skills(shelf.skills()).build().unwrap();
        bot.check().unwrap();
        let audit = bot.skills().get(name).unwrap().audit();
        assert_problems(audit.portability(), &[&format!("and its folder `{portable}`")]);
        assert_problems(audit.warnings(), &[]);
    }
}

#[test]
fn a_folder_in_another_letter_case_gets_advice() {
    let shelf = Shelf::new();
    shelf.write("Tea/SKILL.md", "---\nname: tea\ndescription: Brews tea.\n---\n");
    let audit = shelf.load().get("tea").unwrap().audit();
    assert_problems(audit.portability(), &["SKILL.md:2: other tools refuse a skill unless"]);
}

#[test]
fn compatibility_has_500_characters() {
    for (length, advice) in [(500, &[][..]), (501, &["SKILL.md:4: other tools refuse a `compat"])] {
        let library = tea_with(&format!("compatibility: {}", "é".repeat(length)));
        assert_problems(library.warnings(), &[]);
        assert_problems(library.get("tea").unwrap().audit().portability(), advice);
    }
}
