#version 460
// Run: stagelight check examples/blur.comp --diff

layout(local_size_x = 64) in;
layout(binding = 0) buffer Samples { float samples[]; };

void main()
{
    uint index = gl_GlobalInvocationID.x;
    samples[index] = subgroupAdd(samples[index]) / gl_SubgroupSize;
}
