use std::path::Path;

struct Player;
struct Request<'a>(&'a str);

/// Do a thing.
#[selfknow::tool]
fn act(_tags: &[u32], _path: &Path, _name: &String, _player: &mut Player, _request: &Request<'_>) {}

/// Say hello.
#[selfknow::command]
fn greet(
    _caller: selfknow::Caller,
    /// Who is greeted.
    _whom: Option<&selfknow::User>,
) {
}

fn main() {}
