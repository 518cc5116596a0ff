//! The attachment kind that has speech written down.

use super::post::{Patience, post};
use super::{Endpoint, EndpointError};
use reqwest::header::CONTENT_TYPE;
use reqwest::multipart::{Form, Part};
use selfknow::{Attachment, Call, Entry, Error, Reply};
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use tokio::sync::OnceCell;

/// The endpoint goes by a file's extension, which is the first here, as its type is.
const FORMATS: [(&[&str], &[&str]); 6] = [
    (&["ogg", "oga", "opus"], &["audio/ogg", "audio/opus"]),
    (&["mp3", "mpga"], &["audio/mpeg", "audio/mp3"]),
    (&["m4a"], &["audio/mp4", "audio/m4a", "audio/x-m4a"]),
    (&["wav"], &["audio/wav", "audio/x-wav", "audio/wave", "audio/vnd.wave"]),
    (&["flac"], &["audio/flac", "audio/x-flac"]),
    (&["webm", "weba"], &["audio/webm"]),
];

/// About 20 minutes of speech.
const MAX_CHARS: usize = 20_000;
const MAX_REMEMBERED: usize = 256;

/// It holds an error only if the endpoint would refuse that file again.
type Transcript = Arc<OnceCell<Result<Reply, Error>>>;

struct Transcriber {
    endpoint: Endpoint,
    hasher: RandomState,
    /// By the hash of the file's content, latest last.
    known: Mutex<VecDeque<(u64, Transcript)>>,
}

impl Endpoint {
    /// The attachment kind `audio`, which sends voice messages and sound files to this endpoint's
    /// `/audio/transcriptions`, in OpenAI's format. The model reads the first 20,000 characters.
    ///
    /// A file is sent once: a chat remembers its text, and the kind itself that of the last 256 files.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Endpoint, Provider};
    ///
    /// let ears = Endpoint::new(Provider::OpenAiChat, "http://localhost:8080/v1", "NAME");
    /// let bot = Bot::builder().entry(ears.transcriber()).build()?;
    /// assert!(bot.view(&Caller::in_dm("ada")).about().contains("Voice messages"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[track_caller]
    pub fn transcriber(&self) -> Entry {
        let (hasher, known) = Default::default();
        let transcriber = Arc::new(Transcriber { endpoint: self.clone(), hasher, known });
        let summary = format!(
            "Voice messages and sound files (only the spoken words, up to {MAX_CHARS} characters)"
        );
        // A `.webm` of no type is more often a film.
        let extensions =
            FORMATS.iter().flat_map(|(extensions, _)| *extensions).filter(|it| **it != "webm");
        Entry::attachment("audio", &summary)
            .with_group("attachments")
            .with_mime(FORMATS.iter().flat_map(|(_, types)| *types).copied())
            .with_extensions(extensions.copied())
            .with_handler(move |call: Call| {
                let transcriber = transcriber.clone();
                async move {
                    transcriber.open(call.get().ok_or(Error::failed("there is no file."))?).await
                }
            })
    }
}

impl Transcriber {
    async fn open(&self, file: &Attachment) -> Result<Reply, Error> {
        let ask = async || match self.transcribe(file).await {
            Ok(text) => Ok(Ok(as_reply(text.trim()))),
            Err(cause) => {
                let is_lasting = matches!(cause.status(), Some(400 | 413 | 415 | 422));
                let error = Error::failed("it could not be transcribed.").with_source(cause);
                if is_lasting { Ok(Err(error)) } else { Err(error) }
            }
        };
        self.transcript_of(file).get_or_try_init(ask).await?.clone()
    }

    fn transcript_of(&self, file: &Attachment) -> Transcript {
        let hash = self.hasher.hash_one(file.bytes());
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let at = known.iter().position(|(other, _)| *other == hash);
        let transcript = at.and_then(|at| known.remove(at)).unwrap_or_default().1;
        if known.len() >= MAX_REMEMBERED {
            known.pop_front();
        }
        known.push_back((hash, transcript.clone()));
        transcript
    }

    async fn transcribe(&self, file: &Attachment) -> Result<String, EndpointError> {
        let endpoint = &self.endpoint;
        let (client, addresses, mut headers) = endpoint.ready()?;
        headers.remove(CONTENT_TYPE);
        let (extension, mime) = format_of(file);
        let request = || {
            // The person's own name for the file stays out of the headers.
            let sound =
                || Part::bytes(file.bytes().to_vec()).file_name(format!("audio.{extension}"));
            let form =
                Form::new().text("model", endpoint.model.clone()).text("response_format", "json");
            let form = form.part("file", sound().mime_str(mime).unwrap_or_else(|_| sound()));
            client.post(addresses.transcriptions.clone()).headers(headers.clone()).multipart(form)
        };
        let sent = post(request, None, &mut Patience::new(endpoint.timeout)).await;
        let body = sent.map_err(|error| error.without(endpoint.secrets()))?;
        let text = body["text"].as_str().map(str::to_owned);
        text.ok_or_else(|| EndpointError::new("That is not a transcription: it has no `text`."))
    }
}

fn format_of(file: &Attachment) -> (&'static str, &'static str) {
    let extension = file.name().rsplit('.').next().unwrap_or_default().to_lowercase();
    let by_type =
        FORMATS.iter().find(|(_, types)| file.mime().is_some_and(|it| types.contains(&it)));
    let by_name = FORMATS.iter().find(|(extensions, _)| extensions.contains(&&*extension));
    let (extensions, types) = by_type.or(by_name).unwrap_or(&FORMATS[0]);
    (extensions[0], types[0])
}

fn as_reply(text: &str) -> Reply {
    match text.char_indices().nth(MAX_CHARS) {
        _ if text.is_empty() => Reply::default().with_note("No speech was heard in it."),
        Some((end, _)) => Reply::new(&text[..end])
            .with_note(&format!("A machine's transcript, stopped after {MAX_CHARS} characters.")),
        None => Reply::new(text).with_note("A machine's transcript, which may have mistakes."),
    }
}
