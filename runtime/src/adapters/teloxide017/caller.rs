//! Who sent a message, with Telegram's rights as permissions.

use selfknow::{Caller, Permissions};
use teloxide::prelude::Requester;
use teloxide::types::{ChatMemberKind, Message};

/// The sender of a message, as a caller with their language. A group is a guild, where Telegram is asked for their
/// rights:
///
/// | Right | Permissions |
/// |---|---|
/// | The group's owner | `ADMINISTRATOR` |
/// | Ban users | `BAN_MEMBERS`, `KICK_MEMBERS`, `MODERATE_MEMBERS` |
/// | Delete messages | `MANAGE_MESSAGES` |
/// | Change group info | `MANAGE_GUILD` |
/// | Add new admins | `MANAGE_ROLES` |
/// | Invite users | `CREATE_INSTANT_INVITE` |
/// | Pin messages | `PIN_MESSAGES` |
/// | Manage topics | `MANAGE_THREADS` |
/// | Manage video chats | `MUTE_MEMBERS` |
///
/// Members have none. Nor has someone who writes as a group or channel, or whom Telegram will not
/// look up, as may happen while the bot is not an admin.
pub async fn caller(telegram: &teloxide::Bot, message: &Message) -> Caller {
    let (caller, chat) = (sender(message), &message.chat);
    let user = message.from.as_ref().filter(|_| message.sender_chat.is_none());
    let Some(user) = user.filter(|_| !chat.is_private()) else { return caller };
    match telegram.get_chat_member(chat.id, user.id).await {
        Ok(member) => caller.with_permissions(permissions(&member.kind)),
        Err(_) => caller,
    }
}

/// All that the message itself says of them.
pub(super) fn sender(message: &Message) -> Caller {
    let chat = &message.chat;
    // For those who write as a chat, `from` is a stand-in that they all share.
    let user = message.from.as_ref().filter(|_| message.sender_chat.is_none());
    let sender = message.sender_chat.as_ref().unwrap_or(chat);
    let (id, name) = match user {
        Some(user) => (user.id.to_string(), Some(user.full_name())),
        None => (sender.id.to_string(), sender.title().map(str::to_owned)),
    };
    let caller = if chat.is_private() {
        Caller::in_dm(id).on_platform()
    } else {
        Caller::in_guild(id, chat.id.to_string())
    };
    let caller = name.into_iter().fold(caller, Caller::with_name).with_channel(chat.id.to_string());
    user.iter().flat_map(|user| &user.language_code).fold(caller, Caller::with_locale)
}

fn permissions(member: &ChatMemberKind) -> Permissions {
    let admin = match member {
        ChatMemberKind::Owner(_) => return Permissions::ADMINISTRATOR,
        ChatMemberKind::Administrator(admin) => admin,
        _ => return Permissions::default(),
    };
    let moderation =
        Permissions::BAN_MEMBERS | Permissions::KICK_MEMBERS | Permissions::MODERATE_MEMBERS;
    let rights = [
        (admin.can_restrict_members, moderation),
        (admin.can_delete_messages, Permissions::MANAGE_MESSAGES),
        (admin.can_change_info, Permissions::MANAGE_GUILD),
        (admin.can_promote_members, Permissions::MANAGE_ROLES),
        (admin.can_invite_users, Permissions::CREATE_INSTANT_INVITE),
        (admin.can_pin_messages, Permissions::PIN_MESSAGES),
        (admin.can_manage_topics, Permissions::MANAGE_THREADS),
        (admin.can_manage_video_chats, Permissions::MUTE_MEMBERS),
    ];
    let held = rights.into_iter().filter(|(held, _)| *held);
    held.fold(Permissions::default(), |all, (_, permissions)| all | permissions)
}
