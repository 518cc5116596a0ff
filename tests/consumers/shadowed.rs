//! Every macro and option, in a module where the prelude's names mean something else. It is
//! compiled as edition 2021 and as edition 2024.
#![no_implicit_prelude]

#[expect(dead_code, non_camel_case_types)]
mod decoys {
    pub struct Box;
    pub struct Default;
    pub struct Err;
    pub struct From;
    pub struct Into;
    pub struct None;
    pub struct Ok;
    pub struct Option;
    pub struct Result;
    pub struct Send;
    pub struct Some;
    pub struct String;
    pub struct Vec;
    pub struct core;
    pub struct std;
    pub struct selfknow;
    pub struct call;
    pub struct value;
    pub struct slot;
}
#[expect(unused_imports)]
use decoys::*;

const FROM_A_CONSTANT: &str = "Described by a constant.";

/// Things written in a hostile scope.
#[::selfknow::group(keywords("odd"))]
struct Shadowed;

#[derive(::selfknow::Choice, ::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
enum Side {
    /// Towards the wall.
    Left,
    Right,
}

fn is_anyone(context: &::selfknow::Context) -> bool {
    !context.caller().id().is_empty()
}

async fn is_still_anyone(context: &::selfknow::Context) -> bool {
    ::std::future::ready(is_anyone(context)).await
}

/// Turn around.
#[::selfknow::command(tool, aliases("t"), check(is_anyone, "for anyone"))]
async fn turn(
    caller: &::selfknow::Caller,
    /// Which way.
    side: Side,
    #[doc = FROM_A_CONSTANT]
    #[range(-360, 360)]
    #[default(90)]
    degrees: i16,
    /// What to shout.
    #[length(1, 9)]
    shout: ::core::option::Option<&str>,
) -> ::std::string::String {
    ::std::future::ready(::std::format!("{} {side:?} {degrees} {shout:?}", caller.id())).await
}

/// Notes ({max_lines} lines)
#[allow(clippy::doc_markdown, reason = "a placeholder is no code")]
#[::selfknow::attachment(extensions("note"), group = Shadowed)]
fn note(
    file: &::selfknow::Attachment,
    /// Lines read.
    #[default(3)]
    max_lines: u8,
) -> ::std::string::String {
    ::std::format!("{} {max_lines}", file.name())
}

#[::selfknow::handlers]
impl Shadowed {
    #[doc = ::core::concat!("Stand ", "still.")]
    #[tool(read_only, async_check(is_still_anyone, "for anyone at all"))]
    fn stay() {}
}
