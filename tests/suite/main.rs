//! Every integration test, in one program so that it links once.

mod animations;
mod bounds;
mod checking;
mod collisions;
mod corpus;
mod engines;
mod export;
mod fixtures;
mod golden;
mod grid_search;
mod hitbox_pairs;
mod limits;
mod loss;
mod manual;
mod pictures;
mod play;
mod released;
mod report;
mod safety;
mod scenes;
mod shapes;
mod sheets;
mod stored_hitboxes;
mod support;
mod validity;
