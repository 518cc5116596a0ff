//! Runs the Rust code of the README and the manual as doctests. `.ci/install` follows the
//! tutorial, whose later files need each other, and `.ci/full platforms` the platforms' pages.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}

macro_rules! pages {
    ($($page:ident)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*

        #[test]
        fn every_page_is_listed_here_in_rustdoc_and_in_the_readme() {
            for file in std::fs::read_dir("../../docs").unwrap() {
                let name = file.unwrap().file_name().into_string().unwrap();
                assert!([$(concat!(stringify!($page), ".md")),*].contains(&&*name), "{name}");
                let mut in_rustdoc = include_str!("../../../runtime/src/manual.rs").split(['(', ' ', ')']);
                assert!(in_rustdoc.any(|page| format!("{page}.md") == name), "{name}");
                assert!(include_str!("../../../README.md").contains(&format!("(docs/{name})")), "{name}");
            }
        }
    };
}

pages!(access attachments benchmarks cli conversations deeds discord exam extending guards guide handlers languages live mcp poise replies serenity settings skills slack teloxide testing turns tutorial twilight web workspace);
