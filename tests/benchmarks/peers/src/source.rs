//! The same handlers, written for each framework. Each file ends in a `register` function that
//! makes the framework's list of them, so that nothing is dropped as unused.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    ByHand,
    Commands,
    Tools,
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

impl Style {
    pub fn label(self) -> &'static str {
        match self {
            Self::ByHand => "by hand",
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
            Self::Commands | Self::Tools => {
                let kind = if self == Self::Tools { "tool" } else { "command" };
                let functions = each(&|n| {
                    format!(
                        "{}#[selfknow::{kind}] async fn search_{n}({documented}) -> String {{ {} }}\n",
                        doc(n),
                        body(n)
                    )
                });
                format!(
                    "{functions} pub fn register() -> selfknow::Bot {{
                        selfknow::Bot::builder().include(selfknow::module!()).build().unwrap()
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
                    "{functions} pub fn register() -> Vec<poise::Command<(), String>> {{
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
                    pub fn register() -> ToolRouter<Server> {{ Server::tool_router() }}"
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
                    "{functions} pub fn register() -> rig::tool::ToolSet {{
                        let mut set = rig::tool::ToolSet::default(); {list} set
                    }}"
                )
            }
        }
    }
}
