//! `surefoot import`.

use crate::args::Import;
use crate::failure::Failure;

pub fn import(_args: &Import) -> Result<u8, Failure> {
    Err(Failure::Usage("import is not built yet".into()))
}
