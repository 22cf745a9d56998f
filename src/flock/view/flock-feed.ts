import { SEMANTIC_ATTR11, SEMANTIC_ATTR12, SEMANTIC_ATTR14 } from 'playcanvas';
import type { InstanceFeed } from '../../render/instance-feed';
import { FULL_FRIGHT } from '../sim/layout';
import { SHADE_SEQUENCE, SIZE_SEQUENCE } from '../sim/variation';
import { NO_POSE_GLSL, NO_POSE_WGSL, POSE_GLSL, POSE_WGSL } from './pose-chunks';

/** Metres a second squared. A turn this hard banks an agent by 45 degrees. */
export const BANKING_GRAVITY = 9.81;

// An agent's row holds its state, not a matrix: position and slot, velocity and motion scale, acceleration and beat.
// Each vertex builds its own matrix from the row, posed and bent by the beat, so that normals and shadows follow.
//
// flock_model  from the model's space to one in which the model is centred, at most 1 long, and faces -Z
// flock_look   size, size variation, colour variation, and the seconds before the end of the step at which to draw
// flock_up     the up vector, and the tangent of the bank angle for each unit of sideways acceleration
// flock_beat   the swing angles of wings and tail in radians, and the beats for each metre, calm and frightened
const GLSL = `
attribute vec4 agent_place;
attribute vec4 agent_motion;
attribute vec4 agent_turn;
uniform mat4 flock_model;
uniform vec4 flock_look;
uniform vec4 flock_up;
uniform vec4 flock_beat;
uniform vec4 flock_color;
vec4 instance_color;
float agentVariation(uint sequence) {
    return float(int(uint(agent_place.w) * sequence) >> 8) / 8388608.0;
}
mat4 getModelMatrix() {
    float shade = 1.0 - flock_look.z * (0.5 + 0.5 * agentVariation(${SHADE_SEQUENCE}u));
    instance_color = vec4(flock_color.rgb * shade, flock_color.a);
    float lag = flock_look.w * agent_motion.w;
    vec3 back = normalize(agent_turn.xyz * lag - agent_motion.xyz + vec3(0.0, 0.0, 1e-9));
    vec3 level = normalize(cross(flock_up.xyz, back) + vec3(1e-5, 2e-5, 3e-5));
    vec3 up = normalize(cross(back, level) + level * dot(agent_turn.xyz, level) * flock_up.w);
    float fright = floor(agent_turn.w) / ${FULL_FRIGHT}.0;
    float beat = fract(fract(agent_turn.w) - lag * length(agent_motion.xyz) * mix(flock_beat.z, flock_beat.w, fright));
    mat4 model = flock_model * agentPose(beat, min(fright, 1.0));
    vec3 local = (model * vec4(vertex_position.xyz, 1.0)).xyz;
    float phase = 6.283185 * beat;
    float roll = flock_beat.x * sin(phase - 2.0 * abs(local.x)) * clamp(local.x * 3.0, -1.0, 1.0);
    float yaw = flock_beat.y * sin(phase - 4.0 * local.z) * (0.15 + 1.2 * max(local.z, 0.0));
    mat3 bend = mat3(cos(roll), sin(roll), 0.0, -sin(roll), cos(roll), 0.0, 0.0, 0.0, 1.0) *
        mat3(cos(yaw), 0.0, -sin(yaw), 0.0, 1.0, 0.0, sin(yaw), 0.0, cos(yaw));
    float size = flock_look.x * (1.0 + flock_look.y * agentVariation(${SIZE_SEQUENCE}u));
    mat3 basis = mat3(cross(up, back), up, back) * bend * size;
    vec3 center = agent_place.xyz - agent_motion.xyz * lag;
    return mat4(vec4(basis[0], 0.0), vec4(basis[1], 0.0), vec4(basis[2], 0.0), vec4(center, 1.0)) * model;
}`;

const WGSL = `
attribute agent_place: vec4f;
attribute agent_motion: vec4f;
attribute agent_turn: vec4f;
uniform flock_model: mat4x4f;
uniform flock_look: vec4f;
uniform flock_up: vec4f;
uniform flock_beat: vec4f;
uniform flock_color: vec4f;
var<private> instance_color: vec4f;
fn agentVariation(sequence: u32) -> f32 {
    return f32(bitcast<i32>(u32(agent_place.w) * sequence) >> 8) / 8388608.0;
}
fn getModelMatrix() -> mat4x4f {
    let shade = 1.0 - uniform.flock_look.z * (0.5 + 0.5 * agentVariation(${SHADE_SEQUENCE}u));
    instance_color = vec4f(uniform.flock_color.rgb * shade, uniform.flock_color.a);
    let lag = uniform.flock_look.w * agent_motion.w;
    let back = normalize(agent_turn.xyz * lag - agent_motion.xyz + vec3f(0.0, 0.0, 1e-9));
    let level = normalize(cross(uniform.flock_up.xyz, back) + vec3f(1e-5, 2e-5, 3e-5));
    let up = normalize(cross(back, level) + level * dot(agent_turn.xyz, level) * uniform.flock_up.w);
    let fright = floor(agent_turn.w) / ${FULL_FRIGHT}.0;
    let cadence = mix(uniform.flock_beat.z, uniform.flock_beat.w, fright);
    let beat = fract(fract(agent_turn.w) - lag * length(agent_motion.xyz) * cadence);
    let model = uniform.flock_model * agentPose(beat, min(fright, 1.0));
    let local = (model * vec4f(vertex_position.xyz, 1.0)).xyz;
    let phase = 6.283185 * beat;
    let roll = uniform.flock_beat.x * sin(phase - 2.0 * abs(local.x)) * clamp(local.x * 3.0, -1.0, 1.0);
    let yaw = uniform.flock_beat.y * sin(phase - 4.0 * local.z) * (0.15 + 1.2 * max(local.z, 0.0));
    let bend = mat3x3f(cos(roll), sin(roll), 0.0, -sin(roll), cos(roll), 0.0, 0.0, 0.0, 1.0) *
        mat3x3f(cos(yaw), 0.0, -sin(yaw), 0.0, 1.0, 0.0, sin(yaw), 0.0, cos(yaw));
    let size = uniform.flock_look.x * (1.0 + uniform.flock_look.y * agentVariation(${SIZE_SEQUENCE}u));
    let basis = mat3x3f(cross(up, back), up, back) * bend * size;
    let center = agent_place.xyz - agent_motion.xyz * lag;
    return mat4x4f(vec4f(basis[0], 0.0), vec4f(basis[1], 0.0), vec4f(basis[2], 0.0), vec4f(center, 1.0)) * model;
}`;

export const STIFF_FEED = feedWith('stiff agent', NO_POSE_GLSL, NO_POSE_WGSL);
export const ANIMATED_FEED = feedWith('animated agent', POSE_GLSL, POSE_WGSL);

function feedWith(name: string, poseGlsl: string, poseWgsl: string): InstanceFeed {
    return {
        name,
        attributes: { agent_place: SEMANTIC_ATTR11, agent_motion: SEMANTIC_ATTR12, agent_turn: SEMANTIC_ATTR14 },
        glsl: { transformInstancingVS: poseGlsl + GLSL },
        wgsl: { transformInstancingVS: poseWgsl + WGSL }
    };
}
