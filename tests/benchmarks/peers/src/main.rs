//! Measures selfknow beside poise, rmcp and rig; `docs/benchmarks.md` has the method.
//! Arguments pick parts: `compile`, `edit`, `cold`, `start`, `calls`, `scale`. With none, all run.
//! `lint` measures nothing, and runs clippy on the programs that need generated handlers.

mod cargo;
mod source;

use cargo::{cargo, compile, recompile, root, run, write};
use source::Style;
use std::path::PathBuf;
use std::process::Command;

const HANDLERS: usize = 200;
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
    let parts: [(&str, fn()); 6] = [
        ("compile", compile_time),
        ("edit", edits),
        ("cold", cold_builds),
        ("start", start_up),
        ("calls", calls),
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
    // Each round visits every framework, so that a slow spell of the machine favours none.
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
    for (name, source) in [("selfknow", &*selfknow), ("rmcp", "'=3.16.0'")] {
        let manifest = format!(
            "[package]\nname = 'cold'\nedition = '2024'\n[workspace]\n[dependencies]\n{name} = {source}"
        );
        write(&format!("{name}/src/lib.rs"), "");
        let folder = write(&format!("{name}/Cargo.toml"), &manifest).with_file_name("");
        let run = |arguments| run(cargo(arguments).current_dir(&folder));
        let tree = run("tree --edges no-dev --prefix none").0.replace(" (*)", "");
        let crates = tree.lines().skip(1).collect::<std::collections::HashSet<_>>().len();
        let seconds = least(2, || {
            run("clean");
            run("build").1
        });
        println!("{name}: {crates} crates, {seconds:.1} s");
    }
}

/// The median time in microseconds to register and list, the peak heap and the binary's size in bytes.
fn first(style: Style, handlers: usize) -> [f64; 3] {
    compile("build --release", style, handlers);
    let binary = root().join("target/release/first");
    let sample = |_| -> Vec<f64> {
        run(&mut Command::new(&binary)).0.split_whitespace().map(|n| n.parse().unwrap()).collect()
    };
    let mut samples: Vec<_> = (0..31).map(sample).collect();
    samples.sort_by(|a, b| a[0].total_cmp(&b[0]));
    [samples[15][0], samples[15][1], binary.metadata().unwrap().len() as f64]
}

fn start_up() {
    for style in [Style::Tools, Style::Rmcp, Style::Rig] {
        let ([.., one], [time, heap, all]) = (first(style, 1), first(style, HANDLERS));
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
    let started = sizes.map(|n| first(Style::Tools, n));
    report("start-up, ms", started.map(|[time, ..]| time / 1e3));
    report("heap, MiB", started.map(|[_, heap, _]| heap / 1048576.0));
}

fn lint() {
    let first = write("subject.rs", &Style::Tools.source(2));
    for (program, subject) in [("first", first), ("calls", contenders(2))] {
        let arguments = format!("clippy -p subjects --bin {program} -- -D warnings");
        run(cargo(&arguments).env("SUBJECT", subject));
    }
}
