//! The workload `mixed`, for the page to time beside GSAP.

use tempora::Transform;
use tempora::hecs::Entity;
use tempora::window::BoxError;
use tempora_bench::{Motion, Scenario, Workload};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub(crate) struct Mixed(Box<dyn Scenario>);

#[expect(unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]
#[wasm_bindgen]
impl Mixed {
    #[wasm_bindgen(constructor)]
    pub fn new(entities: usize) -> Result<Self, JsError> {
        Workload::Mixed.build(entities, 1).map(Self).map_err(thrown)
    }

    pub fn step(&mut self) -> Result<(), JsError> {
        self.0.step().map_err(thrown)
    }

    /// Each entity's x and y, in the order of their motions.
    pub fn positions(&self) -> Vec<f32> {
        let mut query = self.0.world().query::<(Entity, &Transform)>();
        let mut rows = Vec::from_iter(query.iter());
        rows.sort_unstable_by_key(|(entity, _)| entity.id());
        rows.into_iter().flat_map(|(_, transform)| transform.position.to_array()).collect()
    }

    /// What entity number `index` does, as JSON.
    pub fn motion(index: usize) -> String {
        let Motion { from, to, duration, offset, ease, .. } = Motion::mixed(index);
        let [duration, offset] = [duration, offset].map(|time| time.as_secs());
        format!(
            r#"{{"from":{from},"to":{to},"duration":{duration},"offset":{offset},"ease":"{ease:?}"}}"#
        )
    }
}

fn thrown(error: BoxError) -> JsError {
    JsError::new(&error.to_string())
}
