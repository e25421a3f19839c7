//! Tree-sitter grammars for Slang, HLSL and GLSL.
