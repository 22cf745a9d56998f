// The vertex shader's `agentPose(phase, fright)`: a matrix that takes this vertex to its place in the model's unit
// space, and turns its normal and tangent. ../animation/pose-table.ts describes the texture.
//
// flock_clips  the count of vertices, the frames of the clip and of the one for fright, and the scale to unit space
import { TABLE_WIDTH } from '../animation/pose-table';

export const NO_POSE_GLSL = `
mat4 agentPose(float phase, float fright) {
    return mat4(1.0);
}`;

export const NO_POSE_WGSL = `
fn agentPose(phase: f32, fright: f32) -> mat4x4f {
    return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
}`;

export const POSE_GLSL = `
uniform highp usampler2D flock_poses;
uniform vec4 flock_clips;
vec3 posePlace;
vec4 poseTurn;
void addPoseSample(int frame, float weight) {
    int at = frame * int(flock_clips.x) + gl_VertexID;
    uvec4 texel = texelFetch(flock_poses, ivec2(at % ${TABLE_WIDTH}, at / ${TABLE_WIDTH}), 0);
    vec4 turn = vec4(unpackHalf2x16(texel.z), unpackHalf2x16(texel.w));
    posePlace += vec3(unpackHalf2x16(texel.x), unpackHalf2x16(texel.y).x) * weight;
    poseTurn += turn * (dot(turn, poseTurn) < 0.0 ? -weight : weight);
}
void addPoseClip(float first, float frames, float phase, float weight) {
    float frame = min(floor(phase * frames), frames - 1.0);
    float next = (phase * frames - frame) * weight;
    addPoseSample(int(first + frame), weight - next);
    addPoseSample(int(first + frame) + 1, next);
}
mat4 agentPose(float phase, float fright) {
    posePlace = vec3(0.0);
    poseTurn = vec4(0.0);
    float second = flock_clips.z > 0.0 ? fright : 0.0;
    if (second < 1.0) addPoseClip(0.0, flock_clips.y, phase, 1.0 - second);
    if (second > 0.0) addPoseClip(flock_clips.y + 1.0, flock_clips.z, phase, second);
    vec4 q = normalize(poseTurn);
    vec3 t = q.xyz * 2.0;
    float d = 1.0 - dot(t, q.xyz);
    mat3 turn = mat3(t * q.x + vec3(d, t.z * q.w, -t.y * q.w), t * q.y + vec3(-t.z * q.w, d, t.x * q.w),
        t * q.z + vec3(t.y * q.w, -t.x * q.w, d)) * flock_clips.w;
    return mat4(vec4(turn[0], 0.0), vec4(turn[1], 0.0), vec4(turn[2], 0.0),
        vec4(posePlace - turn * vertex_position.xyz, 1.0));
}`;

export const POSE_WGSL = `
var flock_poses: texture_2d<u32>;
uniform flock_clips: vec4f;
var<private> posePlace: vec3f;
var<private> poseTurn: vec4f;
fn addPoseSample(frame: i32, weight: f32) {
    let at = frame * i32(uniform.flock_clips.x) + i32(pcVertexIndex);
    let texel = textureLoad(flock_poses, vec2i(at % ${TABLE_WIDTH}, at / ${TABLE_WIDTH}), 0);
    let turn = vec4f(unpack2x16float(texel.z), unpack2x16float(texel.w));
    posePlace += vec3f(unpack2x16float(texel.x), unpack2x16float(texel.y).x) * weight;
    poseTurn += turn * select(weight, -weight, dot(turn, poseTurn) < 0.0);
}
fn addPoseClip(first: f32, frames: f32, phase: f32, weight: f32) {
    let frame = min(floor(phase * frames), frames - 1.0);
    let next = (phase * frames - frame) * weight;
    addPoseSample(i32(first + frame), weight - next);
    addPoseSample(i32(first + frame) + 1, next);
}
fn agentPose(phase: f32, fright: f32) -> mat4x4f {
    posePlace = vec3f(0.0);
    poseTurn = vec4f(0.0);
    let clips = uniform.flock_clips;
    let second = select(0.0, fright, clips.z > 0.0);
    if (second < 1.0) { addPoseClip(0.0, clips.y, phase, 1.0 - second); }
    if (second > 0.0) { addPoseClip(clips.y + 1.0, clips.z, phase, second); }
    let q = normalize(poseTurn);
    let t = q.xyz * 2.0;
    let d = 1.0 - dot(t, q.xyz);
    let turn = mat3x3f(t * q.x + vec3f(d, t.z * q.w, -t.y * q.w), t * q.y + vec3f(-t.z * q.w, d, t.x * q.w),
        t * q.z + vec3f(t.y * q.w, -t.x * q.w, d)) * clips.w;
    return mat4x4f(vec4f(turn[0], 0.0), vec4f(turn[1], 0.0), vec4f(turn[2], 0.0),
        vec4f(posePlace - turn * vertex_position.xyz, 1.0));
}`;
