//! The default estimate against `cl100k_base` and `o200k_base`. Add `-- --nocapture` for the figures.

use selfknow::{Bot, Budget, Caller, Entry, Group, Param, ParamKind, Restriction, View};
use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

/// The larger of the two tokenizers' counts.
fn real(text: &str) -> usize {
    let [older, newer] = [cl100k_base_singleton(), o200k_base_singleton()];
    older.encode_ordinary(text).len().max(newer.encode_ordinary(text).len())
}

/// Each estimate must be at least the real count, and at most `most` times that.
fn assert_close(most: f64, samples: &[(&str, &str)]) {
    let is_far = |(name, text): &&(&str, &str)| {
        let (estimate, real) = (Budget::tokens(0).count(text), real(text));
        let ratio = estimate as f64 / real as f64;
        println!("{name}: estimated {estimate}, counted {real}, ratio {ratio:.2}");
        !(1.0..=most).contains(&ratio)
    };
    let far: Vec<&str> = samples.iter().filter(is_far).map(|(name, _)| *name).collect();
    assert!(far.is_empty(), "the estimate is off for {far:?}");
}

#[test]
fn english() {
    assert_close(
        1.4,
        &[
            (
                "chat",
                "Sure! I set a reminder for 7:30 tomorrow morning. If you'd rather hear about it the \
             night before, just tell me, and I'll move it. By the way, Sam's birthday is on Friday.",
            ),
            (
                "prose",
                "Messages are kept for one day and then deleted automatically. Administrators can \
             export the moderation log, but they cannot read anyone's private conversations. To \
             withdraw your consent, write to the owner of the server, who will answer within a week.",
            ),
            ("licence", include_str!("../../../LICENSE-MIT")),
            (
                "JSON",
                r#"{"name":"set_reminder","parameters":{"type":"object","properties":{"minutes":{"type":"integer","minimum":1,"maximum":10080},"text":{"type":"string","description":"What to say."}},"required":["minutes","text"]}}"#,
            ),
        ],
    );
}

#[test]
fn chinese_japanese_and_korean() {
    // Simplified characters are cheaper than traditional ones, which set the rate.
    assert_close(
        1.6,
        &[
            (
                "traditional Chinese",
                "我可以在語音頻道播放歌曲，也能幫你設定提醒。對話紀錄只會保留一天，之後就自動刪除。\
             如果想知道某個指令怎麼用，請輸入它的名稱，我會列出所有參數與限制。",
            ),
            (
                "simplified Chinese",
                "我可以在语音频道播放歌曲，也能帮你设置提醒。聊天记录只会保留一天，之后就自动删除。\
             如果想知道某个命令怎么用，请输入它的名称，我会列出所有参数与限制。",
            ),
            (
                "Japanese",
                "ボイスチャンネルで曲を再生したり、リマインダーを設定したりできます。会話の履歴は一日だけ\
             保存され、その後は自動的に削除されます。コマンドの使い方を知りたいときは、名前を入力してください。",
            ),
            (
                "Korean",
                "음성 채널에서 노래를 재생하거나 알림을 설정할 수 있습니다. 대화 기록은 하루 동안만 보관되며 \
             그 뒤에는 자동으로 삭제됩니다. 명령어 사용법이 궁금하면 이름을 입력해 주세요.",
            ),
            (
                "mixed",
                "- `/play <query>`: 播放 YouTube 或 Spotify 的歌曲 🎵\n- `/omikuji`: おみくじを引きます\n\
             - `/remind set`: Set a reminder (設定提醒)",
            ),
        ],
    );
}

/// Half commands and half tools, in groups of `group_size`. One entry in ten is restricted.
fn view(entries: usize, group_size: usize, subjects: [&str; 5]) -> View {
    let verbs = ["list", "create", "archive", "rename", "export", "subscribe", "merge"];
    let group = |at: usize| format!("{}{}", subjects[at % 5], at / 5 + 1);
    let groups = (0..entries.div_ceil(group_size))
        .map(|at| Group::new(group(at), &format!("All about {}.", subjects[at % 5])));
    let entries = (0..entries).map(|at| {
        let (verb, group) = (verbs[at % 7], group(at / group_size));
        let summary = format!("Ask to {verb} something in {group}.");
        let entry = match at % 2 {
            0 => Entry::command(format!("{group} {verb}-{at}"), &summary),
            _ => Entry::tool(format!("{verb}_item_{at}"), &summary),
        };
        let entry = entry.with_param(Param::new("id", ParamKind::Integer, "Which one."));
        let entry = entry.with_group(group);
        if at % 10 == 0 { entry.with_restriction(Restriction::owner_only()) } else { entry }
    });
    let builder = groups.fold(Bot::builder(), |builder, group| builder.group(group));
    let bot = builder.entries(entries).limitation("Cannot make phone calls.").build().unwrap();
    bot.view(&Caller::in_dm("ada"))
}

const ENGLISH: [&str; 5] = ["music", "reminders", "moderation", "polls", "economy"];
const CJK: [&str; 5] = ["音樂", "提醒", "管理", "アンケート", "경제"];

#[test]
fn what_a_bot_writes() {
    let (english, cjk) = (view(60, 6, ENGLISH), view(60, 6, CJK));
    assert_close(
        1.4,
        &[
            ("About block", &english.about()),
            ("overview", &english.guide("")),
            ("answer", &english.guide("export")),
            ("About block in CJK", &cjk.about()),
            ("overview in CJK", &cjk.guide("")),
        ],
    );
}

#[test]
fn a_thousand_entries_fit_in_450_real_tokens() {
    for subjects in [ENGLISH, CJK] {
        for group_size in [1, 10, 25, 50, 1_000] {
            let view = view(1_000, group_size, subjects);
            for budget in [Budget::tokens(450), Budget::tokens(450).with_counter(real)] {
                for text in [view.about_within(&budget), view.guide_within("", &budget)] {
                    assert!(real(&text) <= 450, "{} tokens:\n{text}", real(&text));
                    assert!(text.contains("Cannot make phone calls."), "{text}");
                }
            }
        }
    }
}
