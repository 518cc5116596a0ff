//! The words by which a mention is judged: in English, and for negation in a few more languages.

use super::mention::is_unspaced;
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

/// Words in lower case, with spaces between them. `+` joins the two words of a phrase.
pub(super) struct WordList {
    list: &'static str,
    sets: OnceLock<Sets>,
}

struct Sets {
    all: FxHashSet<&'static str>,
    /// The first words of the phrases.
    openers: FxHashSet<&'static str>,
}

impl WordList {
    const fn new(list: &'static str) -> Self {
        Self { list, sets: OnceLock::new() }
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.sets().all.contains(word)
    }

    /// Whether a text in lower case has one, in the singular or the plural.
    pub(super) fn is_in(&self, text: &str) -> bool {
        let has = |word: &str| {
            self.has(word)
                || word.strip_suffix('s').is_some_and(|it| self.has(it.trim_end_matches('\'')))
        };
        let mut previous = None;
        let mut ends_phrase = |word| {
            let first = previous.replace(word).filter(|it| self.sets().openers.contains(it));
            first.is_some_and(|first| has(&[first, word].join("+")))
        };
        let mut unspaced = self.list.split(' ').filter(|word| word.starts_with(is_unspaced));
        words(text).any(|word| has(word) || ends_phrase(word))
            || (!text.is_ascii()
                && text.contains(is_unspaced)
                && unspaced.any(|word| text.contains(word)))
    }

    fn sets(&self) -> &Sets {
        self.sets.get_or_init(|| {
            let all = self.list.split(' ');
            let openers = all.clone().filter_map(|it| Some(it.split_once('+')?.0)).collect();
            Sets { all: all.collect(), openers }
        })
    }
}

/// The words of a text, less those that are commands or paths themselves.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word =
        |c: char| c.is_alphanumeric() || matches!(c, '\'' | '-' | '/' | '!' | '?' | '.');
    let tokens = text.split(move |c| is_unspaced(c) || !is_in_word(c));
    let plain = tokens.filter(|token| token.starts_with(char::is_alphanumeric));
    plain.map(|token| token.trim_end_matches(|c: char| !c.is_alphanumeric()))
}

pub(super) static NEGATIONS: WordList = WordList::new(
    "no not never neither nor none nothing cannot can't don't doesn't didn't isn't aren't wasn't won't \
     wouldn't haven't hasn't dont doesnt isnt lack lacks lacking instead rather unlike \
     nicht kein keine keinen keiner weder statt ningún ninguno ninguna tampoco ni não nenhum nenhuma nem \
     pas aucun aucune n'existe n'ai non nessun niet geen nie нет не ни yok değil tidak không \
     没有 沒有 不存在 不支持 不支援 不是 并无 ありません ございません いません ではなく 存在しない 없",
);

/// After a command, these say that it does not work.
pub(super) static FAILURES: WordList = WordList::new(
    "fail fails failed rejected refused invalid unavailable unsupported unknown nonexistent \
     retired deprecated exceeds nothing",
);

/// These make a command an idea, or the reply's own earlier mistake.
pub(super) static WISHES: WordList = WordList::new(
    "would+be wish hypothetical i+had people+ask someday of+range too+high too+big too+low my+mistake made+up",
);

/// After a negation, these undo it.
pub(super) static REVERSALS: WordList =
    WordList::new("forget hesitate only worry olvides vergiss esqueça oublie забудь");

/// Before a mention, these make it a place.
pub(super) static PLACES: WordList = WordList::new("at in into inside");

pub(super) static ORDERS: WordList = WordList::new("use type run try send enter with via");

/// These start a new clause with no comma.
pub(super) static TURNS: WordList = WordList::new(
    "but so though although however then because since unless except besides \
     pero sino aber sondern mais mas ma но",
);

/// After a command, these start what it is for.
pub(super) static PURPOSES: WordList = WordList::new(
    "to and if when that which who while until instead rather for para si y um und wenn pour et se e чтобы если и",
);

pub(super) static JOINTS: WordList = WordList::new("or and nor a an o y ni oder und ou et e или и");

pub(super) static ARTICLES: WordList =
    WordList::new("a an the your any un una el la ein eine die ton ta um uma");

pub(super) static FUNCTION_WORDS: WordList = WordList::new(
    "to and or for if in on with then first again now here followed will can would should a an the \
     it by at group family feature para y o con um und oder mit pour et ou avec e com que",
);

pub(super) static COMMAND: WordList = WordList::new(
    "command commands subcommand comando commande befehl команда команду командой 命令 指令 コマンド",
);

/// With these a sentence speaks of what the bot will do.
pub(super) static SELF: WordList =
    WordList::new("i'll i+will ask+me tell+me send+me my+command my+text i+have i+also i+support");

pub(super) static UNITS: WordList = WordList::new(
    "sec second min minute hr hour day week wk mo month yr year user person kg lb km mi mile gb",
);

pub(super) static PLACEHOLDERS: WordList = WordList::new(
    "n x number amount value name text message user username member item option level \
     número numero nombre zahl nummer номер число 数字 番号",
);

/// Any reply may speak of the platform, so these count only beside the command.
pub(super) static PLATFORMS: WordList =
    WordList::new("discord's discord+itself discord+has telegram's");

/// Programs that have commands of their own.
pub(super) static PROGRAMS: WordList = WordList::new(
    "built-in builtin built+into in-game game+chat game's \
     other+bot another+bot old+bot your+bot own+bot that+bot irc+client console terminal shell \
     command+prompt powershell cmd repl notebook minecraft wow warcraft roblox fortnite terraria \
     runescape ffxiv twitch slack irc nickserv chanserv botfather mee6 dyno carl-bot midjourney \
     dank+memer github gitlab reddit prow pull+request notion obsidian jira skyrim valorant \
     factorio valheim steam mysql psql postgres gdb ghci their+bot in+game del+juego \
     im+spiel du+jeu do+jogo в+игре ゲーム内 游戏内 游戏里 遊戲內 マイクラ 我的世界 vim emacs jupyter colab ipython sqlite sqlite3 duckduckgo",
);

/// For each prefix, the subjects in which it means something else.
pub(super) static FIELDS: [(&str, WordList); 4] = [
    (
        "/",
        WordList::new(
            "path folder directory mount mounted partition disk filesystem linux unix route endpoint url \
         http api rest+api browser nginx docker k8s kubernetes probe site website regex tone+indicator subreddit pronounce \
         pronounced ruta carpeta directorio pfad ordner verzeichnis chemin dossier каталог \
         каталоге папке путь 路径 路徑 目录 目錄 文件夹 パス ディレクトリ",
        ),
    ),
    (
        "!",
        WordList::new(
            "operator boolean negate negation true false exclamation css js javascript python bash yaml gitignore",
        ),
    ),
    (
        "?",
        WordList::new(
            "operator question+mark query+parameter query+string url endpoint nullable sigil variable regex \
         placeholder sql",
        ),
    ),
    (
        ".",
        WordList::new(
            "file extension format folder directory repo domain tld assembly class selector method property css \
         html js archivo datei fichier arquivo файл файлы архив 文件 ファイル",
        ),
    ),
];

/// Standard folders and the like, which need no context.
pub(super) static NOT_COMMANDS: WordList = WordList::new(
    "/bin /boot /dev /etc /home /lib /mnt /opt /proc /root /sbin /src /srv /sys /tmp /usr /var \
     /srs /gen /hj /lh /jk /pos /shrug /tableflip /unflip !important \
     .bashrc .zshrc .env .git .gitignore .com .org .net .io .exe .dll .zip .rar .pdf .png .jpg .svg \
     .gif .mp3 .mp4 .txt .csv .json .py .rs .js",
);

pub(super) static ASSENTS: WordList = WordList::new("yes yep yeah sure sí sim ja oui да");

/// What says of a command that it does not exist, less the articles and the word "command".
pub(super) const ABSENCES_BEFORE: [&str; 12] = [
    "there is no",
    "there's no",
    "there isn't",
    "i have no",
    "i don't have",
    "i do not have",
    "no such",
    "no such as",
    "no existe",
    "no tengo",
    "gibt keinen",
    "habe keinen",
];
pub(super) const ABSENCES_AFTER: [&str; 7] = [
    "does not exist",
    "doesn't exist",
    "is not",
    "isn't",
    "no existe",
    "gibt es nicht",
    "n'existe pas",
];

/// These may follow, and leave it a denial of the command as a whole.
pub(super) static ABSENCE_TAILS: WordList =
    WordList::new("here yet available sorry unfortunately on in this bot server");

/// These are orders only right before a command.
pub(super) static MORE_ORDERS: WordList =
    WordList::new("say do give escribe usa tape utilise tippe nutze mit введи напиши");

pub(super) static FIRST_PERSON: WordList =
    WordList::new("i'll i+will i+can me my our+chat our+session our+conversation mich moi меня");
