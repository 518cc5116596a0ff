//! A planner that only reads and a coder, and the commands that hand them a task.

use selfknow::{Builder, Chat, Entry, Param, ParamKind, View};

const PLANNER: &str = "planner";
const CODER: &str = "coder";

const MAX_STEPS: usize = 60;

const AS_PLANNER: &str = "\
You plan changes to this project, and make none. Read the code that matters first. Then give numbered \
steps that name each file and what changes in it, how to check the result, and what you are unsure of.";

const AS_CODER: &str = "\
You change this project as the person asks. Read a file before you change it, keep to its style, and \
change no more than the task needs. If you have a program that compiles or tests, run it after your \
changes, and mend what it reports. End with what you changed and what you checked, in a few lines.";

const INIT: &str = "\
Draft an AGENTS.md in the workspace, for whoever works on this project next. Look at its folders, its \
README and a few source files first. Say what the project is, where things are, how to build and test \
it, and which conventions the code keeps. Write only what you have seen, in under 60 lines. If there is \
such a file already, keep what it says and add what it lacks.";

/// The two commands have no handler, as [`shortcut`] sends them to the model.
pub fn join(builder: Builder) -> Builder {
    let task = Param::new("task", ParamKind::Text, "What is to be done.");
    builder
        .agents([PLANNER, CODER])
        .reserve_tools([CODER], |tool| !tool.is_read_only())
        .entry(
            Entry::command("plan", "Have the planner work out a change, without making it.")
                .with_param(task),
        )
        .entry(Entry::command("init", "Draft an AGENTS.md for this project."))
}

pub fn set_up(chat: Chat) -> Chat {
    chat.with_persona_for(|view| if view.agent() == Some(PLANNER) { AS_PLANNER } else { AS_CODER })
        .with_turn(|turn| turn.with_max_steps(MAX_STEPS))
}

pub fn coder_by_default(view: View) -> View {
    if view.agent().is_some() { view } else { view.with_agent(CODER) }
}

pub fn shortcut(view: &View, line: &str) -> Option<(View, String)> {
    let task = line.split_once(char::is_whitespace).map_or("", |(_, task)| task.trim());
    match view.find_command(line).ok()?.name() {
        "plan" if !task.is_empty() => Some((view.clone().with_agent(PLANNER), task.to_owned())),
        "init" => Some((view.clone(), format!("{INIT}\n{task}").trim_end().to_owned())),
        _ => None,
    }
}
