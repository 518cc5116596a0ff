//! Seeded text for everything that the tools parse.

use crate::support::Disk;
use fastrand::Rng;
use serde_json::json;

fn text(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| *rng.choice(pieces).unwrap()).collect()
}

#[test]
fn an_edit_changes_its_one_match_and_nothing_else() {
    let (disk, mut rng) = (Disk::new(), Rng::with_seed(1));
    let model = disk.model();
    let lf = |text: &str| text.replace("\r\n", "\n");
    let mut edits = 0;
    for _ in 0..400 {
        let [head, old, tail, new] =
            [4, 4, 4, 4].map(|most| text(&mut rng, &["a", "b", "é", "字", "\n", "\r\n"], most));
        let before = [&*head, &old, &tail].concat();
        disk.put("app/a.txt", &before);
        let (whole, old) = (lf(&before), lf(&old));
        let matches = whole.char_indices().filter(|(at, _)| whole[*at..].starts_with(&old));
        let is_unique = !old.is_empty() && matches.count() == 1;

        assert_eq!(model.edit("a.txt", &old, &new).is_ok(), is_unique, "{old:?} in {before:?}");
        let after = disk.text("app/a.txt");
        if is_unique {
            let middle = after.strip_prefix(&head).and_then(|rest| rest.strip_suffix(&tail));
            assert_eq!(middle.map(lf), Some(lf(&new)), "{old:?} in {before:?} gave {after:?}");
            edits += 1;
        } else {
            assert_eq!(after, before);
        }
    }
    assert!(edits > 100, "only {edits} edits");
}

#[test]
fn no_text_crashes_a_tool() {
    let (disk, mut rng) = (Disk::new(), Rng::with_seed(2));
    let view = disk.model().view();
    let pieces: Vec<&str> =
        "a é 字 \u{feff} \r \n \0 \\ * ? [ ] { } ( ) , ! - : | ^".split(' ').collect();
    for _ in 0..150 {
        let [a, b, c] = [3, 3, 12].map(|most| text(&mut rng, &pieces, most));
        disk.put("app/.gitignore", &b);
        disk.put("app/a.txt", &c);
        for (tool, arguments) in [
            ("read_file", json!({ "path": format!("./{a}") })),
            ("read_file", json!({ "path": "a.txt", "skip_bytes": rng.u8(..6) })),
            ("find_files", json!({ "pattern": a })),
            ("search_files", json!({ "pattern": a, "glob": b })),
            ("edit_file", json!({ "path": "a.txt", "old": a, "new": b })),
            ("write_file", json!({ "path": "a.txt", "content": b })),
        ] {
            if let Err(error) = pollster::block_on(view.call(tool, &arguments.to_string())) {
                assert_eq!(error.kind(), selfknow::ErrorKind::Failed, "{tool} {arguments} {c:?}");
            }
        }
    }
}
