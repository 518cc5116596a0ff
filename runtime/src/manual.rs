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

pages!(tutorial handlers access guards replies guide answers settings languages attachments testing exam conversations deeds streaming turns models mcp poise serenity twilight teloxide slack skills workspace extending web benchmarks);
