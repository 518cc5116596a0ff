//! Opening a `.dproj` or a `.groupproj`.

use crate::support::{Disk, Model, assert_has, assert_refused, saved};
use encoding_rs::{UTF_16LE, WINDOWS_1252};
use selfknow::workspace::ProjectLayout;

const GROUP: &str = r#"<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
    <ItemGroup>
        <Projects Include="Shop\Shop.dproj"><Dependencies/></Projects>
    </ItemGroup>
    <Target Name="Shop"><MSBuild Projects="Shop\Shop.dproj"/></Target>
</Project>
"#;

/// In the IDE's form, with paths in a letter case that is not the disk's.
const PROJECT: &str = r#"<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
    <PropertyGroup>
        <ProjectVersion>19.5</ProjectVersion>
        <FrameworkType>VCL</FrameworkType>
        <MainSource>Shop.dpr</MainSource>
        <Base>True</Base>
        <Config Condition="'$(Config)'==''">Debug</Config>
        <Platform Condition="'$(Platform)'==''">Win32</Platform>
    </PropertyGroup>
    <PropertyGroup Condition="('$(Platform)'=='Win64' and '$(Base)'=='true') or '$(Base_Win64)'!=''">
        <Base_Win64>true</Base_Win64>
    </PropertyGroup>
    <PropertyGroup Condition="'$(Base)'!=''">
        <DCC_UnitSearchPath>Forms;$(BDS)\Source\VCL;..\..\Bücher;$(DCC_UnitSearchPath)</DCC_UnitSearchPath>
    </PropertyGroup>
    <PropertyGroup Condition="'$(Base_Win64)'!=''">
        <DCC_UnitSearchPath>$(BDS)\lib\$(Platform);$(DCC_UnitSearchPath)</DCC_UnitSearchPath>
    </PropertyGroup>
    <ItemGroup>
        <DelphiCompile Include="$(MainSource)"><MainSource>MainSource</MainSource></DelphiCompile>
        <DCCReference Include="FORMS\main.pas"><Form>MainForm</Form></DCCReference>
        <DCCReference Include="..\..\Common\Money.pas"/>
        <DCCReference Include="rtl.dcp"/>
        <BuildConfiguration Include="Base"><Key>Base</Key></BuildConfiguration>
    </ItemGroup>
    <Import Project="$(BDS)\Bin\CodeGear.Delphi.Targets" Condition="Exists('$(BDS)\Bin\CodeGear.Delphi.Targets')"/>
</Project>
"#;

const UNIT: &[u8] = b"unit Main;\r\n// J\xfcrgen\r\nCaption := 'Schlie\xdfen';\r\nend.\r\n";

fn shop() -> Disk {
    let disk = Disk::new();
    disk.put("app/All.groupproj", format!("\u{feff}{}", GROUP.replace('\n', "\r\n")));
    disk.put("app/shop/Shop.dproj", format!("\u{feff}{}", PROJECT.replace('\n', "\r\n")));
    disk.put("app/shop/Shop.dpr", "program Shop;\r\n");
    disk.put("app/shop/Forms/Main.pas", UNIT);
    disk.put("common/Money.pas", "unit Money;\r\n");
    disk.put("bücher/Books.pas", "unit Books;\r\n");
    disk.put("studio/source/vcl/Vcl.Forms.pas", "TForm = class\r\n");
    disk.put("studio/lib/win64/System.dcu", "");
    disk
}

fn open(disk: &Disk, file: &str) -> ProjectLayout {
    ProjectLayout::open_with(disk.path(file), [("bds", disk.absolute("studio"))]).unwrap()
}

/// A model for `app/A.dproj`, which holds these properties and items.
fn small(disk: &Disk, properties: &str, items: &str) -> Model {
    let groups =
        format!("<PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>");
    disk.put("app/A.dproj", format!("<Project>{groups}</Project>"));
    Model::of(open(disk, "app/A.dproj").with_tags(["37"]).workspace())
}

#[cfg(feature = "skills")]
#[test]
fn a_windows_1252_group_goes_from_opening_through_a_vcl_skill_to_a_diff() {
    use selfknow::skills::{Project, Skills, Source};
    let disk = shop();
    let layout = open(&disk, "app/All.groupproj");
    let skills = Skills::new().with_folder(Source::Team, disk.path("app/.agents/skills"));
    for (name, tags) in [("forms", "vcl, 35"), ("styles", "fmx"), ("newer", "vcl, 36")] {
        let text = format!(
            "---\nname: {name}\ndescription: Our rules. Use when changing a form.\nmetadata:\n  \
             codebot-language: delphi\n  codebot-when: {tags}\n---\nRule of {name}.\n"
        );
        disk.put(&format!("app/.agents/skills/{name}/SKILL.md"), text);
    }
    let (sender, changes) = std::sync::mpsc::channel();
    let workspace = layout.workspace().with_listener(move |it| sender.send(it.clone()).unwrap());
    let skills = skills.with_project(Project::from(&layout));
    let model =
        Model(selfknow::Bot::builder().workspace(workspace).skills(skills).build().unwrap());
    model.0.check().unwrap();

    let about = model.view().about();
    assert_has(&about, "Project: All.groupproj (delphi, vcl, 35)");
    assert_has(&about, "Rule of forms.");
    assert_eq!(about.matches("Rule of").count(), 1);
    assert_eq!(model.search("Jürgen", ".").unwrap(), "shop/Forms/Main.pas:2: // Jürgen");
    assert_has(&model.search("TForm", ".").unwrap(), "Vcl.Forms.pas:1: TForm = class");

    let answer = model.edit("shop/Forms/Main.pas", "Schließen", "Zurück").unwrap();
    let diff = "--- a/shop/Forms/Main.pas\n+++ b/shop/Forms/Main.pas\n@@ -1,4 +1,4 @@\n unit Main;\r\n \
        // Jürgen\r\n-Caption := 'Schließen';\r\n+Caption := 'Zurück';\r\n end.\r\n";
    assert_has(&answer, diff);
    assert_eq!(changes.try_recv().unwrap().diff(), diff);
    let after = b"unit Main;\r\n// J\xfcrgen\r\nCaption := 'Zur\xfcck';\r\nend.\r\n";
    assert_eq!(disk.bytes("app/shop/Forms/Main.pas"), after);
}

#[test]
fn a_project_gives_the_same_places_however_it_was_saved() {
    let disk = shop();
    for bytes in [
        PROJECT.as_bytes().to_vec(),
        format!("\n\n<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{PROJECT}").into_bytes(),
        saved(PROJECT, UTF_16LE).unwrap(),
        saved(PROJECT, WINDOWS_1252).unwrap(),
    ] {
        disk.put("app/shop/Shop.DPROJ", bytes);
        let model = Model::of(open(&disk, "app/shop/Shop.DPROJ").workspace());
        let places = model.0.places().unwrap();
        assert_eq!(model.warnings(), [""; 0]);
        assert_eq!(places.writable(), [disk.path("app/shop"), disk.path("common")]);
        assert_eq!(places.read_only(), [disk.path("bücher"), disk.path("studio/source/vcl")]);
    }
}

#[test]
fn the_hosts_values_choose_the_configuration_and_the_compiler() {
    let disk = shop();
    let variables = [("BDS", &*disk.absolute("studio")), ("Platform", "Win64")];
    let layout = ProjectLayout::open_with(disk.path("app/All.groupproj"), variables).unwrap();
    let places = Model::of(layout.workspace()).0.places().unwrap();
    assert!(places.read_only().contains(&&*disk.path("studio/lib/win64")));
    assert!(layout.with_tags(["34"]).tags().eq(["vcl", "34"]));

    disk.put("app/shop/Shop.dproj", PROJECT.replace("19.5", "").replace(">VCL<", ">FMX<"));
    let layout = open(&disk, "app/All.groupproj");
    assert!(layout.tags().eq(["fmx"]));
    assert_has(&Model::of(layout.workspace()).warnings().concat(), "version is not known");
    assert_eq!(Model::of(layout.with_tags(["37"]).workspace()).warnings(), [""; 0]);
}

#[test]
fn what_cannot_be_resolved_is_a_warning() {
    let disk = shop();
    let paths = r"$(JCL)\source;C:\Libs\None;\\server\share;..\outside;..\common";
    let properties =
        format!("<DCC_UnitSearchPath>{paths}</DCC_UnitSearchPath><A Condition=\"1 &lt; 2\">x</A>");
    let model = small(&disk, &properties, r#"<DCCReference Include="..\outside\private.txt"/>"#);
    let warnings = model.warnings();
    for part in [
        r#"`$(JCL)\source` is left out: the variable "JCL" has no value"#,
        r"`C:\Libs\None` is left out: it does not exist here",
        r"`\\server\share` is left out: it is on another machine",
        r"`..\outside` is left out: it holds no Delphi units",
        "private.txt` is left out",
        "is not understood",
    ] {
        assert_has(&warnings.join("\n"), part);
    }
    assert_eq!(warnings.len(), 6);
    assert_eq!(
        model.0.places().unwrap().read_only(),
        [disk.path("common"), disk.path("studio/source/vcl")]
    );
    assert_refused(model.read("../outside/private.txt"), "leads outside");

    disk.put("app/shop/Shop.dproj", "<Project>");
    let model = Model::of(open(&disk, "app/All.groupproj").workspace());
    assert_has(&model.warnings().concat(), "Shop.dproj:1: this is not valid XML");
}

#[test]
fn an_edited_project_file_widens_nothing_until_the_host_opens_it_again() {
    let disk = shop();
    let model = small(&disk, "", "");
    let item = r#"<ItemGroup><DCCReference Include="..\common\Money.pas"/>"#;
    let edit = serde_json::json!({ "path": "A.dproj", "old": "<ItemGroup>", "new": item });
    pollster::block_on(model.view().approve(model.question("edit_file", edit).unwrap().token()))
        .unwrap();
    model.0.reload(selfknow::Settings::default()).unwrap();
    assert_refused(model.read("../common/Money.pas"), "leads outside");
    Model::of(open(&disk, "app/A.dproj").workspace()).read("../common/Money.pas").unwrap();
}

#[test]
fn a_unit_of_the_ide_stays_read_only_and_an_option_set_adds_paths() {
    let disk = shop();
    let model = small(&disk, "", r#"<DCCReference Include="$(BDS)\source\vcl\Vcl.Forms.pas"/>"#);
    assert_refused(model.write("../studio/source/vcl/Vcl.Forms.pas", ""), "read-only");
    let unit = r#"<DCCReference Include="$(BDS)\source\vcl\Vcl.Forms.pas"/>"#;
    disk.put("app/shop/Shop.dproj", format!("<Project><ItemGroup>{unit}</ItemGroup></Project>"));
    let layout =
        ProjectLayout::open_with(disk.path("app/All.groupproj"), [("BDS", r"..\..\STUDIO")]);
    let model = Model::of(layout.unwrap().workspace());
    assert_refused(model.write("../studio/source/vcl/Vcl.Forms.pas", ""), "read-only");

    let paths = r"<DCC_UnitSearchPath>..\common</DCC_UnitSearchPath>";
    disk.put(
        "app/Team.optset",
        format!("<Project><PropertyGroup>{paths}</PropertyGroup></Project>"),
    );
    let import = r#"<Import Project="team.optset" Condition="Exists('team.optset')"/>"#;
    disk.put("app/A.dproj", format!("<Project>{import}</Project>"));
    let places = Model::of(open(&disk, "app/A.dproj").workspace()).0.places().unwrap();
    assert_eq!(places.read_only(), [disk.path("common"), disk.path("studio/source/vcl")]);
}

#[test]
fn a_letter_outside_ascii_reaches_the_compiler_as_it_was_meant() {
    let disk = Disk::new();
    disk.put("app/Plain.pas", "// x\r\n");
    let model = small(&disk, "", "");
    assert_refused(model.edit("Plain.pas", "x", "Да"), "is unsure");
    model.write("New.pas", "// Да").unwrap();
    assert_eq!(disk.text("app/New.pas"), "\u{feff}// Да");
    model.edit("main.txt", "one", "Да").unwrap();
    assert_eq!(disk.text("app/main.txt"), "Да\ntwo\nthree\n");

    small(&disk, "<DCC_CodePage>1251</DCC_CodePage>", "").edit("Plain.pas", "x", "Да").unwrap();
    assert_eq!(disk.bytes("app/Plain.pas"), b"// \xc4\xe0\r\n");
}

#[test]
fn a_file_that_is_no_project_is_an_error_that_names_the_cause() {
    let disk = Disk::new();
    let doubling = format!("<A>xx</A>{}", "<A>$(A)$(A)</A>".repeat(60));
    for (name, text, cause) in [
        ("a.sln", String::new(), "give a Cargo.toml, package.json,"),
        ("a.dproj", "\n<Project>\n<A></Project>".to_owned(), "a.dproj:3: this is not valid XML"),
        ("a.dproj", "<html/>".to_owned(), "has no <Project>"),
        ("a.dproj", "<a>".repeat(200_000), "not valid XML"),
        ("a.dproj", " ".repeat(5 << 20), "over 4 MiB"),
        (
            "a.dproj",
            format!("<Project><PropertyGroup>{doubling}</PropertyGroup></Project>"),
            "expand",
        ),
    ] {
        disk.put(&format!("app/{name}"), text);
        let error = ProjectLayout::open(disk.path(&format!("app/{name}"))).unwrap_err();
        assert_has(&error.to_string(), cause);
    }
}

#[test]
fn no_text_in_a_project_file_crashes_or_reaches_a_folder_without_units() {
    let (disk, mut rng) = (shop(), fastrand::Rng::with_seed(3));
    let pieces: Vec<&str> =
        r"..\ ..\outside \private.txt ; $( ) $(A) $(BDS) ' == != ! ( and Exists é 字 ."
            .split(' ')
            .collect();
    for _ in 0..150 {
        let [a, b, c] = [(); 3].map(|()| -> String {
            (0..rng.usize(..4)).map(|_| *rng.choice(&pieces).unwrap()).collect()
        });
        let properties =
            format!("<A Condition=\"{a}\">{b}</A><DCC_UnitSearchPath>{b}</DCC_UnitSearchPath>");
        let model = small(&disk, &properties, &format!("<DCCReference Include=\"{c}\"/>"));
        assert_eq!(model.0.places().unwrap().writable(), [disk.path("app")], "{a} {b} {c}");
        assert!(!model.0.places().unwrap().read_only().contains(&&*disk.path("outside")));
    }
}
