//! Choosing the reader for a project file.

use super::file::{fault, require_small};
use super::{ProjectLayout, cargo, delphi, lazarus, node, program_file, python};
use crate::value::problem::{Problem, Problems};
use std::path::Path;

impl ProjectLayout {
    /// Reads a project file, now and never again: a `Cargo.toml`, a `package.json`, a `pyproject.toml`,
    /// Delphi's `.dproj`, `.groupproj`, `.dpr` or `.dpk`, or Lazarus's `.lpi`, `.lpk` or `.lpr`.
    ///
    /// | File | Libraries | Language and tags |
    /// |---|---|---|
    /// | `Cargo.toml` | The dependencies' sources | `rust` |
    /// | `.dproj`, `.groupproj` | The search paths that hold units but none of the project's own, and Delphi's sources if you give `BDS` | `delphi`; `vcl`, `fmx` or `dunitx`; the lowest compiler that writes its `ProjectVersion` |
    /// | `.dpr`, `.dpk` | Delphi's sources if you give `BDS` | `delphi`; `vcl`, `fmx` or `dunitx` |
    /// | `.lpi`, `.lpk`, `.lpr` | The search paths outside the root, and the LCL if you give `LazarusDir` | `pascal`; `lazarus`, `lcl` or `fpcunit` |
    /// | `package.json` | `node_modules`, and `file:` dependencies | `javascript` or `typescript`; frameworks such as `react` |
    /// | `pyproject.toml` | The packages in `.venv`, and `path` dependencies | `python`; frameworks such as `django`; the lowest version that it allows |
    ///
    /// The root is the file's folder, or the Cargo workspace. For a Pascal package, a group, or a project whose
    /// units lie elsewhere, it is the nearest folder that also holds the units. If a project lists no unit, those
    /// in a search path such as `..\Source` count as its own, unless it is one sample among many. The root is never
    /// above the repository's. With no repository, it rises only to the parent of a `Source` or `src` folder.
    ///
    /// The folders of the project's sources outside the root become extra places to write. In a search path above
    /// the root, only the units can be read.
    ///
    /// A `Cargo.toml` is read by `cargo metadata`, which writes nothing in the project and uses no
    /// network. Whatever cannot be resolved is left out, and becomes a warning of the bot.
    ///
    /// The project's `.cargo/config.toml` is ignored, as it can name programs. Dependencies that
    /// only a non-default feature needs are left out.
    ///
    /// Delphi's conditions and option sets are followed, and its paths may have backslashes and any
    /// letter case. The IDE's own library path is not read.
    ///
    /// # Errors
    ///
    /// If the file is of another kind or cannot be read, or as for [`new`](Self::new).
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::open_with(file, [("", ""); 0])
    }

    /// As [`open`](Self::open), with values for a Pascal project's `$(..)` variables.
    ///
    /// They win over the file's own, so `Config` and `Platform` choose the configuration. The
    /// environment is not read, and a relative path starts at the project that uses it.
    /// A folder outside the workspace that you name here is never made
    /// writable. With `BDS`, the sources of Delphi's own units are libraries, and with `LazarusDir`
    /// those of the LCL.
    ///
    /// ```
    /// use selfknow::workspace::ProjectLayout;
    ///
    /// # let temp = tempfile::tempdir()?;
    /// # let file = temp.path().join("Shop.dproj");
    /// # std::fs::write(&file, "<Project><PropertyGroup><FrameworkType>VCL</FrameworkType></PropertyGroup></Project>")?;
    /// let layout = ProjectLayout::open_with(file, [("BDS", "/opt/studio")])?.with_tags(["37"]);
    /// assert!(layout.tags().eq(["vcl", "37"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_with(
        file: impl AsRef<Path>,
        variables: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, Problems> {
        let file = file.as_ref();
        require_small(file)?;
        let message = "this is no known project file; give a Cargo.toml, package.json, pyproject.toml, .dproj, \
                       .groupproj, .dpr or .lpi";
        let read = reader_of(file).ok_or_else(|| fault(file, None, message))?;
        Ok(read(Self { variables: variables.into_iter().collect(), ..Self::new(file)? })?)
    }
}

type Read = fn(ProjectLayout) -> Result<ProjectLayout, Problem>;

pub(super) fn reader_of(file: &Path) -> Option<Read> {
    let name = file.file_name()?.to_str()?.to_lowercase();
    Some(match (&*name, name.rsplit_once('.')?.1) {
        ("cargo.toml", _) => cargo::read,
        ("package.json", _) => node::read,
        ("pyproject.toml", _) => python::read,
        (_, "dproj" | "groupproj") => delphi::read,
        (_, "dpr" | "dpk" | "lpr") => program_file::read,
        (_, "lpi" | "lpk") => lazarus::read,
        _ => return None,
    })
}
