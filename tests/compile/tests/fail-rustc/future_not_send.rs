/// Wait a moment.
#[selfknow::command]
async fn wait() -> String {
    let shared = std::rc::Rc::new(1);
    std::future::ready(()).await;
    shared.to_string()
}

fn main() {}
