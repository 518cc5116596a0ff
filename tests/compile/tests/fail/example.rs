/// Roll a die.
#[selfknow::command]
#[example(roll 20)]
#[example = "/roll"]
fn roll() {}

fn main() {}
