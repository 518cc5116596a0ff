//! A program's output, in bounded memory.

use std::collections::VecDeque;

/// A compiler's first error is at the start, and a test run's verdict at the end.
const KEPT_AT_EACH_END: usize = 12_000;

#[derive(Default)]
pub(super) struct Output {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    left_out: u64,
}

impl Output {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_AT_EACH_END - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT_AT_EACH_END);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
    }

    pub(super) fn into_text(self) -> String {
        let Self { head: mut bytes, tail, left_out } = self;
        if left_out > 0 {
            bytes.extend(format!("\n[{left_out} bytes of output are left out here.]\n").bytes());
        }
        bytes.extend(tail);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
