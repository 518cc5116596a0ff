//! Who is answered next in each conversation of one process.

use super::timing::sleep;
use crate::access::talk::MAX_WAITING_MESSAGES;
use crate::dispatch::lock;
use crate::model::history::message::Message;
use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

/// The turns that run or wait: in one conversation, for one person, and in all.
const MAX_IN_ROOM: usize = 32;
const MAX_FOR_PERSON: usize = 8;
const MAX_IN_ALL: usize = 4096;

/// An album is taken to be whole once no part has come for this long.
const ALBUM_GAP: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Queues(Mutex<State>);

#[derive(Default)]
struct State {
    /// The first of each is the one that may run.
    rooms: HashMap<String, VecDeque<Waiter>>,
    by_person: HashMap<String, usize>,
    count: usize,
    last_number: u64,
}

#[derive(Default)]
struct Waiter {
    number: u64,
    person: String,
    messages: Vec<Message>,
    /// Whether it still takes more of this person's messages.
    is_open: bool,
    /// With the time of its latest part.
    album: Option<(String, Instant)>,
    waker: Option<Waker>,
}

/// A place in a conversation's queue, until it is dropped.
pub(super) struct Ticket {
    queues: Arc<Queues>,
    room: String,
    number: u64,
}

pub(super) enum Entered {
    Waiting(Ticket),
    /// It is being answered already.
    Again,
    NoRoom,
}

impl Queues {
    /// A person's messages that wait are answered together, by the ticket of the latest. Those of
    /// different people never are, as a turn has one person's rights.
    pub(super) fn enter(
        self: &Arc<Self>,
        room: &str,
        person: &str,
        message: Message,
        album: Option<String>,
    ) -> Entered {
        let mut state = lock(&self.0);
        let (number, album) = (state.next_number(), album.map(|id| (id, Instant::now())));
        let mut queue = state.rooms.get(room).into_iter().flatten();
        if message.id.is_some() && queue.any(|it| it.messages.iter().any(|it| it.id == message.id))
        {
            return Entered::Again;
        }
        if let Some(waiter) = state.open_waiter(room, person) {
            if waiter.messages.len() >= MAX_WAITING_MESSAGES {
                return Entered::NoRoom;
            }
            waiter.messages.push(message);
            (waiter.number, waiter.album) = (number, album.or(waiter.album.take()));
            waiter.wake();
        } else if state.is_full(room, person) {
            return Entered::NoRoom;
        } else {
            let (person, messages) = (person.to_owned(), vec![message]);
            state
                .push(room, Waiter { number, person, messages, is_open: true, album, waker: None });
        }
        Entered::Waiting(Ticket { queues: self.clone(), room: room.to_owned(), number })
    }

    /// A place for a turn that goes on after an approval. Those are bounded where they wait.
    pub(super) fn reenter(self: &Arc<Self>, room: &str, person: &str) -> Ticket {
        let mut state = lock(&self.0);
        let number = state.next_number();
        state.push(room, Waiter { number, person: person.to_owned(), ..Waiter::default() });
        Ticket { queues: self.clone(), room: room.to_owned(), number }
    }

    /// Adds a message to the part of its album that waits, and says whether there is one.
    pub(super) fn add_to_album(
        &self,
        room: &str,
        person: &str,
        message: &Message,
        album: &str,
    ) -> bool {
        let mut state = lock(&self.0);
        let waiter = state.open_waiter(room, person).filter(|it| {
            it.album.as_ref().is_some_and(|(id, _)| id == album)
                && it.messages.len() < MAX_WAITING_MESSAGES
        });
        let Some(waiter) = waiter else { return false };
        waiter.messages.retain(|it| it.id.is_none() || it.id != message.id);
        waiter.messages.push(message.clone());
        waiter.album = Some((album.to_owned(), Instant::now()));
        true
    }

    pub(super) fn edit(&self, room: &str, edited: &Message) {
        let mut state = lock(&self.0);
        let waiting =
            state.rooms.get_mut(room).into_iter().flatten().flat_map(|it| &mut it.messages);
        waiting
            .filter(|it| it.id.is_some() && it.id == edited.id)
            .for_each(|it| *it = edited.clone());
    }

    /// The IDs of the messages that are being answered, or will be.
    pub(super) fn unanswered(&self, room: &str) -> Vec<String> {
        let state = lock(&self.0);
        let messages = state.rooms.get(room).into_iter().flatten().flat_map(|it| &it.messages);
        messages.filter_map(|it| it.id.clone()).collect()
    }
}

impl State {
    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    fn open_waiter(&mut self, room: &str, person: &str) -> Option<&mut Waiter> {
        self.rooms.get_mut(room)?.iter_mut().find(|it| it.is_open && it.person == person)
    }

    fn is_full(&self, room: &str, person: &str) -> bool {
        self.count >= MAX_IN_ALL
            || self.rooms.get(room).is_some_and(|queue| queue.len() >= MAX_IN_ROOM)
            || self.by_person.get(person).is_some_and(|count| *count >= MAX_FOR_PERSON)
    }

    fn push(&mut self, room: &str, waiter: Waiter) {
        self.count += 1;
        *self.by_person.entry(waiter.person.clone()).or_default() += 1;
        self.rooms.entry(room.to_owned()).or_default().push_back(waiter);
    }

    fn remove(&mut self, room: &str, number: u64) -> Option<()> {
        let queue = self.rooms.get_mut(room)?;
        let gone = queue.remove(queue.iter().position(|it| it.number == number)?)?;
        match queue.front_mut() {
            Some(next) => next.wake(),
            None => drop(self.rooms.remove(room)),
        }
        self.count -= 1;
        let others = self.by_person.remove(&gone.person)? - 1;
        self.by_person.extend((others > 0).then_some((gone.person, others)));
        Some(())
    }
}

impl Waiter {
    fn wake(&mut self) {
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }
}

enum Start {
    Now(Vec<Message>),
    After(Duration),
}

impl Ticket {
    /// The messages to answer, once it is their turn. `None` if a later ticket has taken them over.
    pub(super) async fn wait(&self) -> Option<Vec<Message>> {
        loop {
            match poll_fn(|context| self.poll(context.waker())).await? {
                Start::Now(messages) => return Some(messages),
                Start::After(time) => sleep(time).await,
            }
        }
    }

    fn poll(&self, waker: &Waker) -> Poll<Option<Start>> {
        let mut state = lock(&self.queues.0);
        let mut queue = state.rooms.get_mut(&self.room).into_iter().flatten().enumerate();
        let Some((at, waiter)) = queue.find(|(_, it)| it.number == self.number) else {
            return Poll::Ready(None);
        };
        if at > 0 {
            waiter.waker = Some(waker.clone());
            return Poll::Pending;
        }
        let left =
            waiter.album.as_ref().and_then(|(_, latest)| ALBUM_GAP.checked_sub(latest.elapsed()));
        waiter.is_open &= left.is_some();
        Poll::Ready(Some(left.map_or_else(|| Start::Now(waiter.messages.clone()), Start::After)))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.queues.0).remove(&self.room, self.number);
    }
}
