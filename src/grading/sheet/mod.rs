//! The sheets that people give: CSV files and workbooks.

pub mod adjustments;
mod cells;
mod csv_format;
mod encoding;
pub mod marking;
pub mod number;
mod table;
pub mod time;
mod workbook;

pub use cells::{SheetRow, as_text, is_blank, position, without_formulas};
pub use csv_format::CsvFormat;
pub use encoding::encoding_of;
pub use table::{MAX_BYTES, Sheet};
