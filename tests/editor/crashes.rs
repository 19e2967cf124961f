//! The real process is killed, and nothing is lost.
#![cfg(target_os = "linux")]

use crate::support::{flat_map, program, wait_until};
use fogwright::edit::recovery::Orphan;
use fogwright::ui::{App, Setup};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn orphan_in(recovery: &std::path::Path) -> Orphan {
    let mut orphans = Vec::new();
    // A child that another test is just starting may hold an inherited lock for a moment.
    wait_until("the copy is free", || {
        orphans = Orphan::all_in(recovery);
        !orphans.is_empty()
    });
    orphans.remove(0)
}

#[test]
fn a_kill_in_the_middle_of_a_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (mut map, mut rng) = (flat_map(1500, 1500), fastrand::Rng::with_seed(1));
    let all = map.settings.rect();
    map.ground.write(all, &all.cells().map(|_| rng.u16(..)).collect::<Vec<_>>());
    map.save(&folder.path().join("new.fogmap")).unwrap();
    let path = folder.path().join("old.fogmap");
    flat_map(3, 3).save(&path).unwrap();
    let old = std::fs::read(&path).unwrap();

    // A kill can come too late, and then the new file is whole.
    let was_cut_short = (0..20).any(|_| {
        std::fs::write(&path, &old).unwrap();
        let mut saving =
            Process(program(folder.path(), "import new.fogmap -o old.fogmap").stderr(Stdio::null()).spawn().unwrap());
        while std::fs::read_dir(&folder).unwrap().count() == 2 && saving.0.try_wait().unwrap().is_none() {}
        drop(saving);
        let is_old = std::fs::read(&path).unwrap() == old;
        assert!(is_old || fogwright::import::open(&path, &Default::default()).unwrap().map.ground == map.ground);
        is_old
    });
    assert!(was_cut_short);
}

#[test]
fn an_untitled_map_is_offered_again_after_the_editor_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    // By default the server resets when its last client leaves, and refuses the editor if it connects just then.
    let server = Command::new("Xvfb")
        .args(["-noreset", "-displayfd", "1", "-screen", "0", "1500x900x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Process(server.expect("Xvfb is installed"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |arguments: &str| {
        Command::new("xdotool")
            .env("DISPLAY", &display)
            .args(arguments.split(' '))
            .output()
            .expect("xdotool is installed")
            .status
            .success()
    };
    let editor = Process(
        program(folder.path(), "").env("DISPLAY", &display).env("XDG_DATA_HOME", folder.path()).spawn().unwrap(),
    );
    wait_until("the window opens", || xdotool("search --onlyvisible --name Keeps windowfocus"));

    let recovery = folder.path().join("fogwright/recovery");
    let has_copy = || {
        std::fs::read_dir(&recovery)
            .into_iter()
            .flatten()
            .any(|entry| entry.unwrap().path().extension().is_some_and(|ending| ending == "fogmap"))
    };
    wait_until("a copy is written", || {
        xdotool("key b sleep 0.3 mousemove 700 450 sleep 0.3 click 1 sleep 0.3") && has_copy()
    });
    assert!(Orphan::all_in(&recovery).is_empty(), "a running editor's copy is not offered");
    drop(editor);

    let document = orphan_in(&recovery).open().unwrap();
    assert!(document.is_modified() && document.path.is_none());
    assert!(document.map().obstacles != fogwright::map::samples::ALL[0].open().obstacles);
}

#[test]
fn a_lost_device_closes_the_editor_and_keeps_the_latest_edit() {
    let (folder, fatal) = (tempfile::tempdir().unwrap(), std::sync::Arc::default());
    let state = egui_kittest::wgpu::create_render_state(fogwright::ui::wgpu_setup(), Default::default());
    let (device, data_folder) = (state.device.clone(), folder.path().to_owned());
    let setup = Setup { file: None, data_folder, native_dialogs: false, fatal: std::sync::Arc::clone(&fatal) };
    let builder =
        egui_kittest::Harness::builder().renderer(egui_kittest::wgpu::WgpuTestRenderer::from_render_state(state));
    let mut harness = builder.build_eframe(|creation| App::new(creation, setup).unwrap());
    for height in [1, 2] {
        let document = &mut harness.state_mut().editor.document;
        document.apply("Level", |map| map.ground.fill(map.settings.rect(), height)).unwrap();
        harness.step();
    }
    let edited = harness.state().editor.map().clone();
    device.destroy();
    _ = device.poll(wgpu::PollType::wait_indefinitely());
    // egui's own renderer may panic on a lost device, which must lose nothing either.
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || harness.run_steps(2)));
    assert!(fatal.get().is_some_and(|cause| cause.contains("the GPU failed")));
    assert!(*orphan_in(&folder.path().join("recovery")).open().unwrap().map() == edited);
}
