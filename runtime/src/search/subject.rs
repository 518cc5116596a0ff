//! Tells when a question is about the bot itself, and not about one of its commands.

use super::text::{self, Run};
use super::{MAX_QUERY_CHARS, english};
use crate::value::file_type::COMMON;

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
    (Subject::VoiceMessages, "voice message,voice note,voice memo,voice clip,my voice"),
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
    (Subject::Sort("video/"), "video,clip,screen recording"),
    (Subject::Sort("image/"), "image,screenshot,selfie,meme"),
    (Subject::Sort("application/pdf"), "pdf"),
    (Subject::Sort("text/"), "text file,code file,log file,source file"),
    (Subject::Files, "attachment,file,document"),
];

const PERCEIVING: &str = "see,hear,listen,read,open,watch,look at,view,understand,analyze,analyse,\
    process,handle,accept,support,recognize,recognise,describe,transcribe,summarize,summarise,\
    attach,upload,send you,show you,give you,in this";
/// These ask for a file to be made or fetched.
const NOT_ATTACHED: &str = "you upload,you attach,link,url,http,https,youtube,website";
const FILLER_OF_FILES: &str = "file,type,format,kind,sort,message,send,post,tell,bot";
const THE_BOT: &str = "you,your,u,bot";

const RECALLING: &str = "remember,recall,read,see,know,keep,access";
const THE_PAST: &str = "many message,much history,much of the chat,much of the conversation,\
    last message,previous message,earlier message,old message,older message,past message,\
    message from,said earlier,said before,said yesterday,said last,whole chat,whole conversation,\
    entire chat,entire conversation,chat history,message history,channel history,\
    conversation history";
const HISTORY: &str = "history limit,context window,context length";
const FILLER_OF_HISTORY: &str = "history,chat,message,conversation,far,back,long";

const SIZE: &str = "how big,how large,too big,too large,biggest,largest,size limit,max size,\
    maximum size,file size,upload limit,upload size,attachment size,attachment limit,many mb";

const OFFERINGS: &str = "command,feature,ability,capability,capable,function,tool";
const FILLER_OF_OVERVIEW: &str = "list,show,see,tell,give,bot,available,offer,support,full,whole";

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

    /// What an English question asks of the bot itself, if anything.
    pub(crate) fn of(question: &str) -> Option<Self> {
        let words = Words::of(question);
        let named = words.subject();
        // "How do I see my images?" is about a command.
        let is_of_bot = words.has(THE_BOT) || !words.has("i") || words.has("attach,upload");
        if (words.has(SIZE) || (words.has("size") && words.has("max,maximum,limit")))
            && (named.is_some()
                || words.has("file,upload")
                || words.are_all("size,limit,max,maximum"))
        {
            Some(Self::FileSize)
        } else if let Some(subject) = named {
            let is_asked = words.has(PERCEIVING) && is_of_bot;
            let is_bare = !words.has("you,u,i,make,get") && words.are_all(&file_words());
            ((is_asked || is_bare) && !words.has(NOT_ATTACHED)).then_some(subject)
        } else if words.has(HISTORY)
            || (words.has(THE_BOT)
                && (words.has("far back") || (words.has(RECALLING) && words.has(THE_PAST))))
            || (words.has("history,far back") && words.are_all(FILLER_OF_HISTORY))
        {
            Some(Self::History)
        } else {
            let asks = words.has(OFFERINGS)
                || (words.has("what,how")
                    && words.has(THE_BOT)
                    && words.ends_with(
                        "do,help,help me,help with,help me with,for,do here,do for me,work,offer",
                    ));
            (asks && words.are_all(&format!("{OFFERINGS},{FILLER_OF_OVERVIEW},work")))
                .then_some(Self::Overview)
        }
    }

    /// Whether the question asks for nothing else, as "remind me to watch the video" does.
    pub(crate) fn is_all_of(self, question: &str) -> bool {
        matches!(self, Self::Overview | Self::History | Self::FileSize)
            || Words::of(question).are_all(&format!("{},{PERCEIVING}", file_words()))
    }

    /// Whether an English message speaks of seeing, hearing or reading.
    pub(crate) fn is_perceiving_in(message: &str) -> bool {
        Words::of(message).has(PERCEIVING)
    }

    /// Whether an English message asks what the bot can do, or how to have it done.
    pub(crate) fn is_sought_in(message: &str) -> bool {
        Words::of(message)
            .has("can you,can u,could you,you able,how do i,how can i,is there a command")
    }
}

fn extensions() -> impl Iterator<Item = &'static str> {
    let all = COMMON.iter().flat_map(|(_, extensions)| *extensions).copied();
    // These are ordinary words too, or a sort by themselves.
    all.filter(|it| !["log", "opus", "pdf"].contains(it))
}

fn file_words() -> String {
    let names = NAMES.iter().map(|(_, phrases)| *phrases);
    names.chain(extensions()).chain([FILLER_OF_FILES]).collect::<Vec<_>>().join(",")
}

/// Each word as it was written, and its stem.
struct Words(Vec<(String, String)>);

impl Words {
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
        Self(words.map(word).collect())
    }

    fn subject(&self) -> Option<Subject> {
        let formats = extensions().map(|it| (Subject::Format(it, &[]), it));
        let mut named =
            formats.chain(NAMES).filter(|(_, phrases)| self.has(phrases)).map(|it| it.0);
        let first = named.next()?;
        // No one line answers for two sorts of file.
        let is_one = matches!(first, Subject::PartOfMessage(_) | Subject::VoiceMessages)
            || named.all(|other| other == Subject::Files);
        Some(if is_one { first } else { Subject::Files })
    }

    /// `phrases` have commas between them.
    fn has(&self, phrases: &str) -> bool {
        stems(phrases).any(|phrase| self.0.windows(phrase.len()).any(|words| are(words, &phrase)))
    }

    fn ends_with(&self, phrases: &str) -> bool {
        stems(phrases)
            .any(|phrase| are(&self.0[self.0.len().saturating_sub(phrase.len())..], &phrase))
    }

    /// Whether it has nothing but these and stop words.
    fn are_all(&self, allowed: &str) -> bool {
        let allowed: Vec<String> = stems(allowed).flatten().collect();
        self.0.iter().all(|(word, stem)| english::is_stop_word(word) || allowed.contains(stem))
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
