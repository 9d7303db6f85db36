//! Choosing an instruction set at run time.

use std::fmt;

use fearless_simd::{Level, dispatch};

/// An instruction set that this CPU has. Results are the same bits with each of them.
#[derive(Clone, Copy)]
pub struct Simd(Level);

impl Simd {
    /// The widest instruction set of this CPU.
    #[inline]
    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// Every instruction set that can be chosen on this CPU, narrowest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let narrower = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let narrower: [Option<Level>; 0] = [];
        let mut levels: Vec<_> = narrower.into_iter().flatten().chain([best]).map(Self).collect();
        levels.dedup();
        levels
    }

    /// A short lower-case name, such as `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "simd128",
            _ => "scalar",
        }
    }

    /// Runs `kernel` with this instruction set enabled, so that its loops are vectorised for it.
    ///
    /// Only code that is inlined gains. Mark the closure, and what it calls, `#[inline(always)]`.
    ///
    /// ```
    /// let mut lanes = [1.0_f32; 16];
    /// tempora_core::Simd::detect().run(
    ///     #[inline(always)]
    ///     || lanes.iter_mut().for_each(|lane| *lane *= 2.0),
    /// );
    /// assert_eq!(lanes, [2.0; 16]);
    /// ```
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        dispatch!(self.0, _simd => kernel())
    }
}

/// The level of `simd`, for kernels that spell their vectors out.
#[inline]
pub fn simd_level(simd: Simd) -> Level {
    simd.0
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}

impl PartialEq for Simd {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.0) == std::mem::discriminant(&other.0)
    }
}

impl Eq for Simd {}

impl fmt::Debug for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
