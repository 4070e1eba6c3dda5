//! Guessing the encoding of a sheet or a receipt, as such files often do not say which they use.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The hint is a country's domain. A Western one settles close calls for Windows-1252.
    let guess = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    Encoding::for_bom(bytes).map_or(guess, |(encoding, _)| encoding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_accent_in_windows_1252_is_read_right() {
        let names = "Zoë Muñoz Søren José Jürgen François Åsa Conceição Björk Núñez Weiß O’Neil Chloé \
                     Niccolò Anaïs Jérôme Ægir Þóra Gonçalves Šimon Œuvre Ødegård Häkkinen €5 – Ñ À ì";
        for name in names.split(' ') {
            for line in [
                name.to_string(),
                format!("Student,ID\n\"{name}, Sample\",501\n"),
            ] {
                let bytes = encoding_rs::WINDOWS_1252.encode(&line).0;
                assert_eq!(encoding_of(&bytes).decode(&bytes).0, line);
            }
        }
    }
}
