//! The wiring for other people's libraries. All but poise's use only the public API.

#[cfg(feature = "endpoint")]
pub(crate) mod endpoint;
#[cfg(any(feature = "slack", feature = "teloxide017"))]
mod markdown;
#[cfg(any(feature = "poise06", feature = "poise07"))]
pub mod poise;
#[cfg(feature = "redb")]
pub(crate) mod redb;
#[cfg(feature = "redis")]
pub(crate) mod redis;
#[cfg(feature = "rig044")]
pub mod rig044;
#[cfg(feature = "rmcp3")]
pub mod rmcp3;
#[cfg(feature = "serenity012")]
pub mod serenity012;
#[cfg(feature = "slack")]
pub(crate) mod slack;
#[cfg(feature = "teloxide017")]
pub mod teloxide017;
#[cfg(any(feature = "rmcp3", all(feature = "cli", feature = "endpoint")))]
pub(crate) mod tokio_runtime;
