//! A program as the host declares it, and the tool that runs it.

use super::process::{self, Finished};
use super::{Slot, environment};
use crate::entry::Entry;
use crate::entry::call::{Call, Handler};
use crate::entry::group::Group;
use crate::extensions::workspace::confine::{LastLink, Places};
use crate::text::{fenced, strings};
use crate::value::error::Error;
use crate::value::problem::{Code, Problem};
use crate::value::reply::Reply;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

pub(crate) const GROUP: &str = "programs";
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);

pub(crate) fn group() -> Group {
    Group::new(GROUP, "Run the project's declared programs.\n\nNothing else can be run.")
}

/// A fixed command line that the bot may run, as a described tool.
///
/// It runs in the workspace, without a shell and without asking, with no input and no terminal. The
/// model gets the exit code and the first and last 12,000 bytes of both streams together; any code
/// but 0 makes that an [`Error`]. Dropping the call's future does not stop it.
///
/// Its environment has the absolute entries of `PATH`, and `HOME`, `LANG`, `LC_ALL` and `TMPDIR`
/// (on Windows `PATHEXT`, `SystemRoot`, `SystemDrive`, `USERPROFILE`, `TEMP` and `TMP`).
///
/// When it exits, its time is up or the host ends, all that it started is killed: the job on
/// Windows, and the process group on Unix, where a `/bin/sh` process watches for the host's end. On
/// Linux that includes descendants that left the group, except a daemon that has shed its session
/// and its parent.
///
/// This is no operating-system sandbox. A compiler or a test runner can run the project's code,
/// which the bot can write, with all the rights of your process.
///
/// ```
/// use selfknow::workspace::{Program, Slot};
/// use selfknow::{Param, ParamKind};
/// use std::time::Duration;
///
/// let filter = Param::new("filter", ParamKind::Text, "Part of a test's name.").optional();
/// let tests = Program::new("run_tests", "Build the project and run its tests.", "cargo")
///     .with_args(["test", "--quiet"])
///     .with_slot(Slot::new(filter))
///     .with_time_limit(Duration::from_secs(300));
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct Program {
    /// With a parameter for each slot, and no handler.
    tool: Entry,
    executable: PathBuf,
    arguments: Vec<Argument>,
    time_limit: Duration,
    variables: Vec<(OsString, OsString)>,
    inherited: Vec<String>,
}

#[derive(Clone, Debug)]
enum Argument {
    Fixed(OsString),
    Slot(Box<Slot>),
}

impl Program {
    /// A tool with this name and description. A bare `executable` is looked up in `PATH`, and a
    /// relative one such as `./build.sh` starts at the workspace.
    #[track_caller]
    pub fn new(name: impl Into<String>, description: &str, executable: impl AsRef<Path>) -> Self {
        Self {
            tool: Entry::tool(name, description),
            executable: executable.as_ref().to_owned(),
            arguments: Vec::new(),
            time_limit: DEFAULT_TIME_LIMIT,
            variables: Vec::new(),
            inherited: Vec::new(),
        }
    }

    /// Appends fixed arguments.
    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(args.into_iter().map(|arg| Argument::Fixed(arg.into())));
        self
    }

    /// Appends an argument that the model fills.
    pub fn with_slot(mut self, slot: Slot) -> Self {
        self.tool = self.tool.with_param(slot.param.clone());
        self.arguments.push(Argument::Slot(Box::new(slot)));
        self
    }

    /// Sets how long it may run. The default is two minutes.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Sets an environment variable.
    pub fn with_env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Passes these variables on from your process, where they are set. Without this, it gets only
    /// `PATH` and those that name the home folder, the temporary folder and the language.
    pub fn with_inherited_env(
        mut self,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.inherited.extend(strings(names));
        self
    }

    /// What is wrong with it as a program. The catalog checks it as a tool.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let mut faults = Vec::new();
        if self.executable.as_os_str().is_empty() {
            faults.push("its executable is empty; name one".to_owned());
        }
        if self.time_limit.is_zero() {
            faults.push("its time limit is zero; give it time to run".to_owned());
        }
        for argument in &self.arguments {
            if let Argument::Slot(slot) = argument {
                faults.extend(slot.fault().map(|fault| format!("`{}` {fault}", slot.param.name)));
            }
        }
        let Entry { name, location, .. } = &self.tool;
        faults
            .iter()
            .map(|fault| location.problem(Code::Workspace, format!("program `{name}`: {fault}")))
            .collect()
    }

    /// The tool, under the restrictions and switches of the group `outer` as well as its own.
    pub(crate) fn tool(&self, places: &Places, outer: &str) -> Entry {
        let (program, places) = (self.clone(), places.clone());
        let handler = Handler::Blocking(Arc::new(move |call| program.run(&call, &places)));
        Entry {
            handler: Some(handler),
            own_time: Some(self.time_limit),
            ..self.tool.clone().with_group(outer).with_group(GROUP)
        }
    }

    fn run(&self, call: &Call, places: &Places) -> Result<Reply, Error> {
        let name = &self.tool.name;
        let Finished { status, output } =
            process::run(self.command(call, places)?, self.time_limit).map_err(|error| {
                let executable = self.executable.display();
                Error::failed(format_args!("`{name}` could not run `{executable}`: {error}."))
            })?;
        let ending = match status.map(|status| (status, status.code())) {
            Some((_, Some(code))) => format!("exited with code {code}"),
            Some((status, None)) => format!("was ended by {status}"),
            None => format!("was stopped at its time limit of {:?}", self.time_limit),
        };
        let report = match output.trim().is_empty() {
            true => format!("`{name}` {ending}, with no output."),
            false => format!("`{name}` {ending}. Its output:\n{}", fenced(&output)),
        };
        match status.is_some_and(|status| status.success()) {
            true => Ok(Reply::new(report)),
            false => Err(Error::failed(report)),
        }
    }

    fn command(&self, call: &Call, places: &Places) -> Result<Command, Error> {
        // Refuses if the workspace has gone, or a link has taken its place.
        places.resolve(".", LastLink::Follow).map_err(Error::failed)?;
        // Systems differ on whether a relative path starts at our folder or at the child's.
        let mut command = match self.executable.components().count() {
            1 => Command::new(&self.executable),
            _ => Command::new(places.root().join(&self.executable)),
        };
        for argument in &self.arguments {
            match argument {
                Argument::Fixed(fixed) => command.arg(fixed),
                Argument::Slot(slot) => {
                    let value = call.arg(&slot.param.name)?;
                    command.args(slot.fill(&value, places).map_err(Error::failed)?)
                }
            };
        }
        environment::clean(&mut command, &self.inherited);
        command.envs(self.variables.iter().cloned()).current_dir(places.root());
        Ok(command)
    }
}
