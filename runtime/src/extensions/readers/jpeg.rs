//! What a JPEG's markers tell, and its decoder does not.

const START_OF_SCAN: u8 = 0xDA;
const PROGRESSIVE_FRAME: u8 = 0xC2;

pub(super) struct Frame {
    /// Bytes a pixel that the decoder keeps beside the picture: a JPEG that comes in several scans
    /// has all its coefficients stored first.
    pub(super) overhead: f64,
    /// Whether it is in the four colours of print, and so not from a camera.
    #[cfg_attr(not(feature = "image"), expect(dead_code))]
    pub(super) is_cmyk: bool,
}

impl Frame {
    /// `None` if no end marker follows the pixel data. The decoder would fill a missing half with
    /// grey and say nothing. Segments are stepped over, since EXIF holds a whole JPEG of its own.
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        let (mut rest, mut progressive, mut components) = (bytes.get(2..)?, false, &[][..]);
        loop {
            if let [0xFF, frame @ 0xC0..=0xC2, _, _, _, _, _, _, _, count, ref after @ ..] = *rest {
                progressive = frame == PROGRESSIVE_FRAME;
                components = after.as_chunks().0.get(..count.into())?;
            }
            let skip = match *rest {
                [0xFF, START_OF_SCAN, _, _, in_scan, ..] => {
                    let overhead = match usize::from(in_scan) < components.len() {
                        _ if progressive => 2.0 * samples_per_pixel(components),
                        true => 4.0 * components.len() as f64,
                        false => 0.0,
                    };
                    let ends = rest.windows(2).any(|pair| pair == [0xFF, 0xD9]);
                    return ends.then_some(Self { overhead, is_cmyk: components.len() > 3 });
                }
                [0xFF, 0xC0..=0xFE, high, low, ..] => {
                    2 + usize::from(u16::from_be_bytes([high, low]))
                }
                _ => 1,
            };
            rest = rest.get(skip..)?;
        }
    }
}

/// Colour is mostly kept at a lower resolution than brightness.
fn samples_per_pixel(components: &[[u8; 3]]) -> f64 {
    let samples =
        components.iter().map(|[_, factors, _]| f64::from((factors >> 4) * (factors & 15)));
    samples.clone().sum::<f64>() / samples.fold(1.0, f64::max)
}
