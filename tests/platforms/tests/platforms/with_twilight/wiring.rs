use selfknow::Bot;
use selfknow::discord::{self, DEFER_AFTER, Interaction, Response};
use serde_json::Value;
use twilight_http::Client;
use twilight_http::request::{Form, Method, RequestBuilder};
use twilight_http::response::marker::EmptyBody;
use twilight_model::application::{command::Command, interaction};
use twilight_model::id::{Id, marker::ApplicationMarker};

type Error = Box<dyn std::error::Error + Send + Sync>;

/// Call this where you set your commands. Discord deletes any that are not in the list.
pub async fn register(
    http: &Client,
    application: Id<ApplicationMarker>,
    bot: &Bot,
    mut commands: Vec<Command>,
) -> Result<(), Error> {
    let mut ours: Vec<Command> = serde_json::from_value(discord::commands(bot)?)?;
    ours.retain(|it| !commands.iter().any(|own| own.name == it.name && own.kind == it.kind));
    commands.extend(ours);
    let mut body = commands.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;

    // Discord refuses to delete an Activity's Entry Point command, which twilight cannot describe.
    let path = format!("applications/{application}/commands");
    let list =
        RequestBuilder::raw(Method::Get, format!("{path}?with_localizations=true")).build()?;
    let registered = http.request::<Vec<Value>>(list).await?.model().await?;
    body.extend(registered.into_iter().filter(|command| command["type"] == 4));
    http.request::<EmptyBody>(RequestBuilder::raw(Method::Put, path).json(&body).build()?).await?;
    Ok(())
}

/// Call this for each `Event::InteractionCreate`. On `false`, go on to your own code.
pub async fn answer(
    http: &Client,
    bot: &Bot,
    event: &interaction::Interaction,
) -> Result<bool, Error> {
    let Some(interaction) = Interaction::read(event)? else { return Ok(false) };
    let view = bot.view(interaction.caller());
    if !interaction.is_for(&view) {
        return Ok(false);
    }
    if let Some(suggestions) = interaction.complete(&view).await {
        return send(http, &suggestions).await.map(|()| true);
    }
    let mut running = std::pin::pin!(interaction.run(&view));
    let responses = match tokio::time::timeout(DEFER_AFTER, &mut running).await {
        Ok(outcome) => interaction.respond(outcome),
        Err(_) => {
            send(http, &interaction.defer()).await?;
            interaction.respond_late(running.await)
        }
    };
    for response in &responses {
        send(http, response).await?;
    }
    Ok(!responses.is_empty())
}

async fn send(http: &Client, response: &Response) -> Result<(), Error> {
    let method = if response.method() == "PATCH" { Method::Patch } else { Method::Post };
    let request = RequestBuilder::raw(method, response.path().to_owned());
    let request = if response.files().is_empty() {
        request.json(response.body())
    } else {
        let mut form = Form::new().json_part(b"payload_json", response.body().to_string().as_ref());
        for (at, file) in response.files().iter().enumerate() {
            let name = file.name().replace(['"', '\\', '\r', '\n'], "_");
            form = form.file_part(format!("files[{at}]").as_ref(), name.as_ref(), file.bytes());
        }
        request.form(form)
    };
    http.request::<EmptyBody>(request.use_authorization_token(false).build()?).await?;
    Ok(())
}
