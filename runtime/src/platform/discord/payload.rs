//! The parts of Discord's interaction object that dispatch needs.

use crate::value::attachment::Attachment;
use crate::value::caller::Caller;
use crate::value::permissions::Permissions;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;

#[derive(Clone, Deserialize)]
pub(super) struct Payload {
    pub(super) id: String,
    pub(super) application_id: String,
    pub(super) token: String,
    pub(super) data: Data,
    pub(super) attachment_size_limit: Option<u64>,
    /// By the kind of installation: "0" for a server, and "1" for a person.
    #[serde(default)]
    authorizing_integration_owners: Value,
    locale: Option<String>,
    guild_id: Option<String>,
    channel: Option<Named>,
    channel_id: Option<String>,
    member: Option<Member>,
    user: Option<User>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Data {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: u8,
    pub(super) options: Option<Vec<CommandOption>>,
    pub(super) resolved: Option<Resolved>,
    pub(super) target_id: Option<String>,
}

/// An argument, or a subcommand with its arguments.
#[derive(Clone, Deserialize)]
pub(super) struct CommandOption {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: u8,
    #[serde(default)]
    pub(super) value: Value,
    pub(super) options: Option<Vec<CommandOption>>,
    pub(super) focused: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Resolved {
    users: HashMap<String, User>,
    members: HashMap<String, Member>,
    pub(super) roles: HashMap<String, Named>,
    pub(super) channels: HashMap<String, Named>,
    pub(super) attachments: HashMap<String, File>,
    pub(super) messages: HashMap<String, Message>,
}

#[derive(Clone, Deserialize)]
pub(super) struct User {
    pub(super) id: String,
    username: String,
    global_name: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Member {
    user: Option<User>,
    nick: Option<String>,
    #[serde(default)]
    roles: Vec<String>,
    permissions: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Named {
    id: Option<String>,
    pub(super) name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<u8>,
}

#[derive(Clone, Deserialize)]
pub(super) struct File {
    filename: String,
    size: u64,
    url: String,
    content_type: Option<String>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Message {
    pub(super) author: User,
    #[serde(default)]
    pub(super) content: String,
    #[serde(default)]
    pub(super) attachments: Vec<File>,
}

/// Discord's numbers for the types of channel that are threads.
const THREADS: [u8; 3] = [10, 11, 12];

impl Payload {
    /// Whether the app is here only as the person has installed it.
    pub(super) fn is_user_install(&self) -> bool {
        let owners = &self.authorizing_integration_owners;
        owners.get("1").is_some() && owners.get("0").is_none()
    }

    pub(super) fn caller(&self) -> Result<Caller, &'static str> {
        let member = self.member.as_ref();
        let user = member.and_then(|member| member.user.as_ref()).or(self.user.as_ref());
        let user = user.ok_or("it has neither `member.user` nor `user`")?;
        let bits = member.and_then(|member| member.permissions.as_deref()).unwrap_or("0");
        // The set has no fixed width, and no restriction can name a bit past the 64th.
        let bits: u128 =
            bits.parse().map_err(|_| "`member.permissions` is not a decimal number")?;
        let caller = match &self.guild_id {
            Some(guild) => Caller::in_guild(&user.id, guild),
            None => Caller::in_dm(&user.id).on_platform(),
        };
        let caller = self.locale.iter().fold(caller, Caller::with_locale);
        let in_thread = self
            .channel
            .as_ref()
            .and_then(|channel| channel.kind)
            .is_some_and(|kind| THREADS.contains(&kind));
        let permissions = Permissions::from_bits(bits as u64);
        let channel = self.channel.as_ref().and_then(|channel| channel.id.as_ref());
        Ok((channel.or(self.channel_id.as_ref()).into_iter().fold(caller, Caller::with_channel))
            .with_name(user.shown_name(member))
            .with_permissions(if in_thread { permissions.in_thread() } else { permissions })
            .with_roles(member.into_iter().flat_map(|member| &member.roles)))
    }
}

impl Resolved {
    pub(super) fn user_name(&self, id: &str) -> Option<&str> {
        Some(self.users.get(id)?.shown_name(self.members.get(id)))
    }
}

impl User {
    pub(super) fn name(&self) -> &str {
        self.global_name.as_deref().unwrap_or(&self.username)
    }

    fn shown_name<'a>(&'a self, member: Option<&'a Member>) -> &'a str {
        member.and_then(|member| member.nick.as_deref()).unwrap_or(self.name())
    }
}

impl File {
    pub(super) fn attachment(&self) -> Attachment {
        let file = Attachment::remote(&self.filename, self.size, &self.url);
        self.content_type.iter().fold(file, Attachment::with_mime)
    }
}
