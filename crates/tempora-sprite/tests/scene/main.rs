//! Sheets, sprites, cameras and draw lists, through the public API.

mod allocations;
mod calls;
mod camera;
mod geometry;
mod hierarchy;
mod immediate;
mod list;
mod order;
mod reuse;
mod sheets;
mod sorting;
mod stage;
mod triangles;
