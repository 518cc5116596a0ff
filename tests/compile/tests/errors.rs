//! The compile errors, word for word. `TRYBUILD=overwrite` rewrites the `.stderr` files.

#[test]
fn mistakes_that_the_macros_see() {
    trybuild::TestCases::new().compile_fail("tests/fail/*.rs");
}

#[test]
#[ignore = "quotes rustc, whose wording changes between versions"]
fn mistakes_that_the_compiler_sees() {
    trybuild::TestCases::new().compile_fail("tests/fail-rustc/*.rs");
}
