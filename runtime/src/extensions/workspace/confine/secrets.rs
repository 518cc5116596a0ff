//! The files that the bot may not read, even in a permitted place.

use crate::extensions::workspace::names::Names;
use crate::extensions::workspace::text::has_extension;
use std::path::Path;
use std::sync::LazyLock;

static USUAL: LazyLock<Names> = LazyLock::new(|| {
    Names::listed(
        ".env.* .envrc .dev.vars *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate \
         *.tfvars id_{rsa,dsa,ecdsa,ed25519} .ssh .aws .gnupg .kube .docker/config.json \
         {.,_}netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .cargo/credentials \
         {credentials,secrets}.{json,toml,yaml,yml} .git/**/config .git/**/config.worktree .git/**/FETCH_HEAD",
    )
});

static SAMPLES: LazyLock<Names> = LazyLock::new(|| {
    Names::listed(".env*[-_.]{example,sample,template,dist} {example,sample,template}.env")
});

#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets {
    pub(crate) more: Vec<Names>,
    pub(crate) readable: Vec<Names>,
}

impl Secrets {
    /// An editor's copy of a secret is one too.
    pub(super) fn has(&self, path: &Path) -> bool {
        let is_copy = has_extension(path, &["bak", "backup", "old", "orig", "save", "swp"]);
        let name = if is_copy { path.file_stem() } else { path.file_name() };
        let original =
            name.map(|it| path.with_file_name(it.to_string_lossy().trim_end_matches('~')));
        let original = original.as_deref().unwrap_or(path);
        // A folder of this name is Python's virtual environment.
        let is_env = original.file_name().is_some_and(|name| ENV.has(Path::new(name)));
        let is_usual = (is_env || USUAL.has(original)) && !SAMPLES.has(original);
        let is_among =
            |all: &[Names]| all.iter().any(|names| names.has(path) || names.has(original));
        (is_usual || is_among(&self.more)) && !is_among(&self.readable)
    }
}

static ENV: LazyLock<Names> = LazyLock::new(|| Names::listed("*.env .env[-_]*"));

#[test]
fn secrets_are_known_by_name_and_their_samples_are_not() {
    let is_secret = |path: &str| Secrets::default().has(Path::new(path));
    let secret = ".env a/.ENV.local prod.env .env. server.pem .git/config .git/modules/a/config /x/.ssh/known \
                  .ssh id_rsa _netrc a/secrets.yml .env~ .env-local .env_prod server.pem.bak a.tfstate.backup";
    let open = ".env-example a.pas.bak .env.example .env.local.sample example.env .env/lib/a.py id_rsa.pub .git/HEAD config keys.rs env.rs";
    assert_eq!(Vec::from_iter(secret.split_whitespace().filter(|it| !is_secret(it))), [""; 0]);
    assert_eq!(Vec::from_iter(open.split_whitespace().filter(|it| is_secret(it))), [""; 0]);
}
