//! Taking a handler's arguments out of a call, as one tuple.
//!
//! The closure that a macro writes names them in a pattern, from which rustc infers the tuple's type.
//! That type both takes the arguments and describes them, and it is compiled once for all the handlers
//! that share it.

#![expect(clippy::exhaustive_structs, reason = "only the pinned macro crate names these")]
#![allow(missing_docs, missing_debug_implementations)]

use super::arg::{ArgType, CommandArg, ForModels, ForPeople, Listing, ToolArg};
use super::call::Call;
use super::linked::Opt;

/// How far through a handler's parameters a tuple has come.
pub struct Cursor {
    slot: usize,
    options: std::slice::Iter<'static, Opt>,
}

impl Cursor {
    pub(super) fn new(options: &'static [Opt]) -> Self {
        Self { slot: 0, options: options.iter() }
    }

    #[inline]
    fn next_slot(&mut self) -> usize {
        self.slot += 1;
        self.slot - 1
    }

    fn next_listing(&mut self) -> Option<&'static Listing> {
        self.options.find_map(|option| if let Opt::Type(it) = option { Some(it) } else { None })
    }
}

/// One argument or a tuple of them, as `Audience` gives it.
pub trait Takes<Audience>: Sized {
    /// `None` with the cause noted in the call.
    fn take(call: &mut Call, at: &mut Cursor) -> Option<Self>;

    fn describe(types: &mut Vec<ArgType>, at: &mut Cursor);
}

macro_rules! scalars {
    ($($bound:ident $audience:ident),*) => {$(
        impl<T: $bound> Takes<$audience> for T {
            fn take(call: &mut Call, at: &mut Cursor) -> Option<Self> {
                <T as $bound>::take(call, at.next_slot())
            }

            fn describe(types: &mut Vec<ArgType>, _: &mut Cursor) {
                types.push(T::TYPE);
            }
        }
    )*};
}

scalars!(CommandArg ForPeople, ToolArg ForModels);

/// An argument whose type the macro does not know to be fit. The type is named in an [`Opt::Type`],
/// and has no bound here, so that an unfit one is blamed once, where it is written.
pub struct Listed<T>(pub T);

impl<A, T: 'static> Takes<A> for Listed<T> {
    fn take(call: &mut Call, at: &mut Cursor) -> Option<Self> {
        let mut value = None;
        (at.next_listing()?.fill)(call, at.next_slot(), &mut value);
        value.map(Self)
    }

    fn describe(types: &mut Vec<ArgType>, at: &mut Cursor) {
        types.extend(at.next_listing().map(|listing| listing.ty));
    }
}

/// An `Option<&str>` or a `&str`, which stays in the call.
pub struct Borrowed<const OPTIONAL: bool>;

impl<A, const OPTIONAL: bool> Takes<A> for Borrowed<OPTIONAL>
where
    String: Takes<A>,
    Option<String>: Takes<A>,
{
    fn take(call: &mut Call, at: &mut Cursor) -> Option<Self> {
        let slot = at.next_slot();
        match OPTIONAL || super::adapter::lend_optional_text(call, slot).is_some() {
            true => Some(Self),
            false => call.misfit(slot, &"it must be text"),
        }
    }

    fn describe(types: &mut Vec<ArgType>, at: &mut Cursor) {
        match OPTIONAL {
            true => Option::<String>::describe(types, at),
            false => String::describe(types, at),
        }
    }
}

/// A tuple of arguments. A longer one ends in `More`.
pub trait TakesAll<Audience>: Sized {
    fn take(call: &mut Call, at: &mut Cursor) -> Option<Self>;

    fn describe(types: &mut Vec<ArgType>, at: &mut Cursor);
}

pub struct More<T>(pub T);

impl<A, T: TakesAll<A>> Takes<A> for More<T> {
    fn take(call: &mut Call, at: &mut Cursor) -> Option<Self> {
        T::take(call, at).map(Self)
    }

    fn describe(types: &mut Vec<ArgType>, at: &mut Cursor) {
        T::describe(types, at);
    }
}

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        #[allow(unused_variables, reason = "the empty tuple takes nothing")]
        impl<A, $($part: Takes<A>),*> TakesAll<A> for ($($part,)*) {
            fn take(call: &mut Call, at: &mut Cursor) -> Option<Self> {
                Some(($($part::take(call, at)?,)*))
            }

            fn describe(types: &mut Vec<ArgType>, at: &mut Cursor) {
                $($part::describe(types, at);)*
            }
        }
    )*};
}

tuples!(() (P) (P Q) (P Q R) (P Q R S) (P Q R S T) (P Q R S T U));
