//! Choosing the reader for a project file.

use super::file::{fault, require_small};
use super::{ProjectLayout, cargo, delphi};
use crate::extensions::workspace::text::has_extension;
use crate::value::problem::Problems;
use std::path::Path;

impl ProjectLayout {
    /// Reads a `Cargo.toml`, a Delphi `.dproj` or a `.groupproj`, now and never again.
    ///
    /// A manifest is read by `cargo metadata`, which writes nothing in the project and uses no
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

    /// As [`open`](Self::open), with values for a Delphi project's `$(..)` variables.
    ///
    /// They win over the file's own, so `Config` and `Platform` choose the configuration. The
    /// environment is not read, and a relative path starts at the project that uses it.
    /// A folder outside the workspace that you name here is never made
    /// writable.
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
        let is_manifest = file.file_name().is_some_and(|it| it.eq_ignore_ascii_case("Cargo.toml"));
        if !is_manifest && !has_extension(file, &["dproj", "groupproj"]) {
            let message =
                "this is no known project file; give a Cargo.toml, a .dproj or a .groupproj";
            return Err(fault(file, None, message).into());
        }
        let layout = Self::new(file)?;
        Ok(if is_manifest {
            cargo::read(layout)?
        } else {
            delphi::read(layout, &variables.into_iter().collect())?
        })
    }
}
