//! The bind groups that give one draw call all its textures.

use std::collections::BTreeMap;

use tempora_sprite::{DrawCall, TextureId};

use crate::descriptors::{create_buffer, flat_texture};
use crate::error::checked;
use crate::{PassFormat, RenderError};

/// The shader's texture bindings count from 0, and that of its `slots` comes after them.
pub(crate) const SLOTS: usize = DrawCall::MAX_TEXTURES;

/// Twice this many groups are kept at most. Scenes with more textures than slots can ask for new
/// sets of them without end.
const GENERATION_LEN: usize = 1024;

/// The shader's `slots`: for each binding, the id of its texture above that one's sampling flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SlotTable([u32; SLOTS]);

impl SlotTable {
    const FLAG_BITS: u32 = 8;
    /// Its upper bits are the id of no texture.
    const UNUSED: u32 = u32::MAX;

    fn new<'a>(textures: impl Iterator<Item = BoundTexture<'a>>) -> Self {
        let mut words = [Self::UNUSED; SLOTS];
        for (word, texture) in words.iter_mut().zip(textures) {
            *word = (texture.id.index() as u32) << Self::FLAG_BITS | texture.sampling;
        }
        Self(words)
    }

    fn has(&self, id: TextureId) -> bool {
        self.0.iter().any(|word| (word >> Self::FLAG_BITS) as usize == id.index())
    }
}

/// What one slot is to show.
pub(crate) struct BoundTexture<'a> {
    pub(crate) id: TextureId,
    pub(crate) view: &'a wgpu::TextureView,
    /// The shader's flags for reading it.
    pub(crate) sampling: u32,
}

/// Makes bind groups, and keeps those that were used lately.
#[derive(Debug)]
pub(crate) struct Bindings {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    /// Fills the slots that a call does not use. It is never read.
    placeholder: wgpu::TextureView,
    recent: BTreeMap<SlotTable, wgpu::BindGroup>,
    /// What was `recent` until that filled up. A group moves back when it is used.
    older: BTreeMap<SlotTable, wgpu::BindGroup>,
}

impl Bindings {
    pub(crate) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let placeholder = flat_texture("tempora placeholder", [1, 1], PassFormat::PLAIN, usage);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: layout.clone(),
            placeholder: device.create_texture(&placeholder).create_view(&Default::default()),
            recent: BTreeMap::new(),
            older: BTreeMap::new(),
        }
    }

    /// The group that binds `textures`, of which there are at most [`SLOTS`].
    pub(crate) fn group<'a>(
        &mut self,
        textures: impl Iterator<Item = BoundTexture<'a>> + Clone,
    ) -> Result<wgpu::BindGroup, RenderError> {
        let table = SlotTable::new(textures.clone());
        if let Some(group) = self.recent.get(&table) {
            return Ok(group.clone());
        }
        let group = match self.older.remove(&table) {
            Some(group) => group,
            None => checked(&self.device, || self.create(&table, textures))?,
        };
        if self.recent.len() == GENERATION_LEN {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.insert(table, group.clone());
        Ok(group)
    }

    /// Drops the groups that bind a texture, which would otherwise show it and keep it alive.
    pub(crate) fn forget(&mut self, id: TextureId) {
        self.recent.retain(|table, _| !table.has(id));
        self.older.retain(|table, _| !table.has(id));
    }

    fn create<'a>(
        &self,
        table: &SlotTable,
        mut textures: impl Iterator<Item = BoundTexture<'a>>,
    ) -> wgpu::BindGroup {
        let usage = wgpu::BufferUsages::UNIFORM;
        let uniform = create_buffer(&self.device, "tempora slots", size_of::<SlotTable>(), usage);
        self.queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&table.0));
        let entries: [_; SLOTS + 1] = std::array::from_fn(|binding| {
            let resource = if binding == SLOTS {
                uniform.as_entire_binding()
            } else {
                let view = textures.next().map_or(&self.placeholder, |texture| texture.view);
                wgpu::BindingResource::TextureView(view)
            };
            wgpu::BindGroupEntry { binding: binding as u32, resource }
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("tempora textures"),
            layout: &self.layout,
            entries: &entries,
        })
    }
}
