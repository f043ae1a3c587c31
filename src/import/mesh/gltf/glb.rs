//! GLB, the binary container of glTF.

/// The chunks that hold geometry. The specification has readers pass over any others.
pub(super) struct Chunks<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

pub(super) fn split(file: &[u8]) -> Result<Chunks<'_>, String> {
    let Some(([_magic, version, length], _)) = words(file) else {
        return Err("it is cut short inside its header".into());
    };
    if number(version) != 2 {
        return Err(format!("it is GLB {}, and only version 2 is read", number(version)));
    }
    let cut_short = || format!("it is cut short: it has {} of its {} bytes", file.len(), number(length));
    let (_header, mut rest) =
        words::<3>(file.get(..number(length)).ok_or_else(cut_short)?).unwrap_or_default();

    let (mut json, mut binary) = (None, None);
    while let Some(([length, kind], after)) = words(rest).filter(|_| json.and(binary).is_none()) {
        let contents;
        (contents, rest) =
            after.split_at_checked(number(length)).ok_or("bad GLB: a chunk runs past its end")?;
        match &kind {
            b"JSON" => json = json.or(Some(contents)),
            b"BIN\0" => binary = binary.or(Some(contents)),
            _ => {}
        }
    }
    let json = json.ok_or("bad GLB: it has no JSON chunk")?;
    // Some exporters pad it with zeros, and not with spaces.
    let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok(Chunks { json: &json[..json.len() - padding], binary })
}

/// The first words of four bytes, and the rest.
fn words<const COUNT: usize>(bytes: &[u8]) -> Option<([[u8; 4]; COUNT], &[u8])> {
    Some((*bytes.as_chunks().0.first_chunk()?, &bytes[4 * COUNT..]))
}

fn number(word: [u8; 4]) -> usize {
    u32::from_le_bytes(word) as usize
}
