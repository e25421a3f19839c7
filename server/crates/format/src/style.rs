/// What the editor or the project asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub indentation: Indentation,
    /// The columns from one tab stop to the next.
    pub tab_width: usize,
    pub trims_trailing_blanks: bool,
    pub adds_final_line_break: bool,
}

/// What is left open follows the text's own habit, or else is four spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indentation {
    pub uses_tabs: Option<bool>,
    /// The columns of one level.
    pub width: Option<usize>,
}

pub(crate) const USUAL_WIDTH: usize = 4;

impl Default for Style {
    fn default() -> Self {
        Self {
            indentation: Indentation::default(),
            tab_width: USUAL_WIDTH,
            trims_trailing_blanks: true,
            adds_final_line_break: false,
        }
    }
}

impl Style {
    /// The greatest width of a level or a tab that a caller should pass on.
    pub const MAX_WIDTH: usize = 32;
}
