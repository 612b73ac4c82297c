//! A world whose sprites move and turn, against one that is built afresh.

use fastrand::Rng;
use spritebounds::*;

use crate::support::*;

const TESTS: [Test; 4] = [Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel];

#[derive(Clone, Copy)]
struct Sprite {
    /// An index into the masks.
    art: usize,
    transform: Transform,
    position: [f64; 2],
}

fn random_transform(rng: &mut Rng) -> Transform {
    let rotation = [0.0, 90.0, rng.f64() * 360.0][rng.usize(..3)];
    let scale = [1.0, 2.0, 0.5 + rng.f64()][rng.usize(..3)];
    Transform::default()
        .with_origin([0.5, 0.5])
        .with_flip_x(rng.bool())
        .with_scale([scale, scale])
        .with_rotation(rotation)
}

fn random_position(rng: &mut Rng) -> [f64; 2] {
    [0; 2].map(|_| f64::from(rng.i32(-80..80)) / 4.0)
}

fn body(mask: &Mask, transform: &Transform) -> Body {
    let hitbox = Compound::new(mask.fit(ShapeKind::Hull, &FitOptions::default())).unwrap();
    Body::new(mask, transform, CircleKind::Min)
        .unwrap()
        .with_hitbox(hitbox)
        .unwrap()
}

fn built_afresh(masks: &[Mask], sprites: &[Sprite]) -> World {
    let mut world = World::new();
    for sprite in sprites {
        let body = world.add_body(body(&masks[sprite.art], &sprite.transform));
        let [x, y] = sprite.position;
        world.place(body, x, y).unwrap();
    }
    world
}

fn hit_pairs(world: &World, query: &Query) -> Vec<(usize, usize)> {
    let (pairs, _) = world.pairs(query).unwrap();
    pairs.iter().map(Pair::sprites).collect()
}

#[test]
fn a_world_in_motion_hits_as_one_built_afresh() {
    let mut rng = Rng::with_seed(1);
    let mut masks: Vec<Mask> = (0..5).map(|_| random_mask(&mut rng, 16)).collect();
    masks.push(Mask::from_fn(4, 4, |_, _| false));
    let random_sprite = |_| Sprite {
        art: rng.usize(..masks.len()),
        transform: random_transform(&mut rng),
        position: random_position(&mut rng),
    };
    let mut sprites: Vec<Sprite> = (0..8).map(random_sprite).collect();
    let mut world = built_afresh(&masks, &sprites);
    let unturned: Vec<BodyId> = masks
        .iter()
        .map(|mask| world.add_body(body(mask, &Transform::default())))
        .collect();

    let mut hits_seen = 0;
    for _ in 0..400 {
        let index = rng.usize(..sprites.len());
        let sprite = &mut sprites[index];
        match rng.u8(..5) {
            0 => {
                sprite.art = rng.usize(..masks.len());
                sprite.transform = Transform::default();
                world.set_body(index, unturned[sprite.art]).unwrap();
            }
            1 | 2 => {
                sprite.position = random_position(&mut rng);
                world
                    .move_to(index, sprite.position[0], sprite.position[1])
                    .unwrap();
            }
            _ => {
                sprite.transform = random_transform(&mut rng);
                world.set_transform(index, &sprite.transform).unwrap();
            }
        }
        let fresh = built_afresh(&masks, &sprites);
        for test in TESTS {
            let query = Query::new(&[test]);
            let expected = hit_pairs(&fresh, &query);
            assert_eq!(hit_pairs(&world, &query), expected);
            let is_hit = |&other: &usize| expected.contains(&(index.min(other), index.max(other)));
            let others: Vec<usize> = (0..sprites.len()).filter(is_hit).collect();
            assert_eq!(world.hits_of(index, &query), others, "{test:?}");
            hits_seen += others.len();
        }
    }
    assert!(hits_seen > 500);
}

#[test]
fn a_point_is_in_the_sprites_whose_pixels_a_dot_there_hits() {
    let mut rng = Rng::with_seed(2);
    let dot = block(1, 1);
    let mut hits_seen = 0;
    for _ in 0..40 {
        let mask = random_mask(&mut rng, 12);
        let turned = (&mask, random_transform(&mut rng), 0.0, 0.0);
        let mut world = world_of(
            &[turned, (&dot, Transform::default(), 0.0, 0.0)],
            CircleKind::Min,
        );
        let Some(rect) = world.rect(0) else { continue };
        for [dx, dy] in offsets_within(14) {
            // The dot lies exactly on one of the sprite's pixels.
            let (x, y) = (rect.x + dx, rect.y + dy);
            world.move_to(1, x, y).unwrap();
            let is_hit = !world.hits_of(1, &Query::new(&[Test::Pixel])).is_empty();
            let expected: &[usize] = if is_hit { &[0, 1] } else { &[1] };
            assert_eq!(
                world.sprites_at(Point::new(x + 0.5, y + 0.5), Test::Pixel),
                expected
            );
            hits_seen += usize::from(is_hit);
        }
    }
    assert!(hits_seen > 100);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut world = world_of(
        &[(&block(4, 4), Transform::default(), 1.0, 2.0)],
        CircleKind::Min,
    );
    let foreign = plain_body(&mut World::new(), &block(1, 1));
    let before = world.rect(0);
    assert!(world.move_to(1, 0.0, 0.0).is_err());
    assert!(world.move_to(0, f64::NAN, 0.0).is_err());
    assert!(world.move_to(0, 1e9, 0.0).is_err());
    assert!(world.set_body(0, foreign).is_err());
    assert!(
        world
            .set_transform(0, &Transform::default().with_scale([0.0, 1.0]))
            .is_err()
    );
    assert_eq!(world.rect(0), before);
    assert!(world.hits_of(7, &Query::new(&TESTS)).is_empty());
    for test in TESTS {
        assert!(world.sprites_at(Point::new(f64::NAN, 3.0), test).is_empty());
    }
}
