//! Prints the names of what each of its bots holds.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use selfknow::{Bot, Caller, Module, Problems};

#[path = "../../shadowed.rs"]
mod shadowed;

mod tools_only {
    pub const ENTRIES: selfknow::Module = selfknow::module!();

    /// Tell the time.
    #[selfknow::tool]
    fn clock() {}
}

/// Its name starts like that of its sibling, which must not take it in.
mod tools_only_too {
    /// Tell the date.
    #[selfknow::tool]
    fn calendar() {}
}

/// The linker knows a slice by its bare name, so this one must not meet selfknow's.
#[linkme::distributed_slice]
static ITEMS: [u8];

fn names(module: Module) -> Result<String, Problems> {
    let guide = Bot::builder().include(module).build()?.view(&Caller::in_dm("1")).guide_data("");
    let listings = guide.commands.iter().chain(&guide.abilities);
    Ok(listings.map(|listing| listing.entry.label()).collect::<Vec<_>>().join(" "))
}

fn main() -> Result<(), Problems> {
    assert!(ITEMS.is_empty());
    println!("own: {}", names(selfknow::module!())?);
    println!("module: {}", names(tools_only::ENTRIES)?);
    println!("library: {}", names(games::ENTRIES)?);
    println!("stranger: {}", names(consumer_stranger::ENTRIES)?);
    Ok(())
}
