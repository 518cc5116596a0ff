//! The suite on poise 0.7.

mod suite;

#[test]
fn mistakes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/fail/*.rs");
}
