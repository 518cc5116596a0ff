//! The same handlers, written for each framework. Each file ends in a `start` function that makes the
//! framework's list of them, so that nothing is dropped as unused.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    ByHand,
    Commands,
    Tools,
    /// Commands that also take state and the caller, and have a range and two defaults.
    WithState,
    /// Commands whose types differ from one to the next, so that none shares code with another.
    Varied,
    Poise,
    Rmcp,
    Rig,
}

const PARAMETERS: [(&str, &str, &str); 3] = [
    ("query", "String", "What to look for."),
    ("limit", "u32", "The most results."),
    ("exact", "bool", "Whether letter case matters."),
];

fn parameters(write: impl Fn(&str, &str, &str) -> String) -> String {
    PARAMETERS.iter().map(|(name, ty, text)| write(name, ty, text)).collect()
}

fn with_state(documented: &str) -> String {
    let parameters = documented.replace("limit:", "#[range(1, 50)] #[default(5)] limit:");
    "_: &State, _: &selfknow::Caller,".to_owned()
        + &parameters.replace("exact:", "#[default(false)] exact:")
}

const ORDER: &str = "#[derive(selfknow::Choice)] enum Order { Newest, Oldest }
    impl std::fmt::Display for Order {
        fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) }
    }";

fn varied(handler: usize) -> String {
    let types = ["String", "u32", "bool", "f64", "Order", "selfknow::User"];
    let places = PARAMETERS.iter().zip([1, 6, 36]);
    places
        .map(|((name, _, text), place)| {
            format!("\n/// {text}\n{name}: {},", types[handler / place % 6])
        })
        .collect()
}

impl Style {
    pub fn label(self) -> &'static str {
        match self {
            Self::Plain => "a plain function",
            Self::ByHand => "by hand",
            Self::WithState => "selfknow commands with state, defaults and a range",
            Self::Varied => "selfknow commands, no two with the same types",
            Self::Commands => "selfknow commands",
            Self::Tools => "selfknow tools",
            Self::Poise => "poise",
            Self::Rmcp => "rmcp",
            Self::Rig => "rig",
        }
    }

    pub fn source(self, handlers: usize) -> String {
        let each = |write: &dyn Fn(usize) -> String| (0..handlers).map(write).collect::<String>();
        let doc = |n| format!("/// Search shelf {n} of the library.\n");
        let body = |n| format!("format!(\"{n} {{query}} {{limit}} {{exact}}\")");
        let plain = parameters(|name, ty, _| format!("{name}: {ty},"));
        let documented = parameters(|name, ty, text| format!("\n/// {text}\n{name}: {ty},"));
        match self {
            Self::Plain => {
                let functions = each(&|n| {
                    format!("{}async fn search_{n}({plain}) -> String {{ {} }}\n", doc(n), body(n))
                });
                let list = each(&|n| format!("Box::pin(search_{n}(String::new(), 0, true)),"));
                format!(
                    "{functions} pub fn start() -> Vec<std::pin::Pin<Box<dyn Future<Output = String>>>> {{
                        vec![{list}]
                    }}"
                )
            }
            Self::ByHand => {
                let functions = each(&|n| {
                    format!(
                        "#[derive(serde::Deserialize)] struct Arguments{n} {{ {plain} }}
                        async fn search_{n}({plain}) -> String {{ {} }}\n",
                        body(n)
                    )
                });
                let arms = each(&|n| {
                    format!(
                        "\"search_{n}\" => {{
                            let given: Arguments{n} = serde_json::from_str(json).ok()?;
                            Some(search_{n}(given.query, given.limit, given.exact).await)
                        }}\n"
                    )
                });
                format!(
                    "{functions} pub async fn call(name: &str, json: &str) -> Option<String> {{
                        match name {{ {arms} _ => None }}
                    }}"
                )
            }
            Self::Commands | Self::Tools | Self::WithState | Self::Varied => {
                let kind = if self == Self::Tools { "tool" } else { "command" };
                let functions = each(&|n| {
                    let parameters = match self {
                        Self::WithState => with_state(&documented),
                        Self::Varied => varied(n),
                        _ => documented.clone(),
                    };
                    format!(
                        "{}#[selfknow::{kind}] async fn search_{n}({parameters}) -> String {{ {} }}\n",
                        doc(n),
                        body(n)
                    )
                });
                let order = if self == Self::Varied { ORDER } else { "" };
                format!(
                    "{functions} {order} pub struct State;
                    pub fn start() -> (selfknow::Bot, Vec<std::sync::Arc<selfknow::Entry>>) {{
                        let builder = selfknow::Bot::builder().include(selfknow::module!());
                        let bot = builder.state(State).build().unwrap();
                        let tools = bot.view(&selfknow::Caller::in_dm(\"1\")).tools();
                        assert!(tools.iter().all(|tool| tool.schema().is_object()));
                        (bot, tools)
                    }}"
                )
            }
            Self::Poise => {
                let described =
                    parameters(|name, ty, text| format!("#[description = {text:?}] {name}: {ty},"));
                let functions = each(&|n| {
                    format!(
                        "{}#[poise::command(slash_command)]
                        async fn search_{n}(_context: poise::Context<'_, (), String>, {described})
                            -> Result<(), String> {{ Err({}) }}\n",
                        doc(n),
                        body(n)
                    )
                });
                let list = each(&|n| format!("search_{n}(),"));
                format!(
                    "{functions} pub fn start() -> Vec<poise::Command<(), String>> {{
                        vec![{list}]
                    }}"
                )
            }
            Self::Rmcp => {
                let structs = each(&|n| {
                    format!(
                        "#[derive(serde::Deserialize, schemars::JsonSchema)]
                        struct Arguments{n} {{ {documented} }}\n"
                    )
                });
                let methods = each(&|n| {
                    format!(
                        "{}#[rmcp::tool] async fn search_{n}(
                            &self,
                            Parameters(Arguments{n} {{ query, limit, exact }}): Parameters<Arguments{n}>,
                        ) -> String {{ {} }}\n",
                        doc(n),
                        body(n)
                    )
                });
                format!(
                    "use rmcp::handler::server::{{router::tool::ToolRouter, wrapper::Parameters}};
                    pub struct Server;
                    {structs} #[rmcp::tool_router] impl Server {{ {methods} }}
                    pub fn start() -> (ToolRouter<Server>, Vec<rmcp::model::Tool>) {{
                        let router = Server::tool_router();
                        let tools = router.list_all();
                        (router, tools)
                    }}"
                )
            }
            Self::Rig => {
                let described = parameters(|name, _, text| format!("{name} = {text:?},"));
                let functions = each(&|n| {
                    format!(
                        "{}#[rig::rig_tool(params({described}))] async fn search_{n}({plain})
                            -> Result<String, rig::tool::ToolExecutionError> {{ Ok({}) }}\n",
                        doc(n),
                        body(n)
                    )
                });
                let list = each(&|n| format!("set.add_tool(Search{n});"));
                format!(
                    "{functions} pub fn start() -> (rig::tool::ToolSet, impl Sized) {{
                        let mut set = rig::tool::ToolSet::default(); {list}
                        let tools = set.tool_definitions();
                        (set, tools)
                    }}"
                )
            }
        }
    }
}
