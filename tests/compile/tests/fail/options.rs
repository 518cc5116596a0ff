/// Ban a member.
#[selfknow::command(guildonly, requires(BAN_MEMBER))]
fn ban() {}

/// Say where we are.
#[selfknow::command(guild_only, dm_only)]
fn here() {}

/// Skip a song.
#[selfknow::tool(aliases("next"), agents = "reply")]
fn skip() {}

/// Stop the music.
#[selfknow::command]
#[selfknow::tool]
fn stop() {}

/// Draw a picture.
#[selfknow::command(check(is_supporter))]
fn draw() {}

fn main() {}
