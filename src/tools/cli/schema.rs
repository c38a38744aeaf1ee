//! `flak schema`.

use super::Failure;
use super::console::say;

pub fn schema() -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(&flak::defs::describe_schema());
    say(json.map_err(|error| Failure::writing("standard output", error.into()))?)
}
