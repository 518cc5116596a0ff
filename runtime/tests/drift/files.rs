//! A file opens if and only if the About block says that such files open.

use crate::draw::Case;
use crate::for_each_view;
use crate::rules::{Plan, State};
use fastrand::Rng;
use pollster::block_on;
use selfknow::{Attachment, Embed, EntryKind, Message};
use std::collections::HashSet;

/// Files of each sort that the About block knows. Those with no extension are rare types.
pub const FILES: [(&str, &str, &str); 16] = [
    ("images", "image/png", "png"),
    ("images", "image/jpeg", "jpg"),
    ("images", "image/gif", "gif"),
    ("images", "image/webp", "webp"),
    ("images", "image/svg+xml", "svg"),
    ("images", "image/x-odd", ""),
    ("videos", "video/mp4", "mp4"),
    ("videos", "video/x-odd", ""),
    ("sound", "audio/ogg", "ogg"),
    ("sound", "audio/mpeg", "mp3"),
    ("sound", "audio/x-odd", ""),
    ("PDFs", "application/pdf", "pdf"),
    ("text files", "text/plain", "txt"),
    ("text files", "text/csv", "csv"),
    ("text files", "text/x-odd", ""),
    ("file types", "application/zip", ""),
];

/// The types and the extensions of a kind.
pub fn draw_claims(rng: &mut Rng) -> (Vec<&'static str>, Vec<&'static str>) {
    let (mut types, mut extensions) = (Vec::new(), Vec::new());
    let common: Vec<_> = FILES.into_iter().filter(|file| !file.2.is_empty()).collect();
    for _ in 0..rng.u8(1..3) {
        let (_, mime, extension) = rng.choice(&common).unwrap();
        match rng.u8(..20) {
            0 => types.push("*/*"),
            1..7 => types
                .push(rng.choice(["image/*", "image/*", "video/*", "audio/*", "text/*"]).unwrap()),
            7..11 if types.is_empty() => return (types, vec![extension]),
            _ => {
                types.push(mime);
                extensions.extend(Some(extension).filter(|_| rng.bool()));
            }
        }
    }
    (types, extensions)
}

fn takes(kind: &Plan, mime: &str, extension: &str) -> bool {
    let (types, extensions) = &kind.claims;
    types
        .iter()
        .any(|pattern| mime.starts_with(pattern.trim_end_matches("*/*").trim_end_matches('*')))
        || extensions.contains(&extension)
}

/// The same with the file's type and without, asked beforehand and not.
fn opens(case: &Case, mime: &str, extension: &str, size: u64) -> bool {
    let bare = Attachment::new(format!("a.{extension}"), vec![0; size as usize]);
    let files = [bare.clone().with_mime(mime), bare]
        .into_iter()
        .take(2 - usize::from(extension.is_empty()));
    let answers: Vec<bool> = files
        .map(|file| {
            let (would, did) = (
                case.view.would_open(&file),
                !block_on(case.view.open(file))[0].to_string().contains("was not opened"),
            );
            assert!(would || !did, "seed {}: {mime} opened, and `would_open` said no", case.seed);
            did
        })
        .collect();
    assert!(
        answers.iter().all(|one| *one == answers[0]),
        "seed {}: {mime} needs its type",
        case.seed
    );
    answers[0]
}

fn kinds<'a>(case: &'a Case) -> impl Iterator<Item = &'a Plan> + Clone {
    case.plans.iter().filter(|plan| plan.kind == EntryKind::Attachment)
}

#[test]
fn a_file_opens_if_and_only_if_a_listed_kind_takes_it() {
    let mut outcomes = HashSet::new();
    for_each_view(|case| {
        let about = case.view.about();
        let line = |kind: &Plan| {
            about.lines().find(|it| it.starts_with(&format!("- Files for {}", kind.name)))
        };
        let mut said_to_open = Vec::new();
        for kind in kinds(case) {
            let (line, state) = (line(kind), case.asker.state(kind));
            assert_eq!(
                line.is_some(),
                state == State::Available,
                "seed {}, {kind:?}\n{about}",
                case.seed
            );
            let has_condition = line.map(|line| line.contains("needs credit"));
            assert!(
                has_condition.is_none_or(|said| said == kind.has_condition()),
                "seed {}",
                case.seed
            );
            said_to_open.extend(case.asker.runs(kind).then_some(kind));
        }
        for (_, mime, extension) in FILES {
            let expected = said_to_open.iter().any(|kind| takes(kind, mime, extension));
            assert_eq!(
                opens(case, mime, extension, case.max_bytes),
                expected,
                "seed {}, {mime}\n{about}",
                case.seed
            );
            outcomes.insert(expected);
        }
        assert!(!opens(case, "image/png", "png", case.max_bytes + 1));
        let limit = format!("up to {} bytes", case.max_bytes);
        assert_eq!(about.contains(&limit), about.contains("- Files for"), "seed {}", case.seed);
    });
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn what_is_not_opened_is_owned_up_to() {
    let mut phrases = HashSet::new();
    for_each_view(|case| {
        let about = case.view.about();
        let unseen = about.lines().find_map(|line| line.strip_prefix("You cannot see or hear: "));
        let unseen: Vec<&str> =
            unseen.unwrap_or_default().trim_end_matches('.').split(", ").collect();
        let admitted = kinds(case).filter(|kind| case.asker.is_admitted(kind));
        let opens_none = admitted.clone().next().is_none();
        assert_eq!(
            about.contains("cannot open any file"),
            opens_none,
            "seed {}\n{about}",
            case.seed
        );

        for files in FILES[..15].chunk_by(|a, b| a.0 == b.0) {
            let opened_by = |hidden: &[bool]| {
                let kinds = admitted.clone().filter(|kind| hidden.contains(&kind.traits.hidden));
                files
                    .iter()
                    .filter(|file| kinds.clone().any(|kind| takes(kind, file.1, file.2)))
                    .count()
            };
            let (sort, other) = (files[0].0, format!("other {}", files[0].0));
            let said = [sort, &other].map(|phrase| unseen.contains(&phrase));
            // Of what only a hidden kind opens, nothing may be claimed or denied.
            let expected = match (opened_by(&[false]), opened_by(&[false, true])) {
                (listed, all) if listed < all => [false, false],
                (listed, _) => [listed == 0, (1..files.len()).contains(&listed)],
            };
            let has_hidden = admitted.clone().any(|kind| kind.traits.hidden);
            assert!(
                said == expected || (has_hidden && said == [false, false]),
                "seed {}, {sort}\n{about}",
                case.seed
            );
            phrases.insert(said);
        }
        let opens_zip = admitted.clone().any(|kind| takes(kind, "application/zip", ""));
        assert!(!opens_zip || !unseen.contains(&"other file types"), "seed {}\n{about}", case.seed);
    });
    assert_eq!(phrases.len(), 3);
}

#[test]
fn pictures_in_embeds_are_seen_as_the_block_says() {
    let mut claims = HashSet::new();
    for_each_view(|case| {
        let about = case.view.about();
        let says = |start| {
            about.lines().any(|it| it.starts_with(start) && it.contains("pictures in embeds"))
        };
        let (claimed, denied) = (says("You read"), says("You cannot"));
        for (.., extension) in &FILES[..4] {
            let embed = Embed::new().with_image(Attachment::new(format!("a.{extension}"), "x"));
            let parts = block_on(case.view.history([Message::new("Ada", "").with_embed(embed)]));
            let is_seen = parts.iter().any(|part| part.to_string().contains("ran entry"));
            assert!(
                if is_seen { !denied } else { !claimed },
                "seed {}, {extension}\n{about}",
                case.seed
            );
        }
        claims.insert((claimed, denied));
    });
    assert_eq!(claims.len(), 3);
}
