// A volley may fell agents in a hundred poses at once, so a posed mesh is made straight from the buffers of another.
import {
    BUFFER_STATIC, IndexBuffer, Mesh, SEMANTIC_NORMAL, SEMANTIC_POSITION, SEMANTIC_TANGENT, VertexBuffer
} from 'playcanvas';
import { Bounds } from '../../core/bounds';

/** The offsets in a posed vertex's floats: its place, and the rotation that brings its normal and tangent there. */
export const enum PosedVertex { Turn = 4, Words = 8 }

/** A copy of a mesh that `meshOfVertices` has made, with each vertex put where its `PosedVertex` says. */
export function meshInPose(rest: Mesh, pose: Float32Array): Mesh {
    const { device, vertexBuffer: { format, numVertices }, indexBuffer: [indices] } = rest;
    const floats = new Float32Array(rest.vertexBuffer.lock() as ArrayBuffer).slice();
    const mesh = new Mesh(device), box = new Bounds();
    for (const { name, offset, stride } of format.elements) {
        if (name === SEMANTIC_POSITION) place(floats, offset / 4, stride / 4, pose, box);
        if (name === SEMANTIC_NORMAL || name === SEMANTIC_TANGENT) turn(floats, offset / 4, stride / 4, pose);
    }
    mesh.vertexBuffer = new VertexBuffer(device, format, numVertices, { data: floats.buffer });
    mesh.indexBuffer[0] = new IndexBuffer(device, indices.format, indices.numIndices, BUFFER_STATIC, indices.lock());
    mesh.primitive[0] = { ...rest.primitive[0] };
    box.getCenter(mesh.aabb.center);
    box.getHalfExtents(mesh.aabb.halfExtents);
    return mesh;
}

function place(floats: Float32Array, at: number, stride: number, pose: Float32Array, box: Bounds): void {
    for (let from = 0; from < pose.length; from += PosedVertex.Words, at += stride) {
        box.add(floats[at] = pose[from], floats[at + 1] = pose[from + 1], floats[at + 2] = pose[from + 2], 0);
    }
}

/** The rotations need not be normalized. */
function turn(floats: Float32Array, at: number, stride: number, pose: Float32Array): void {
    for (let from = PosedVertex.Turn; from < pose.length; from += PosedVertex.Words, at += stride) {
        const x = pose[from], y = pose[from + 1], z = pose[from + 2], w = pose[from + 3];
        const vx = floats[at], vy = floats[at + 1], vz = floats[at + 2], twice = 2 / (x * x + y * y + z * z + w * w);
        const tx = (y * vz - z * vy) * twice, ty = (z * vx - x * vz) * twice, tz = (x * vy - y * vx) * twice;
        floats[at] += w * tx + y * tz - z * ty;
        floats[at + 1] += w * ty + z * tx - x * tz;
        floats[at + 2] += w * tz + x * ty - y * tx;
    }
}
