//! What a chat remembers and whom it answers, for the About block and the guide alike.

use crate::access::Scene;
use crate::access::talk::MAX_WAITING_MESSAGES;
use crate::entry::EntryKind;
use crate::text::language::say;

/// `None` where only the latest message is read.
pub(super) fn memory(scene: &Scene) -> Option<String> {
    let (language, talk) = (&scene.catalog.language, scene.talk.as_ref()?);
    scene.settings.history.limit.filter(|limit| *limit > 1)?;
    let (time, count) = (language.duration(talk.terms().memory_time), talk.terms().memory_tokens);
    let traits = talk.traits.unwrap_or_default();
    let kept = match traits.history {
        true => {
            say!(language, "Tools' results and files' text are remembered for up to {time}.", time)
        }
        false => say!(
            language,
            "Messages, tools' results and files' text are remembered for up to {time}.",
            time
        ),
    };
    let sentences = [
        traits.only_when_addressed.then(|| {
            say!(language, "Messages that are not meant for the bot may not reach it here.")
        }),
        Some(kept),
        (!talk.outlives_restart)
            .then(|| say!(language, "A restart of the bot erases that memory.")),
        Some(say!(language, "Past {count} tokens, the oldest part is left out.", count)),
    ];
    Some(Vec::from_iter(sentences.into_iter().flatten()).join(" "))
}

pub(super) fn restrictions(scene: &Scene) -> Option<String> {
    let allowances = scene.talk.as_ref()?.terms().allowances.iter();
    let allowances = allowances.map(|allowance| allowance.words(&scene.catalog.language));
    let conditions = Vec::from_iter(scene.terms_of_talk(|_, _| true).into_iter().chain(allowances));
    let conditions = Some(conditions.join("; ")).filter(|it| !it.is_empty())?;
    Some(say!(scene.catalog.language, "Talking with the bot: {conditions}.", conditions))
}

/// This is for the guide alone, as the model meets one turn at a time.
pub(super) fn queue(scene: &Scene) -> Option<String> {
    let (language, count) = (&scene.catalog.language, MAX_WAITING_MESSAGES);
    let time = language.duration(scene.talk.as_ref()?.terms().turn_time());
    Some(say!(
        language,
        "Each chat gets one answer at a time, which may take {time}. Up to {count} of a person's messages wait, and are answered together.",
        time,
        count
    ))
}

/// For the guide. The model is told in its own terms.
pub(super) fn receipts(scene: &Scene) -> Option<String> {
    scene.talk.as_ref()?;
    scene.available(EntryKind::Tool).any(|tool| tool.has_receipt()).then(|| {
        say!(
            scene.catalog.language,
            "A line with ✓ under an answer lists changes that were really made."
        )
    })
}
