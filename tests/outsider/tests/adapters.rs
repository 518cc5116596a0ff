//! If an adapter uses a private door, this does not compile.

#[path = "../../../runtime/src/adapters/endpoint/mod.rs"]
pub mod endpoint;
#[path = "../../../runtime/src/adapters/markdown.rs"]
mod markdown;
#[path = "../../../runtime/src/adapters/redb/mod.rs"]
pub mod redb_store;
#[path = "../../../runtime/src/adapters/redis.rs"]
pub mod redis_store;
#[path = "../../../runtime/src/adapters/rig044.rs"]
pub mod rig044;
#[path = "../../../runtime/src/adapters/rmcp3/mod.rs"]
pub mod rmcp3;
#[path = "../../../runtime/src/adapters/serenity012/mod.rs"]
pub mod serenity012;
#[path = "../../../runtime/src/adapters/slack/mod.rs"]
pub mod slack;
#[path = "../../../runtime/src/adapters/teloxide017/mod.rs"]
pub mod teloxide017;
#[path = "../../../runtime/src/adapters/tokio_runtime.rs"]
mod tokio_runtime;

use std::fs;
use std::path::PathBuf;

/// The compiler lets anyone into the module that is there for the macros.
#[test]
fn no_adapter_names_the_hidden_module() {
    let mut pending = vec![PathBuf::from("../../runtime/src/adapters")];
    while let Some(path) = pending.pop() {
        if path.is_file() {
            assert!(!fs::read_to_string(&path).unwrap().contains("__private"), "{path:?}");
        } else if !path.ends_with("poise") {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        }
    }
}
