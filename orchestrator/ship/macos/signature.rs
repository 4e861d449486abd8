//! Writes ad-hoc signatures into Mach-O files: hashes without a certificate, as `codesign --sign -` does.
//!
//! The `object` crate encodes the structures. `apple-codesign` could do the whole job, but would double the number of
//! crates that `luasf` depends on.

use anyhow::{Context, Result, anyhow, ensure};
use object::macho::{self, FatArch32, FatHeader, LinkeditDataCommand, MachHeader64, SegmentCommand64};
use object::read::macho::{FatArch, MachHeader, MachOFatFile32, Section, Segment};
use object::write::macho::{CodeDirectory, CodeSignatureEncoder};
use object::{BigEndian, LittleEndian as LE, Pod};
use sha2::{Digest, Sha256};

use crate::error::Hint;

const PAGE_BITS: u8 = 12;
const HASH_SIZE: usize = 32;
/// A cdhash, which identifies a code directory, is its hash truncated to this size.
const CDHASH_SIZE: usize = 20;
/// The page size of Apple's processors.
const SEGMENT_ALIGNMENT: u64 = 16 << 10;

/// The files of an app bundle that the signature of its main program covers.
#[derive(Clone, Copy)]
pub struct Bundle<'a> {
    pub info_plist: &'a [u8],
    pub seal: &'a [u8],
}

pub struct Signed {
    pub bytes: Vec<u8>,
    /// The cdhash of each processor's slice.
    pub cdhashes: Vec<Vec<u8>>,
}

/// Signs a Mach-O file or a universal binary, replacing any signature that it has.
pub fn sign(file: &[u8], identifier: &str, bundle: Option<Bundle>) -> Result<Signed> {
    let Ok(universal) = MachOFatFile32::parse(file) else { return sign_slice(file, identifier, bundle) };
    let table_end = size_of::<FatHeader>() + size_of_val(universal.arches());
    let mut all = Signed { bytes: file[..table_end].to_vec(), cdhashes: Vec::new() };
    for (index, arch) in universal.arches().iter().enumerate() {
        let slice = sign_slice(arch.data(file)?, identifier, bundle)?;
        let start = all.bytes.len().next_multiple_of(SEGMENT_ALIGNMENT as usize);
        let entry: &mut FatArch32 = at(&mut all.bytes, size_of::<FatHeader>() + index * size_of::<FatArch32>())?;
        entry.offset.set(BigEndian, start.try_into()?);
        entry.size.set(BigEndian, slice.bytes.len().try_into()?);
        all.bytes.resize(start, 0);
        all.bytes.extend(slice.bytes);
        all.cdhashes.extend(slice.cdhashes);
    }
    Ok(all)
}

fn sign_slice(file: &[u8], identifier: &str, bundle: Option<Bundle>) -> Result<Signed> {
    let encoder = CodeSignatureEncoder;
    let (mut requirements, mut certificates) = (Vec::new(), Vec::new());
    encoder.requirements_super_blob(&mut requirements, encoder.super_blob_size(), 0);
    encoder.generic_blob(&mut certificates, macho::CSMAGIC_BLOBWRAPPER, encoder.generic_blob_size());

    // The special slots' hashes precede those of the pages, in descending order of slot number.
    let hash = |bytes: &[u8]| <[u8; HASH_SIZE]>::from(Sha256::digest(bytes));
    let special = match bundle {
        Some(Bundle { info_plist, seal }) => vec![hash(seal), hash(&requirements), hash(info_plist)],
        None => vec![hash(&requirements), [0; HASH_SIZE]],
    };

    let layout = Layout::of(file)?;
    let pages = layout.code_size.div_ceil(1 << PAGE_BITS);
    let ident_offset = encoder.code_directory_size(macho::CS_SUPPORTSEXECSEG);
    let hash_offset = ident_offset as usize + identifier.len() + 1 + special.len() * HASH_SIZE;
    let length = hash_offset + pages * HASH_SIZE;
    let table_size = encoder.super_blob_size() + 3 * encoder.blob_index_size();
    let signature_size = u32::try_from(length + requirements.len() + certificates.len())? + table_size;
    let mut bytes = layout.make_room(file, signature_size)?;

    let mut directory = Vec::with_capacity(length);
    let header = CodeDirectory {
        length: length.try_into()?,
        version: macho::CS_SUPPORTSEXECSEG,
        flags: macho::CS_ADHOC,
        hash_offset: hash_offset.try_into()?,
        ident_offset,
        n_special_slots: special.len().try_into()?,
        n_code_slots: pages.try_into()?,
        code_limit: bytes.len() as u64,
        hash_size: HASH_SIZE as u8,
        hash_type: macho::CS_HASHTYPE_SHA256,
        page_size: PAGE_BITS,
        exec_seg_base: layout.text.0,
        exec_seg_limit: layout.text.1,
        exec_seg_flags: bundle.map(|_| macho::CS_EXECSEG_MAIN_BINARY).unwrap_or_default(),
        ..CodeDirectory::default()
    };
    encoder.code_directory(&mut directory, &header);
    directory.extend(identifier.bytes().chain([0]));
    directory.extend(special.into_iter().chain(bytes.chunks(1 << PAGE_BITS).map(hash)).flatten());

    let blobs = [
        (macho::CSSLOT_CODEDIRECTORY, &directory),
        (macho::CSSLOT_REQUIREMENTS, &requirements),
        (macho::CSSLOT_SIGNATURESLOT, &certificates),
    ];
    encoder.signature_super_blob(&mut bytes, signature_size, blobs.len() as u32);
    let mut offset = table_size;
    for (slot, blob) in blobs {
        encoder.blob_index(&mut bytes, slot, offset);
        offset += blob.len() as u32;
    }
    blobs.iter().for_each(|(_, blob)| bytes.extend_from_slice(blob));
    Ok(Signed { bytes, cdhashes: vec![hash(&directory)[..CDHASH_SIZE].to_vec()] })
}

/// The positions in a Mach-O file that signing reads or changes.
struct Layout {
    /// The file offset and size of the __TEXT segment.
    text: (u64, u64),
    /// The offset of the load command for __LINKEDIT, the last segment, which ends with the signature.
    linkedit_command: usize,
    /// The offset of the LC_CODE_SIGNATURE load command. In an unsigned file, the end of the load commands.
    signature_command: usize,
    is_signed: bool,
    /// The number of bytes before the signature.
    code_size: usize,
}

impl Layout {
    fn of(file: &[u8]) -> Result<Self> {
        let header = MachHeader64::<LE>::parse(file, 0)?;
        let (mut text, mut linkedit, mut signature, mut first_section) = (None, None, None, file.len());
        for command in header.load_commands(LE, file, 0)? {
            let command = command?;
            if let Some((segment, sections)) = command.segment_64()? {
                let offsets = segment.sections(LE, sections)?.iter().map(|section| section.offset(LE) as usize);
                first_section = offsets.filter(|&offset| offset > 0).fold(first_section, usize::min);
                match segment.name() {
                    b"__TEXT" => text = Some(segment.file_range(LE)),
                    b"__LINKEDIT" => linkedit = Some(command.offset() as usize),
                    _ => {}
                }
            } else if command.cmd() == macho::LC_CODE_SIGNATURE {
                let start = command.data::<LinkeditDataCommand<LE>>()?.dataoff.get(LE) as usize;
                ensure!(start <= file.len(), "its signature lies past its end");
                signature = Some((command.offset() as usize, start));
            }
        }
        let end_of_commands = size_of_val(header) + header.sizeofcmds(LE) as usize;
        if signature.is_none() && end_of_commands + size_of::<LinkeditDataCommand<LE>>() > first_section {
            return Err(anyhow!("its header has no room for a signature").hint("link it with -Wl,-headerpad,0x100"));
        }
        let (signature_command, code_size) = signature.unwrap_or((end_of_commands, file.len().next_multiple_of(16)));
        let (text, linkedit_command) = text.zip(linkedit).context("it lacks the segment __TEXT or __LINKEDIT")?;
        Ok(Self { text, linkedit_command, signature_command, is_signed: signature.is_some(), code_size })
    }

    /// Copies the file without its signature, and updates its load commands for a signature of `size` bytes.
    fn make_room(&self, file: &[u8], size: u32) -> Result<Vec<u8>> {
        let mut bytes = file.to_vec();
        bytes.resize(self.code_size, 0);
        let command_size = size_of::<LinkeditDataCommand<LE>>() as u32;
        if !self.is_signed {
            let header: &mut MachHeader64<LE> = at(&mut bytes, 0)?;
            header.ncmds.set(LE, header.ncmds.get(LE) + 1);
            header.sizeofcmds.set(LE, header.sizeofcmds.get(LE) + command_size);
        }
        let command: &mut LinkeditDataCommand<LE> = at(&mut bytes, self.signature_command)?;
        command.cmd.set(LE, macho::LC_CODE_SIGNATURE);
        command.cmdsize.set(LE, command_size);
        command.dataoff.set(LE, self.code_size.try_into()?);
        command.datasize.set(LE, size);

        let segment: &mut SegmentCommand64<LE> = at(&mut bytes, self.linkedit_command)?;
        let before = (self.code_size as u64).checked_sub(segment.fileoff.get(LE));
        let segment_size = before.context("its signature lies outside __LINKEDIT")? + u64::from(size);
        segment.filesize.set(LE, segment_size);
        segment.vmsize.set(LE, segment_size.next_multiple_of(SEGMENT_ALIGNMENT));
        Ok(bytes)
    }
}

fn at<T: Pod>(bytes: &mut [u8], offset: usize) -> Result<&mut T> {
    let found = bytes.get_mut(offset..).and_then(|rest| object::from_bytes_mut(rest).ok());
    Ok(found.context("its header is cut short")?.0)
}
