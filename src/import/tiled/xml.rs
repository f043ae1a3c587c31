//! Tiled's XML files, parsed into the same types as its JSON files.

use std::collections::BTreeMap;
use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::value::{Error, StrDeserializer};
use serde::de::{DeserializeOwned, IgnoredAny};

use super::document::{
    Chunk, Collision, Data, Grid, Layer, Link, Map, Object, Point, Template, Tile, Tileset, TilesetEntry,
};
use super::properties::Properties;
use crate::files::check_text;
use crate::import::json::{Deferred, ListOr};
use crate::import::limits::{GROUP_DEPTH, RECORDS};
use crate::import::text;

/// What a whole XML file can hold.
pub(super) trait Root: Sized {
    /// The name of its outermost element.
    const TAG: &str;

    fn from_xml(node: Node) -> Result<Self, String>;
}

pub(super) fn parse<T: Root>(text: &[u8]) -> Result<T, String> {
    RECORDS.check_marks(text, b"<")?;
    for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
        check_text(line).map_err(|why| format!("line {number} {why}"))?;
    }
    let text = str::from_utf8(text).map_err(|error| error.to_string())?;
    // Early versions of Tiled name a DTD, which is never fetched. One that defines entities could
    // make a small file unpack to any size.
    if text.contains("<!ENTITY") {
        return Err("it defines XML entities, which Tiled never does".into());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text, options).map_err(|error| format!("bad XML: {error}"))?;
    let root = document.root_element();
    if !root.has_tag_name(T::TAG) {
        return Err(format!("it holds a <{}>, not a <{}>", root.tag_name().name(), T::TAG));
    }
    T::from_xml(root)
}

impl Root for Map {
    const TAG: &str = "map";

    fn from_xml(node: Node) -> Result<Self, String> {
        Ok(Self {
            orientation: word(node, "orientation")?.ok_or_else(|| missing(node, "orientation"))?,
            height: number(node, "height")?.unwrap_or(0),
            tilewidth: required(node, "tilewidth")?,
            tileheight: required(node, "tileheight")?,
            hexsidelength: number(node, "hexsidelength")?,
            staggeraxis: word(node, "staggeraxis")?,
            staggerindex: word(node, "staggerindex")?,
            skewx: number(node, "skewx")?,
            skewy: number(node, "skewy")?,
            tilesets: each(node, "tileset", tileset_entry)?,
            layers: layers(node, 0)?,
        })
    }
}

impl Root for Tileset {
    const TAG: &str = "tileset";

    fn from_xml(node: Node) -> Result<Self, String> {
        let offset =
            |node| Ok(Point { x: number(node, "x")?.unwrap_or(0.0), y: number(node, "y")?.unwrap_or(0.0) });
        Ok(Self {
            tilewidth: number(node, "tilewidth")?.unwrap_or(0),
            tileheight: number(node, "tileheight")?.unwrap_or(0),
            tilecount: number(node, "tilecount")?,
            imagewidth: image(node, "width")?,
            imageheight: image(node, "height")?,
            tileoffset: first(node, "tileoffset", offset)?.unwrap_or_default(),
            objectalignment: word(node, "objectalignment")?,
            tilerendersize: word(node, "tilerendersize")?,
            fillmode: word(node, "fillmode")?,
            grid: first(node, "grid", grid)?,
            tiles: Some(ListOr::List(each(node, "tile", tile)?)),
            tileproperties: BTreeMap::new(),
        })
    }
}

impl Root for Template {
    const TAG: &str = "template";

    fn from_xml(node: Node) -> Result<Self, String> {
        Ok(Self {
            tileset: first(node, "tileset", tileset_entry)?,
            object: first(node, "object", object)?.ok_or_else(|| missing(node, "object"))?,
        })
    }
}

fn tileset_entry(node: Node) -> Result<TilesetEntry, String> {
    let (firstgid, source) =
        (number(node, "firstgid")?.unwrap_or(0), node.attribute("source").map(String::from));
    Ok(TilesetEntry { link: Link { firstgid, source }, inline: Deferred(Tileset::from_xml(node)) })
}

/// The layers of a map or a group, which is inside `depth` groups.
fn layers(parent: Node, depth: usize) -> Result<Vec<Layer>, String> {
    GROUP_DEPTH.check(depth)?;
    let mut found = Vec::new();
    for node in parent.children() {
        let (kind, contents) = match node.tag_name().name() {
            "group" => ("group", Layer { layers: layers(node, depth + 1)?, ..Layer::default() }),
            "objectgroup" => {
                ("objectgroup", Layer { objects: Deferred(each(node, "object", object)), ..Layer::default() })
            }
            "layer" => ("tilelayer", tile_layer(node)),
            _ => continue,
        };
        found.push(Layer {
            r#type: kind.into(),
            name: string(node, "name"),
            class: Deferred(Ok(string(node, "class"))),
            properties: Deferred(Ok(properties(node))),
            offsetx: coordinate(node, "offsetx"),
            offsety: coordinate(node, "offsety"),
            ..contents
        });
    }
    Ok(found)
}

fn tile_layer(layer: Node) -> Layer {
    let compression = child(layer, "data").map(|data| string(data, "compression")).unwrap_or_default();
    Layer { compression: Deferred(Ok(compression)), chunks: Deferred(chunks(layer)), ..Layer::default() }
}

fn chunks(layer: Node) -> Result<Vec<Chunk>, String> {
    let data = child(layer, "data").ok_or_else(|| missing(layer, "data"))?;
    let chunk = |bounds: Node, cells: Node| {
        Ok(Chunk {
            x: number(bounds, "x")?.unwrap_or(0),
            y: number(bounds, "y")?.unwrap_or(0),
            width: required(bounds, "width")?,
            height: required(bounds, "height")?,
            data: gids(cells, data.attribute("encoding"))?,
        })
    };
    // An empty layer of an infinite map has neither chunks nor cells.
    let is_blank = data.children().all(|node| node.text().is_some_and(|text| text.trim().is_empty()));
    let is_infinite = layer.document().root_element().attribute("infinite") == Some("1");
    match child(data, "chunk").is_some() || (is_infinite && is_blank) {
        true => each(data, "chunk", |node| chunk(node, node)),
        false => Ok(vec![chunk(layer, data)?]),
    }
}

fn gids(node: Node, encoding: Option<&str>) -> Result<Data, String> {
    let text = String::from_iter(node.children().filter(Node::is_text).filter_map(|part| part.text()));
    match encoding {
        None => each(node, "tile", |tile| Ok(number(tile, "gid")?.unwrap_or(0))).map(Data::List),
        Some("csv") => {
            let words = text.trim().split_terminator(',');
            words.map(|word| parse_number(node, word)).collect::<Result<_, _>>().map(Data::List)
        }
        Some("base64") => Ok(Data::Other(text)),
        Some(other) => Err(at(node, format!("`{other}` is not an encoding of Tiled's"))),
    }
}

fn object(node: Node) -> Result<Object, String> {
    Ok(Object {
        id: number(node, "id")?.unwrap_or(0),
        x: coordinate(node, "x"),
        y: coordinate(node, "y"),
        template: node.attribute("template").map(String::from),
        name: node.attribute("name").map(String::from),
        r#type: string(node, "type"),
        class: string(node, "class"),
        properties: properties(node),
        width: Deferred(number(node, "width")),
        height: Deferred(number(node, "height")),
        rotation: Deferred(number(node, "rotation")),
        gid: number(node, "gid")?,
        ellipse: child(node, "ellipse").is_some(),
        capsule: child(node, "capsule").is_some(),
        point: child(node, "point").is_some(),
        text: child(node, "text").map(|_| IgnoredAny),
        polygon: child(node, "polygon").map(points).map(Deferred),
        polyline: child(node, "polyline").map(points).map(Deferred),
    })
}

fn points(node: Node) -> Result<Vec<Point>, String> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').ok_or_else(|| at(node, format!("`{pair}` is not a point")))?;
        Ok(Point { x: parse_number(node, x)?, y: parse_number(node, y)? })
    };
    node.attribute("points").ok_or_else(|| missing(node, "points"))?.split_whitespace().map(point).collect()
}

fn grid(node: Node) -> Result<Grid, String> {
    let orientation = word(node, "orientation")?;
    Ok(Grid { orientation, width: required(node, "width")?, height: required(node, "height")? })
}

fn tile(node: Node) -> Result<Tile, String> {
    let collision = |group| Ok(Collision { objects: each(group, "object", object)? });
    Ok(Tile {
        id: required(node, "id")?,
        r#type: string(node, "type"),
        class: string(node, "class"),
        properties: properties(node),
        imagewidth: image(node, "width")?,
        imageheight: image(node, "height")?,
        width: number(node, "width")?,
        height: number(node, "height")?,
        objectgroup: first(node, "objectgroup", collision)?,
    })
}

/// A value of several lines is its element's text.
fn properties(node: Node) -> Properties {
    let all = child(node, "properties").into_iter().flat_map(|list| list.children());
    let property = |node: Node| {
        Some((
            node.attribute("name")?.into(),
            node.attribute("value").or(node.text()).unwrap_or_default().into(),
        ))
    };
    Properties(all.filter_map(property).collect())
}

/// The length of one `side` of a tileset's or a tile's image.
fn image(node: Node, side: &str) -> Result<Option<u32>, String> {
    child(node, "image").map_or(Ok(None), |image| number(image, side))
}

fn child<'a, 'text>(node: Node<'a, 'text>, tag: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.has_tag_name(tag))
}

/// Reads the first child with this `tag`, if there is one.
fn first<'a, 'text, T>(
    node: Node<'a, 'text>,
    tag: &str,
    read: impl Fn(Node<'a, 'text>) -> Result<T, String>,
) -> Result<Option<T>, String> {
    child(node, tag).map(read).transpose()
}

/// Reads every child with this `tag`.
fn each<T>(node: Node, tag: &str, read: impl Fn(Node) -> Result<T, String>) -> Result<Vec<T>, String> {
    node.children().filter(|child| child.has_tag_name(tag)).map(read).collect()
}

/// An attribute that is empty if it is missing.
fn string(node: Node, attribute: &str) -> String {
    node.attribute(attribute).unwrap_or_default().into()
}

/// An attribute that is one of the words of an enum.
fn word<T: DeserializeOwned>(node: Node, attribute: &str) -> Result<Option<T>, String> {
    let word = node.attribute(attribute).map(|word| T::deserialize(StrDeserializer::<Error>::new(word)));
    word.transpose().map_err(|error| at(node, format!("{attribute}: {error}")))
}

fn number<T: FromStr>(node: Node, attribute: &str) -> Result<Option<T>, String> {
    node.attribute(attribute).map(|word| parse_number(node, word)).transpose()
}

/// An attribute that is 0 if it is missing.
fn coordinate(node: Node, attribute: &str) -> Deferred<f64> {
    Deferred(number(node, attribute).map(Option::unwrap_or_default))
}

fn required<T: FromStr>(node: Node, attribute: &str) -> Result<T, String> {
    number(node, attribute)?.ok_or_else(|| missing(node, attribute))
}

fn parse_number<T: FromStr>(node: Node, word: &str) -> Result<T, String> {
    let word = word.trim();
    text::parse_number(word).ok_or_else(|| at(node, format!("`{word}` is not a number that fits there")))
}

fn missing(node: Node, name: &str) -> String {
    at(node, format!("`{name}` is missing"))
}

fn at(node: Node, why: String) -> String {
    let line = node.document().text_pos_at(node.range().start).row;
    format!("<{}> on line {line}: {why}", node.tag_name().name())
}
