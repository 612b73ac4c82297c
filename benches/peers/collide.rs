//! The pair search.

use std::fmt::Write;
use std::path::Path;

use broccoli::aabb::BBox;
use broccoli_rayon::prelude::{RayonBuildPar, RayonQueryPar};
use fastrand::Rng;
use rayon::prelude::*;
use spritebounds::{Body, CircleKind, Mask, Query, Test, Transform, World};

use crate::measure::*;

#[derive(Clone, Copy)]
struct Sprite {
    /// An index into the masks.
    mask: usize,
    x: i32,
    y: i32,
}

/// Sprites of random masks, each where `place` puts it, given its index.
fn scatter(
    masks: &[Mask],
    count: usize,
    place: impl Fn(&mut Rng, usize) -> [i32; 2],
) -> Vec<Sprite> {
    let mut rng = Rng::with_seed(1);
    let sprite = |index: usize| {
        let mask = rng.usize(..masks.len());
        let [x, y] = place(&mut rng, index);
        Sprite { mask, x, y }
    };
    (0..count).map(sprite).collect()
}

pub fn masks(art: &Path) -> Vec<Mask> {
    let masks = frames(art).into_iter().map(|frame| cropped(&frame.mask));
    masks
        .filter(|mask| {
            [mask.size().0, mask.size().1]
                .iter()
                .all(|side| (16..=128).contains(side))
        })
        .collect()
}

/// The side of the square in which `count` sprites make about two rect pairs each.
pub fn side_for(masks: &[Mask], count: usize) -> i32 {
    let overlaps = masks.iter().flat_map(|a| {
        masks
            .iter()
            .map(|b| f64::from((a.size().0 + b.size().0) * (a.size().1 + b.size().1)))
    });
    (overlaps.sum::<f64>() / masks.len().pow(2) as f64 * count as f64 / 4.0).sqrt() as i32
}

fn spread(masks: &[Mask], count: usize) -> Vec<Sprite> {
    let side = side_for(masks, count);
    scatter(masks, count, |rng, _| [rng.i32(0..side), rng.i32(0..side)])
}

fn world(masks: &[Mask], sprites: &[Sprite]) -> World {
    let mut world = World::new();
    let bodies: Vec<_> = masks
        .iter()
        .map(|mask| {
            world.add_body(Body::new(mask, &Transform::default(), CircleKind::Min).unwrap())
        })
        .collect();
    for &Sprite { mask, x, y } in sprites {
        world.place(bodies[mask], x.into(), y.into()).unwrap();
    }
    world
}

/// Makes the world, and searches it.
fn count(masks: &[Mask], sprites: &[Sprite], tests: &[Test]) -> u64 {
    world(masks, sprites)
        .summary(&Query::new(tests))
        .hits(tests[0])
        .unwrap()
}

/// Makes its boxes and its tree, and counts the pairs or lists them in order.
fn broccoli<'a>(masks: &'a [Mask], sprites: &'a [Sprite], lists: bool) -> Runner<'a> {
    let boxed = move |(&Sprite { mask, x, y }, index): (&Sprite, u32)| {
        let (width, height) = masks[mask].size();
        BBox::new(
            broccoli::rect(x, x + width as i32, y, y + height as i32),
            index,
        )
    };
    timed(move || {
        let mut boxes: Vec<_> = sprites.iter().zip(0..).map(boxed).collect();
        let mut tree = broccoli::Tree::par_new(&mut boxes);
        if !lists {
            return tree.par_find_colliding_pairs_acc_closure(
                0,
                |_| 0,
                |sum, more| *sum += more,
                |sum, _, _| *sum += 1,
            );
        }
        let join = |all: &mut Vec<u64>, more: Vec<u64>| all.extend(more);
        let mut pairs = tree.par_find_colliding_pairs_acc_closure(
            Vec::new(),
            |_| Vec::new(),
            join,
            |all, a, b| {
                all.push(u64::from(a.inner.min(b.inner)) << 32 | u64::from(a.inner.max(b.inner)));
            },
        );
        pairs.par_sort_unstable();
        pairs.len() as u64
    })
}

/// Each rect pair for pygame to test: the two masks and their offset, as 32-bit numbers.
fn pair_records(world: &World, sprites: &[Sprite]) -> Vec<u8> {
    let (pairs, _) = world.pairs(&Query::new(&[Test::Rect])).unwrap();
    let mut records = Vec::new();
    for pair in pairs {
        let [a, b] = <[usize; 2]>::from(pair.sprites()).map(|index| sprites[index]);
        let record = [a.mask as i32, b.mask as i32, b.x - a.x, b.y - a.y];
        records.extend(record.into_iter().flat_map(i32::to_le_bytes));
    }
    records
}

pub fn even_scenes(art: &Path) {
    let masks = masks(art);
    for (size, rounds) in [(100_000, 41), (1_000_000, 9)] {
        let sprites = spread(&masks, size);
        let rects = Query::new(&[Test::Rect]);
        let folder = saved(&masks);
        let pairs_file = folder.path().join("pairs");
        std::fs::write(
            &pairs_file,
            pair_records(&world(&masks, &sprites), &sprites),
        )
        .unwrap();
        let with_pixels = || count(&masks, &sprites, &[Test::Pixel, Test::Rect]);
        let [
            counted,
            peer_counted,
            listed,
            peer_listed,
            tested,
            tested_alone,
            pygame,
        ] = race(
            rounds,
            [
                timed(|| count(&masks, &sprites, &[Test::Rect])),
                broccoli(&masks, &sprites, false),
                timed(|| world(&masks, &sprites).pairs(&rects).unwrap().0.len() as u64),
                broccoli(&masks, &sprites, true),
                timed(with_pixels),
                on_one_thread(with_pixels),
                python(&[&"overlap", &folder.path(), &pairs_file]),
            ],
        );
        let job = |what: &str| format!("{size} sprites, {what}");
        print_speedup(
            &job(&format!("counting {} rect pairs", counted.count)),
            counted,
            "broccoli",
            peer_counted,
        );
        print_speedup(
            &job("listing them in order"),
            listed,
            "broccoli",
            peer_listed,
        );
        print_cost(
            &job("rect and pixel tests"),
            tested,
            "broccoli's rects",
            peer_counted,
        );
        print_speedup(
            &job("the same on one thread"),
            tested_alone,
            "pygame-ce's pixel tests alone",
            pygame,
        );
    }
}

/// One frame of a game in which every sprite has its own angle.
pub fn turning_sprites(art: &Path) {
    let masks: Vec<Mask> = frames(&art.join("kenney-space"))
        .into_iter()
        .map(|frame| frame.mask)
        .collect();
    let mut rng = Rng::with_seed(1);
    let sprite = |_| {
        (
            rng.usize(..masks.len()),
            rng.i32(0..1920),
            rng.i32(0..1080),
            rng.f64() * 360.0,
        )
    };
    let sprites: Vec<_> = (0..500).map(sprite).collect();
    let folder = saved(&masks);
    let sprites_file = folder.path().join("sprites.json");
    std::fs::write(&sprites_file, serde_json::to_string(&sprites).unwrap()).unwrap();

    let frame = || {
        let mut world = World::new();
        for &(art, x, y, angle) in &sprites {
            let transform = Transform::default()
                .with_origin([0.5, 0.5])
                .with_rotation(angle);
            let body = world.add_body(Body::new(&masks[art], &transform, CircleKind::Min).unwrap());
            world.place(body, x.into(), y.into()).unwrap();
        }
        let (pairs, _) = world.pairs(&Query::new(&[Test::Pixel])).unwrap();
        pairs.len() as u64
    };
    let [ours, mut pygame] = race(
        101,
        [
            on_one_thread(frame),
            python(&[&"turning", &folder.path(), &sprites_file]),
        ],
    );
    // It samples turned art a little differently, so pairs that barely touch may go either way.
    assert!(ours.count.abs_diff(pygame.count) < ours.count / 20);
    let job = format!(
        "500 turning sprites, {} hits ({} by pygame-ce)",
        ours.count, pygame.count
    );
    pygame.count = ours.count;
    print_speedup(&job, ours, "pygame-ce", pygame);
}

/// A hundred crowds far apart, ten of them with the `huge` mask on top.
fn clusters(masks: &[Mask], count: usize, huge: usize) -> Vec<Sprite> {
    const CLUSTERS: usize = 100;
    let half_side = side_for(masks, count / CLUSTERS) / 2;
    let centers = scatter(masks, CLUSTERS, |rng, _| {
        [0; 2].map(|_| rng.i32(0..200_000))
    });
    let mut sprites = scatter(masks, count, |rng, index| {
        let Sprite { x, y, .. } = centers[index % CLUSTERS];
        // The sum of two throws makes a crowd thickest in its middle.
        [x, y].map(|start| start + rng.i32(0..half_side) + rng.i32(0..half_side))
    });
    for &Sprite { x, y, .. } in &centers[..10] {
        sprites.push(Sprite {
            mask: huge,
            x: x - 1000,
            y: y - 1000,
        });
    }
    sprites
}

pub fn awkward_scenes(art: &Path) {
    const COUNT: usize = 200_000;
    // broccoli takes time in the square of a column's length.
    const LINE: usize = 20_000;

    let mut masks = masks(art);
    let in_column = |rng: &mut Rng, _| [0, rng.i32(0..700_000)];
    let in_row = |rng: &mut Rng, _| [rng.i32(0..700_000), 0];
    let in_either = |rng: &mut Rng, index| match index % 2 {
        0 => in_column(rng, index),
        _ => in_row(rng, index),
    };
    let outlier = Sprite {
        mask: 0,
        x: -7_999_000,
        y: 7_999_000,
    };
    let scenes = [
        (
            "clusters with huge sprites",
            clusters(&masks, COUNT, masks.len()),
        ),
        ("one tall column", scatter(&masks, LINE, in_column)),
        ("one long row", scatter(&masks, LINE, in_row)),
        ("a row and a column", scatter(&masks, 2 * LINE, in_either)),
        (
            "one far outlier",
            [spread(&masks, COUNT), vec![outlier]].concat(),
        ),
    ];
    masks.push(Mask::from_fn(4000, 4000, |_, _| true));
    for (name, sprites) in scenes {
        let [ours, peer] = race(
            11,
            [
                timed(|| count(&masks, &sprites, &[Test::Rect])),
                broccoli(&masks, &sprites, false),
            ],
        );
        print_speedup(name, ours, "broccoli", peer);
    }
}

pub fn whole_command(art: &Path) {
    let masks = masks(art);
    let folder = saved(&masks);
    let command = |name: &str, sprites: &[Sprite], turned: bool| {
        let mut csv = "file,x,y,rotation\n".to_string();
        for (index, Sprite { mask, x, y }) in sprites.iter().enumerate() {
            writeln!(
                csv,
                "{mask:04}.png,{x},{y},{}",
                if turned { index as f64 * 0.001_37 } else { 0.0 }
            )
            .unwrap();
        }
        std::fs::write(folder.path().join(name), csv).unwrap();
        binary("collide --summary --scene", &[&folder.path().join(name)])
    };
    let [small, large] = race(
        7,
        [
            command("small.csv", &spread(&masks, 100_000), false),
            command("large.csv", &spread(&masks, 1_000_000), false),
        ],
    );
    println!(
        "collide on 1000000 rows: {:.0} ms and {} MB, {:.1} times the time of 100000",
        large.ms,
        large.count / 1000,
        large.ms / small.ms
    );
    let pile = scatter(&masks, 20_000, |_, _| [0, 0]);
    let [pile, turned] = race(
        1,
        [
            command("pile.csv", &pile, false),
            command("turned.csv", &spread(&masks, 200_000), true),
        ],
    );
    println!(
        "collide on 20000 sprites on one spot: {:.0} ms and {} MB",
        pile.ms,
        pile.count / 1000
    );
    println!(
        "collide on 200000 sprites, each at its own angle: {:.0} ms and {} MB",
        turned.ms,
        turned.count / 1000
    );
}
