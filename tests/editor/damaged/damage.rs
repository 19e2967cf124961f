//! Ways to damage a file: its bytes, or its values while its form stays sound.

use fastrand::Rng;
use fogwright_runtime::export::grid;
use serde_json::Value;

/// Each is JSON.
const EXTREMES: &str = r#"0 1 -1 2 3 0.5 -0.5 1e-7 1e-300 255 256 8193 65536 1e7 1e10 2147483647 -2147483648 4294967295
    9007199254740993 18446744073709551615 3e38 1e308 -1e308 "" "NaN" "inf" "." "é" null true false [] {} [{},1]"#;

pub fn damaged(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..[1, 1, 1, 2, 3][rng.usize(..5)] {
        let keeps_form = rng.u8(..8) > 0;
        match (serde_json::from_slice::<Value>(&file), std::str::from_utf8(&file)) {
            (Ok(value), _) if keeps_form => file = with_another_value(value, rng).to_string().into_bytes(),
            (_, Ok(text)) if keeps_form => file = with_another_word(text, rng).into_bytes(),
            _ => change_bytes(&mut file, rng),
        }
    }
    file
}

fn extreme(rng: &mut Rng) -> &'static str {
    rng.choice(EXTREMES.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn change_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let span = start..bytes.len().min(start + rng.usize(1..5));
    match rng.u8(..8) {
        0 => bytes.truncate(start),
        1 => _ = bytes.drain(span),
        2 => _ = bytes.splice(start..start, bytes[span].to_vec()),
        3 => bytes[span].fill(0),
        4 => bytes[span].fill(0xff),
        _ => bytes[span].iter_mut().take(1).for_each(|byte| *byte = rng.u8(..)),
    }
}

/// For XML and tables: swaps a number or a word, or drops or repeats a line.
fn with_another_word(text: &str, rng: &mut Rng) -> String {
    let is_line = rng.u8(..6) == 0;
    let parts = |letter: char| if is_line { letter == '\n' } else { "\", \n".contains(letter) };
    let mut pieces: Vec<String> = text.split_inclusive(parts).map(str::to_owned).collect();
    let is_value = |&index: &usize| is_line || !pieces[index].contains(['=', '<', '>']);
    let Some(index) = rng.choice((0..pieces.len()).filter(is_value).collect::<Vec<_>>()) else { return String::new() };
    let end = &pieces[index][pieces[index].trim_end_matches(parts).len()..];
    pieces[index] =
        if is_line { pieces[index].repeat(2 * rng.usize(..2)) } else { extreme(rng).replace('"', "") + end };
    pieces.concat()
}

fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    match value {
        Value::Object(keys) => keys.iter().for_each(|(key, value)| pointers(value, format!("{own}/{key}"), all)),
        // The first few of a long list stand for the rest.
        Value::Array(items) => (0..9).zip(items).for_each(|(at, item)| pointers(item, format!("{own}/{at}"), all)),
        _ => {}
    }
    all.push(own);
}

fn with_another_value(mut root: Value, rng: &mut Rng) -> Value {
    let mut all = Vec::new();
    pointers(&root, String::new(), &mut all);
    let other = root.pointer(rng.choice(&all).unwrap()).cloned().unwrap_or_default();
    let Some(value) = root.pointer_mut(rng.choice(&all).unwrap()) else { return root };
    match value {
        Value::String(text) if text.starts_with("H4sI") => *text = repacked(text, rng),
        Value::Object(keys) if !keys.is_empty() && rng.u8(..4) > 0 => {
            let key = rng.choice(keys.keys().cloned()).unwrap();
            keys.remove(&key);
        }
        Value::Array(items) if !items.is_empty() && rng.bool() => {
            let index = rng.usize(..items.len());
            if rng.bool() { items.push(items[index].clone()) } else { _ = items.remove(index) }
        }
        Value::Array(items) if items.iter().all(Value::is_number) => {
            items.fill(serde_json::from_str(extreme(rng)).unwrap())
        }
        _ if rng.u8(..10) == 0 => *value = other,
        _ => *value = serde_json::from_str(extreme(rng)).unwrap(),
    }
    root
}

/// With other bytes inside a sound gzip wrapper.
fn repacked(text: &str, rng: &mut Rng) -> String {
    let gzipped = base64::Engine::decode(&base64::engine::general_purpose::STANDARD, text).unwrap_or_default();
    let mut bytes = Vec::new();
    _ = std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(&gzipped[..]), &mut bytes);
    change_bytes(&mut bytes, rng);
    grid::pack(&bytes)
}
