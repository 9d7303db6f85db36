//! Rockets over a launch site, in a world whose y axis points up.

use std::error::Error;
use std::f32::consts::FRAC_PI_2;

use tempora::prelude::*;
use tempora::{Blend, DrawOrder, Filter, Flash, Grid, Image, Outline, SheetDef, SheetId, Texture};

pub const SKY: Color = Color::hex(0x1d_2447);

const ROCKET: [&str; 12] = [
    "....rr....",
    "...rrrr...",
    "...rrrr...",
    "..wwwwwg..",
    "..wbbbwg..",
    "..wbbbwg..",
    "..wwwwwg..",
    "..wwwwwg..",
    ".rwwwwwgr.",
    "rrwwwwwgrr",
    "rr.gggg.rr",
    "r........r",
];

pub struct Scene {
    pub world: World,
    pub animations: Animations,
    pub sheets: Sheets,
    pub order: DrawOrder,
    /// The sheet that the game unloads.
    pub moon: SheetId,
}

impl Scene {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let (mut world, mut anim) = (World::new(), Animations::new());
        let (mut sheets, mut order) = (Sheets::new(), DrawOrder::new());
        sheets.set_y_up(true);
        let rocket = sheets.add_image("rocket", rocket()?)?;
        let moon = sheets.add_image("moon", disc(48, |edge| (edge * 24.0).min(1.0))?)?;
        let glow = sheets.add_image("glow", disc(16, |edge| edge * edge)?)?;
        let page = sheets.add_texture(bricks()?)?;
        let bricks = sheets.add_sheet(SheetDef::grid("bricks", [page], Grid::new(8, 8)))?;
        let bricks: Vec<_> = sheets[bricks].frames().collect();

        // More quads than one mesh takes.
        for (column, row) in (0..81).flat_map(|column| (0..11).map(move |row| (column, row))) {
            let at = vec2(column as f32 * 8.0 - 4.0 * (row % 2) as f32, row as f32 * 8.0 + 4.0);
            order.spawn(&mut world, (Transform::at(at), Sprite::new(bricks[(column + row) % 2])));
        }
        let pale = Sprite::new(moon).with_size(vec2(90., 90.)).with_tint(Color::hex(0xff_f1c4));
        order.spawn(&mut world, (Transform::at(vec2(540., 280.)), pale));

        let mut exhaust = EmitterDef::new([glow]);
        exhaust.rate = 60.0;
        exhaust.offset = vec2(0., -6.);
        exhaust.direction = -FRAC_PI_2;
        exhaust.lifetime = ms(450).into();
        exhaust.spread = 0.5;
        exhaust.speed = (40.0..=90.0).into();
        exhaust.start_size = 22.0.into();
        exhaust.start_color = Color::hex(0xff_a030);
        exhaust.end_color = Some(Color::hex(0xff_2010).with_alpha(0.0));
        exhaust.blend = Blend::Add;
        for index in 0..4 {
            let x = 90.0 + 110.0 * index as f32;
            let shade = Sprite::new(glow).with_size(vec2(110., 50.)).with_blend(Blend::Multiply);
            order.spawn(&mut world, (Transform::at(vec2(x, 66.)), shade.with_tint(SKY)));

            let pose = Transform::at(vec2(x, 112.)).with_scale(Vec2::splat(4.0));
            let ship = order.spawn(&mut world, (pose, Sprite::new(rocket).with_depth(1.0)));
            anim.add_emitter(&mut world, ship, "exhaust", exhaust.clone())?;
            let rise = Tween::to(ship, Transform::Y, 310.0, ms(1400 + 300 * index));
            anim.start(&mut world, rise.ease(Ease::SineInOut).plays(Plays::Forever).yoyo())?;
            match index {
                1 => world.insert_one(ship, Outline::new(Color::hex(0x7f_ffd0), 1.0))?,
                2 => world.insert_one(ship, Flash::new(Color::hex(0xff_e060), 0.6))?,
                3 => {
                    let tilt = Tween::to(ship, Transform::ROTATION, 0.5, ms(900));
                    anim.start(&mut world, tilt.plays(Plays::Forever).yoyo())?;
                }
                _ => {}
            }
        }
        Ok(Self { world, animations: anim, moon: sheets.id("moon")?, sheets, order })
    }
}

fn rocket() -> Result<Image, Box<dyn Error>> {
    Ok(Image::from_fn(10, 12, |x, y| match ROCKET[y as usize].as_bytes()[x as usize] {
        b'r' => [226, 72, 64, 255],
        b'w' => [240, 240, 232, 255],
        b'g' => [160, 168, 184, 255],
        b'b' => [72, 160, 232, 255],
        _ => [0; 4],
    })?)
}

/// Two cells, each lit from above.
fn bricks() -> Result<Image, Box<dyn Error>> {
    Ok(Image::from_fn(16, 8, |x, y| match (x % 8, y) {
        (7, _) | (_, 7) => [52, 50, 70, 255],
        (_, 0) => [150, 140, 160, 255],
        _ if x < 8 => [112, 104, 128, 255],
        _ => [100, 94, 118, 255],
    })?)
}

/// A white disc. `alpha` is given the distance in from its edge, from 0 to 1.
fn disc(side: u32, alpha: impl Fn(f32) -> f32) -> Result<Texture, Box<dyn Error>> {
    let image = Image::from_fn(side, side, |x, y| {
        let from_center = (vec2(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        [255, 255, 255, (alpha((1.0 - from_center.length()).max(0.0)) * 255.0) as u8]
    })?;
    Ok(Texture::new(image).with_filter(Filter::Linear))
}
