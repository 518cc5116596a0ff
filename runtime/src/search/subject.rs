//! Tells when a question is about the bot itself, and not about one of its commands.

use super::text::{self, Run};
use super::{MAX_QUERY_CHARS, english};
use crate::value::file_type::COMMON;
use rustc_hash::FxHashMap;

/// Something about itself that any bot is asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// What it can do.
    Overview,
    /// How far back it reads.
    History,
    /// Reactions, stickers or embeds.
    PartOfMessage(&'static str),
    FileSize,
    /// Which files it opens.
    Files,
    /// The files whose types start so.
    Sort(&'static str),
    VoiceMessages,
    /// An extension, and the types that such files come with.
    Format(&'static str, &'static [&'static str]),
}

/// The phrases that name each subject, the more particular first.
const NAMES: [(Subject, &str); 15] = [
    (Subject::VoiceMessages, VOICE),
    (
        Subject::Format(
            "docx",
            &["application/vnd.openxmlformats-officedocument.wordprocessingml.document"],
        ),
        "docx,word document,word doc,word file",
    ),
    (
        Subject::Format(
            "xlsx",
            &["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
        ),
        "xlsx,excel",
    ),
    (
        Subject::Format(
            "pptx",
            &["application/vnd.openxmlformats-officedocument.presentationml.presentation"],
        ),
        "pptx,powerpoint",
    ),
    (Subject::Format("zip", &["application/zip", "application/x-zip-compressed"]), "zip"),
    (Subject::PartOfMessage("pictures in embeds"), "image in embed,image in an embed,embed image"),
    (Subject::PartOfMessage("reactions"), "reaction"),
    (Subject::PartOfMessage("stickers"), "sticker"),
    (Subject::PartOfMessage("embeds"), "embed"),
    (Subject::Sort("audio/"), "audio,sound"),
    (Subject::Sort("video/"), VIDEO),
    (Subject::Sort("image/"), IMAGE),
    (Subject::Sort("application/pdf"), PDF),
    (Subject::Sort("text/"), "text file,code file,log file,source file"),
    (Subject::Files, FILES),
];

const VOICE: &str = "voice message,voice note,voice memo,voice clip,my voice";
const VIDEO: &str = "video,clip,screen recording";
const IMAGE: &str = "image,screenshot,selfie,meme";
const FILES: &str = "attachment,file,document";
const PDF: &str = "pdf";

pub(super) const PERCEIVING: &str = "see,hear,listen,read,open,watch,look at,view,understand,analyze,analyse,\
    process,handle,accept,support,recognize,recognise,describe,transcribe,summarize,summarise,\
    attach,upload,send you,show you,give you,in this";
/// These ask for a file to be made or fetched.
pub(super) const NOT_ATTACHED: &str = "you upload,you attach,link,url,http,https,youtube,website";
pub(super) const FILLER_OF_FILES: &str = "file,type,format,kind,sort,message,send,post,tell,bot";
pub(super) const ATTACHING: &str = "attach,upload";
/// With one of these, a question that names a sort of file asks for more than a fact on it.
pub(super) const NOT_BARE: &str = "you,u,i,make,get";
pub(super) const THE_BOT: &str = "you,your,u,bot";

pub(super) const RECALLING: &str = "remember,recall,read,see,know,keep,access";
pub(super) const THE_PAST: &str = "many message,much history,much of the chat,much of the conversation,\
    last message,previous message,earlier message,old message,older message,past message,\
    message from,said earlier,said before,said yesterday,said last,whole chat,whole conversation,\
    entire chat,entire conversation,chat history,message history,channel history,\
    conversation history";
pub(super) const HISTORY: &str = "history limit,context window,context length";
pub(super) const BARE_HISTORY: &str = "history,far back";
pub(super) const FILLER_OF_HISTORY: &str = "history,chat,message,conversation,far,back,long";

pub(super) const FILE_SIZE: &str =
    "file size,upload limit,upload size,attachment size,attachment limit";
pub(super) const SIZE: &str = "how big,how large,too big,too large,biggest,largest,size limit,max size,\
    maximum size,many mb";
pub(super) const AT_MOST: &str = "max,maximum,limit";
pub(super) const SIZED: &str = "file,upload";
pub(super) const FILLER_OF_SIZE: &str = "size,limit,max,maximum";

pub(super) const OFFERINGS: &str = "command,feature,ability,capability,capable,function,tool";
pub(super) const ENDS_OF_OVERVIEW: &str =
    "do,help,help me,help with,help me with,for,do here,do for me,work,offer";
pub(super) const FILLER_OF_OVERVIEW: &str =
    "list,show,see,tell,give,bot,available,offer,support,full,whole";

/// The lists that a translation gives too, each with its source text in the PO files. A rule that
/// rests on any other list holds for English alone.
pub(super) const TRANSLATED: [(&str, &str); 9] = [
    (PERCEIVING, "see, hear, read, open"),
    (OFFERINGS, "what can you do, list of commands"),
    (HISTORY, "how many messages, how far back, chat history"),
    (FILE_SIZE, "file size, how large a file"),
    (VOICE, "voice message, audio file"),
    (VIDEO, "video"),
    (IMAGE, "image, picture, photo, screenshot"),
    (PDF, "PDF"),
    (FILES, "attachment, file"),
];

/// Another language's phrases, by the English list that they stand for.
#[derive(Default)]
pub(super) struct Phrases(pub(super) FxHashMap<&'static str, Vec<String>>);

impl Phrases {
    pub(super) fn new(translate: impl Fn(&str) -> Vec<String>) -> Self {
        Self(TRANSLATED.iter().map(|(english, source)| (*english, translate(source))).collect())
    }

    /// The length of the longest one of that list in a [spaced](text::spaced) question.
    fn longest(&self, list: &str, question: &str) -> Option<usize> {
        self.0.get(list)?.iter().filter(|it| question.contains(*it)).map(String::len).max()
    }
}

impl Subject {
    /// Each with a question that stands for it, for a search by meaning.
    pub(crate) const ASKED: [(Self, &str); 7] = [
        (Self::Overview, "What can you do?"),
        (Self::History, "How many earlier messages of this chat can you read?"),
        (Self::FileSize, "How large a file can I send you?"),
        (Self::Sort("image/"), "Can you see the picture that I attached?"),
        (Self::Sort("video/"), "Can you watch the video that I attached?"),
        (Self::Sort("application/pdf"), "Can you read the PDF that I attached?"),
        (Self::VoiceMessages, "Can you hear my voice message?"),
    ];

    /// What a question asks of the bot itself, if anything, in English or in the second language.
    pub(super) fn of(question: &str, second: &Phrases) -> Option<Self> {
        Self::asked_by(&QuestionWords::of(question)).or_else(|| {
            let spaced = || text::spaced(text::head(question, MAX_QUERY_CHARS));
            let is_known = !second.0.is_empty();
            Self::asked_by(&is_known.then(|| QuestionWords::Translated(spaced(), second))?)
        })
    }

    fn asked_by(words: &QuestionWords) -> Option<Self> {
        let named = words.subject();
        // "How do I see my images?" is about a command.
        let is_of_bot = words.has(THE_BOT) || !words.has("i") || words.has(ATTACHING);
        if words.has(FILE_SIZE)
            || ((words.has(SIZE) || (words.has("size") && words.has(AT_MOST)))
                && (named.is_some() || words.has(SIZED) || words.are_all(&[FILLER_OF_SIZE])))
        {
            Some(Self::FileSize)
        } else if let Some(subject) = named {
            let is_asked = words.has(PERCEIVING) && is_of_bot;
            let is_bare = !words.has(NOT_BARE) && words.are_all(&[&file_words()]);
            ((is_asked || is_bare) && !words.has(NOT_ATTACHED)).then_some(subject)
        } else if words.has(HISTORY)
            || (words.has(THE_BOT)
                && (words.has("far back") || (words.has(RECALLING) && words.has(THE_PAST))))
            || (words.has(BARE_HISTORY) && words.are_all(&[FILLER_OF_HISTORY]))
        {
            Some(Self::History)
        } else {
            let asks = words.has(OFFERINGS)
                || (words.has("what,how")
                    && words.has(THE_BOT)
                    && words.ends_with(ENDS_OF_OVERVIEW));
            (asks && words.are_all(&[OFFERINGS, FILLER_OF_OVERVIEW, "work"]))
                .then_some(Self::Overview)
        }
    }

    /// Whether a question that names it is about it, whatever else it names.
    pub(super) fn excludes_others(self) -> bool {
        matches!(self, Self::PartOfMessage(_) | Self::VoiceMessages)
    }

    /// Whether the question asks for nothing else, as "remind me to watch the video" does.
    pub(crate) fn is_all_of(self, question: &str) -> bool {
        matches!(self, Self::Overview | Self::History | Self::FileSize)
            || QuestionWords::of(question).are_all(&[&file_words(), PERCEIVING])
    }

    /// Whether an English message speaks of seeing, hearing or reading.
    pub(crate) fn is_perceiving_in(message: &str) -> bool {
        QuestionWords::of(message).has(PERCEIVING)
    }

    /// Whether an English message asks what the bot can do, or how to have it done.
    pub(crate) fn is_sought_in(message: &str) -> bool {
        QuestionWords::of(message)
            .has("can you,can u,could you,you able,how do i,how can i,is there a command")
    }
}

fn extensions() -> impl Iterator<Item = &'static str> {
    let all = COMMON.iter().flat_map(|(_, extensions)| *extensions).copied();
    // These are ordinary words too, or a sort by themselves.
    all.filter(|it| !["log", "opus", "pdf"].contains(it))
}

/// Each subject that phrases name, the more particular first.
pub(super) fn named_subjects() -> impl Iterator<Item = (Subject, &'static str)> {
    extensions().map(|it| (Subject::Format(it, &[]), it)).chain(NAMES)
}

fn file_words() -> String {
    let names = named_subjects().map(|(_, phrases)| phrases);
    names.chain([FILLER_OF_FILES]).collect::<Vec<_>>().join(",")
}

enum QuestionWords<'a> {
    /// Each word as it was written, and its stem.
    English(Vec<(String, String)>),
    Translated(String, &'a Phrases),
}

impl QuestionWords<'_> {
    fn of(question: &str) -> Self {
        let question = text::normalize(text::head(question, MAX_QUERY_CHARS));
        let words = text::runs(&question).filter(|run| !matches!(run, Run::Symbol(_)));
        let word = |(Run::Word(word) | Run::Unspaced(word) | Run::Symbol(word))| {
            let word = text::fold(word).into_owned();
            // The stemmer leaves a word with no vowel, such as "pdfs", as it is.
            let initials =
                word.strip_suffix('s').filter(|it| !it.contains(['a', 'e', 'i', 'o', 'u']));
            let stem = english::stem(initials.unwrap_or(&word)).into_owned();
            (word, stem)
        };
        Self::English(words.map(word).collect())
    }

    fn subject(&self) -> Option<Subject> {
        let mut named = named_subjects().filter(|(_, phrases)| self.has(phrases)).map(|it| it.0);
        let first = named.next()?;
        // No one line answers for two sorts of file.
        let is_one = first.excludes_others() || named.all(|other| other == Subject::Files);
        Some(if is_one { first } else { Subject::Files })
    }

    /// `list` has commas between its phrases.
    fn has(&self, list: &str) -> bool {
        match self {
            Self::English(all) => {
                stems(list).any(|phrase| all.windows(phrase.len()).any(|words| are(words, &phrase)))
            }
            Self::Translated(question, phrases) => phrases.longest(list, question).is_some(),
        }
    }

    fn ends_with(&self, list: &str) -> bool {
        let Self::English(all) = self else { return false };
        stems(list).any(|phrase| are(&all[all.len().saturating_sub(phrase.len())..], &phrase))
    }

    /// Whether it has nothing but these and stop words. "What can you do with music?" is about music.
    fn are_all(&self, lists: &[&str]) -> bool {
        match self {
            Self::English(all) => {
                let allowed: Vec<String> =
                    lists.iter().flat_map(|it| stems(it)).flatten().collect();
                all.iter().all(|(word, stem)| english::is_stop_word(word) || allowed.contains(stem))
            }
            Self::Translated(question, phrases) => {
                let longest = lists.iter().filter_map(|list| phrases.longest(list, question)).max();
                longest.is_some_and(|length| length >= question.len() * 3 / 5)
            }
        }
    }
}

fn stems(phrases: &str) -> impl Iterator<Item = Vec<String>> {
    phrases
        .split(',')
        .map(|phrase| phrase.split(' ').map(|word| english::stem(word).into_owned()).collect())
}

fn are(words: &[(String, String)], stems: &[String]) -> bool {
    words.iter().map(|(_, stem)| stem).eq(stems)
}
