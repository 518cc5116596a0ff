//! The suite on poise 0.7.

mod suite;

#[test]
fn mistakes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/fail/*.rs");
}

fn talking() -> poise::FrameworkOptions<(), suite::Error> {
    poise::FrameworkOptions {
        event_handler: |framework, event| {
            Box::pin(suite::talking::on_event(framework.serenity_context, event, framework))
        },
        ..Default::default()
    }
}

fn obeying() -> poise::FrameworkOptions<(), suite::Error> {
    poise::FrameworkOptions {
        event_handler: |framework, event| {
            Box::pin(suite::tools::on_event(framework.serenity_context, event, framework))
        },
        ..Default::default()
    }
}
