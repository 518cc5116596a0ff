//! From what has happened in a room to what is done about it.

use super::definition::Chat;
use super::incoming::{Event, Incoming};
use super::memory::Memory;
use super::queue::{Entered, Ticket};
use super::reset;
use super::room::{AnyRoom, Room};
use super::visit::Visit;
use crate::bot::view::View;
use crate::model::history::message::Message;
use crate::text::language::say;
use crate::value::error::Error;
use crate::value::traits::Traits;

enum Job {
    /// With whether the incoming message has been seen to.
    Nothing(bool),
    Note(Message),
    Edit(Message),
    Run(Option<Message>, String),
    Talk(Ticket),
    Refuse(Message, String),
}

impl Chat {
    /// Does what is to be done about something that has happened in a room, and says whether it was
    /// for the bot. After a failure the person has had a short notice, and the error is the cause.
    ///
    /// One turn runs at a time in each conversation. A message takes its place as you call this, so
    /// call it in the order of arrival, and spawn the future. Commands and clicks wait for no turn.
    ///
    /// At most 32 people wait in one conversation, one person in eight conversations, and 4,096 in
    /// all. Whoever is past that is asked to try again.
    pub fn handle<R: Room>(
        &self,
        view: &View,
        room: R,
        incoming: Incoming,
    ) -> impl Future<Output = Result<bool, Error>> + Send + use<R> {
        drive(Some(self), view, room, incoming)
    }
}

impl View {
    /// [The same](Chat::handle) with the bot's own [chat](crate::Builder::chat). A bot that has none
    /// runs commands and clicks, and passes over the rest.
    pub fn handle<R: Room>(
        &self,
        room: R,
        incoming: Incoming,
    ) -> impl Future<Output = Result<bool, Error>> + Send + use<R> {
        drive(self.get(), self, room, incoming)
    }
}

fn drive<R: Room>(
    chat: Option<&Chat>,
    view: &View,
    room: R,
    incoming: Incoming,
) -> impl Future<Output = Result<bool, Error>> + Send + use<R> {
    let planned = plan(chat, view, (room.key(), room.traits()), incoming);
    async move {
        let (view, job) = planned?;
        Box::pin(carry_out(&view, &room, job)).await
    }
}

fn plan(
    chat: Option<&Chat>,
    view: &View,
    (key, traits): (String, Traits),
    incoming: Incoming,
) -> Result<(View, Job), Error> {
    let view =
        chat.map_or_else(|| Ok(view.clone()), |chat| chat.take_in(view))?.in_room(key, traits);
    let job = job(&view, incoming);
    Ok((view, job))
}

fn job(view: &View, Incoming { event, album }: Incoming) -> Job {
    let Some(memory) = Memory::of(view) else {
        let Event::Command(message, line) = event else { return Job::Nothing(false) };
        return Job::Run(message, line);
    };
    let (queues, room, person) = (&memory.commons.queues, &memory.room.key, view.caller().id());
    if let Event::Addressed(message) | Event::Overheard(message) = &event
        && let Some(line) =
            reset::typed_in(&message.text, view, matches!(event, Event::Addressed(_)))
    {
        return Job::Run(Some(message.clone()), line.to_owned());
    }
    match event {
        Event::Command(message, line) => Job::Run(message, line),
        Event::Edited(message) => {
            queues.edit(room, &message);
            Job::Edit(message)
        }
        Event::Overheard(message) => match album {
            Some(album) if queues.add_to_album(room, person, &message, &album) => {
                Job::Nothing(true)
            }
            _ => Job::Note(message),
        },
        Event::Addressed(message) => match view.spoken().refusal_to_talk() {
            Some(reason) => Job::Refuse(message, super::talk::refusal(view, &reason)),
            None => match queues.enter(room, person, message.clone(), album) {
                Entered::Waiting(ticket) => Job::Talk(ticket),
                Entered::Again => Job::Nothing(true),
                Entered::NoRoom => {
                    let notice = say!(
                        view.language(),
                        "I have too many messages to answer just now; try again in a moment."
                    );
                    Job::Refuse(message, notice)
                }
            },
        },
    }
}

async fn carry_out(view: &View, room: &dyn AnyRoom, job: Job) -> Result<bool, Error> {
    let visit = Visit { view, room, memory: Memory::of(view) };
    let is_ours = match job {
        Job::Nothing(is_ours) => Ok(is_ours),
        Job::Note(message) => {
            visit.overhear(&[message]).await;
            Ok(false)
        }
        Job::Edit(message) => {
            visit.note_edit(&message).await;
            Ok(false)
        }
        Job::Run(message, line) => Box::pin(visit.run(message, &line)).await,
        Job::Talk(ticket) => Box::pin(visit.talk(ticket)).await.map(|()| true),
        Job::Refuse(message, notice) => visit.turn_away(&[message], notice).await.map(|()| true),
    }?;
    visit.memory.as_ref().map_or(Ok(()), Memory::result).map(|()| is_ours)
}
