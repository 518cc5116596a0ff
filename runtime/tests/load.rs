//! A thousand callers, of whom one floods the bot, in a process that may map 1 GB.

use pollster::block_on;
use selfknow::{Attachment, Bot, Caller, Entry, Param, ParamKind, Part, Restriction, View};
use std::io::Cursor;
use std::pin::Pin;
use std::process::Command;
use std::task::{Context, Poll};

const NAME: &str = "every_other_caller_is_served_while_one_floods";

fn png(side: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::new(side, side).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn token(asked: Result<selfknow::Reply, selfknow::Error>) -> String {
    asked.unwrap_err().confirmation().unwrap().token().to_owned()
}

async fn is_shown(view: &View, picture: &Attachment) -> bool {
    view.open(picture.clone()).await.iter().any(|part| matches!(part, Part::Image { .. }))
}

type Pending<'a> = Vec<Pin<Box<dyn Future<Output = bool> + 'a>>>;

/// Polls each of them, and adds the outcomes of those that end.
fn poll_all(running: &mut Pending, outcomes: &mut Vec<bool>, context: &mut Context) {
    running.retain_mut(|it| it.as_mut().poll(context).map(|it| outcomes.push(it)).is_pending());
}

fn serve(huge: Attachment) {
    let backup = Param::new("file", ParamKind::File, "The backup.");
    let import = Entry::command("import", "Load a backup.").with_param(backup);
    let import = import.with_restriction(Restriction::confirm()).with_handler(async |_| ());
    let wipe = Entry::tool("wipe", "Erase the notes.").destructive().with_handler(async |_| ());
    let bot = Bot::builder().entries([import, wipe]).open_images().build().unwrap();
    let view = |id: usize| bot.view(&Caller::in_guild(id.to_string(), "club"));
    let (flooder, others) = (view(0), Vec::from_iter((1..1000).map(view)));
    let (small, backup) =
        (Attachment::new("a.png", png(64)), Attachment::new("a", vec![1; 8 << 20]));

    let tokens = Vec::from_iter(others.iter().map(|view| token(block_on(view.call("wipe", "")))));
    for _ in 0..20_000 {
        token(block_on(flooder.call("wipe", "")));
    }
    for _ in 0..12 {
        token(block_on(flooder.run_with("/import", vec![backup.clone()])));
    }
    let mut flood: Pending = (0..100).map(|_| Box::pin(is_shown(&flooder, &huge)) as _).collect();
    let mut crowd = Pending::new();
    for (at, (view, token)) in others.iter().zip(&tokens).enumerate() {
        // The last one's picture must wait for the flooder's, or the two would not fit.
        let picture = if at == 998 { &huge } else { &small };
        crowd.push(Box::pin(async {
            is_shown(view, picture).await && view.approve(token).await.is_ok()
        }));
    }
    let (mut flooded, mut served) = (Vec::new(), Vec::new());
    block_on(std::future::poll_fn(|context| {
        poll_all(&mut flood, &mut flooded, context);
        poll_all(&mut crowd, &mut served, context);
        if crowd.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    }));
    assert_eq!(served, [true; 999]);
    // Those past the flooder's share were refused at once, and their first was opened.
    assert_eq!(flooded, [vec![false; 36], vec![true]].concat());
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .filter(|it| it.starts_with("VmPeak") || it.starts_with("VmHWM"))
        .for_each(|it| println!("{it}"));
}

#[test]
#[ignore = "needs Linux and sh, and decodes huge pictures"]
fn every_other_caller_is_served_while_one_floods() {
    if let Some(huge) = std::env::var_os("SELFKNOW_HUGE_PICTURE") {
        return serve(Attachment::new("huge.png", std::fs::read(huge).unwrap()));
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&huge, png(7200)).unwrap();
    let mut limited = Command::new("sh");
    limited
        .args(["-c", r#"ulimit -v 1000000 && exec "$@""#, "sh"])
        .arg(std::env::current_exe().unwrap());
    limited.args(["--ignored", "--nocapture", NAME]).env("SELFKNOW_HUGE_PICTURE", huge.path());
    assert!(limited.status().unwrap().success());
}
