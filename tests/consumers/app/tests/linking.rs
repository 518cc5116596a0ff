//! Entries reach the bots that include them and no others, however the binary is made.

use selfknow::{Bot, Caller};
use std::path::Path;
use std::process::Command;

const EXPECTED: &str = "\
own: /help /turn stay turn clock calendar
module: /help clock
library: /toss /help /turn toss stay turn
stranger: /help /intrude intrude
";

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_binary_keeps_its_bots_apart() {
    assert_eq!(output(&mut Command::new(env!("CARGO_BIN_EXE_consumer-app"))), EXPECTED);
}

#[test]
fn an_integration_test_gets_a_librarys_entries() {
    let view = Bot::builder().include(games::ENTRIES).build().unwrap().view(&Caller::in_dm("1"));
    let mut turn = std::pin::pin!(view.run("/t left"));
    let reply = turn.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert_eq!(reply.map(|reply| reply.unwrap().text()), "1 Left 90 None".to_owned().into());
}

#[test]
#[ignore = "needs lld and GNU ld on Linux, and makes optimised builds"]
fn every_profile_and_linker_gives_the_same_bots() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("linking");
    for (profile, folder, lto) in
        [("dev", "debug", "off"), ("release", "release", "off"), ("release", "release", "fat")]
    {
        for linker in ["lld", "bfd"] {
            output(
                Command::new(env!("CARGO"))
                    .args(["rustc", "--bin", "consumer-app", "--profile", profile, "--target-dir"])
                    .arg(&target)
                    // With this, one build of the dependencies serves with LTO and without.
                    .envs((profile == "release").then_some(("RUSTFLAGS", "-Cembed-bitcode=yes")))
                    .args([
                        "--",
                        &format!("-Clto={lto}"),
                        &format!("-Clink-arg=-fuse-ld={linker}"),
                    ]),
            );
            let binary = target.join(folder).join("consumer-app");
            let signed = std::fs::read(&binary).unwrap().windows(8).any(|text| text == b"Linker: ");
            assert_eq!(signed, linker == "lld", "only lld signs what it links");
            assert_eq!(output(&mut Command::new(binary)), EXPECTED, "{profile} {lto} {linker}");
        }
    }
}

#[test]
#[ignore = "needs cp and sed, and builds the library twice more"]
fn two_versions_share_a_program() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = scratch.join("versions");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("src")).unwrap();
    let sources = ["Cargo.lock", "runtime", "macros"].map(|name| checkout.join(name));
    output(Command::new("cp").arg("-R").args(sources).arg(&folder));
    let manifests = ["runtime/Cargo.toml", "macros/Cargo.toml"].map(|name| folder.join(name));
    output(
        Command::new("sed")
            .args(["-i", r#"/^selfknow-/s/version = "=[^"]*"/version = "=99.0.0"/"#])
            .args(manifests),
    );

    let manifest = format!(
        "[package]\nname = 'both'\nedition = '2024'\n\n[dependencies]\n\
         selfknow = {{ path = {:?} }}\nlater = {{ package = 'selfknow', path = 'runtime' }}\n\n\
         [workspace.package]\nversion = '99.0.0'\nedition = '2024'\nrust-version = '1.95'\n\
         license = 'MIT'\n\n[workspace.lints]\n\n[profile.dev]\ndebug = false\n",
        checkout.join("runtime")
    );
    let program = r#"
        /// Say hello.
        #[selfknow::command]
        fn hello() {}

        /// Say goodbye.
        #[later::command(crate = later)]
        fn goodbye() {}

        fn main() {
            let first = selfknow::Bot::builder().include(selfknow::module!()).build().unwrap();
            let second = later::Bot::builder().include(later::module!()).build().unwrap();
            let (first, second) = (first.entries(), second.entries());
            print!("{} {} {} {}", first[0].name(), first.len(), second[0].name(), second.len());
        }"#;
    std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    std::fs::write(folder.join("src/main.rs"), program).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&folder).args(["run", "--target-dir"]).arg(scratch.join("linking"));
    assert_eq!(output(&mut cargo), "hello 3 goodbye 3");
}
