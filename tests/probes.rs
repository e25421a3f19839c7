//! Probes of every catalogue row, answered by the real compilers.

mod hlsl;
mod system_values;
mod glsl;
