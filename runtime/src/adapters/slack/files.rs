//! Files in and out.

use super::api::Api;
use super::text;
use reqwest::header::CONTENT_TYPE;
use selfknow::{Attachment, Error};
use serde_json::json;

impl Api {
    pub(super) async fn download(
        &self,
        file: &Attachment,
        max_bytes: u64,
    ) -> Result<Vec<u8>, Error> {
        // Whoever shares a file from another service gives its address, which could be a method's.
        let url = Some(self.own(file.url().unwrap_or_default())?)
            .filter(|it| it.path().starts_with("/files"));
        let request =
            self.signed(url.ok_or(Error::refused("That is no file's address."))?.as_str())?;
        let mut response =
            request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let is_page = content_type.is_some_and(|it| it.starts_with("text/html"));
        let (is_redirect, mut bytes) = (response.status().is_redirection(), Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > max_bytes {
                return Err(Error::refused("It is larger than Slack said."));
            }
        }
        if is_redirect || (is_page && bytes.len() as u64 != file.size()) {
            return Err(Error::invalid(
                "Slack sent its sign-in page in place of the file. The bot token needs the scope `files:read`.",
            ));
        }
        Ok(bytes)
    }

    pub(super) async fn upload(
        &self,
        file: &Attachment,
        channel: &str,
        thread: Option<&str>,
    ) -> Result<(), Error> {
        let query = [("filename", file.name()), ("length", &file.bytes().len().to_string())];
        let slot = self.get("files.getUploadURLExternal", &query).await?;
        let request =
            self.http.post(self.own(text(&slot["upload_url"]))?).body(file.bytes().to_vec());
        request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
        let mut share = json!({ "files": [{ "id": slot["file_id"], "title": file.name() }], "channel_id": channel });
        if let Some(thread) = thread {
            share["thread_ts"] = thread.into();
        }
        self.post("files.completeUploadExternal", &share).await.map(drop)
    }
}

/// The address of an upload is a secret.
fn failed(cause: reqwest::Error) -> Error {
    Error::failed(cause.without_url())
}
