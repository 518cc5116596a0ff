/// Make a picture.
#[selfknow::tool(cooldown(2, "an hour"), cooldown(0, "5M"), cooldown(1, "1h", per = guild))]
fn draw() {}

/// Fetch a page.
#[selfknow::tool(timeout = "10s")]
fn fetch() {}

/// Wait a while.
#[selfknow::command(timeout = "0s", cooldown("1h"), buttons("Skip"))]
async fn wait() {}

/// Recordings
#[selfknow::attachment(mime("audio/*"), confirm)]
fn recording() {}

/// Find a song.
#[selfknow::tool]
fn find(
    /// Its title.
    #[autocomplete(titles)]
    _title: String,
) {
}

fn main() {}
