import { SEMANTIC_ATTR14, SEMANTIC_ATTR15 } from 'playcanvas';
import type { InstanceFeed } from '../../render/instance-feed';
import { NEIGHBOUR_UNIT } from '../fracture/pack';

/** Two attributes: the piece that a vertex belongs to, and the broken copy of the model that an instance draws. */
export const PIECE_SEMANTIC = SEMANTIC_ATTR14;
export const COPY_SEMANTIC = SEMANTIC_ATTR15;

/** The pose texture has a row for each piece, with four texels for each copy: position, rotation, scale, colour. */
export const POSE_TEXTURE = 'piecePoses';
export const POSE_TEXELS = 4;
/** The last number of a position is 1 for a loose piece. Pieces that are still joined share one from this on. */
export const FIRST_JOINT_ID = 2;

/**
 * Draws every piece of many broken copies of a model at once: the mesh holds each piece once, is instanced for each
 * copy, and takes its poses from a texture. Skinning would need the vertices again for each copy. A cut face between
 * two pieces that are still joined is drawn at no size, so that a structure shows no seams.
 */
export const PIECE_FEED: InstanceFeed = {
    attributes: { piece_index: PIECE_SEMANTIC, piece_copy: COPY_SEMANTIC },
    glsl: {
        transformInstancingVS: `
            attribute float piece_index;
            attribute float piece_copy;
            uniform highp sampler2D piecePoses;
            vec4 instance_color;
            vec4 poseTexel(int piece, int k) {
                return texelFetch(piecePoses, ivec2(int(piece_copy) * 4 + k, piece), 0);
            }
            vec4 poseAxis(vec4 q, vec3 v) {
                return vec4(v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v), 0.0);
            }
            mat4 getModelMatrix() {
                int piece = int(piece_index) % ${NEIGHBOUR_UNIT}, other = int(piece_index) / ${NEIGHBOUR_UNIT} - 1;
                vec4 p = poseTexel(piece, 0), q = poseTexel(piece, 1), s = poseTexel(piece, 2);
                instance_color = poseTexel(piece, 3);
                if (other >= 0 && p.w > 1.0 && poseTexel(other, 0).w == p.w && poseTexel(other, 2).y > 0.0) s *= 0.0;
                return mat4(poseAxis(q, s.xww), poseAxis(q, s.wyw), poseAxis(q, s.wwz), vec4(p.xyz, 1.0));
            }`
    },
    wgsl: {
        transformInstancingVS: `
            attribute piece_index: f32;
            attribute piece_copy: f32;
            var piecePoses: texture_2d<uff>;
            var<private> instance_color: vec4f;
            fn poseTexel(piece: i32, k: i32) -> vec4f {
                return textureLoad(piecePoses, vec2i(i32(piece_copy) * 4 + k, piece), 0);
            }
            fn poseAxis(q: vec4f, v: vec3f) -> vec4f {
                return vec4f(v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v), 0.0);
            }
            fn getModelMatrix() -> mat4x4f {
                let piece = i32(piece_index) % ${NEIGHBOUR_UNIT};
                let other = i32(piece_index) / ${NEIGHBOUR_UNIT} - 1;
                let p = poseTexel(piece, 0);
                let q = poseTexel(piece, 1);
                var s = poseTexel(piece, 2);
                instance_color = poseTexel(piece, 3);
                if (other >= 0 && p.w > 1.0 && poseTexel(other, 0).w == p.w && poseTexel(other, 2).y > 0.0) {
                    s *= 0.0;
                }
                return mat4x4f(poseAxis(q, s.xww), poseAxis(q, s.wyw), poseAxis(q, s.wwz), vec4f(p.xyz, 1.0));
            }`
    }
};
