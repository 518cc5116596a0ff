//! What happens around a call: a root that moves, a caller that leaves, a host that fails.

use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::{Bot, Caller};
use std::fs::{self, File};
use std::sync::mpsc;
use std::task::{Context, Waker};
use std::thread;

#[test]
fn a_root_is_the_folder_that_has_its_path_now() {
    let disk = Disk::new();
    let model = disk.model();
    fs::rename(disk.path("app"), disk.path("app-old")).unwrap();
    assert_refused(model.write("a.txt", "x"), "was moved or removed");

    disk.link("app", "outside");
    assert_refused(model.read("private.txt"), "was moved or removed");
    fs::remove_file(disk.path("app")).unwrap();

    fs::create_dir(disk.path("app")).unwrap();
    model.write("a.txt", "x").unwrap();
    assert_eq!(disk.text("app/a.txt"), "x");
    assert_refused(model.read("../app-old/main.txt"), "leads outside");
    assert_eq!(fs::read_dir(disk.path("app-old")).unwrap().count(), 1);
}

#[test]
fn a_write_that_is_cancelled_while_it_waits_for_the_lock_is_not_made() {
    let disk = Disk::new();
    let (sender, workers) = mpsc::channel();
    let builder = Bot::builder().workspace(disk.workspace());
    let bot = builder.offload(move |job| sender.send(thread::spawn(job)).unwrap()).build().unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let lock = File::open(disk.path("app")).unwrap();
    lock.lock().unwrap();

    let mut call = Box::pin(view.call("write_file", r#"{"path": "main.txt", "content": "late"}"#));
    assert!(call.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    let worker = workers.recv().unwrap();
    drop(call);
    lock.unlock().unwrap();
    worker.join().unwrap();
    assert_eq!(disk.text("app/main.txt"), "one\ntwo\nthree\n");
}

#[test]
fn a_listener_that_panics_does_not_hide_the_change() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_listener(|_| panic!("no window")));
    assert_has(&model.write("a.txt", "x").unwrap(), "The change is made, but the host failed");
    assert_has(&model.edit("a.txt", "x", "y").unwrap(), "+y");
    assert_eq!(disk.text("app/a.txt"), "y");
}

#[test]
fn a_change_that_fails_leaves_no_new_folder() {
    let disk = Disk::new();
    let model = disk.model();
    let path = format!("new/deep/{}", "n".repeat(300));
    assert_refused(model.write(&path, "x"), "Could not write");
    assert_refused(model.rename("main.txt", &path), "Could not move");
    assert_eq!(model.list(".").unwrap(), "main.txt (14 bytes)");
}

/// The test runs itself again as the host, and kills that.
#[cfg(target_os = "linux")]
#[test]
fn a_program_ends_with_its_host() {
    use selfknow::workspace::{Program, Workspace};
    use std::process::{Command, Stdio};
    const ROOT: &str = "SELFKNOW_TEST_HOST_ROOT";

    if let Some(root) = std::env::var_os(ROOT) {
        let script = "sleep 60 & a=$!; setsid sleep 60 & echo $$ $a $! > draft; mv draft ids; wait";
        let program = Program::new("job", "Wait for a minute.", "sh").with_args(["-c", script]);
        let model = Model::of(Workspace::new(root).with_program(program));
        panic!("the host was not killed: {:?}", model.call("job", serde_json::json!({})));
    }
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            thread::sleep(std::time::Duration::from_millis(10));
            holds()
        })
    };
    let disk = Disk::new();
    let mut host = Command::new(std::env::current_exe().unwrap());
    host.arg("a_program_ends_with_its_host").env(ROOT, disk.path("app")).stdout(Stdio::null());
    let mut host = host.spawn().unwrap();
    let has_begun = eventually(&|| disk.path("app/ids").exists());
    host.kill().unwrap();
    host.wait().unwrap();
    assert!(has_begun);
    for id in disk.text("app/ids").split_whitespace() {
        let stat = || fs::read_to_string(format!("/proc/{id}/stat"));
        assert!(eventually(&|| stat().map_or(true, |it| it.contains(") Z "))), "{id} still runs");
    }
}
