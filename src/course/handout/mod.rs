//! What a handout is made of. `handout` writes one, and `update` reads it.

pub mod outline;
pub mod received;
pub mod record;
