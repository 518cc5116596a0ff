//! The ways in which a list counts, by Word's names for them.

const ONES: &str = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve";
const FIRSTS: &str =
    "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth";

/// A way that we do not know is named, since the text may refer to the item by its mark.
pub(super) fn written(count: u32, format: &str) -> String {
    known(count, format).unwrap_or_else(|| format!("[{count}, written as {format}]"))
}

fn known(count: u32, format: &str) -> Option<String> {
    let index = count.checked_sub(1).map(|it| it as usize);
    let nth = |signs: &str| signs.chars().nth(index?).map(String::from);
    let digits = |signs: &str| {
        count.to_string().chars().map(|it| signs.chars().nth(it.to_digit(10)? as usize)).collect()
    };
    // After the last letter, Word counts AA, BB and so on.
    let doubling = |signs: &str| {
        let (index, length) = (index.filter(|it| *it < 260)?, signs.chars().count());
        Some(signs.chars().nth(index % length)?.to_string().repeat(index / length + 1))
    };
    match format {
        "none" | "bullet" => Some(String::new()),
        "" | "decimal" | "decimalHalfWidth" => Some(count.to_string()),
        "decimalZero" => Some(format!("{count:02}")),
        padded if padded.starts_with("00") => {
            Some(format!("{count:0width$}", width = padded.find(',')?))
        }
        "numberInDash" => Some(format!("- {count} -")),
        "ordinal" => Some(ordinal(count)),
        "cardinalText" => ONES.split(' ').nth(index?).map(Into::into),
        "ordinalText" => FIRSTS.split(' ').nth(index?).map(Into::into),
        "lowerLetter" => doubling("abcdefghijklmnopqrstuvwxyz"),
        "russianLower" => doubling("абвгдежзиклмнопрстуфхцчшщыэюя"),
        "chicago" => doubling("*†‡§"),
        "upperRoman" => roman(count),
        "upperLetter" => Some(known(count, "lowerLetter")?.to_uppercase()),
        "russianUpper" => Some(known(count, "russianLower")?.to_uppercase()),
        "lowerRoman" => Some(roman(count)?.to_lowercase()),
        "decimalFullWidth" | "decimalFullWidth2" => digits("０１２３４５６７８９"),
        "ideographDigital" | "japaneseDigitalTenThousand" | "taiwaneseDigital" => {
            digits("〇一二三四五六七八九")
        }
        "thaiNumbers" => digits("๐๑๒๓๔๕๖๗๘๙"),
        "hindiNumbers" => digits("०१२३४५६७८९"),
        "chineseCounting"
        | "chineseCountingThousand"
        | "japaneseCounting"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand" => in_tens(count, "一二三四五六七八九十"),
        "koreanCounting" => in_tens(count, "일이삼사오육칠팔구십"),
        "chineseLegalSimplified" => nth("壹贰叁肆伍陆柒捌玖"),
        "ideographLegalTraditional" => nth("壹貳參肆伍陸柒捌玖"),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
        "ideographZodiac" => nth("子丑寅卯辰巳午未申酉戌亥"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
        "decimalEnclosedParen" => Some(format!("({count})")),
        "decimalEnclosedFullstop" => Some(format!("{count}.")),
        "aiueo" | "aiueoFullWidth" => nth("アイウエオカキクケコサシスセソタチツテトナニヌネノ"),
        "iroha" | "irohaFullWidth" => nth("イロハニホヘトチリヌルヲワカヨタレソツネナラム"),
        "ganada" => nth("가나다라마바사아자차카타파하"),
        "chosung" => nth("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
        "hebrew1" => nth("אבגדהוזחטי"),
        "hebrew2" => nth("אבגדהוזחטיכלמנסעפצקרשת"),
        "arabicAlpha" => nth("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
        "arabicAbjad" => nth("أبجدهوزحطيكلمن"),
        "thaiLetters" => nth("กขคงจฉชซฌญ"),
        greek if greek.starts_with("α,") => nth("αβγδε"),
        _ => None,
    }
}

fn ordinal(count: u32) -> String {
    let ending = match (count % 100, count % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
    };
    format!("{count}{ending}")
}

/// Up to 99, with signs for one to ten.
fn in_tens(count: u32, signs: &str) -> Option<String> {
    let (tens, ones) = (count / 10, count % 10);
    let parts = [(tens > 1, tens), (tens > 0, 10), (ones > 0, ones)]
        .into_iter()
        .filter(|(is_written, _)| *is_written);
    (1..100)
        .contains(&count)
        .then(|| parts.filter_map(|(_, worth)| signs.chars().nth(worth as usize - 1)).collect())
}

fn roman(count: u32) -> Option<String> {
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let (mut numeral, mut left) = (String::new(), Some(count).filter(|it| (1..4000).contains(it))?);
    for (worth, sign) in worths.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        numeral += &sign.repeat((left / worth) as usize);
        left %= worth;
    }
    Some(numeral)
}

#[test]
fn a_count_is_written_in_its_way_or_the_way_is_named() {
    for (count, format, expected) in [
        (28, "upperLetter", "BB"),
        (14, "lowerRoman", "xiv"),
        (10, "japaneseCounting", "十"),
        (21, "chineseCounting", "二十一"),
        (20, "ideographDigital", "二〇"),
        (112, "ordinal", "112th"),
        (7, "001, 002, 003, ...", "007"),
        (3, "bahtText", "[3, written as bahtText]"),
    ] {
        assert_eq!(written(count, format), expected);
    }
}
