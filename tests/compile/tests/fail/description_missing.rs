#[selfknow::group]
struct Music;

#[selfknow::command]
fn play() {}

#[selfknow::tool]
fn skip() {}

#[selfknow::attachment(mime("application/pdf"))]
fn pdf() {}

/// Set how loud it is.
#[selfknow::command]
fn volume(_percent: u8) {}

/// Look something up.
#[selfknow::tool]
fn search(_query: &str) {}

struct Player;

#[selfknow::handlers]
impl Player {
    #[command]
    fn pause(&self) {}
}

fn main() {}
