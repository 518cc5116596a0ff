//! The kinds of problem. Their names are public for good, and `docs/testing.md` says what each means.

macro_rules! codes {
    ($($code:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(dead_code, reason = "some arise only with a feature")]
        pub(crate) enum Code {
            $($code),*
        }

        impl Code {
            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name),*
                }
            }
        }

        #[test]
        fn the_manual_lists_each_code() {
            let manual = std::fs::read_to_string("../docs/testing.md").unwrap();
            $(assert!(manual.contains(concat!("| `", $name, "` |")), $name);)*
        }
    };
}

codes! {
    Description "description"
    Definition "definition"
    Duplicate "duplicate"
    Example "example"
    MissingState "missing-state"
    Module "module"
    UnknownName "unknown-name"
    UnknownAgent "unknown-agent"
    UnknownCommand "unknown-command"
    MissedGroup "missed-group"
    UnusedReservation "unused-reservation"
    ShadowedKind "shadowed-kind"
    UnenforcedPattern "unenforced-pattern"
    Discord "discord"
    UnreadablePermission "unreadable-permission"
    Telegram "telegram"
    Slack "slack"
    Provider "provider"
    Import "import"
    Poise "poise"
    SettingsFile "settings-file"
    SettingsValue "settings-value"
    SettingsKey "settings-key"
    SettingsRaised "settings-raised"
    Skill "skill"
    SkillAdvice "skill-advice"
    SkillBudget "skill-budget"
    TranslationFile "translation-file"
    TranslationMissing "translation-missing"
    TranslationStale "translation-stale"
    TranslationFuzzy "translation-fuzzy"
    TranslationUnfit "translation-unfit"
    Workspace "workspace"
    ExamCase "exam-case"
}
