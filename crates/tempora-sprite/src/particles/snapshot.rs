//! Copying emitters without their particles.

use smallvec::SmallVec;

use super::emitter::{Emitter, Emitters};
use super::pool::Pool;
use super::state::EmitterState;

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
    let sequence = |emitter: &Emitter| emitter.inner().sequence;
    target.retain(|old| source.iter().any(|new| sequence(new) == sequence(old)));
    for (index, new) in source.iter().enumerate() {
        let from = new.inner();
        let (name, def, bursts) = (from.name.clone(), from.def.clone(), from.bursts.clone());
        let cuts = from.cuts.clone();
        let mut state = EmitterState { name, def, bursts, cuts, pool: Pool::default(), ..*from };
        if let Some(old) = target.get_mut(index).filter(|old| sequence(old) == from.sequence) {
            let kept = old.wake();
            std::mem::swap(&mut state.pool, &mut kept.pool);
            *kept = state;
        } else {
            target.insert(index, Emitter::new(state, new.pose()));
        }
        let copy = &mut target[index];
        copy.wake().pool.rewind(new.time(), new.simd);
        copy.set_pose(new.pose());
        copy.jumps = new.jumps;
        copy.simd = new.simd;
    }
    target.truncate(source.0.len());
}
