//! A module with no `#[group]`: its name is the label.

use crate::shared::say;

/// Roll dice and add them up.
#[selfknow::command(tool = "roll_dice", read_only, keywords("random", "throw"))]
fn roll(
    view: &selfknow::View,
    /// The sides of each die.
    #[default(6)]
    #[range(2, 1000)]
    sides: u32,
    /// How many dice.
    #[default(1)]
    #[range(1, 20)]
    count: usize,
) -> String {
    let rolls: Vec<u32> = (0..count).map(|_| fastrand::u32(1..=sides)).collect();
    let (sum, rolls) = (rolls.iter().sum::<u32>(), format!("{rolls:?}"));
    say!(view, "Rolled {rolls}: {sum} in all.", rolls, sum)
}
