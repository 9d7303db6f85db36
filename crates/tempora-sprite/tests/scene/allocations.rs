use tempora_core::Rng;
use tempora_sprite::{Parent, Sprite, Text, Transform, despawn_tree};

use crate::stage::Stage;

/// The most allocations in any warm frame of a scene that has to be sorted every time.
fn allocations_per_frame(sprites: u32, with_parents: bool) -> u64 {
    let (mut stage, mut rng) = (Stage::new(), Rng::new(4));
    stage.order.sort_all_by_y(true);
    let root = stage.world.spawn((Transform::IDENTITY,));
    for label in 0..sprites {
        let entity = stage.add(label, 0.0, 0.0);
        if with_parents {
            stage.world.insert_one(entity, Parent(root)).unwrap();
        }
    }
    let frame = |_| {
        for transform in stage.world.query_mut::<&mut Transform>().with::<&Sprite>() {
            transform.position.y = rng.between(-200.0, 200.0);
        }
        let measured = allocation_counter::measure(|| {
            stage.draw();
            stage.list.draw_text(&Text::new("16.7 ms", glam::Vec2::ZERO));
        });
        assert!(stage.list.stats().sorted);
        measured.count_total
    };
    let counts: Vec<_> = (0..6).map(frame).collect();
    assert!(counts[0] > 0, "the counter must see the buffers being made");
    counts[2..].iter().copied().max().unwrap()
}

#[test]
fn a_warm_frame_allocates_nothing() {
    assert_eq!([100, 20_000].map(|sprites| allocations_per_frame(sprites, false)), [0, 0]);
}

#[test]
fn parents_cost_one_allocation_however_many_there_are() {
    assert_eq!([100, 20_000].map(|sprites| allocations_per_frame(sprites, true)), [1, 1]);
}

#[test]
fn despawning_a_tree_allocates_the_same_in_any_crowd() {
    let [few, many] = [10, 5000].map(|trees| {
        let mut world = hecs::World::new();
        let roots: Vec<_> = (0..trees).map(|_| world.spawn(())).collect();
        world.extend(roots.iter().map(|&root| (Parent(root),)));
        allocation_counter::measure(|| assert_eq!(despawn_tree(&mut world, roots[7]), Ok(2)))
    });
    assert_eq!(few.bytes_total, many.bytes_total);
}
