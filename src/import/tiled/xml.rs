//! Tiled's XML files, put in the shape of its JSON ones so that one reader serves both.

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

const DEEPEST: usize = 100;
const NUMBERS: &str = "width height tilewidth tileheight hexsidelength firstgid gid id x y offsetx offsety opacity \
                       rotation margin spacing columns";
const SWITCHES: [&str; 4] = ["infinite", "visible", "repeatx", "repeaty"];

pub fn to_json(text: &str) -> Result<Value> {
    // Old files name a DTD. Entities of a file's own could make it swell without bound.
    ensure!(!text.contains("<!ENTITY"), "it declares XML entities, which Tiled does not write");
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let text = text.trim_start_matches('\u{feff}').trim_start();
    element(Document::parse_with_options(text, options).context("it is not valid XML")?.root_element(), 0)
}

fn element(node: Node, depth: usize) -> Result<Value> {
    ensure!(depth < DEEPEST, "its elements are nested past the limit of {DEEPEST}");
    let mut own = attributes(node)?;
    for child in node.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        let mut push = |list: &str, item: Value| {
            own.entry(list).or_insert(json!([])).as_array_mut().into_iter().for_each(|list| list.push(item.clone()));
        };
        match (node.tag_name().name(), name) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                let mut layer = element(child, depth + 1)?;
                layer["type"] = if name == "layer" { "tilelayer" } else { name }.into();
                push("layers", layer);
            }
            ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object") => {
                push(&format!("{name}s"), element(child, depth + 1)?);
            }
            (_, "properties") => {
                for property in child.children().filter(Node::is_element) {
                    let value = property.attribute("value").or(property.text()).unwrap_or("");
                    push("properties", json!({ "name": property.attribute("name"), "value": value }));
                }
            }
            (_, "data") => {
                own.extend(attributes(child)?);
                let chunks = child.children().filter(|chunk| chunk.has_tag_name("chunk")).map(|chunk| {
                    let mut own = attributes(chunk)?;
                    own.insert("data".to_owned(), tile_data(chunk, child)?);
                    Ok(Value::from(own))
                });
                let chunks: Vec<Value> = chunks.collect::<Result<_>>()?;
                if chunks.is_empty() {
                    own.insert("data".to_owned(), tile_data(child, child)?);
                }
                own.insert("chunks".to_owned(), chunks.into());
            }
            (_, "image") => {
                own.insert("image".to_owned(), child.attribute("source").into());
                own.insert("transparentcolor".to_owned(), child.attribute("trans").into());
            }
            (_, "polygon" | "polyline") => _ = own.insert(name.to_owned(), points(child)?),
            (_, "ellipse" | "point" | "capsule") => _ = own.insert(name.to_owned(), true.into()),
            (_, "tileoffset" | "grid" | "text" | "objectgroup") | ("template", "tileset" | "object") => {
                own.insert(name.to_owned(), element(child, depth + 1)?);
            }
            _ => {}
        }
    }
    Ok(own.into())
}

fn attributes(node: Node) -> Result<Map<String, Value>> {
    let typed = |name: &str, text: &str| match name {
        _ if NUMBERS.split(' ').any(|number| number == name) => number(node, text),
        _ if SWITCHES.contains(&name) => Ok((!["0", "false"].contains(&text.trim())).into()),
        _ => Ok(text.into()),
    };
    node.attributes().map(|found| Ok((found.name().to_owned(), typed(found.name(), found.value())?))).collect()
}

fn number(node: Node, text: &str) -> Result<Value> {
    let value = text.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    let line = || node.document().text_pos_at(node.range().start).row;
    let value = value.with_context(|| format!("line {}: {text:?} is not a number", line()))?;
    Ok(if value.fract() == 0.0 { (value as i64).into() } else { value.into() })
}

/// Encoded text, or the ids of `<tile>` elements.
fn tile_data(node: Node, data: Node) -> Result<Value> {
    if data.has_attribute("encoding") {
        return Ok(node.children().filter(Node::is_text).filter_map(|text| text.text()).collect::<String>().into());
    }
    node.children().filter(Node::is_element).map(|tile| number(tile, tile.attribute("gid").unwrap_or("0"))).collect()
}

fn points(node: Node) -> Result<Value> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(json!({ "x": number(node, x)?, "y": number(node, y)? }))
    };
    node.attribute("points").unwrap_or("").split_whitespace().map(point).collect()
}
