struct Place;

/// Go somewhere.
#[selfknow::command]
fn go(
    /// Where to.
    #[parse]
    _to: Place,
) {
}

fn main() {}
