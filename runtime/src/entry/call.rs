//! One call of a handler: its checked arguments, and what the host supplies.

use crate::entry::Entry;
use crate::entry::adapter::Adapter;
use crate::entry::param::ParamKind;
use crate::entry::signature::Signature;
use crate::schema::culprit;
use crate::text::order::object;
use crate::text::{code, one_line};
use crate::value::attachment::Attachment;
use crate::value::caller::Caller;
use crate::value::context::{Context, Values, need};
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

#[derive(Clone)]
pub(crate) enum Handler {
    Linked(Adapter),
    Closure(Arc<dyn Fn(Call) -> BoxFuture<Result<Reply, Error>> + Send + Sync>),
    /// Runs off the host's executor.
    Blocking(Arc<dyn Fn(Call) -> Result<Reply, Error> + Send + Sync>),
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Handler")
    }
}

/// Arguments in the order of the parameters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    /// `None` where the caller gave nothing. A file's slot holds its index in `files`.
    pub(crate) slots: Vec<Option<Value>>,
    /// Those that match no parameter.
    pub(crate) others: BTreeMap<String, Value>,
    pub(crate) files: Vec<Attachment>,
}

impl Arguments {
    pub(crate) fn empty(signature: &Signature) -> Self {
        Self { slots: signature.params().iter().map(|_| None).collect(), ..Self::default() }
    }

    /// Puts back what [`take_object`](Self::take_object) gave.
    pub(crate) fn set_object(&mut self, signature: &Signature, object: Value) {
        let Value::Object(fields) = object else { return };
        for (name, value) in fields {
            match signature.position(&name) {
                Some(slot) => self.slots[slot] = Some(value),
                None => drop(self.others.insert(name, value)),
            }
        }
    }

    /// Takes the slots from `first` on, and the others, as one object.
    pub(crate) fn take_object(&mut self, signature: &Signature, first: usize) -> Value {
        let given = signature.params().iter().zip(&mut self.slots).skip(first);
        let given = given.filter_map(|(param, slot)| Some((param.name.clone(), slot.take()?)));
        object(given.chain(std::mem::take(&mut self.others))).into()
    }
}

/// What a handler given to [`Entry::with_handler`](crate::Entry::with_handler) receives. Access
/// and arguments have been checked, and defaults filled in.
///
/// ```
/// use selfknow::{Call, Entry, Error, Param, ParamKind};
///
/// let greet = Entry::command("greet", "Say hello to someone.")
///     .with_param(Param::new("whom", ParamKind::Text, "Their name."))
///     .with_handler(async |call: Call| {
///         let whom: String = call.arg("whom")?;
///         Ok::<_, Error>(format!("{} greets {whom}.", call.caller().name()))
///     });
/// ```
pub struct Call {
    pub(crate) context: Context,
    pub(crate) entry: Arc<Entry>,
    pub(crate) arguments: Arguments,
    /// What dispatch itself supplies: the file being opened, or the view.
    pub(crate) lent: Values,
    /// Why an adapter could not get one of its handler's parameters.
    pub(crate) fault: OnceLock<Error>,
}

impl Call {
    /// Who is asking.
    pub fn caller(&self) -> &Caller {
        self.context.caller()
    }

    /// The entry that was called, for a handler that serves several.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// What an annotated handler's `&T` would receive: state, a value attached to the view, the
    /// [`View`](crate::View), or the [`Attachment`] being opened.
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.lent.get().or_else(|| self.context.get())
    }

    /// One argument. Ask for an `Option` if it may be left out.
    pub fn arg<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        let value = match self.entry.signature.position(name) {
            Some(slot) => self.arguments.slots.get(slot).and_then(Option::as_ref),
            None if self.entry.signature.whole().is_some() => self.arguments.others.get(name),
            None => {
                return Err(Error::failed(format_args!(
                    "The handler asked for `{name}`, which is not one of its parameters."
                )));
            }
        };
        T::deserialize(value.unwrap_or(&Value::Null)).map_err(|error| undecodable(name, &error))
    }

    /// The file given for a [`ParamKind::File`] parameter.
    pub fn file(&self, name: &str) -> Option<&Attachment> {
        let slot = self.entry.signature.position(name)?;
        self.file_at(slot).filter(|_| self.entry.signature.params()[slot].kind == ParamKind::File)
    }

    /// All the arguments as one JSON object, to pass on to a remote tool or a plugin.
    pub fn arguments(&self) -> Value {
        let given = self.entry.signature.params().iter().zip(&self.arguments.slots);
        let given = given.filter(|(param, _)| param.kind != ParamKind::File);
        let given = given.filter_map(|(param, slot)| Some((param.name.clone(), slot.clone()?)));
        let mut all = Value::from(object(given.chain(self.arguments.others.clone())));
        all.sort_all_objects();
        all
    }

    pub(crate) fn copy(&self) -> Self {
        Self {
            context: self.context.clone(),
            entry: self.entry.clone(),
            arguments: self.arguments.clone(),
            lent: self.lent.clone(),
            fault: OnceLock::new(),
        }
    }

    /// Moves the content out, for a handler that must own its call.
    pub(crate) fn detach(&mut self) -> Self {
        Self {
            context: self.context.clone(),
            entry: self.entry.clone(),
            arguments: std::mem::take(&mut self.arguments),
            lent: std::mem::take(&mut self.lent),
            fault: OnceLock::new(),
        }
    }

    /// The value, or `None` with the error kept for [`fault`](super::adapter::fault).
    pub(crate) fn note<T>(&self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.fault.set(error)).ok()
    }

    pub(crate) fn file_at(&self, slot: usize) -> Option<&Attachment> {
        let index = self.arguments.slots.get(slot)?.as_ref()?.as_u64()?;
        self.arguments.files.get(usize::try_from(index).ok()?)
    }

    pub(crate) fn is_given(&self, slot: usize) -> bool {
        self.arguments.slots.get(slot).is_some_and(Option::is_some)
    }

    pub(crate) fn decode<T: DeserializeOwned>(&mut self, slot: usize) -> Option<T> {
        let decoded = match self.arguments.slots.get_mut(slot) {
            // Text is moved out of the call; the rest is read where it lies, which is quicker.
            Some(Some(Value::String(text))) => T::deserialize(Value::String(std::mem::take(text))),
            Some(Some(value)) => T::deserialize(&*value),
            _ => T::deserialize(&Value::Null),
        };
        decoded.map_or_else(|error| self.misfit(slot, &error), Some)
    }

    pub(crate) fn misfit<T>(&self, slot: usize, cause: &dyn fmt::Display) -> Option<T> {
        let (param, cause) = (self.entry.signature.params().get(slot)?, cause.to_string());
        let value =
            self.arguments.slots.get(slot).and_then(Option::as_ref).filter(|it| !it.is_string());
        let path = param.decoder.zip(value).map(|(decoder, value)| culprit(decoder, value, &cause));
        self.note(Err(undecodable(&(param.name.clone() + &path.unwrap_or_default()), &cause)))
    }

    /// The same for the fields of a flattened struct.
    pub(crate) fn misfit_among<T>(&self, fields: &Value, cause: &dyn fmt::Display) -> Option<T> {
        let cause = cause.to_string();
        let path = culprit(self.entry.signature.flattened.as_ref()?.decoder, fields, &cause);
        self.note(Err(undecodable(path.trim_start_matches('.'), &cause)))
    }
}

fn undecodable(name: &str, cause: &dyn fmt::Display) -> Error {
    // serde repeats the value in its message, however long.
    let cause: String = cause.to_string().chars().take(300).collect();
    Error::invalid(match name {
        "" => one_line(&cause),
        name => format!("{} is not valid: {}", code(name), one_line(&cause)),
    })
}

/// Finds a handler's `&T`.
pub(crate) fn host<T: ?Sized + 'static>(call: &Call) -> Result<&T, Error> {
    call.get().ok_or_else(|| {
        let name = need::<T>().name();
        Error::failed(format_args!(
            "This cannot run here: it needs a `{name}`, and the host attached none with \
             `View::with`."
        ))
    })
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("caller", self.caller())
            .field("arguments", &self.arguments())
            .finish_non_exhaustive()
    }
}
