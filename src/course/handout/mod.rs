//! What a handout is made of. `handout` writes one, and `update` reads it.

mod public_manifest;
mod read;
pub mod record;

pub use public_manifest::PublicManifest;
pub use read::Handout;
