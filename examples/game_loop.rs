//! A ship flies past a spinning asteroid, at 60 frames a second. Each frame moves the sprites, and
//! asks what the ship hits: by its stored hitbox, and by its pixels.
//!
//! Run it from the repository's root with `cargo run --example game_loop`.

use spritebounds::{
    Body, CircleKind, Hitboxes, Query, ReadOptions, Result, Source, Test, Transform, World,
};

const FRAMES: u32 = 120;
/// In px a frame.
const SHIP_SPEED: f64 = 2.5;
/// In degrees a frame.
const ASTEROID_SPIN: f64 = 3.0;

/// Sprites are placed and turned by the middle of their canvas.
fn centred() -> Transform {
    Transform::default().with_origin([0.5, 0.5])
}

/// A sample's pixels, with the hitbox that was stored for it.
fn load(name: &str, hitboxes: &Hitboxes) -> Result<Body> {
    let art = Source::read(format!("samples/{name}.png"), &ReadOptions::default())?;
    let hitbox = hitboxes.frame(name)?.hitbox().clone();
    Body::new(&art.frames[0].mask, &centred(), CircleKind::Min)?.with_hitbox(hitbox)
}

/// The frames in which `test` says that the ship hits the asteroid.
fn play(test: Test) -> Result<Vec<u32>> {
    let hitboxes = Hitboxes::read("examples/hitboxes.json")?;
    let mut world = World::new();
    let ship_body = world.add_body(load("ship", &hitboxes)?);
    let asteroid_body = world.add_body(load("asteroid", &hitboxes)?);
    let ship = world.place(ship_body, 0.0, 0.0)?;
    let asteroid = world.place(asteroid_body, 150.0, 45.0)?;

    let query = Query::new(&[test]);
    let mut frames_hit = Vec::new();
    for frame in 0..FRAMES {
        let time = f64::from(frame);
        world.move_to(ship, time * SHIP_SPEED, 0.0)?;
        world.set_transform(asteroid, &centred().with_rotation(time * ASTEROID_SPIN))?;
        if world.hits_of(ship, &query).contains(&asteroid) {
            frames_hit.push(frame);
        }
    }
    Ok(frames_hit)
}

fn main() -> Result<()> {
    for test in [Test::Rect, Test::Hitbox, Test::Pixel] {
        let frames_hit = play(test)?;
        println!("{}: a hit in {} frames", test.name(), frames_hit.len());
    }
    Ok(())
}

#[test]
fn the_enclosing_hitboxes_hit_whenever_the_pixels_do_and_somewhat_more() {
    let by_hitbox = play(Test::Hitbox).unwrap();
    let by_pixels = play(Test::Pixel).unwrap();
    assert!(!by_pixels.is_empty() && by_pixels.len() < by_hitbox.len());
    assert!(by_pixels.iter().all(|frame| by_hitbox.contains(frame)));
}
