//! `open FILE`, as a person at a terminal meets it.

use std::path::Path;
use std::process::{Command, Output};

fn demo(arguments: &[&str]) -> Output {
    let mut demo = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
    demo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR"))).args(arguments).output().unwrap()
}

#[test]
fn open_prints_text_and_the_type_and_size_of_images() {
    let output = demo(&["open", "../../runtime/tests/readers/files/scanned.pdf"]);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("The café opens at nine"), "{printed}");
    assert!(printed.contains("[Page 2 of 2]\n[image/png, ") && printed.ends_with(" bytes]\n"));
}

#[test]
fn a_file_that_is_not_opened_is_an_error() {
    let output = demo(&["open", "../../runtime/tests/readers/files/password.pdf"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("encrypted with a password"));
}

#[test]
fn the_sample_settings_name_only_real_limits() {
    let output = demo(&["--settings", "settings/attachments.yaml", "about"]);
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
    assert!(String::from_utf8(output.stdout).unwrap().contains("the first 10 pages"));
}
