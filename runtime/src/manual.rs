//! The manual. Start with the [`tutorial`].

// A page links to another by a label, which it defines as a file. The first definition wins.
macro_rules! pages {
    ($($page:ident)*) => {
        pages!(@each [$($page)*] $($page)*);
    };
    (@each $all:tt $($page:ident)*) => {
        $(pages!(@one $all $page);)*
    };
    (@one [$($label:ident)*] $page:ident) => {
        #[doc = concat!($("[", stringify!($label), "]: crate::manual::", stringify!($label), "\n",)* "\n",
            include_str!(concat!("../docs/", stringify!($page), ".md")))]
        pub mod $page {}
    };
}

pages!(tutorial handlers replies access guards guide conversations deeds attachments settings languages discord serenity poise twilight slack teloxide mcp testing cli exam live web skills workspace turns extending benchmarks);
