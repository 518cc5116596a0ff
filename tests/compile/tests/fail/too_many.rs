/// Take a vote.
#[selfknow::command]
fn poll(
    #[doc = "An answer."] _a1: String,
    #[doc = "An answer."] _a2: String,
    #[doc = "An answer."] _a3: String,
    #[doc = "An answer."] _a4: String,
    #[doc = "An answer."] _a5: String,
    #[doc = "An answer."] _a6: String,
    #[doc = "An answer."] _a7: String,
    #[doc = "An answer."] _a8: String,
    #[doc = "An answer."] _a9: String,
    #[doc = "An answer."] _a10: String,
    #[doc = "An answer."] _a11: String,
    #[doc = "An answer."] _a12: String,
    #[doc = "An answer."] _a13: String,
    #[doc = "An answer."] _a14: String,
    #[doc = "An answer."] _a15: String,
    #[doc = "An answer."] _a16: String,
    #[doc = "An answer."] _a17: String,
    #[doc = "An answer."] _a18: String,
    #[doc = "An answer."] _a19: String,
    #[doc = "An answer."] _a20: String,
    #[doc = "An answer."] _a21: String,
    #[doc = "An answer."] _a22: String,
    #[doc = "An answer."] _a23: String,
    #[doc = "An answer."] _a24: String,
    #[doc = "An answer."] _a25: String,
    #[doc = "An answer."] _a26: String,
) {
}

/// Pick a day.
#[selfknow::command]
fn pick(
    /// Which one.
    #[choices(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26)]
    _day: u8,
) {
}

#[derive(selfknow::Choice)]
enum Letter { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z }

fn main() {}
