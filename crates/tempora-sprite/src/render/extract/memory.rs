//! Giving back what a crowded frame left in the buffers.

/// A buffer is left alone up to this size, so that small scenes never allocate twice.
const KEPT_BYTES: usize = 1 << 14;
/// And while it has no more room than this many times its contents.
const MOST_ROOM: usize = 8;

/// Frees most of the room in a buffer that has far more than this frame needed.
pub(crate) fn release_excess<T>(buffer: &mut Vec<T>) {
    let kept = buffer.len().max(KEPT_BYTES / size_of::<T>());
    if buffer.capacity() > MOST_ROOM * kept {
        buffer.shrink_to(2 * kept);
    }
}
