//! The places that the About block lists are those that the file tools reach.

use fastrand::Rng;
use selfknow::workspace::ProjectLayout;
use selfknow::{Bot, Caller};
use serde_json::json;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

const FOLDERS: [&str; 7] = ["app", "app/a", "app/a/b", "app-old", "lib", "lib/a", "lib/a/b"];

/// Whether the most specific place that `about` lists for `file` is writable, if it lists any.
fn said(about: &str, file: &Path) -> Option<bool> {
    let mut is_writable = true;
    let section = about.split_once("# Your files\n").unwrap().1;
    let lines = section.lines().take_while(|line| !line.starts_with("Everything else"));
    let places = lines.filter_map(|line| {
        is_writable &= line != "Read only:";
        let path = line.strip_prefix("- ").or(line.strip_prefix("Workspace: "))?;
        Some(path.strip_suffix(" (read only)").map_or((path, is_writable), |path| (path, false)))
    });
    let above = places.filter(|(path, _)| file.starts_with(path));
    above.max_by_key(|(path, _)| path.len()).map(|(_, is_writable)| is_writable)
}

#[test]
fn a_project_is_read_and_written_where_the_block_says() {
    let temp = tempfile::tempdir().unwrap();
    let folders = FOLDERS.map(|name| dunce::canonicalize(&temp).unwrap().join(name));
    for folder in &folders {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("unit"), "text").unwrap();
    }
    let mut outcomes = HashSet::new();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let mut some = |most| {
            let count = rng.usize(..=most);
            rng.choose_multiple(&folders, count)
        };
        let root = some(3).pop().unwrap_or(&folders[0]);
        let layout = ProjectLayout::new(root.join("project")).unwrap();
        let layout = some(2).into_iter().fold(layout, |it, at| it.with_source(at.join("unit")));
        let workspace = some(3).into_iter().fold(layout, ProjectLayout::with_library).workspace();
        let workspace = some(1).into_iter().fold(workspace, |it, at| it.with_library(at));
        let workspace = some(1).into_iter().fold(workspace, |it, at| it.with_allowed_folder(at));
        let view = Bot::builder().workspace(workspace).build().unwrap().view(&Caller::in_dm("ada"));

        let about = view.about();
        for folder in &folders {
            let path = folder.join("unit");
            let works = |tool, json: serde_json::Value| {
                pollster::block_on(view.call(tool, &json.to_string())).is_ok()
            };
            let writes = works("write_file", json!({ "path": path, "content": "text" }));
            let done = (works("read_file", json!({ "path": path })) || writes).then_some(writes);
            assert_eq!(said(&about, &path), done, "seed {seed}, {folder:?}\n{about}");
            outcomes.insert(done);
        }
    }
    assert_eq!(outcomes.len(), 3);
}
