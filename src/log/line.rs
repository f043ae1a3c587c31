//! One line of JSON, appended to a buffer without allocating.
//!
//! A busy run spends much of its time here, which is why events do not go through `serde`.

use serde_json::Value;

use crate::sim::{Name, Party};

/// An object being written. Keys come out in the order given, and must need no escaping.
pub(super) struct Line<'a>(&'a mut Vec<u8>);

impl<'a> Line<'a> {
    /// Opens the object with its first field.
    #[inline(always)]
    pub(super) fn begin(buffer: &'a mut Vec<u8>, key: &str, value: impl Json) -> Self {
        Self(buffer).entry(b"{\"", key, value)
    }

    #[inline(always)]
    pub(super) fn field(self, key: &str, value: impl Json) -> Self {
        self.entry(b",\"", key, value)
    }

    /// Adds the field if it has a value.
    pub(super) fn optional(self, key: &str, value: Option<impl Json>) -> Self {
        match value {
            Some(value) => self.field(key, value),
            None => self,
        }
    }

    /// Closes an object that is inside another.
    pub(super) fn close(self) {
        self.0.push(b'}');
    }

    pub(super) fn end(self) {
        self.0.extend_from_slice(b"}\n");
    }

    /// Inlined, so that each key is copied as a constant.
    #[inline(always)]
    fn entry(self, opening: &[u8; 2], key: &str, value: impl Json) -> Self {
        self.0.extend_from_slice(opening);
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
        value.write(self.0);
        self
    }
}

/// A value that a line can hold.
pub(super) trait Json {
    fn write(&self, buffer: &mut Vec<u8>);
}

impl<T: Json + ?Sized> Json for &T {
    fn write(&self, buffer: &mut Vec<u8>) {
        T::write(self, buffer);
    }
}

impl Json for bool {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.extend_from_slice(if *self { b"true" } else { b"false" });
    }
}

impl Json for u64 {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes());
    }
}

impl Json for f64 {
    /// The shortest digits that read back exactly. JSON has no word for the rest but `null`.
    fn write(&self, buffer: &mut Vec<u8>) {
        if self.is_finite() {
            buffer.extend_from_slice(zmij::Buffer::new().format_finite(unsigned_zero(*self)).as_bytes());
        } else {
            buffer.extend_from_slice(b"null");
        }
    }
}

/// `value`, with -0.0 as 0.0: the sign of a zero is an accident of the order of operations.
pub(super) fn unsigned_zero(value: f64) -> f64 {
    value + 0.0
}

impl<T: Json> Json for [T] {
    fn write(&self, buffer: &mut Vec<u8>) {
        buffer.push(b'[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                buffer.push(b',');
            }
            item.write(buffer);
        }
        buffer.push(b']');
    }
}

impl Json for str {
    fn write(&self, buffer: &mut Vec<u8>) {
        if self.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
            serde_json::to_writer(buffer, self).expect("text can always be written to memory");
        } else {
            buffer.push(b'"');
            buffer.extend_from_slice(self.as_bytes());
            buffer.push(b'"');
        }
    }
}

impl Json for Value {
    fn write(&self, buffer: &mut Vec<u8>) {
        serde_json::to_writer(buffer, self).expect("JSON can always be written to memory");
    }
}

impl Json for Name {
    fn write(&self, buffer: &mut Vec<u8>) {
        self.stem().write(buffer);
        if let Some(number) = self.number() {
            // The number goes inside the closing quote.
            buffer.pop();
            buffer.push(b'[');
            u64::from(number).write(buffer);
            buffer.extend_from_slice(b"]\"");
        }
    }
}

impl Json for Party {
    fn write(&self, buffer: &mut Vec<u8>) {
        self.name.write(buffer);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::log::seeded;

    fn written(value: impl Json) -> String {
        let mut buffer = Vec::new();
        value.write(&mut buffer);
        String::from_utf8(buffer).unwrap()
    }

    #[test]
    fn zero_has_no_sign() {
        assert_eq!(written(-0.0), "0.0");
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn floats_read_back_exactly(value in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
            prop_assert_eq!(serde_json::from_str::<f64>(&written(value)).unwrap(), value);
        }

        #[test]
        fn any_name_reads_back(characters: Vec<char>, number: u32) {
            let name = Name::from(String::from_iter(characters));
            for name in [name.member(number), name] {
                prop_assert_eq!(serde_json::from_str::<String>(&written(&name)).unwrap(), name.to_string());
            }
        }
    }
}
