//! The exam, with scripted models.

mod cases;
mod marking;
mod running;
mod writing;

use selfknow::exam::{Cases, Exam, Report};
use selfknow::{Bot, Builder, Caller, Script, View, command, tool};

/// Skip the current song.
#[command(tool = "skip_song", cooldown(1, "1h"))]
fn skip() {
    unreachable!("a handler ran");
}

const VOLUME_LINE: u32 = line!() + 4;

/// Set how loud the music is.
#[tool]
fn set_volume(
    /// From silent to full.
    #[range(0, 100)]
    percent: u8,
) {
    unreachable!("a handler ran with {percent}");
}

/// List the songs that are next.
#[tool(read_only)]
fn get_queue() {
    unreachable!("a handler ran");
}

/// Ban a member.
#[command(tool = "ban_member", requires(BAN_MEMBERS), destructive)]
fn ban() {
    unreachable!("a handler ran");
}

/// Pause the music.
#[command]
fn pause() {}

fn builder() -> Builder {
    Bot::builder().include(selfknow::module!()).limitation("Cannot browse the web.")
}

fn member(builder: Builder) -> View {
    builder.build().unwrap().view(&Caller::in_guild("ada", "club"))
}

fn cases(lines: &str) -> Cases {
    Cases::parse("exam.jsonl", lines).unwrap()
}

fn report(lines: &str, model: &Script) -> Report {
    let exam = Exam::new(model.clone()).with_jobs(1);
    pollster::block_on(exam.run(&member(builder()), &cases(lines))).unwrap()
}
