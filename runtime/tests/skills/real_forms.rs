//! The forms that published skills take, each with its right result in `cases/expected.json`.

use std::path::{MAIN_SEPARATOR, Path};

use selfknow::skills::{Skills, Source};
use serde_json::{Map, Value, json};

#[test]
fn every_case_gives_its_expected_result() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/skills/cases");
    let expected: Map<String, Value> =
        serde_json::from_str(include_str!("cases/expected.json")).unwrap();
    let library = Skills::new().with_folder(Source::Team, &root).load();
    assert_eq!(
        library.iter().len(),
        expected.values().filter(|case| case["loads"] == true).count()
    );

    for (folder, case) in &expected {
        let folder = root.join(folder);
        let prefix = format!("{}{MAIN_SEPARATOR}", folder.display());
        let warnings = library.warnings().iter().map(ToString::to_string);
        let warnings: Vec<_> = warnings.filter(|warning| warning.starts_with(&prefix)).collect();
        match case["warning"].as_str() {
            Some(text) => assert!(
                !warnings.is_empty() && warnings.iter().all(|w| w.contains(text)),
                "{case}: {warnings:?}"
            ),
            None => assert!(warnings.is_empty(), "{case}: {warnings:?}"),
        }

        let skill = library.iter().find(|skill| skill.path().parent() == Some(&folder));
        assert_eq!(skill.is_some(), case["loads"], "{case}");
        let Some(skill) = skill else { continue };
        let found = json!({
            "name": skill.name(),
            "description": skill.description(),
            "metadata": skill.metadata().map(|(k, v)| (k.to_owned(), v.into())).collect::<Map<_, _>>(),
            "allowed_tools": skill.allowed_tools(),
            "resources": skill.references().collect::<Vec<_>>(),
        });
        for (key, value) in found.as_object().unwrap() {
            assert_eq!(value, case.get(key).unwrap_or(value), "{key} of {case}");
        }
    }
    assert!(
        library
            .get("plain")
            .unwrap()
            .body()
            .ends_with("---\n\nThe line above is a Markdown rule and belongs to the body.")
    );
}
