//! The common shapes of Pascal repositories.

use crate::support::{Disk, Model, assert_has};
use selfknow::workspace::{ProjectLayout, Workspace};

fn project(disk: &Disk, file: &str, units: &str, search_path: &str) {
    let units = units.split_whitespace().map(|unit| format!(r#"<DCCReference Include="{unit}"/>"#));
    let path = format!(
        "<PropertyGroup><DCC_UnitSearchPath>{search_path}</DCC_UnitSearchPath></PropertyGroup>"
    );
    disk.put(
        file,
        format!("<Project>{path}<ItemGroup>{}</ItemGroup></Project>", String::from_iter(units)),
    );
}

fn disk_with(files: &str) -> Disk {
    let disk = Disk::new();
    files.split_whitespace().for_each(|file| disk.put(file, ""));
    disk
}

fn places(disk: &Disk, file: &str) -> String {
    disk.plain(disk.open(file).banner().split_once('\n').unwrap().1)
}

#[test]
fn a_package_far_from_its_units_has_them_in_its_root() {
    for (mark, units) in [("client/.git/HEAD", "Units"), ("client/none", "Source")] {
        let disk = disk_with(&format!(
            "{mark} client/{units}/A.pas client/Packages/D12/X.dpk client/Packages/D12/Reg.pas other/B.pas"
        ));
        project(
            &disk,
            "client/Packages/D12/X.dproj",
            &format!(r"X.dpk Reg.pas ..\..\{units}\A.pas ..\..\..\other\B.pas"),
            "",
        );
        assert_eq!(
            places(&disk, "client/Packages/D12/X.dproj"),
            "Workspace: client\nAlso read and write:\n- other"
        );
    }
}

#[test]
fn a_group_in_the_sources_has_its_tests_beside_it() {
    for mark in ["client/.git/HEAD", "client/none"] {
        let disk = disk_with(&format!("{mark} client/Source/A.pas client/Tests/B.pas"));
        project(&disk, "client/Source/App.dproj", "A.pas", "");
        project(&disk, "client/Tests/Tests.dproj", "B.pas", "");
        let members =
            r#"<Projects Include="App.dproj"/><Projects Include="..\Tests\Tests.dproj"/>"#;
        disk.put(
            "client/Source/All.groupproj",
            format!("<Project><ItemGroup>{members}</ItemGroup></Project>"),
        );
        assert_eq!(places(&disk, "client/Source/All.groupproj"), "Workspace: client");
    }
}

#[test]
fn one_sample_among_fifty_keeps_to_its_own_folder() {
    let disk = disk_with("client/.git/HEAD client/Source/A.pas client/samples/s1/Main.pas");
    (0..50).for_each(|at| disk.put(&format!("client/samples/s{at}/S{at}.dpr"), ""));
    project(&disk, "client/samples/s1/S1.dproj", "S1.dpr Main.pas", r"..\..\Source");
    project(&disk, "client/samples/s2/S2.dproj", r"S2.dpr ..\..\Source\A.pas", "");
    assert_eq!(
        places(&disk, "client/samples/s1/S1.dproj"),
        "Workspace: client/samples/s1\nRead only:\n- client/Source"
    );
    assert_eq!(
        places(&disk, "client/samples/s2/S2.dproj"),
        "Workspace: client/samples/s2\nAlso read and write:\n- client/Source"
    );
}

#[test]
fn no_root_is_above_the_repositorys() {
    let disk = disk_with(
        "dev/client/.git dev/client/P/X.dpk dev/Source/A.pas dev/client/src/B.pas dev/Makefile",
    );
    project(&disk, "dev/client/P/X.dproj", r"X.dpk ..\..\Source\A.pas", "");
    assert_eq!(
        places(&disk, "dev/client/P/X.dproj"),
        "Workspace: dev/client/P\nAlso read and write:\n- dev/Source"
    );
    let files =
        ["dev/client/src/B.pas"; 9].into_iter().chain(["dev/Makefile"]).map(|it| disk.path(it));
    assert_eq!(
        Model::of(Workspace::infer(files).unwrap()).0.places().unwrap().root(),
        disk.path("dev/client/src")
    );

    disk.put("dev/Cargo.toml", "[workspace]\nmembers = ['client', 'other']");
    for name in ["client", "other"] {
        disk.put(&format!("dev/{name}/Cargo.toml"), format!("[package]\nname = '{name}'"));
        disk.put(&format!("dev/{name}/src/lib.rs"), "");
    }
    assert_eq!(
        places(&disk, "dev/client/Cargo.toml"),
        "Workspace: dev/client\nRead only:\n- dev/other"
    );
}

#[test]
fn a_search_path_above_the_root_gives_its_units_and_no_neighbour() {
    let disk = disk_with("dev/Stray.pas dev/notes.txt dev/other/B.pas dev/shop/A.pas");
    project(&disk, "dev/shop/Shop.dproj", "A.pas", "..");
    let model = disk.open("dev/shop/Shop.dproj");
    assert_eq!(
        ["../Stray.pas", "../notes.txt", "../other/B.pas"].map(|it| model.read(it).is_ok()),
        [true, false, false]
    );
    assert!(model.write("../Stray.pas", "x").is_err());
}

#[test]
fn the_lowest_compiler_counts_and_delphis_own_units_are_libraries() {
    let disk = disk_with(
        "studio/Source/RTL/sys/System.pas studio/Source/vcl/Vcl.Forms.pas studio/bin/licence.txt",
    );
    for (format, compiler) in [("18.1", "30"), ("20.3", "36"), ("20.4", "37"), ("21.0", "37")] {
        disk.put("app/A.dproj", format!("<Project><PropertyGroup><ProjectVersion>{format}</ProjectVersion></PropertyGroup></Project>"));
        let layout =
            ProjectLayout::open_with(disk.path("app/A.dproj"), [("BDS", disk.absolute("studio"))])
                .unwrap();
        assert!(layout.tags().eq([compiler]));
        assert_has(
            &disk.plain(&Model::of(layout.workspace()).banner()),
            "Read only:\n- studio/Source/RTL\n- studio/Source/vcl",
        );
    }
}

#[cfg(feature = "skills")]
#[test]
fn team_skills_are_found_up_to_the_repositorys_root() {
    let disk = disk_with("client/.git/HEAD client/samples/a/A.pas");
    for (folder, name) in [(".", "above"), ("client", "ours")] {
        let text =
            format!("---\nname: {name}\ndescription: How we write. Use when writing.\n---\n");
        disk.put(&format!("{folder}/.agents/skills/{name}/SKILL.md"), text);
    }
    let skills = selfknow::skills::Skills::new()
        .with_conventional_folders(disk.path("client/samples/a"))
        .load();
    assert!(skills.get("ours").is_some() && skills.get("above").is_none());
}

#[test]
fn a_root_does_not_rise_when_its_last_unit_is_deleted() {
    let disk = disk_with("client/.git/HEAD client/Source/A.pas client/Tests/B.pas");
    project(&disk, "client/Tests/Tests.dproj", r"B.pas ..\Source\A.pas", "");
    let before = places(&disk, "client/Tests/Tests.dproj");
    disk.open("client/Tests/Tests.dproj").delete("B.pas").unwrap();
    assert_eq!(places(&disk, "client/Tests/Tests.dproj"), before);
}

#[test]
fn a_project_that_lists_no_unit_owns_the_sources_that_it_searches() {
    let disk = disk_with("client/.git/HEAD client/Source/A.pas client/lib/other/Source/B.pas");
    project(&disk, "client/Project/App.dproj", "", r"..\Source;..\lib\other\Source");
    let model = disk.open("client/Project/App.dproj");
    assert!(model.write("Source/A.pas", "a").is_ok() && disk.text("client/Source/A.pas") == "a");
    assert!(model.write("lib/other/Source/B.pas", "b").is_err());
}

#[test]
fn samples_that_share_a_name_keep_to_their_folders() {
    let disk = disk_with("client/.git/HEAD client/Source/A.pas");
    for number in 0..6 {
        project(&disk, &format!("client/Demos/s{number}/Project1.dproj"), "", r"..\..\Source");
    }
    assert_eq!(
        places(&disk, "client/Demos/s1/Project1.dproj"),
        "Workspace: client/Demos/s1\nRead only:\n- client/Source"
    );
}
