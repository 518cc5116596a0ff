///
#[selfknow::command]
fn blank() {}

/// TODO
#[selfknow::command]
fn first() {}

/// tbd.
#[selfknow::tool]
fn second() {}

/// FIXME: explain
#[selfknow::tool]
fn third() {}

/// ...
#[selfknow::tool]
fn fourth() {}

/// …
#[selfknow::group]
struct Fifth;

/// Skip song.
#[selfknow::tool]
fn skip_song() {}

/// Roll dice.
#[selfknow::command(tool = "roll_dice")]
fn roll() {}

/// TODO add docs
#[selfknow::tool]
fn sixth() {}

/// Add a todo to your list.
#[selfknow::command]
fn add(
    /// Text
    _text: String,
) {
}

fn main() {}
