//! The kinds of problem. Their names are public for good, and `Problem::code` says what each means.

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
        fn the_reference_lists_each_code() {
            let reference = include_str!("problem.rs");
            $(assert!(reference.contains(concat!("| `", $name, "` |")), $name);)*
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
