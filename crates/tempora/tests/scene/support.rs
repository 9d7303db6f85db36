use tempora::assets::{LoadError, LoadedScene, Loader, MemoryFiles, encode_png};
use tempora::prelude::*;
use tempora::scene::{Host, Scene, SceneOptions};
use tempora::{CpuRenderer, DrawList, DrawOrder, Image};

pub(crate) const EVERYTHING: &str = include_str!("everything.ron");

/// Four cells, which `walk` shows for 100 ms each.
pub(crate) const ART: &str = include_str!("art.ron");

/// Each cell is of one colour, whose red is the cell's index.
pub(crate) fn page(green: u8) -> Vec<u8> {
    encode_png(&Image::from_fn(16, 4, |x, _| [x as u8 / 4, green, 0, 255]).unwrap())
}

pub(crate) fn files() -> MemoryFiles {
    MemoryFiles::new().with("page.png", page(0)).with("art.ron", ART)
}

/// A document that includes [`ART`], with `body` starting on its second line.
pub(crate) fn document(body: &str) -> String {
    format!("(version: 1, include: [\"art.ron\"],\n{body}\n)")
}

pub(crate) fn load(body: &str) -> Result<LoadedScene, LoadError> {
    Loader::new(files().with("scene.ron", document(body))).scene("scene.ron")
}

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) anim: Animations,
    pub(crate) sheets: Sheets,
    pub(crate) order: DrawOrder,
}

impl Game {
    pub(crate) fn host(&mut self) -> Host<'_> {
        Host::new(&mut self.world, &mut self.anim, &mut self.sheets, &mut self.order)
    }

    pub(crate) fn try_spawn(&mut self, body: &str) -> Result<Scene, LoadError> {
        Scene::spawn(self.host(), &load(body)?, SceneOptions::new())
    }

    #[track_caller]
    pub(crate) fn spawn(&mut self, body: &str) -> Scene {
        self.try_spawn(body).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn step(&mut self, dt: Time) {
        self.anim.step(&mut self.world, dt).unwrap();
        assert!(self.anim.failed_cues().is_empty(), "{:?}", self.anim.failed_cues());
    }

    pub(crate) fn get<C: tempora::hecs::Component + Copy>(&self, entity: Entity) -> C {
        *self.world.get::<&C>(entity).unwrap()
    }

    pub(crate) fn transforms(&self, entities: &[Entity]) -> Vec<Transform> {
        entities.iter().map(|&entity| self.get(entity)).collect()
    }

    /// The top left texel of what an entity shows.
    pub(crate) fn shown(&self, entity: Entity) -> [u8; 4] {
        let frame = self.sheets.frame(self.get::<Sprite>(entity).frame).unwrap();
        let page = self.sheets.texture(frame.texture).unwrap().image().unwrap();
        page.pixel(frame.rect.x, frame.rect.y).unwrap()
    }

    pub(crate) fn picture(&mut self, scene: &Scene) -> Image {
        let (view, mut list) = (scene.view(), DrawList::new());
        let camera = scene.cameras(&self.world, view.size)[0];
        list.extract(&mut self.world, &mut self.order, &self.sheets, &camera, self.anim.executor());
        let mut renderer = CpuRenderer::new(view.size.x, view.size.y).unwrap();
        renderer.render(view.background.0, [&list], &self.sheets, self.anim.executor()).unwrap()
    }
}
