//! The state hash is the same however the same game is computed.

use crate::fog_script::{Call, Script};
use fastrand::Rng;
use fogwright_runtime::*;
use std::collections::{HashSet, VecDeque};

fn hashes(script: &Script, backend: &mut dyn Backend) -> Vec<u64> {
    let mut player = script.player();
    script.turns.iter().map(|turn| player.play(turn, backend)).collect()
}

#[test]
fn backend_threads_cache_and_order_of_revealers_do_not_matter() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in 100..130 {
        let mut script = Script::random(seed);
        let expected = hashes(&script, &mut Reference);
        assert!(expected.iter().collect::<HashSet<_>>().len() > expected.len() / 2);
        for pool in &pools {
            assert_eq!(pool.install(|| hashes(&script, &mut Cpu::default())), expected, "seed {seed}");
        }

        script.budget.cache_megabytes = 64 - script.budget.cache_megabytes;
        for turn in &mut script.turns {
            turn.calls.sort_by_key(|call| if let Call::Revealer(handle, _) = call { u8::MAX - handle } else { 0 });
        }
        assert_eq!(hashes(&script, &mut Reference), expected, "seed {seed}");
    }
}

#[test]
fn late_batches_lose_nothing() {
    for seed in 200..240 {
        let (script, mut rng) = (Script::random(seed), Rng::with_seed(seed));
        let expected = hashes(&script, &mut Reference);
        let (mut player, mut in_flight, mut checkpoints) = (script.player(), VecDeque::new(), Vec::new());
        for (number, turn) in script.turns.iter().enumerate() {
            let batch = player.begin(turn);
            in_flight.push_back((Reference.masks(player.fog.fog_terrain(), &batch.revealers), batch));
            checkpoints.push(player.fog.checkpoint());
            assert!(!checkpoints[number].is_complete());

            let left = if number + 1 == script.turns.len() { 0 } else { rng.usize(0..7) };
            for (masks, batch) in in_flight.drain(..in_flight.len().saturating_sub(left)) {
                player.fog.finish_tick(batch, masks).unwrap();
            }
            assert!(left > 0 || player.fog.state_hash() == expected[number], "seed {seed}, turn {number}");
        }
        for (checkpoint, &hash) in checkpoints.iter().zip(&expected) {
            player.fog.restore(checkpoint).unwrap();
            assert_eq!(player.fog.state_hash(), hash, "seed {seed}");
        }
    }
}

#[test]
fn a_replay_from_a_checkpoint_gives_the_same_hashes_ids_and_events() {
    for seed in 300..340 {
        let (mut script, mut rng) = (Script::random(seed), Rng::with_seed(seed));
        script.turns.iter_mut().for_each(|turn| turn.calls.retain(|call| !matches!(call, Call::Write(..))));
        let (mut player, mut cpu) = (script.player(), Cpu::default());
        let (mut checkpoints, mut expected) = (Vec::new(), Vec::new());
        for turn in &script.turns {
            checkpoints.push((player.fog.checkpoint(), player.ids.clone()));
            expected.push((player.play(turn, &mut cpu), player.ids.clone(), player.fog.hider_events().to_vec()));
        }
        for _ in 0..4 {
            let start = rng.usize(0..checkpoints.len());
            player.fog.restore(&checkpoints[start].0).unwrap();
            player.ids = checkpoints[start].1.clone();
            for (turn, expected) in script.turns.iter().zip(&expected).skip(start).take(12) {
                let replayed = (player.play(turn, &mut cpu), player.ids.clone(), player.fog.hider_events().to_vec());
                assert_eq!(replayed, *expected, "seed {seed}, from turn {start}");
            }
        }
    }
}
