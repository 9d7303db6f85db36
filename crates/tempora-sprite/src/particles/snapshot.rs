//! Copying emitters without their particles.

use smallvec::SmallVec;

use super::emitter::{Emitter, Emitters};
use super::pool::Pool;

/// A copy of `source` whose pools are empty.
pub fn clone_without_particles(source: &Emitters) -> Emitters {
    let mut copy = Emitters(SmallVec::new());
    clone_settings(&mut copy, source);
    copy
}

/// Like `target.clone_from(source)`, but each emitter keeps those of its own particles that are
/// alive at the time of `source`. A replay then bears the later ones again.
pub fn clone_settings(Emitters(target): &mut Emitters, source: &Emitters) {
    // Both lists are in the order added, so what is left lines up with `source` as gaps are filled.
    target.retain(|old| source.iter().any(|new| new.sequence == old.sequence));
    for (index, new) in source.iter().enumerate() {
        let is_kept = target.get(index).is_some_and(|old| old.sequence == new.sequence);
        let mut pool = if is_kept { target.remove(index).pool } else { Pool::default() };
        pool.rewind(new.time(), new.simd);
        let (name, def, bursts) = (new.name.clone(), new.def.clone(), new.bursts.clone());
        target.insert(index, Emitter { name, def, bursts, pool, ..*new });
    }
    target.truncate(source.0.len());
}
