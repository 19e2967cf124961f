use fastrand::Rng;
use fogwright_runtime::export::{Export, bits::PackedMask, grid};
use fogwright_runtime::table::{Baker, Layout, Lookup, MAX_BLOCK_BYTES, Table, stands_in_the_open};
use fogwright_runtime::testing::{MATERIALS, random_cell, random_revealer, random_terrain};
use fogwright_runtime::{Cell, CellRect, Revealer, Rule, Terrain, reference};
use serde_json::json;

fn bake(terrain: &Terrain, layout: Layout) -> Vec<String> {
    Baker::new(terrain, layout).bake(&layout.blocks(terrain.rect()).cells().collect::<Vec<_>>())
}

/// An export without grids, so that a lookup has nothing but the table to go by.
fn export_of(map: CellRect, table: &Table) -> Result<Export, fogwright_runtime::Error> {
    let file = json!({
        "format": "fogwright-export", "version": 1, "tables": [table],
        "bounds": { "axes": "godot", "min": [0, 0, 0], "columns": map.columns(), "rows": map.rows(), "cell_size": 1 },
        "occlusion": { "rule": "line-of-sight", "height_step": 0.1, "ground": "", "obstacles": "" },
    });
    Export::from_json(&file.to_string())
}

#[test]
fn a_lookup_equals_the_reference_for_any_cone_and_smaller_radius() {
    let (mut answered, mut refused) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let terrain = random_terrain(rng, if seed % 10 == 0 { 90 } else { 40 });
        let (map, baked) = (terrain.rect(), random_revealer(rng, terrain.rect(), 40));
        let layout = Layout { block_side: [16, 16, 8, 4][rng.usize(0..4)], ..Layout::serving(&baked) };
        let export = export_of(map, &Table { layout, blocks: bake(&terrain, layout) }).unwrap();
        let mut lookup = Lookup::new(&export);
        for _ in 0..60 {
            let Revealer { cell, near_squared, cone, .. } = random_revealer(rng, map, 1);
            let radius_squared = rng.u32(0..=2 * baked.radius_squared).min(baked.radius_squared);
            let revealer = Revealer { cell, near_squared, cone, radius_squared, ..baked };
            if map.contains(cell) && !stands_in_the_open(&terrain, &revealer) {
                assert!(lookup.mask(&revealer).unwrap_err().0.contains("is solid"));
                refused += 1;
            } else {
                let expected = reference::mask(&terrain, &revealer);
                assert!(lookup.mask(&revealer).unwrap() == expected, "seed {seed}: {revealer:?}");
                assert_eq!(PackedMask::new(&expected).unpack(map), Ok(Some(expected)));
                answered += 1;
            }
        }
    }
    assert!(answered > 2000 && refused > 50, "{answered} answered, {refused} refused");
}

#[test]
fn an_edit_changes_only_the_blocks_that_it_reports() {
    let (mut reported, mut spared) = (0, 0);
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let old = random_terrain(rng, 80);
        let layout = Layout::serving(&random_revealer(rng, old.rect(), 12));
        let (mut new, cell) = (old.clone(), random_cell(rng, old.rect()));
        new.write(CellRect::of_cell(cell), &[rng.u16(0..600)], &[MATERIALS[rng.usize(0..MATERIALS.len())].0]);
        let changed = Baker::new(&new, layout).blocks_changed_since(&old);
        for ((before, after), changed) in bake(&old, layout).iter().zip(bake(&new, layout)).zip(changed) {
            assert!(changed || *before == after, "seed {seed}");
            *if changed { &mut reported } else { &mut spared } += 1;
        }
    }
    assert!(spared > reported && reported >= 60, "{spared} spared, {reported} reported");
}

#[test]
fn splitting_a_patch_far_away_changes_the_blocks_that_look_across_it() {
    // A long hairpin of brush, whose two arms are one patch only through the bend.
    let map = CellRect::of_size(96, 3);
    let obstacles = map.cells().map(|cell| if cell.y != 1 || cell.x == 95 { 3 } else { 0 }).collect();
    let old = Terrain::new(96, 3, Rule::LineOfSight, &MATERIALS, vec![0; map.area()], obstacles).unwrap();
    let mut new = old.clone();
    new.write(CellRect::of_cell(Cell::new(95, 1)), &[0], &[0]);
    let layout = Layout::serving(&Revealer::round(Cell::default(), 4, 18, 18));
    assert_ne!(bake(&old, layout)[0], bake(&new, layout)[0]);
    assert!(Baker::new(&new, layout).blocks_changed_since(&old)[0]);
}

fn flat_table() -> (CellRect, Revealer, Table) {
    let terrain = Terrain::new(20, 9, Rule::LineOfSight, &[], vec![0; 180], vec![0; 180]).unwrap();
    let revealer = Revealer::round(Cell::new(3, 3), 5, 18, 18);
    let layout = Layout::serving(&revealer);
    (terrain.rect(), revealer, Table { layout, blocks: bake(&terrain, layout) })
}

#[test]
fn a_revealer_that_the_table_was_not_baked_for_is_refused() {
    let (map, baked, table) = flat_table();
    let export = export_of(map, &table).unwrap();
    for revealer in [
        Revealer { eye: 19, ..baked },
        Revealer { target: 17, ..baked },
        Revealer { blocked_by: 1, ..baked },
        Revealer { radius_squared: 26, ..baked },
    ] {
        assert!(Lookup::new(&export).mask(&revealer).unwrap_err().0.contains("no table serves"));
    }
}

#[test]
fn a_damaged_table_is_an_error_and_spoils_no_other_block() {
    let (map, revealer, mut table) = flat_table();
    table.blocks[0] = grid::pack(&vec![0; MAX_BLOCK_BYTES]);
    let export = export_of(map, &table).unwrap();
    let mut lookup = Lookup::new(&export);
    assert!(lookup.mask(&revealer).unwrap_err().0.contains("block 0 of table 0 has the wrong length"));
    assert!(lookup.mask(&Revealer { cell: Cell::new(17, 3), ..revealer }).is_ok());

    let huge = Table { layout: Layout { radius_squared: 2048 * 2048, ..table.layout }, ..table.clone() };
    assert!(export_of(map, &huge).unwrap_err().0.contains("block_side 16"));
    table.blocks.pop();
    assert!(export_of(map, &table).unwrap_err().0.contains("it has 1 blocks"));
    assert_eq!(Layout::serving(&Revealer::round(Cell::default(), 2048, 0, 0)).block_side, 1);
}
