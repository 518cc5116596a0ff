//! The Rust types that a described parameter may have.

use crate::entry::call::Call;
use crate::entry::param::{Ends, ParamKind, Parser};
use crate::schema::probe::{self, Decoder};
use crate::value::attachment::Attachment;
use crate::value::mention::{Channel, Role, User};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::Any;
use std::fmt::Display;
use std::str::FromStr;

/// An argument, or `None` with the cause noted in the call.
pub type Taken<T> = Option<T>;

/// A choice's name, its label or else `""`, and the lines of its description.
pub type Variant = (&'static str, &'static str, &'static [&'static str]);

/// What the runtime needs to know about a parameter's type.
#[derive(Clone, Copy, Debug)]
pub struct ArgType {
    /// Whether a command's type is an `Option`.
    pub optional: bool,
    pub(crate) kind: ParamKind,
    pub(crate) capacity: Ends,
    pub(crate) choices: &'static [Variant],
    pub(crate) parser: Option<Parser>,
    pub(crate) schema: Option<fn(&mut SchemaGenerator) -> Schema>,
    pub(crate) decoder: Option<Decoder>,
}

impl ArgType {
    const fn of(kind: ParamKind) -> Self {
        Self {
            optional: false,
            kind,
            capacity: (None, None),
            choices: &[],
            parser: None,
            schema: None,
            decoder: None,
        }
    }

    /// The type of an enum that derives `Choice`.
    pub const fn choice(choices: &'static [Variant]) -> Self {
        Self { choices, ..Self::of(ParamKind::Text) }
    }
}

/// A parameter's type, and how to take an argument of it.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub(crate) ty: ArgType,
    /// Takes the argument in a slot into an `Option` of that type.
    pub(crate) fill: fn(&mut Call, usize, &mut dyn Any),
}

macro_rules! listing {
    ($ty:expr, $take:expr) => {
        Listing { ty: $ty, fill: |call, slot, place| put($take(call, slot), place) }
    };
}

fn put<T: 'static>(taken: Taken<T>, place: &mut dyn Any) {
    if let Some(place) = place.downcast_mut() {
        *place = taken;
    }
}

/// Those who give a [`CommandArg`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ForPeople;

/// Those who give a [`ToolArg`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ForModels;

/// A type that a person can give to a command.
#[diagnostic::on_unimplemented(
    message = "a command cannot take `{Self}` from a person",
    label = "not a type that people can enter",
    note = "use `String`, `&str`, an integer, a float, `bool`, `User`, `Channel`, `Role`, \
            `Attachment`, an enum with `#[derive(selfknow::Choice)]`, or an `Option` of one",
    note = "if it implements `FromStr`, put `#[parse]` on the parameter",
    note = "if the host supplies it, take it by reference"
)]
pub trait CommandArg: Sized + 'static {
    /// Its description.
    const TYPE: ArgType;
    /// For a macro that does not know the type.
    const LISTING: Listing = listing!(Self::TYPE, Self::take);

    /// Takes the argument out of the call.
    fn take(call: &mut Call, slot: usize) -> Taken<Self>;

    /// A default, as it is shown and stored.
    fn to_json(value: Self) -> Value;
}

macro_rules! command_args {
    ($($type:ty)* => $description:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl CommandArg for $type {
            const TYPE: ArgType = $description;

            fn take(call: &mut Call, slot: usize) -> Taken<Self> {
                call.decode(slot)
            }

            fn to_json(value: Self) -> Value {
                to_json(value)
            }
        }
    )*};
}

command_args!(String => ArgType::of(ParamKind::Text));
command_args!(bool => ArgType::of(ParamKind::Boolean));
command_args!(f32 f64 => ArgType::of(ParamKind::Number));
command_args!(User => ArgType::of(ParamKind::User));
command_args!(Channel => ArgType::of(ParamKind::Channel));
command_args!(Role => ArgType::of(ParamKind::Role));
command_args!(i64 isize => ArgType::of(ParamKind::Integer));
command_args!(u64 usize => ArgType { capacity: (Some(0.0), None), ..ArgType::of(ParamKind::Integer) });
command_args!(u8 u16 u32 i8 i16 i32 => ArgType {
    capacity: (Some(Self::MIN as f64), Some(Self::MAX as f64)),
    ..ArgType::of(ParamKind::Integer)
});

#[diagnostic::do_not_recommend]
impl CommandArg for Attachment {
    const TYPE: ArgType = ArgType::of(ParamKind::File);

    fn take(call: &mut Call, slot: usize) -> Taken<Self> {
        call.file_at(slot).cloned().or_else(|| call.misfit(slot, &"attach a file"))
    }

    fn to_json(value: Self) -> Value {
        value.name().into()
    }
}

#[diagnostic::do_not_recommend]
impl<T: CommandArg> CommandArg for Option<T> {
    const TYPE: ArgType = ArgType { optional: true, ..T::TYPE };

    fn take(call: &mut Call, slot: usize) -> Taken<Self> {
        if call.is_given(slot) { T::take(call, slot).map(Some) } else { Some(None) }
    }

    fn to_json(value: Self) -> Value {
        value.map_or(Value::Null, T::to_json)
    }
}

/// A type that is read from text, for `#[parse]`.
#[diagnostic::on_unimplemented(
    message = "`#[parse]` cannot read `{Self}` from text",
    label = "needs `FromStr`",
    note = "implement `std::str::FromStr` for it, with an error that implements `Display`"
)]
pub trait ParsedArg: Sized + 'static {
    /// Its description.
    const TYPE: ArgType;
    /// For the macro.
    const LISTING: Listing = listing!(Self::TYPE, Self::take);
    /// That of an `Option` of it.
    const OPTIONAL: Listing =
        listing!(ArgType { optional: true, ..Self::TYPE }, Self::take_optional);

    /// Takes the argument out of the call.
    fn take(call: &mut Call, slot: usize) -> Taken<Self>;

    /// The same, for an `Option`.
    fn take_optional(call: &mut Call, slot: usize) -> Taken<Option<Self>> {
        if call.is_given(slot) { Self::take(call, slot).map(Some) } else { Some(None) }
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err: Display> + 'static> ParsedArg for T {
    const TYPE: ArgType = ArgType {
        parser: Some(|text| text.parse::<T>().map(drop).map_err(|error| error.to_string())),
        ..ArgType::of(ParamKind::Text)
    };

    fn take(call: &mut Call, slot: usize) -> Taken<Self> {
        call.decode::<String>(slot)?.parse().map_or_else(|error| call.misfit(slot, &error), Some)
    }
}

/// Takes the variant that the argument names.
pub fn take_choice<T, const N: usize>(
    call: &mut Call,
    slot: usize,
    variants: [(&str, T); N],
) -> Taken<T> {
    let given: String = call.decode(slot)?;
    let variant = variants.into_iter().find(|(name, _)| *name == given);
    variant
        .map(|(_, variant)| variant)
        .or_else(|| call.misfit(slot, &"it is not one of the choices"))
}

/// A type that a model can give to a tool, or the settings to an attachment kind.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from JSON and described to a model",
    label = "needs `Deserialize` and `JsonSchema`",
    note = "add `#[derive(serde::Deserialize, schemars::JsonSchema)]` to the type, with schemars 1",
    note = "if the host supplies it, take it by reference"
)]
pub trait ToolArg: Sized + 'static {
    /// Its description.
    const TYPE: ArgType;
    /// For a macro that does not know the type.
    const LISTING: Listing = listing!(Self::TYPE, Self::take);
    /// The same under `#[flatten]`.
    const FLATTENED: Listing = listing!(Self::TYPE, Self::take_rest);

    /// Takes the argument out of the call.
    fn take(call: &mut Call, slot: usize) -> Taken<Self>;

    /// Takes every argument from `first` on, as the fields of one struct.
    fn take_rest(call: &mut Call, first: usize) -> Taken<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema + 'static> ToolArg for T {
    const TYPE: ArgType = ArgType {
        schema: Some(SchemaGenerator::subschema_for::<T>),
        decoder: Some(probe::decode::<T>),
        ..ArgType::of(ParamKind::Json)
    };

    fn take(call: &mut Call, slot: usize) -> Taken<Self> {
        call.decode(slot)
    }

    fn take_rest(call: &mut Call, first: usize) -> Taken<Self> {
        let fields = call.arguments.take_object(&call.entry.signature, first);
        T::deserialize(&fields).map_or_else(|error| call.misfit_among(&fields, &error), Some)
    }
}

/// A default as JSON. It goes through text, so that `0.1_f32` stays 0.1.
pub fn to_json<T: Serialize>(value: T) -> Value {
    serde_json::to_string(&value).and_then(|text| text.parse()).unwrap_or_default()
}
