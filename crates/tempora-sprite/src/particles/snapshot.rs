//! Copying emitters without their particles.

use smallvec::SmallVec;

use super::emitter::{Emitter, Emitters};
use super::pool::Pool;

#[doc(hidden)]
impl Emitters {
    /// A copy whose pools are empty.
    #[must_use]
    pub fn clone_without_particles(&self) -> Self {
        let mut copy = Self(SmallVec::new());
        copy.clone_settings_from(self);
        copy
    }

    /// Like `clone_from`, but each emitter keeps those of its own particles that are alive at the
    /// time of `source`. A replay then bears the later ones again.
    pub fn clone_settings_from(&mut self, source: &Self) {
        self.0.retain(|old| source.iter().any(|new| new.sequence == old.sequence));
        for (index, new) in source.iter().enumerate() {
            let is_kept = self.0.get(index).is_some_and(|old| old.sequence == new.sequence);
            let mut pool = if is_kept { self.0.remove(index).pool } else { Pool::default() };
            pool.rewind(new.time(), new.simd);
            let (name, def, bursts) = (new.name.clone(), new.def.clone(), new.bursts.clone());
            self.0.insert(index, Emitter { name, def, bursts, pool, ..*new });
        }
        self.0.truncate(source.0.len());
    }
}
