//! `flak edit`.

use super::Failure;
use super::view::ViewArgs;

#[cfg(feature = "viewer")]
pub fn edit(args: &ViewArgs) -> Result<(), Failure> {
    let file = &args.file;
    let create = || super::bundle::write_new(file, flak::TEMPLATE.as_bytes());
    if !file.exists() && create().map_err(|error| Failure::writing(file.display(), error))? {
        super::console::say(format_args!("Made {} from the template.", file.display()))?;
    }
    let settings = args.checked()?;
    flak::edit(
        file,
        args.subject.effect.as_deref(),
        &args.subject.vars,
        settings,
        super::bundle::all_files(),
    )
    .map_err(super::view::failure)
}

#[cfg(not(feature = "viewer"))]
pub fn edit(args: &ViewArgs) -> Result<(), Failure> {
    // This only says that there can be no window.
    super::view::view(args)
}
