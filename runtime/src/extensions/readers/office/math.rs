//! An equation, written on one line.

use super::marks::{around, struck};
use super::xml::Element;

/// `read` gives the text of an element's children. `None` if the element is no structure of an equation.
pub(super) fn written(
    element: &Element,
    read: &mut dyn FnMut(&Element) -> String,
) -> Option<String> {
    let properties = element.children.iter().find(|it| it.name.ends_with("Pr"));
    // A sign is repeated between the parts, so it is one character, as the format says.
    let option = |name, usual| properties.and_then(|it| it.value(&[name])).unwrap_or(usual);
    let sign = |name, usual| option(name, usual).chars().take(1).collect::<String>();
    let mut parts =
        |name: &str, between: &str| Vec::from_iter(element.all(name).map(&mut *read)).join(between);
    Some(match element.name.as_str() {
        "sup" => around("^(", &read(element), ")"),
        "sub" => around("_(", &read(element), ")"),
        "sSup" | "sSub" | "sSubSup" => {
            let base = parts("e", "");
            let base = if base.contains(['/', '+', '-', '−', ' ']) { whole(&base) } else { base };
            base + &around("_(", &parts("sub", ""), ")") + &around("^(", &parts("sup", ""), ")")
        }
        "limLow" => parts("e", "") + &around("_(", &parts("lim", ""), ")"),
        "limUpp" => parts("e", "") + &around("^(", &parts("lim", ""), ")"),
        "f" if option("type", "") == "noBar" => {
            format!("{} choose {}", whole(&parts("num", "")), whole(&parts("den", "")))
        }
        "f" => format!("({})/({})", parts("num", ""), parts("den", "")),
        "d" => sign("begChr", "(") + &parts("e", &sign("sepChr", "|")) + &sign("endChr", ")"),
        "rad" => format!("{}√({})", around("root ", &parts("deg", ""), " of "), parts("e", "")),
        "nary" => sign("chr", "∫") + &read(element),
        "func" => format!("{} {}", parts("fName", ""), whole(&parts("e", ""))),
        "bar" => format!("bar({})", parts("e", "")),
        "acc" => match &*sign("chr", "\u{302}") {
            "\u{302}" => format!("hat({})", parts("e", "")),
            "\u{304}" | "\u{305}" => format!("bar({})", parts("e", "")),
            "\u{20d7}" | "\u{20d1}" => format!("vec({})", parts("e", "")),
            accent => whole(&parts("e", "")) + accent,
        },
        "groupChr" => format!("{}({})", sign("chr", "⏟"), parts("e", "")),
        "m" if element.at(&["mr"]).is_some() => {
            let rows = element
                .all("mr")
                .map(|row| Vec::from_iter(row.all("e").map(&mut *read)).join(", "));
            format!("[{}]", Vec::from_iter(rows.map(|row| format!("[{row}]"))).join(", "))
        }
        "eqArr" => parts("e", "; ").replace('&', ""),
        "oMathPara" => parts("oMath", "\n"),
        "phant" if properties.and_then(|it| it.switch("show")) == Some(false) => String::new(),
        "borderBox" if properties.is_some_and(is_crossed) => struck(&parts("e", "")),
        _ => return None,
    })
}

fn is_crossed(properties: &Element) -> bool {
    ["strikeH", "strikeV", "strikeBLTR", "strikeTLBR"]
        .iter()
        .any(|it| properties.switch(it) == Some(true))
}

/// In brackets, unless it is one term.
fn whole(text: &str) -> String {
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let step = |depth: usize, it| {
        depth.checked_add_signed(isize::from(it == '(') - isize::from(it == ')'))
    };
    let is_one = text.chars().all(char::is_alphanumeric)
        || inside.is_some_and(|it| it.chars().try_fold(0, step).is_some());
    if is_one { text.to_owned() } else { format!("({text})") }
}
