//! Probes of every catalogue row, answered by the real compilers.

mod glsl;
mod hlsl;
mod slang;
mod system_values;
