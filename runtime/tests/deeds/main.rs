//! What a reply says of the calls that ran, whatever the model wrote.

mod checks;
mod club;
mod notes;
mod property;
mod receipts;
mod recorded;
mod replies;
