//! One MSBuild file, evaluated for one configuration.

use super::file::{fault, parse_xml};
use super::properties::{MAX_EXPANDED_BYTES, Properties, Variables, first_variable};
use super::windows_path::Finder;
use super::{ProjectLayout, condition};
use crate::extensions::workspace::text::{has_extension, shown};
use crate::text::{clipped, quoted};
use crate::value::problem::Problem;
use roxmltree::Node;
use std::path::{Path, PathBuf};

const MAX_OPTION_SETS: usize = 16;

/// What all the files of one project or group are read with.
pub(super) struct Reader<'a> {
    pub(super) layout: ProjectLayout,
    pub(super) variables: &'a Variables,
    pub(super) finder: Finder,
}

pub(super) struct Evaluated<'a> {
    pub(super) file: PathBuf,
    pub(super) properties: Properties<'a>,
    /// Each item's kind in lower case, and its `Include`.
    items: Vec<(String, String)>,
    option_sets: usize,
}

impl<'a> Evaluated<'a> {
    pub(super) fn new(file: &Path, variables: &'a Variables) -> Self {
        Self {
            file: file.to_owned(),
            properties: Properties::new(variables),
            items: Vec::new(),
            option_sets: 0,
        }
    }

    /// For the files of other formats, which are then read as a `.dproj` is.
    pub(super) fn add_unit(&mut self, written: &str) {
        self.items.push(("dccreference".to_owned(), self.properties.expand(written)));
    }

    /// The paths of the items of these kinds, as they are written.
    pub(super) fn items(&self, kinds: &[&str]) -> Vec<String> {
        let lists = self.items.iter().filter(|(kind, _)| kinds.contains(&&**kind));
        lists.flat_map(|(_, list)| entries(list)).map(str::to_owned).collect()
    }

    pub(super) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }
}

pub(super) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(|entry| entry.trim().trim_matches('"')).filter(|entry| !entry.is_empty())
}

impl<'a> Reader<'a> {
    pub(super) fn evaluate(&mut self, file: &Path) -> Result<Evaluated<'a>, Problem> {
        let mut project = Evaluated::new(file, self.variables);
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        project.properties.set("MSBuildProjectName", &name);
        for folder in ["MSBuildProjectDirectory", "ProjectDir"] {
            project.properties.set(folder, ".");
        }
        self.read(file, &mut project)?;
        // Items see the last value of each property, wherever in the file they stand.
        for (_, include) in &mut project.items {
            *include = project.properties.expand(include);
        }
        if project.properties.is_spent() {
            let limit = MAX_EXPANDED_BYTES >> 20;
            let message = format!(
                "its variables expand to over {limit} MiB; look for one that repeats itself"
            );
            return Err(fault(file, None, message));
        }
        Ok(project)
    }

    fn read(&mut self, file: &Path, project: &mut Evaluated<'_>) -> Result<(), Problem> {
        let text = self.layout.text_of(file)?;
        let document = parse_xml(file, &text)?;
        if kind(document.root_element()) != "project" {
            return Err(fault(
                file,
                None,
                "this XML has no <Project> at its top; give a Delphi project file",
            ));
        }
        for group in document.root_element().children().filter(Node::is_element) {
            match &*kind(group) {
                "propertygroup" | "itemgroup" if self.applies(group, project) => {
                    self.take(group, project)
                }
                "import" => self.import(group, project),
                _ => {}
            }
        }
        Ok(())
    }

    fn take(&mut self, group: Node<'_, '_>, project: &mut Evaluated<'_>) {
        for node in group.children().filter(Node::is_element) {
            match attribute(node, "Include") {
                _ if !self.applies(node, project) => {}
                Some(include) => project.items.push((kind(node), include.to_owned())),
                None => {
                    project.properties.set(node.tag_name().name(), node.text().unwrap_or_default())
                }
            }
        }
    }

    /// Option sets hold search paths. The other imports are Delphi's own build rules.
    fn import(&mut self, node: Node<'_, '_>, project: &mut Evaluated<'_>) {
        let written = project.properties.expand(attribute(node, "Project").unwrap_or_default());
        if !has_extension(Path::new(&written), &["optset"]) || !self.applies(node, project) {
            return;
        }
        project.option_sets += 1;
        if project.option_sets > MAX_OPTION_SETS {
            return self.leave_out(
                project,
                &written,
                &format!("at most {MAX_OPTION_SETS} option sets are read"),
            );
        }
        let Some(file) = self.find(project, &written).or_else(|| self.proposed(&written)) else {
            return;
        };
        if let Err(problem) = self.read(&file, project) {
            self.leave_out(project, &written, problem.message());
        }
    }

    /// The file on trial, which is not there yet, if it may be the one that is named.
    fn proposed(&self, written: &str) -> Option<PathBuf> {
        let (file, _) = self.layout.trial.as_ref()?.changed.as_ref()?;
        let name = written.rsplit(['/', '\\']).next()?.to_lowercase();
        (file.file_name()?.to_string_lossy().to_lowercase() == name).then(|| file.clone())
    }

    fn applies(&mut self, node: Node<'_, '_>, project: &mut Evaluated<'_>) -> bool {
        let Some(text) = attribute(node, "Condition") else { return true };
        if self.layout.trial.as_ref().is_some_and(|trial| trial.takes_all) {
            return true;
        }
        let folder = project.folder().to_owned();
        let mut exists =
            |path: &str| !self.is_remote(path) && self.finder.find(&folder, path).is_some();
        condition::holds(text, &mut project.properties, &mut exists).unwrap_or_else(|| {
            let message =
                format!("the condition {} is not understood, so it counts as false", quoted(text));
            self.layout.warn(&project.file, &message);
            false
        })
    }

    /// What a path in `project` names, or `None` and a warning.
    pub(super) fn find(&mut self, project: &Evaluated<'_>, written: &str) -> Option<PathBuf> {
        let why = if let Some((_, name, _)) = first_variable(written) {
            format!("the variable {} has no value; give it one", quoted(name))
        } else if self.is_remote(written) {
            "it is on another machine; name its share in a variable".to_owned()
        } else if let found @ Some(_) = self.finder.find(project.folder(), written) {
            return found;
        } else {
            self.layout.note_missing(&project.folder().join(written.replace('\\', "/")));
            "it does not exist here; check the path, which starts at this file's folder if relative"
                .to_owned()
        };
        self.leave_out(project, written, &why);
        None
    }

    /// Windows signs in to a share merely to look at it, so only the host may name one.
    fn is_remote(&self, written: &str) -> bool {
        let is_share =
            |path: &str| path.trim().trim_matches('"').replace('\\', "/").starts_with("//");
        is_share(written)
            && !self
                .variables
                .0
                .values()
                .flat_map(|it| entries(it))
                .any(|it| is_share(it) && written.starts_with(it))
    }

    pub(super) fn leave_out(&mut self, project: &Evaluated<'_>, written: &str, why: &str) {
        let written = clipped(written, 200);
        let path = shown(Path::new(&written));
        self.layout.warn(&project.file, &format!("`{path}` is left out: {why}"));
    }
}

pub(super) fn kind(node: Node<'_, '_>) -> String {
    node.tag_name().name().to_lowercase()
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name().eq_ignore_ascii_case(name)).map(|it| it.value())
}
