//! Unpacking the global tile IDs of a layer's cells.

use std::borrow::Cow;
use std::io::{self, Read};

use data_url::forgiving_base64;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::Data;

/// Exactly `count` IDs, which the caller has checked against a limit. No more than that is unpacked.
pub(super) fn unpack<'a>(data: &'a Data, compression: &str, count: usize) -> Result<Cow<'a, [u32]>, String> {
    let gids = match data {
        Data::List(gids) => Cow::from(gids),
        Data::Other(text) => {
            let packed = forgiving_base64::decode_to_vec(text.as_bytes())
                .map_err(|error| format!("bad base64: {error}"))?;
            // One ID too many is enough to show that there are too many.
            let bytes = decompress(&packed, compression, (count + 1) * size_of::<u32>())
                .map_err(|error| format!("its {compression} data cannot be unpacked: {error}"))?;
            let (gids, []) = bytes.as_chunks() else { return Err("its data ends inside a cell".into()) };
            gids.iter().copied().map(u32::from_le_bytes).collect()
        }
    };
    match gids.len() {
        found if found < count => Err(format!("its data has only {found} of its {count} cells")),
        found if found > count => Err(format!("its data has more than its {count} cells")),
        _ => Ok(gids),
    }
}

/// At most `limit` bytes.
fn decompress(packed: &[u8], compression: &str, limit: usize) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => return Err(io::Error::other("only gzip, zlib and zstd are known")),
    };
    let mut bytes = Vec::new();
    reader.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
