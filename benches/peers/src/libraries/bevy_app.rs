//! A Bevy app with no window, whose every update is one step.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tempora_bench::STEP;

use crate::contender::Executor;

/// An app with what `configure` adds, ready for its first step.
pub fn headless_app(executor: Executor, configure: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP.to_duration()));
    configure(&mut app);
    app.finish();
    app.cleanup();
    // The multi-threaded executor is the default.
    if executor == Executor::SingleThreaded {
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    // The first update only starts the clock.
    app.update();
    app
}

/// A value from each of `entities` that has one.
pub fn read_each<C: Component, T>(
    app: &App,
    entities: &[Entity],
    read: impl Fn(&C) -> Option<T>,
) -> Vec<T> {
    entities.iter().filter_map(|&entity| read(app.world().get::<C>(entity)?)).collect()
}
