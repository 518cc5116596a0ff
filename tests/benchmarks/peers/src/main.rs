//! Measures selfknow beside poise, rmcp and rig; `docs/benchmarks.md` has the method.
//! Arguments pick parts: `compile`, `edit`, `cold`, `start`, `calls`, `turns`, `scale`. With none, all run.
//! Each round of a part visits every framework, so that a slow spell of the machine favours none.
//! `lint` measures nothing, and runs clippy on the programs that need generated handlers.

mod cargo;
mod server;
mod source;

use cargo::{cargo, compile, recompile, root, run, write};
use source::Style;
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

const HANDLERS: usize = 200;
/// Those of a turn.
const TOOLS: usize = 50;
const STYLES: [Style; 8] = [
    Style::Plain,
    Style::Commands,
    Style::Tools,
    Style::WithState,
    Style::Varied,
    Style::Poise,
    Style::Rmcp,
    Style::Rig,
];
const DEBUG: [&str; 2] = ["check --features poise", "build --features poise"];

fn main() {
    let parts: [(&str, fn()); 7] = [
        ("compile", compile_time),
        ("edit", edits),
        ("cold", cold_builds),
        ("start", start_up),
        ("calls", calls),
        ("turns", turns),
        ("scale", scale),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if wanted == ["lint"] {
        return lint();
    }
    if let Some(unknown) = wanted.iter().find(|word| parts.iter().all(|(name, _)| name != word)) {
        panic!("there is no part `{unknown}`; the parts are {:?}", parts.map(|(name, _)| name));
    }
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}");
            part();
        }
    }
}

fn least(rounds: usize, measure: impl Fn() -> f64) -> f64 {
    (0..rounds).map(|_| measure()).fold(f64::MAX, f64::min)
}

fn compile_time() {
    let cases = |style| DEBUG.map(|verb| [1, HANDLERS].map(|n| compile(verb, style, n)));
    let rounds: Vec<_> = (0..5).map(|_| STYLES.map(cases)).collect();
    for (at, style) in STYLES.into_iter().enumerate() {
        let [check, build] = [0, 1].map(|verb| {
            let times = |size: usize| rounds.iter().map(move |round| round[at][verb][size]);
            let [one, all] = [0, 1].map(|size| times(size).fold(f64::MAX, f64::min));
            (all - one) * 1e3 / (HANDLERS - 1) as f64
        });
        println!("{}: check {check:.2} ms, build {build:.2} ms a handler", style.label());
    }
}

fn edits() {
    for style in
        [Style::Plain, Style::Tools, Style::WithState, Style::Poise, Style::Rmcp, Style::Rig]
    {
        let [check, build] = ["check", "dev"].map(|it| least(2, || recompile(it, style, HANDLERS)));
        println!("{}: check {check:.2} s, build {build:.2} s", style.label());
    }
}

fn cold_builds() {
    let selfknow = format!("{{ path = {:?} }}", root().join("../../../runtime"));
    let folders = [("selfknow", &*selfknow), ("rmcp", "'=3.16.0'")].map(|(name, source)| {
        let manifest = format!(
            "[package]\nname = 'cold'\nedition = '2024'\n[workspace]\n[dependencies]\n{name} = {source}"
        );
        write(&format!("{name}/src/lib.rs"), "");
        (name, write(&format!("{name}/Cargo.toml"), &manifest).with_file_name(""))
    });
    let build = |(_, folder): &(_, PathBuf)| {
        run(cargo("clean").current_dir(folder));
        run(cargo("build").current_dir(folder)).1
    };
    let rounds = [(); 3].map(|()| folders.each_ref().map(build));
    for (at, (name, folder)) in folders.iter().enumerate() {
        let tree = run(cargo("tree --edges no-dev --prefix none").current_dir(folder)).0;
        let crates = tree.replace(" (*)", "").lines().skip(1).collect::<HashSet<_>>().len();
        let seconds = rounds.iter().map(|round| round[at]).fold(f64::MAX, f64::min);
        println!("{name}: {crates} crates, {seconds:.1} s");
    }
}

/// For each: the median time in microseconds to register and list, the peak heap, and the binary's
/// size in bytes.
fn first<const N: usize>(programs: [(Style, usize); N]) -> [[f64; 3]; N] {
    let binaries = programs.map(|(style, handlers)| {
        let mut build = cargo("rustc --release -p subjects --bin first -- -Cstrip=symbols");
        run(build.env("SUBJECT", write("subject.rs", &style.source(handlers))));
        let copy = root().join(format!("target/release/first-{style:?}-{handlers}"));
        std::fs::copy(root().join("target/release/first"), &copy).unwrap();
        copy
    });
    let sample = |binary| -> Vec<f64> {
        run(&mut Command::new(binary)).0.split_whitespace().map(|n| n.parse().unwrap()).collect()
    };
    let mut rounds: Vec<_> = (0..101).map(|_| binaries.each_ref().map(sample)).collect();
    std::array::from_fn(|at| {
        rounds.sort_by(|a, b| a[at][0].total_cmp(&b[at][0]));
        let median = &rounds[rounds.len() / 2][at];
        [median[0], median[1], binaries[at].metadata().unwrap().len() as f64]
    })
}

fn start_up() {
    let styles = [Style::Tools, Style::Rmcp, Style::Rig];
    let [small, large] = [1, HANDLERS].map(|handlers| first(styles.map(|it| (it, handlers))));
    for ((style, [.., one]), [time, heap, all]) in styles.into_iter().zip(small).zip(large) {
        println!(
            "{}: {time:.0} µs and {:.0} KiB of heap to register and list; {:.1} KiB of binary a handler",
            style.label(),
            heap / 1024.0,
            (all - one) / 1024.0 / (HANDLERS - 1) as f64,
        );
    }
}

/// The handlers of each contender in the `calls` program.
fn contenders(handlers: usize) -> PathBuf {
    let sources = [Style::ByHand, Style::Tools, Style::Rmcp, Style::Rig].map(|style| {
        format!("mod {} {{ {} }}\n", format!("{style:?}").to_lowercase(), style.source(handlers))
    });
    write("calls.rs", &sources.concat())
}

fn calls() {
    let subject = contenders(HANDLERS);
    print!("{}", run(cargo("run --release -p subjects --bin calls").env("SUBJECT", subject)).0);
}

/// The handlers of the `turns` program.
fn agents(handlers: usize) -> PathBuf {
    let [tools, rig] = [Style::Tools, Style::Rig].map(|style| style.source(handlers));
    let each = String::from_iter((0..handlers).map(|n| format!(".tool(Search{n})")));
    let agent = format!(
        "pub fn agent(builder: rig::agent::AgentBuilder) -> rig::agent::Agent {{ builder{each}.build() }}"
    );
    write(
        "turns.rs",
        &format!("mod tools {{ {tools} }} #[allow(dead_code)] mod rig {{ {rig} {agent} }}"),
    )
}

fn turns() {
    run(cargo("build --release -p subjects --bin turns").env("SUBJECT", agents(TOOLS)));
    let measure = |who: &str, at_once: usize| -> Vec<f64> {
        let mut program = Command::new(root().join("target/release/turns"));
        program.args([who, &server::start(at_once), "1000", &at_once.to_string()]);
        run(&mut program).0.split_whitespace().map(|n| n.parse().unwrap()).collect()
    };
    let all = ["Turn", "Chat", "rig"];
    let rounds = [(); 3].map(|()| all.map(|who| [measure(who, 1)[0], measure(who, 1000)[1]]));
    for (at, who) in all.into_iter().enumerate() {
        let best = |what: usize| rounds.iter().map(|it| it[at][what]).fold(f64::MAX, f64::min);
        let (time, memory) = (best(0) / 1e3, best(1) / 1024.0);
        println!("{who}: {time:.2} ms of CPU a turn; {memory:.0} MiB for 1,000 at once");
    }
}

fn scale() {
    let sizes = [HANDLERS, HANDLERS * 10];
    let report = |what: &str, [small, large]: [f64; 2]| {
        println!("{what}: {small:.2} at 200, {large:.2} at 2,000, {:.1} times", large / small);
    };
    for verb in DEBUG {
        report(
            &format!("{}, s", &verb[..5]),
            sizes.map(|n| least(2, || compile(verb, Style::Tools, n))),
        );
    }
    let started = first(sizes.map(|n| (Style::Tools, n)));
    report("start-up, ms", started.map(|[time, ..]| time / 1e3));
    report("heap, MiB", started.map(|[_, heap, _]| heap / 1048576.0));
}

fn lint() {
    let first = write("subject.rs", &Style::Tools.source(2));
    for (program, subject) in [("first", first), ("calls", contenders(2)), ("turns", agents(2))] {
        let arguments = format!("clippy -p subjects --bin {program} -- -D warnings");
        // Nothing is measured, so it may share the caller's builds.
        let shared = std::env::var_os("CARGO_TARGET_DIR").map(|it| ("CARGO_TARGET_DIR", it));
        run(cargo(&arguments).envs(shared).env("SUBJECT", subject));
    }
}
