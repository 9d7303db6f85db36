//! The wall clock, for statistics. The standard library's panics on WebAssembly that has no system.

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "web"))]
pub use web_time::Instant;

/// A clock that stands still, for where there is none.
#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web")))]
#[derive(Clone, Copy, Debug)]
pub struct Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web")))]
impl Instant {
    /// The only instant.
    pub fn now() -> Self {
        Self
    }

    /// Zero.
    pub fn duration_since(&self, _earlier: Self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}
