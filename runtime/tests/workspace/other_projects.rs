//! Lazarus, a bare program, Node and Python.

use crate::support::{Disk, assert_has, saved};
use selfknow::workspace::ProjectLayout;

const LAZARUS: &str = r#"<?xml version="1.0"?>
<CONFIG><ProjectOptions>
  <RequiredPackages><Item><PackageName Value="LCL"/></Item></RequiredPackages>
  <Units>
    <Unit0><Filename Value="shop.lpr"/><IsPartOfProject Value="True"/></Unit0>
    <Unit><Filename Value="..\common\Cart.pas"/><IsPartOfProject Value="True"/></Unit>
    <Unit><Filename Value="..\outside\Viewed.pas"/></Unit>
  </Units>
</ProjectOptions><CompilerOptions><Target><Filename Value="..\outside\shop"/></Target><SearchPaths>
  <IncludeFiles Value="$(ProjOutDir)"/><OtherUnitFiles Value="units;..\lib"/>
</SearchPaths></CompilerOptions></CONFIG>"#;

const PROGRAM: &str = "program Shop;
uses
  Vcl.Forms, Own in 'units\\Own.pas',
  // Old in '..\\outside\\Viewed.pas',
  (* Old in '..\\outside\\Viewed.pas', *)
  Cart IN
    '..\\COMMON\\cart.pas' {CartForm};
begin Writeln('FMX.Forms') end.";

const NODE: &str = r#"{
  "dependencies": { "react": "^19", "left-pad": "1", "kit": "file:../lib", "odd": "file:../outside" },
  "devDependencies": { "typescript": "5", "@angular/core": "20" }
}"#;

const PYTHON: &str = r#"[project]
requires-python = "<4, >=3.11"
dependencies = ["Django[argon2]>=5", "flask-like"]
[dependency-groups]
dev = ["pytest", { include-group = "lint" }]
[tool.uv.sources]
kit = { path = "../lib", editable = true }
"#;

#[test]
fn each_gives_a_root_libraries_a_language_and_tags_however_it_was_saved() {
    let disk = Disk::new();
    let files = "app/shop.lpr app/units/Own.pas common/Cart.pas outside/Viewed.pas lib/Kit.pas lib/package.json lib/setup.py \
                 app/node_modules/react/index.js app/.venv/lib/python3.12/site-packages/a.py";
    files.split_whitespace().for_each(|file| disk.put(file, ""));
    let cases = [
        (
            "Shop.LPI",
            LAZARUS,
            "(pascal, lazarus, lcl)\nWorkspace: app\nAlso read and write:\n- common\nRead only:\n- lib",
        ),
        ("Shop.dpr", PROGRAM, "(delphi, vcl)\nWorkspace: app\nAlso read and write:\n- common"),
        (
            "package.json",
            NODE,
            "(typescript, angular, react)\nWorkspace: app\nRead only:\n- app/node_modules\n- lib",
        ),
        (
            "pyproject.toml",
            PYTHON,
            "(python, django, pytest, 3.11)\nWorkspace: app\nRead only:\n- app/.venv/lib/python3.12/site-packages\n- lib",
        ),
    ];
    for (name, text, expected) in cases {
        let spaced = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n\r\n"));
        for bytes in [text.into(), spaced.into_bytes(), saved(text, encoding_rs::UTF_16LE).unwrap()]
        {
            disk.put(&format!("app/{name}"), bytes);
            let model = disk.open(&format!("app/{name}"));
            assert_eq!(
                (disk.plain(&model.banner()), model.warnings()),
                (format!("Project: {name} {expected}"), vec![])
            );
        }
    }
}

#[test]
fn a_damaged_one_is_refused_with_its_line() {
    let disk = Disk::new();
    for (name, text) in [
        ("a.lpi", "<CONFIG>\n<a></b>"),
        ("package.json", "{\n,}"),
        ("pyproject.toml", "a = 1\nb = = 2"),
    ] {
        disk.put(&format!("app/{name}"), text);
        let error = ProjectLayout::open(disk.path(&format!("app/{name}"))).unwrap_err().to_string();
        assert_has(&error, &format!("{name}:2"));
    }
}
