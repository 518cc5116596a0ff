//! The web page in Chromium. The scripts beside this file drive the browser.

mod agreement;

#[path = "../../src"]
mod demo {
    pub mod bot;
    pub mod dice;
    pub mod memory;
    pub mod moderation;
    pub mod music;
    pub mod reminders;
    pub mod shared;
    pub mod subtitles;

    pub const ENTRIES: selfknow::Module = selfknow::module!();
}

use demo::{memory, moderation, music, reminders, shared};
use selfknow::{Bot, Entry, Group, Settings, Topic};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// A folder with the scripts and the packages that they need.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        for file in ["package.json", "chromium.mjs", "page.mjs", "first_results.mjs"] {
            site.write(file, &fs::read_to_string(Path::new("tests/browser").join(file)).unwrap());
        }
        site.run("npm", &["install", "--ignore-scripts", "--no-audit", "--no-fund"]);
        site
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    /// What the program prints.
    #[track_caller]
    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let mut command = Command::new(program);
        let output = command.args(arguments).current_dir(&self.0).stderr(Stdio::inherit()).output();
        let output = output.unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{program} {arguments:?}\n{printed}");
        printed
    }
}

fn hostile_bot() -> Bot {
    let text = "</script><img src=x> <!--<script> is only text";
    let pictures = Entry::attachment("image", text).with_mime(["image/*"]);
    Bot::builder()
        .group(Group::new(text, &format!("A {text}\n\n{text}")))
        .entry(Entry::command("show", text).with_group(text).with_keywords([text]))
        .entry(pictures.with_handler(async |_| ()))
        .topic(Topic::new(text, &format!("A {text}")))
        .limitation(text)
        .settings(Settings::new().with("short_term_limit", 20))
        .build()
        .unwrap()
}

#[test]
#[ignore = "needs node, npm and Chromium, and installs Playwright, axe-core and TypeScript"]
fn the_web_page_works_in_a_browser() {
    let site = Site::new();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime/src/render/web/script");
    site.run("node", &["node_modules/typescript/bin/tsc", "--project", script.to_str().unwrap()]);
    for (name, accent) in [("index", "5865f2"), ("yellow", "ff0"), ("navy", "001")] {
        let flags = ["web", "--accent", accent, "--invite", "https://example.com/invite"];
        site.write(&format!("{name}.html"), &site.run(env!("CARGO_BIN_EXE_demo-bot"), &flags));
    }
    site.write("hostile.html", &hostile_bot().web_page().to_string());
    site.run("node", &["page.mjs"]);
}
