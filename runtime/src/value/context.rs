//! Values that the host supplies, found by type.

use crate::value::caller::{Caller, Origin};
use crate::value::traits::InRoom;
use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

/// Values by type. Each is an `Arc<T>` inside the `Any`, so that `T` may be a trait object.
#[derive(Clone, Default)]
pub(crate) struct Values(Vec<(TypeId, Arc<dyn Any + Send + Sync>)>);

impl Values {
    pub(crate) fn insert<T: Send + Sync + 'static>(&mut self, value: T) {
        self.0.push((TypeId::of::<T>(), Arc::new(Arc::new(value))));
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = TypeId> {
        self.0.iter().map(|(id, _)| *id)
    }

    /// The latest value given as `T`, `Arc<T>` or `Box<T>`.
    pub(crate) fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.0.iter().rev().find_map(|(_, value)| {
            (value.downcast_ref::<Arc<T>>().map(|value| &**value))
                .or_else(|| value.downcast_ref::<Arc<Arc<T>>>().map(|value| &***value))
                .or_else(|| value.downcast_ref::<Arc<Box<T>>>().map(|value| &***value))
        })
    }
}

/// Attached to the view of a turn, so that its changes can be taken back together.
#[derive(Clone, Copy)]
pub(crate) struct TurnId(pub(crate) u64);

impl TurnId {
    pub(crate) fn new() -> Self {
        Self(RandomState::new().hash_one(()))
    }
}

/// A type that a handler takes by reference.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    name: &'static str,
    forms: [TypeId; 3],
}

/// Describes `&T` for the check that `build()` makes.
pub fn need<T: ?Sized + 'static>() -> Need {
    Need {
        name: type_name::<T>(),
        forms: [TypeId::of::<T>(), TypeId::of::<Arc<T>>(), TypeId::of::<Box<T>>()],
    }
}

impl Need {
    pub(crate) fn is_met_by(&self, given: TypeId) -> bool {
        self.forms.contains(&given)
    }

    /// The type as its author wrote it, without module paths.
    pub(crate) fn name(&self) -> String {
        let pieces = self.name.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
    }
}

/// The caller and the host's values, as custom checks and handlers made at run time see them.
/// Cheap to clone.
///
/// ```
/// use selfknow::Context;
///
/// struct Supporters(Vec<String>);
///
/// fn is_supporter(context: &Context) -> bool {
///     let supporters = context.get::<Supporters>();
///     supporters.is_some_and(|all| all.0.iter().any(|id| id == context.caller().id()))
/// }
///
/// /// Draw a picture.
/// #[selfknow::command(check(is_supporter, "supporters only"))]
/// fn draw() {}
/// ```
#[derive(Clone)]
pub struct Context(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    caller: Arc<Caller>,
    agent: Option<String>,
    attached: Values,
    state: Arc<Values>,
}

impl Context {
    pub(crate) fn new(caller: Caller, state: Arc<Values>) -> Self {
        Self(Arc::new(Inner {
            caller: Arc::new(caller),
            agent: None,
            attached: Values::default(),
            state,
        }))
    }

    pub(crate) fn attach<T: Send + Sync + 'static>(&mut self, value: T) {
        Arc::make_mut(&mut self.0).attached.insert(value);
    }

    #[cfg(feature = "endpoint")]
    pub(crate) fn set_caller(&mut self, caller: Caller) {
        Arc::make_mut(&mut self.0).caller = Arc::new(caller);
    }

    pub(crate) fn set_agent(&mut self, agent: String) {
        Arc::make_mut(&mut self.0).agent = Some(agent);
    }

    pub(crate) fn set_state(&mut self, state: Arc<Values>) {
        Arc::make_mut(&mut self.0).state = state;
    }

    /// Whether others than the caller read along.
    pub(crate) fn is_in_group(&self) -> bool {
        self.caller().guild().is_some()
            && !self.get::<InRoom>().is_some_and(|room| room.traits.one_to_one)
    }

    /// Whether anyone at all could be this caller.
    #[cfg_attr(not(feature = "workspace"), allow(dead_code))]
    pub(crate) fn is_stranger(&self) -> bool {
        let is_in_room = self.get::<InRoom>().is_some_and(|room| !room.traits.is_direct);
        match self.caller().origin {
            Origin::Host => self.caller().guild().is_some() || is_in_room,
            Origin::Platform => true,
            #[cfg(feature = "cli")]
            Origin::Terminal => false,
        }
    }

    /// Who is asking.
    pub fn caller(&self) -> &Caller {
        &self.0.caller
    }

    /// The agent that the view was made for, if one was named.
    pub fn agent(&self) -> Option<&str> {
        self.0.agent.as_deref()
    }

    /// What a handler's `&T` would receive: a value attached to the view, or else the bot's state.
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        let caller = (&self.0.caller as &dyn Any).downcast_ref::<Arc<T>>().map(|caller| &**caller);
        caller.or_else(|| self.0.attached.get()).or_else(|| self.0.state.get())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("caller", self.caller())
            .field("agent", &self.agent())
            .finish_non_exhaustive()
    }
}
