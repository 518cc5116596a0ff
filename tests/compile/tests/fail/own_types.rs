use std::net::Ipv4Addr;

/// Route to a machine.
#[selfknow::command(blocking)]
async fn trace(
    /// Its address.
    #[parse]
    #[default(Ipv4Addr::LOCALHOST)]
    _to: Ipv4Addr,
    /// How much to say.
    #[choices("s" = "Short", "l" = "short")]
    _length: Option<String>,
) {
}

#[derive(selfknow::Choice)]
enum Size {
    #[choice(label = "Large")]
    Small,
    Large,
}

fn main() {}
