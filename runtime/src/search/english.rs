//! What the search knows of English.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

/// Function words, their contractions as the tokenizer folds them, and the frame of a request.
pub(super) const STOP_WORDS: &str = "\
    a an the this that these those some any each every all both either neither no another other \
    others such own same much many more most few less least several enough \
    i me my mine myself we us our ours ourselves you your yours yourself yourselves u ur he him \
    his himself she her hers herself it its itself they them their theirs themselves one ones \
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing \
    what which who whom whose when where why how whatever whenever whether \
    am is are was were be been being do does did doing done have has had having \
    can cannot could may might must shall should will would \
    im ive youre youve youd youll weve theyre theyve isnt arent wasnt werent dont doesnt didnt \
    havent hasnt hadnt cant couldnt wont wouldnt shouldnt \
    about above across after against along among around as at before behind below between by down \
    during for from in inside into of off on onto out over per through to toward towards under \
    until up upon via with within without regarding including \
    and or but nor so yet if then than because while although though unless since \
    not also too very just only even still really quite rather again ever never always already \
    here there now else maybe perhaps however \
    hello hi hey please pls plz kindly thanks thank ok okay yes \
    want wants wanted wanna need needs needed like let able possible way ways help know try trying \
    get gets getting got go goes going gonna make makes use uses used using thing things";

pub(super) fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// The commonest verbs of English at large, then its commonest adjectives and nouns that name no
/// subject. One may be rare in a small catalog, and yet say little of what a person is after.
pub(super) const COMMON_WORDS: &str = "\
    say take see come think look give find tell ask work seem feel leave call become put mean keep \
    begin talk turn start show hear play run move live believe hold bring happen write provide sit \
    stand lose pay meet include continue set learn change lead understand watch follow stop create \
    speak read allow add spend grow open walk win offer remember love consider appear buy wait \
    serve die send expect build stay fall cut reach kill remain suggest raise pass sell require \
    report decide pull \
    new good better best high old great big small large different long little important bad real \
    right sure low early late hard major whole full special easy recent certain available likely \
    short single current wrong past next last first common similar simple left general main \
    specific particular various \
    time year people person day man woman life world part place case week system problem question \
    number point area fact month lot kind type side information idea result reason example detail";

pub(super) fn common_stems() -> impl Iterator<Item = &'static str> {
    static STEMS: LazyLock<Vec<Cow<str>>> =
        LazyLock::new(|| COMMON_WORDS.split(' ').map(stem).collect());
    STEMS.iter().map(|stem| &**stem)
}

/// What any program does with its records, in the words that authors choose among. It names no
/// subject: the words for a bot's own subjects are for its author to give, as keywords.
pub(super) const OPERATIONS: &[&str] = &[
    "create add new",
    "delete remove erase clear cancel discard",
    "show list view display see",
    "change edit modify update set",
    "find search lookup",
    "start begin launch",
    "stop end halt quit finish close",
    "save store",
    "enable activate",
    "disable deactivate",
];

/// For each operation, the stems of the verbs that name it.
pub(super) fn operations() -> impl Iterator<Item = Vec<Cow<'static, str>>> {
    OPERATIONS.iter().map(|verbs| verbs.split(' ').map(stem).collect())
}

/// Each word with the forms that no rule of endings gives. Those that are also other words, such
/// as "left" and "saw", are left out.
pub(super) const IRREGULAR: &str = "\
    begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,\
    choose chose chosen,draw drew drawn,drive drove driven,eat ate eaten,feed fed,fight fought,\
    find found,fly flew flown,forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,\
    give gave given,grow grew grown,hear heard,hide hid hidden,hold held,keep kept,lend lent,\
    lose lost,meet met,pay paid,run ran,say said,see seen,sell sold,send sent,show shown,\
    sing sang sung,sleep slept,speak spoke spoken,spend spent,steal stole stolen,take took taken,\
    teach taught,tell told,throw threw thrown,wake woke woken,wear wore worn,win won,\
    withdraw withdrew withdrawn,write wrote written,\
    child children,foot feet,index indices,knife knives,man men,mouse mice,\
    shelf shelves,thief thieves,tooth teeth,wolf wolves,woman women";

/// What people send to any bot goes by several names, which count as forms of one word.
pub(super) const MEDIA: &str =
    "image picture pictures pic pics photo photos photograph photographs";

/// What "reminder", "reminders" and "reminding" have in common, or "sell" and "sold".
pub(super) fn stem(word: &str) -> Cow<'_, str> {
    static PLAIN: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let words = IRREGULAR.split(',').chain([MEDIA]).filter_map(|forms| forms.split_once(' '));
        words.flat_map(|(plain, forms)| forms.split(' ').map(move |form| (form, plain))).collect()
    });
    if word.is_ascii() {
        Stemmer::create(Algorithm::English).stem(PLAIN.get(word).unwrap_or(&word))
    } else {
        Cow::Borrowed(word)
    }
}
