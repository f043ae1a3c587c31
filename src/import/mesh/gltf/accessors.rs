//! Unpacking glTF accessors into numbers.

use std::collections::BTreeMap;
use std::rc::Rc;

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::{Accessor, Index};

use super::buffers::{Buffers, size};
use super::document::{Document, item, known};
use crate::import::limits::{Budget, GLTF_NUMBERS};

/// The components of an accessor's elements, in turn. An `f64` holds any of them exactly.
pub(super) type Numbers = Rc<Vec<f64>>;

/// Unpacks each accessor once, however many primitives share it.
pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    unpacked: BTreeMap<usize, Numbers>,
    numbers: Budget,
}

/// How an element is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    /// Components in an element.
    width: usize,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, unpacked: BTreeMap::new(), numbers: Budget::new(GLTF_NUMBERS) }
    }

    /// The numbers of an accessor, which must be of the `wanted` type.
    pub(super) fn get(&mut self, index: Index<Accessor>, wanted: Type) -> Result<Numbers, String> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let blame = |why| format!("accessor {index}: {why}");
        let found = known(accessor.type_, "type").map_err(blame)?;
        if found != wanted {
            return Err(blame(format!("it is {found:?}, where {wanted:?} is needed")));
        }
        if !self.unpacked.contains_key(&index.value()) {
            let numbers = self.unpack(accessor, wanted.multiplicity()).map_err(blame)?;
            self.unpacked.insert(index.value(), Rc::new(numbers));
        }
        Ok(Rc::clone(&self.unpacked[&index.value()]))
    }

    fn unpack(&mut self, accessor: &Accessor, width: usize) -> Result<Vec<f64>, String> {
        let layout = Layout { component: known(accessor.component_type, "componentType")?.0, width };
        let count = size(accessor.count);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.read(view, accessor.byte_offset.map_or(0, size), layout, count)?,
            None => {
                // No view means zeros, unless Draco holds the data.
                if accessor.sparse.is_none() {
                    self.document.refuse_compression()?;
                }
                self.numbers.spend(count.saturating_mul(width))?;
                vec![0.0; count * width]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values, changes) = (&sparse.indices, &sparse.values, size(sparse.count));
            let scalar = Layout { component: known(indices.component_type, "componentType")?.0, width: 1 };
            let indices = self.read(indices.buffer_view, size(indices.byte_offset), scalar, changes)?;
            let values = self.read(values.buffer_view, size(values.byte_offset), layout, changes)?;
            for (&index, value) in indices.iter().zip(values.chunks_exact(width)) {
                numbers[as_index(index, count)? * width..][..width].copy_from_slice(value);
            }
        }
        if let Some(unit) = unit(layout.component).filter(|_| accessor.normalized) {
            numbers.iter_mut().for_each(|number| *number = (*number / unit).max(-1.0));
        }
        Ok(numbers)
    }

    /// `count` elements, from `offset` bytes into a buffer view.
    fn read(
        &mut self,
        view: Index<View>,
        offset: usize,
        Layout { component, width }: Layout,
        count: usize,
    ) -> Result<Vec<f64>, String> {
        self.numbers.spend(count.saturating_mul(width))?;
        let view = item(&self.document.buffer_views, view, "buffer view")?;
        let length = component.size() * width;
        let stride = match view.byte_stride.map(|stride| stride.0) {
            // Older exporters write 0 for elements with no gaps.
            None | Some(0) => length,
            Some(stride) if stride >= length => stride,
            Some(stride) => return Err(format!("its elements overlap at a stride of {stride}")),
        };
        let mut elements = self.buffers.view(view)?.get(offset..).unwrap_or_default().chunks(stride);
        let mut numbers = Vec::with_capacity(count * width);
        for _ in 0..count {
            let element = elements.next().and_then(|element| element.get(..length));
            let element = element.ok_or("it runs past the end of its buffer view")?;
            numbers.extend(element.chunks_exact(component.size()).map(|bytes| decode(component, bytes)));
        }
        Ok(numbers)
    }
}

/// `number` as an index into `count` elements.
pub(super) fn as_index(number: f64, count: usize) -> Result<usize, String> {
    let index = number as usize;
    if index as f64 != number || index >= count {
        return Err(format!("the index {number} names none of its {count} elements"));
    }
    Ok(index)
}

/// The number in `bytes`, which are as many as a `component` takes.
fn decode(component: ComponentType, bytes: &[u8]) -> f64 {
    match component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}

/// The integer that stands for 1, in the types that may be normalized.
fn unit(component: ComponentType) -> Option<f64> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 | ComponentType::F32 => None,
    }
}
