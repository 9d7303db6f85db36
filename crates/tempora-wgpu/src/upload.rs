//! Copying a long list of instances to the GPU on many threads.

use tempora_schedule::{Executor, for_each_batch};

/// The unit of parallel work.
const PIECE_BYTES: usize = 1 << 18;
/// Roughly how fast one thread copies.
const BYTES_PER_NANO: usize = 8;

/// Does what [`wgpu::Queue::write_buffer`] does at offset 0, with the copy shared among threads.
pub(crate) fn write_shared(
    queue: &wgpu::Queue,
    buffer: &wgpu::Buffer,
    bytes: &[u8],
    executor: &dyn Executor,
) {
    let (pieces, rest) = bytes.as_chunks::<PIECE_BYTES>();
    let is_shared = pieces.len() > 1 && executor.threads() > 1;
    let Some(size) = wgpu::BufferSize::new(bytes.len() as u64).filter(|_| is_shared) else {
        return queue.write_buffer(buffer, 0, bytes);
    };
    // If there is no staging memory, wgpu has told the device's error scope why.
    let Some(mut staging) = queue.write_buffer_with(buffer, 0, size) else { return };
    let (places, mut place_of_rest) = staging.slice(..).into_chunks::<PIECE_BYTES>();
    place_of_rest.copy_from_slice(rest);
    // wgpu's pieces can go to another thread, but its iterator over them cannot.
    let copies = Vec::from_iter(places.into_iter().zip(pieces));
    for_each_batch(executor, bytes.len() / BYTES_PER_NANO, copies.into_iter(), |(place, piece)| {
        wgpu::WriteOnly::<[u8]>::from(place).copy_from_slice(piece);
    });
}
