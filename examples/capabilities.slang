// Run: stagelight check examples/capabilities.slang --diff

// The wave operation is more than this function declares; `--fix` adds the capability.
[require(spirv_1_3)]
float total(float value)
{
    return WaveActiveSum(value);
}
