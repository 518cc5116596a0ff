/// Count the songs.
#[selfknow::command]
fn count() -> usize {
    1
}

/// List the songs.
#[selfknow::tool]
async fn list() -> Result<Vec<String>, String> {
    Ok(Vec::new())
}

fn main() {}
