//! Times `Skills::load` on generated skills, or on the folder that is given.
//!
//! `cargo bench -p selfknow --features skills --bench skills [-- FOLDER]`
//!
//! A folder that does not exist yet is filled and kept, so that another loader can be timed on it.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, io};

use selfknow::skills::{Skills, Source};

const SKILLS: usize = 2_700;
const RUNS: usize = 11;

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let given = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let root = given.map_or_else(|| scratch.path().join("skills"), PathBuf::from);
    if !root.exists() {
        generate(&root)?;
    }
    let skills = Skills::new().with_folder(Source::Team, &root);
    let count = skills.load().iter().len();
    let time = |_| {
        let start = Instant::now();
        let _library = skills.load();
        start.elapsed().as_secs_f64() * 1e6 / count as f64
    };
    let mut times: Vec<_> = (0..RUNS).map(time).collect();
    times.sort_by(f64::total_cmp);
    println!("{count} skills: best {:.1} µs a skill, median {:.1} µs", times[0], times[RUNS / 2]);
    Ok(())
}

/// Skills of about 7 KB with a 250-character description; every third has three references.
fn generate(root: &Path) -> io::Result<()> {
    let description =
        "Holds the brewing times and water temperatures for one shelf of teas. ".repeat(3);
    let body =
        "Warm the pot, weigh the leaves, pour, and start the timer straight away.\n".repeat(90);
    for number in 0..SKILLS {
        let folder = root.join(format!("shelf-{number}"));
        fs::create_dir_all(&folder)?;
        let text = format!(
            "---\nname: shelf-{number}\ndescription: \"{description}Use when a guest asks how long to steep.\"\n\
             license: MIT\n---\n\n{body}"
        );
        fs::write(folder.join("SKILL.md"), text)?;
        if number % 3 == 0 {
            fs::create_dir(folder.join("references"))?;
            for tea in ["black", "green", "white"] {
                fs::write(folder.join(format!("references/{tea}.md")), &body)?;
            }
        }
    }
    Ok(())
}
