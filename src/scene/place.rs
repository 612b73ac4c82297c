//! Where a level's sprites are, in the terms of its editor.

use std::fmt;

/// Where to find a sprite in its level's editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The name of its layer.
    pub layer: &'a str,
    /// Its id, if it is an object.
    pub object: Option<u32>,
    /// Its column and row, if it is a tile of a tile layer.
    pub cell: Option<[i32; 2]>,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.layer)?;
        if let Some(id) = self.object {
            write!(out, ", object {id}")?;
        }
        if let Some([column, row]) = self.cell {
            write!(out, ", tile {column},{row}")?;
        }
        Ok(())
    }
}

/// What a sprite is in its layer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Spot {
    Object(u32),
    Cell([i32; 2]),
    /// One of LDtk's, which have no number.
    Entity,
}

#[derive(Clone, Debug)]
struct Layer {
    name: String,
    first_sprite: usize,
    /// One for each of its sprites, which follow each other in the scene.
    spots: Vec<Spot>,
}

/// Sprites that come from no level take no room here.
#[derive(Clone, Debug, Default)]
pub(super) struct Places {
    layers: Vec<Layer>,
}

impl Places {
    pub(super) fn start_layer(&mut self, name: &str, first_sprite: usize) {
        self.layers.push(Layer {
            name: name.into(),
            first_sprite,
            spots: Vec::new(),
        });
    }

    /// For the next sprite of the latest layer.
    pub(super) fn add(&mut self, spot: Spot) {
        if let Some(layer) = self.layers.last_mut() {
            layer.spots.push(spot);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    fn find(&self, sprite: usize) -> Option<(&Layer, Spot)> {
        let started = self
            .layers
            .partition_point(|layer| layer.first_sprite <= sprite);
        let layer = self.layers[..started].last()?;
        Some((layer, *layer.spots.get(sprite - layer.first_sprite)?))
    }

    pub(super) fn of(&self, sprite: usize) -> Option<Place<'_>> {
        let (layer, spot) = self.find(sprite)?;
        let (object, cell) = match spot {
            Spot::Object(id) => (Some(id), None),
            Spot::Cell(cell) => (None, Some(cell)),
            Spot::Entity => (None, None),
        };
        Some(Place {
            layer: &layer.name,
            object,
            cell,
        })
    }

    pub(super) fn are_tiles_of_one_layer(&self, a: usize, b: usize) -> bool {
        match (self.find(a), self.find(b)) {
            (Some((first, Spot::Cell(_))), Some((second, Spot::Cell(_)))) => {
                std::ptr::eq(first, second)
            }
            _ => false,
        }
    }
}
