//! What every pass of an extraction borrows.

use hecs::World;
use tempora_core::Simd;
use tempora_schedule::Executor;

use crate::{CameraView, Sheets};

#[derive(Clone, Copy)]
pub(crate) struct ExtractContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) sheets: &'a Sheets,
    pub(crate) view: &'a CameraView,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) simd: Simd,
}
