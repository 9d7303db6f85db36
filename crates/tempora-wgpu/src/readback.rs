//! Brings pixels back from the GPU.

use std::sync::mpsc;

use tempora_core::Color;
use tempora_sprite::Image;
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

use crate::RenderError;
use crate::descriptors::{create_buffer, is_flat};
use crate::error::{check_device, checked};

/// Copies a texture with premultiplied alpha into an image, and blocks until that is done.
///
/// It sees all work that has been submitted.
///
/// # Errors
/// If the texture is not flat 8-bit RGBA or BGRA with the usage `COPY_SRC`, or the device fails.
/// Always in a browser, where nothing can block.
pub fn read_pixels(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Image, RenderError> {
    if cfg!(target_family = "wasm") {
        return Err(RenderError::device("a browser cannot wait for pixels"));
    }
    let order = texture.format().remove_srgb_suffix();
    if !matches!(order, Rgba8Unorm | Bgra8Unorm) || !is_flat(texture) {
        return Err(RenderError::UnusableTexture(
            "be 8-bit RGBA or BGRA, with one layer and one sample",
        ));
    }
    if !texture.usage().contains(wgpu::TextureUsages::COPY_SRC) {
        return Err(RenderError::UnusableTexture("have the usage COPY_SRC"));
    }
    check_device(device, queue)?;
    let mut image = Image::filled(texture.width(), texture.height(), [0; 4])?;
    checked(device, || download(device, queue, texture, image.pixels_mut()))??;
    if order == Bgra8Unorm {
        image.pixels_mut().iter_mut().for_each(|pixel| pixel.swap(0, 2));
    }
    if texture.format().is_srgb() {
        image.pixels_mut().iter_mut().for_each(unpremultiply_light);
    } else {
        image.unpremultiply();
    }
    Ok(image)
}

/// Copies in strips, since the largest texture does not fit in the largest buffer.
fn download(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    pixels: &mut [[u8; 4]],
) -> Result<(), RenderError> {
    let width = texture.width() as usize;
    let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let strip_rows = (device.limits().max_buffer_size / stride as u64)
        .clamp(1, texture.height().into()) as usize;
    let buffer = create_buffer(
        device,
        "tempora readback",
        strip_rows * stride,
        wgpu::BufferUsages::MAP_READ,
    );
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride as u32), ..Default::default() };

    for (index, strip) in pixels.chunks_mut(strip_rows * width).enumerate() {
        let origin = wgpu::Origin3d { y: (index * strip_rows) as u32, ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: (strip.len() / width) as u32, ..texture.size() },
        );
        queue.submit([encoder.finish()]);
        map(device, &buffer)?;
        let mapped = buffer.get_mapped_range(..).map_err(RenderError::device)?;
        for (row, bytes) in strip.chunks_mut(width).zip(mapped.chunks(stride)) {
            row.as_flattened_mut().copy_from_slice(&bytes[..width * 4]);
        }
        drop(mapped);
        buffer.unmap();
    }
    Ok(())
}

fn map(device: &wgpu::Device, buffer: &wgpu::Buffer) -> Result<(), RenderError> {
    let (sender, receiver) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::device)?;
    receiver.recv().map_err(RenderError::device)?.map_err(RenderError::device)
}

/// As [`Image::unpremultiply`], for a pixel that was multiplied in linear light and then encoded.
fn unpremultiply_light(pixel: &mut [u8; 4]) {
    if pixel[3] != u8::MAX && *pixel != [0; 4] {
        let light @ [r, g, b, _] = Color::from_rgba8(*pixel).to_linear();
        let alpha = light.into_iter().fold(0.0, f32::max);
        *pixel = Color::from_linear([r / alpha, g / alpha, b / alpha, alpha]).to_rgba8();
    }
}
