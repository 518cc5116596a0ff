//! All that a macro knows of an item as literals, in one string. rustc checks a string at no cost,
//! where a table of the same facts would take longer than the handler's own code.
//!
//! Each field is its letter, the length of its text in bytes, a colon and the text: `n4:play`.

macro_rules! fields {
    ($($(#[$doc:meta])* $name:ident = $letter:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(u8)]
        pub enum Field {
            $($(#[$doc])* $name = $letter,)*
        }

        impl Field {
            fn of(letter: u8) -> Option<Self> {
                match letter {
                    $($letter => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Name = b'n',
    File = b'f',
    Line = b'l',
    /// Of the parameter before it or, if there is none, of the item.
    Docs = b'd',
    Async = b'a',
    /// The handler takes an `Option<&T>`, which is not among its needs.
    Asks = b'?',
    Attachment = b'o',
    /// The name for models of a command that is also a tool.
    AlsoTool = b't',
    /// A parameter's name. The fields from here to the next are that parameter's.
    Param = b'p',
    DefaultJson = b'j',
    DefaultText = b'=',
    Min = b'>',
    Max = b'<',
    MinLength = b'[',
    MaxLength = b']',
    TextChoice = b'c',
    NumberChoice = b'#',
    /// Of the choice before it.
    Label = b'~',
    Flatten = b'*',
    Rest = b'r',
}

/// Adds a field.
pub fn put(packed: &mut String, field: Field, text: &str) {
    packed.push(char::from(field as u8));
    packed.push_str(&text.len().to_string());
    packed.push(':');
    packed.push_str(text);
}

/// The fields, in the order in which they were put.
pub fn read(mut packed: &str) -> impl Iterator<Item = (Field, &str)> + Clone {
    std::iter::from_fn(move || {
        let field = Field::of(*packed.as_bytes().first()?)?;
        let colon = packed.bytes().position(|byte| byte == b':')?;
        let (length, text) = (packed.get(1..colon)?.parse().ok()?, packed.get(colon + 1..)?);
        let (text, rest) = text.split_at_checked(length)?;
        packed = rest;
        Some((field, text))
    })
}

#[test]
fn any_text_comes_back_as_it_was_put() {
    let fields = [(Field::Name, "播放"), (Field::Async, ""), (Field::Docs, "p1:x\0\n12:")];
    let mut packed = String::new();
    fields.iter().for_each(|(field, text)| put(&mut packed, *field, text));
    assert_eq!(read(&packed).collect::<Vec<_>>(), fields);
}
