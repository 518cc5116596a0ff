const BLANK: &str = " ";
const LONG: &str = "Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long Long x";

#[doc = BLANK]
#[selfknow::tool]
fn skip() {}

#[selfknow::command(description = LONG)]
fn play() {}

#[doc = concat!("", "")]
#[selfknow::command]
fn stop() {}

fn main() {}
