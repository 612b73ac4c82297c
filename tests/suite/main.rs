//! Every integration test, in one program so that it links once.

mod advice;
mod animations;
mod bounds;
mod checking;
mod collisions;
mod corpus;
mod engines;
mod export;
mod fixtures;
mod formats;
mod games;
mod godot_audit;
mod golden;
mod golden_pictures;
mod grid_search;
mod hitbox_pairs;
mod limits;
mod loss;
mod manual;
mod movies;
mod one_answer;
mod pictures;

mod play;
mod project;
mod released;
mod report;
mod roles;
mod safety;
mod scenes;
mod shapes;
mod sheets;
mod stored_hitboxes;
mod stored_values;
mod support;
mod validity;
