//! Each provider's counts of tokens.

use super::Provider;
use crate::value::usage::Usage;
use serde_json::Value;

impl Provider {
    /// The tokens that the body of a response reports.
    pub fn usage(self, response: &Value) -> Usage {
        let counts = &response[if self == Self::Gemini { "usageMetadata" } else { "usage" }];
        // Some servers write whole numbers with a fraction.
        let count = |place: &&str| counts.pointer(place)?.as_f64().map(|count| count as u64);
        let sum = |places: &[&str]| places.iter().filter_map(count).fold(0, u64::saturating_add);
        let [input, cached, output, reasoning] = self.places_of_counts().map(sum);
        // Some compatible servers leave the reasoning out of the output, but not out of the total.
        let output = output.max(sum(&["/total_tokens"]).saturating_sub(input));
        Usage { input, cached, output, reasoning }
    }

    fn places_of_counts(self) -> [&'static [&'static str]; 4] {
        match self {
            Self::OpenAiChat => [
                &["/prompt_tokens"],
                &["/prompt_tokens_details/cached_tokens"],
                &["/completion_tokens"],
                &["/completion_tokens_details/reasoning_tokens"],
            ],
            Self::OpenAiResponses => [
                &["/input_tokens"],
                &["/input_tokens_details/cached_tokens"],
                &["/output_tokens"],
                &["/output_tokens_details/reasoning_tokens"],
            ],
            Self::Anthropic => [
                &["/input_tokens", "/cache_read_input_tokens", "/cache_creation_input_tokens"],
                &["/cache_read_input_tokens"],
                &["/output_tokens"],
                &["/output_tokens_details/thinking_tokens"],
            ],
            Self::Gemini => [
                &["/promptTokenCount", "/toolUsePromptTokenCount"],
                &["/cachedContentTokenCount"],
                &["/candidatesTokenCount", "/thoughtsTokenCount"],
                &["/thoughtsTokenCount"],
            ],
        }
    }
}
