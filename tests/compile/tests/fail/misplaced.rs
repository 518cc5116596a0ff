/// Listen together.
#[selfknow::command]
struct Player;

impl Player {
    /// Pause the music.
    #[selfknow::command]
    fn pause(&self) {}
}

#[derive(selfknow::Choice)]
enum Source {
    Link(String),
}

fn main() {}
