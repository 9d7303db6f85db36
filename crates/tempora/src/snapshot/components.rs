//! The types of component that snapshots, checksums and saved games cover.

use std::any::{Any, TypeId};

use hecs::{Component, Entity, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempora_core::UnknownName;
use tempora_core::internal::ColdSort;
use tempora_core::internal::saving::{Fault, checksum, ids, require};
use tempora_sprite::internal::{AnimatedSprites, FrameMap, Lingering};
use tempora_sprite::{
    Camera, CameraMask, Dissolve, Emitters, Flash, Inherit, Label, NineSlice, Outline,
    ParallaxLayer, Parent, ScreenSpace, Socket, SolidFade, Sprite, Transform, VisualOffset,
};
use tempora_state::{Animator, ClipSetId, Fade, StateMachine};
use tempora_tween::Registry;
use tempora_tween::internal::add_component;

use super::column::{AnyColumn, Copier, TypedColumn, Whole, WithoutParticles};
use super::entities::Entities;
use super::error::SaveError;
use super::file::{Reader, Writer};
use super::saved_entities::SavedEntities;
use crate::DespawnAfter;
use crate::runtime::listeners::HasClosures;

type Loaded = Result<Box<dyn AnyColumn>, Fault>;

/// One type of component.
struct ComponentKind {
    component: TypeId,
    /// The type of the column that `new_column` makes.
    column: TypeId,
    new_column: fn() -> Box<dyn AnyColumn>,
    /// Its name in a saved game. `None` if it is not saved, or is described along with its engine.
    name: Option<&'static str>,
    /// `None` for Tempora's own, so that a program that never saves is spared their code.
    host_codec: Option<Codec>,
}

/// The way between one type of component and serde.
#[derive(Clone, Copy)]
struct Codec {
    name: &'static str,
    /// Whether a save reads it back, as it does with the host's own.
    is_checked: bool,
    /// `None` if the world has none.
    checksum: fn(&World) -> Option<u64>,
    write: fn(&World, &Codec, &mut Writer) -> Result<(), SaveError>,
    read: fn(&mut Reader<'_>, &mut LoadedEntities<'_>) -> Loaded,
}

impl Codec {
    fn of<T>(name: &'static str, is_checked: bool) -> Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        let is_sprite = TypeId::of::<T>() == TypeId::of::<Sprite>();
        let read = if is_sprite { read_sprites } else { read::<T> };
        Self { name, is_checked, checksum: sum::<T>, write: write::<T>, read }
    }
}

macro_rules! own_components {
    ($($component:ty: $name:literal,)*) => {
        impl ComponentKinds {
            fn add_own(&mut self, registry: &mut Registry) {
                $(self.add_named::<$component>($name, None, registry);)*
            }
        }

        fn own_codec(name: &str) -> Option<Codec> {
            match name {
                $($name => Some(Codec::of::<$component>($name, false)),)*
                _ => None,
            }
        }
    };
}

own_components! {
    Transform: "tempora::Transform",
    Sprite: "tempora::Sprite",
    Parent: "tempora::Parent",
    Camera: "tempora::Camera",
    Fade: "tempora::Fade",
    ParallaxLayer: "tempora::ParallaxLayer",
    DespawnAfter: "tempora::DespawnAfter",
    ClipSetId: "tempora::ClipSetId",
    Socket: "tempora::Socket",
    Inherit: "tempora::Inherit",
    SolidFade: "tempora::SolidFade",
    VisualOffset: "tempora::VisualOffset",
    Flash: "tempora::Flash",
    Outline: "tempora::Outline",
    Dissolve: "tempora::Dissolve",
    Lingering: "tempora::Lingering",
    NineSlice: "tempora::NineSlice",
    CameraMask: "tempora::CameraMask",
    ScreenSpace: "tempora::ScreenSpace",
    Label: "tempora::Label",
}

pub(super) struct ComponentKinds {
    /// In order of name.
    kinds: Vec<ComponentKind>,
    with_particles: bool,
}

impl ComponentKinds {
    /// Tempora's own.
    pub(super) fn new(registry: &mut Registry) -> Self {
        let mut components = Self { kinds: Vec::new(), with_particles: true };
        components.add_own(registry);
        components.add_unsaved::<Animator>();
        components.add_unsaved::<StateMachine>();
        components.add_unsaved::<Emitters>();
        components.add_unsaved::<HasClosures>();
        components
    }

    /// Also lets saved games name the fields of `T`, through `registry`.
    pub(super) fn add_saved<T>(&mut self, name: &'static str, registry: &mut Registry)
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        self.add_named::<T>(name, Some(Codec::of::<T>(name, true)), registry);
    }

    fn add_named<T: Component + Clone>(
        &mut self,
        name: &'static str,
        host_codec: Option<Codec>,
        registry: &mut Registry,
    ) {
        self.kinds.retain(|kind| kind.name != Some(name));
        self.add::<T, Whole>(Some(name), host_codec);
        add_component(registry, TypeId::of::<T>(), name);
    }

    pub(super) fn add_unsaved<T: Component + Clone>(&mut self) {
        self.add::<T, Whole>(None, None);
    }

    pub(super) fn has_particles(&self) -> bool {
        self.with_particles
    }

    pub(super) fn set_particles(&mut self, included: bool) {
        self.with_particles = included;
        if included {
            self.add::<Emitters, Whole>(None, None);
        } else {
            self.add::<Emitters, WithoutParticles>(None, None);
        }
    }

    fn add<T: Component, C: Copier<T>>(
        &mut self,
        name: Option<&'static str>,
        host_codec: Option<Codec>,
    ) {
        let (component, column) = (TypeId::of::<T>(), TypeId::of::<TypedColumn<T, C>>());
        let new_column = || Box::new(TypedColumn::<T, C>::new()) as _;
        self.kinds.retain(|kind| kind.component != component);
        self.kinds.push(ComponentKind { component, column, new_column, name, host_codec });
        self.kinds.cold_sort_by_key(|kind| kind.name);
    }

    /// Overwrites `columns` with a copy of each kind.
    pub(super) fn capture(&self, world: &World, columns: &mut Vec<Box<dyn AnyColumn>>) {
        let types = columns.iter().map(|column| (&**column as &dyn Any).type_id());
        if !types.eq(self.kinds.iter().map(|kind| kind.column)) {
            *columns = self.kinds.iter().map(|kind| (kind.new_column)()).collect();
        }
        columns.iter_mut().for_each(|column| column.capture(world));
    }

    /// The name and checksum of each saved kind that `world` has.
    pub(super) fn checksums(&self, world: &World) -> Vec<(&'static str, u64)> {
        self.codecs().filter_map(|codec| Some((codec.name, (codec.checksum)(world)?))).collect()
    }

    pub(super) fn write(&self, world: &World, writer: &mut Writer) -> Result<(), SaveError> {
        self.codecs().try_for_each(|codec| (codec.write)(world, &codec, writer))
    }

    /// Reads columns until the file ends. A saved kind that it lacks gets an empty one.
    pub(super) fn read(
        &self,
        reader: &mut Reader<'_>,
        owners: &mut LoadedEntities<'_>,
    ) -> Result<Vec<Box<dyn AnyColumn>>, Fault> {
        let mut columns = Vec::from_iter(self.kinds.iter().map(|_| None));
        while !reader.is_at_end() {
            let name: String = reader.read()?;
            let index = self.kinds.iter().position(|kind| kind.name == Some(&name));
            let found = index.and_then(|index| Some((index, self.kinds[index].codec()?)));
            let (index, codec) = found.ok_or_else(|| {
                UnknownName::new("component", &name, self.codecs().map(|codec| codec.name))
            })?;
            let within = |fault: Fault| fault.within(format_args!("component {name:?}"));
            require(columns[index].is_none(), "it is listed twice").map_err(within)?;
            columns[index] = Some((codec.read)(reader, owners).map_err(within)?);
        }
        let saved = self.kinds.iter().zip(columns).filter(|(kind, _)| kind.name.is_some());
        Ok(saved.map(|(kind, column)| column.unwrap_or_else(kind.new_column)).collect())
    }

    fn codecs(&self) -> impl Iterator<Item = Codec> {
        self.kinds.iter().filter_map(ComponentKind::codec)
    }
}

impl ComponentKind {
    fn codec(&self) -> Option<Codec> {
        self.host_codec.or_else(|| own_codec(self.name?))
    }
}

/// The entities of a game being loaded, for columns to find their owners among.
pub(super) struct LoadedEntities<'a> {
    pub(super) saved: &'a SavedEntities,
    pub(super) entities: &'a mut Entities,
    pub(super) animated: &'a AnimatedSprites,
    pub(super) frames: &'a FrameMap,
}

impl LoadedEntities<'_> {
    /// Checks one type's components, and makes a column of them.
    pub(super) fn column<T: Component + Clone>(&mut self, rows: Vec<(Entity, T)>) -> Loaded {
        require(rows.is_sorted_by(|a, b| a.0 < b.0), "entities are out of order, or listed twice")?;
        if let Some((dead, _)) = rows.iter().find(|&&(entity, _)| !self.saved.is_alive(entity)) {
            return Err(Fault::Invalid(format!("entity {dead:?} has a component, and is dead")));
        }
        let owners = self.entities.add_rows(rows.iter().map(|&(entity, _)| entity));
        let values = rows.into_iter().map(|(_, value)| value).collect();
        Ok(Box::new(TypedColumn::<T>::loaded(values, owners)))
    }
}

/// A sum, so that the order of rows does not matter.
fn sum<T: Component + Serialize>(world: &World) -> Option<u64> {
    world.query::<(Entity, &T)>().iter().map(|row| checksum(&row)).reduce(u64::wrapping_add)
}

fn write<T: Component + Serialize + DeserializeOwned>(
    world: &World,
    &Codec { name, is_checked, .. }: &Codec,
    writer: &mut Writer,
) -> Result<(), SaveError> {
    let mut query = world.query::<(Entity, &T)>();
    let mut rows = Vec::from_iter(query.iter());
    rows.sort_unstable_by_key(|&(entity, _)| entity);
    if rows.is_empty() {
        return Ok(());
    }
    writer.write(name, name)?;
    let mut written = writer.write_to_check(name, &rows)?;
    if is_checked {
        let within = |fault: Fault| fault.within(format_args!("component {name:?}"));
        written.read::<Vec<(Entity, T)>>().map_err(within)?;
    }
    Ok(())
}

fn read<T: Component + Clone + DeserializeOwned>(
    reader: &mut Reader<'_>,
    owners: &mut LoadedEntities<'_>,
) -> Loaded {
    owners.column::<T>(reader.read()?)
}

/// Whether a sprite needs its saved frame at all depends on its animator.
fn read_sprites(reader: &mut Reader<'_>, owners: &mut LoadedEntities<'_>) -> Loaded {
    let mut rows: Vec<(Entity, Sprite)> = ids::untranslated(|| reader.read())?;
    for (entity, sprite) in &mut rows {
        owners.animated.fit(*entity, sprite, owners.frames)?;
    }
    owners.column(rows)
}
