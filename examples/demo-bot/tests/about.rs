//! What the demo's About block costs. Add `-- --nocapture` for the figure.

use std::process::Command;

#[test]
fn a_members_block_names_what_is_withheld_in_450_tokens() {
    let output = Command::new(env!("CARGO_BIN_EXE_demo-bot")).arg("about").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let (block, _skills) = text.split_once("\n\n# Skills").unwrap();
    let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(block).len();
    println!("{tokens} tokens");
    assert!(tokens <= 450, "{tokens} tokens");
    assert!(block.contains("- /ban, /unban: needs the Ban Members permission"), "{block}");
}
