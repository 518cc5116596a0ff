//! One suite of conversations in every room, each with its real client library on loopback.

#[path = "../../../../examples/irc-bot/src/adapter.rs"]
mod irc_adapter;
#[path = "../../../../examples/irc-bot/tests/server/mod.rs"]
mod irc_server;
#[path = "../../../../examples/terminal-chat/src/screen.rs"]
#[allow(dead_code, reason = "the demo uses the rest")]
mod screen;
#[path = "../platforms/stand_in.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod stand_in;
#[path = "../../../poise/tests/suite/wire.rs"]
#[allow(dead_code, reason = "poise's tests use the rest")]
mod wire;

mod discord;
mod irc;
mod on_discord;
mod on_slack;
mod on_slacks_socket;
mod on_telegram;
mod slack;
mod stage;
mod suite;
mod telegram;
mod terminal;

/// What the demo's screen takes from the module above it.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

macro_rules! suite {
    ($($(#[$mark:meta])* $room:ident: $stage:ty => $more:tt;)*) => {$(
        mod $room {
            suite!(@all [$(#[$mark])*] $stage => [
                it_remembers_what_was_said_and_done
                a_lie_stands_beside_the_truth
                one_turn_runs_at_a_time_and_commands_do_not_wait
                an_answer_to_its_question_lets_the_turn_go_on
                reset_makes_it_forget
                whoever_may_not_talk_is_told_why
                an_overflow_is_cut_and_tried_again
                a_failure_gives_a_notice_and_the_conversation_goes_on
            ]);
            suite!(@all [$(#[$mark])*] $stage => $more);
        }
    )*};
    (@all $marks:tt $stage:ty => [$($test:ident)*]) => { $(suite!(@one $marks $stage => $test);)* };
    (@one [$($marks:tt)*] $stage:ty => $test:ident) => {
        #[tokio::test]
        $($marks)*
        async fn $test() {
            crate::suite::$test::<$stage>().await;
        }
    };
}

// IRC's messages have no IDs, and a terminal has one person. The demo's tests see it stream.
suite! {
    in_serenity: crate::discord::Discord<false> => [in_a_group_each_has_their_own_rights_and_secrets a_message_that_comes_twice_is_answered_once
        a_draft_becomes_the_reply_through_a_rate_limit a_draft_gives_way_to_a_question_and_to_a_secret];
    in_poise: crate::discord::Discord<true> => [in_a_group_each_has_their_own_rights_and_secrets a_message_that_comes_twice_is_answered_once
        a_draft_becomes_the_reply_through_a_rate_limit a_draft_gives_way_to_a_question_and_to_a_secret];
    in_teloxide: crate::telegram::Telegram => [in_a_group_each_has_their_own_rights_and_secrets a_message_that_comes_twice_is_answered_once
        a_draft_becomes_the_reply_through_a_rate_limit a_draft_gives_way_to_a_question_and_to_a_secret];
    in_slack: crate::slack::Slack => [in_a_group_each_has_their_own_rights_and_secrets a_message_that_comes_twice_is_answered_once
        a_draft_becomes_the_reply_through_a_rate_limit a_draft_gives_way_to_a_question_and_to_a_secret];
    #[ignore = "needs ngircd"]
    in_irc: crate::irc::Irc => [in_a_group_each_has_their_own_rights_and_secrets];
    in_the_terminal: crate::terminal::Terminal => [];
}
