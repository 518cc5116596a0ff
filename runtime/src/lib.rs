//! Bots that describe themselves from their code.
