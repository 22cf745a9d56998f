// Reads a shape that no component describes, such as a heightfield that the game made in Ammo. The bindings give no
// access to a shape's geometry, but Bullet's debug drawing traces it: each triangle, and the edges of each solid.
import { logWarning } from '../../core/log';
import { IDENTITY } from '../../core/quaternion';
import { ONE, ZERO, vector } from '../../core/vector';
import type { ColliderDescription, ColliderPart } from '../../geometry/collider-description';
import { fitShape } from '../../geometry/fit-shape';
import { ShapeKind } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Memory } from './memory';
import type { AmmoModule, Native, NativeBody } from './types';

interface Drawer extends Native {
    drawLine(from: number, to: number, color: number): void;
    getDebugMode(): number;
}

interface DrawingWorld extends Native {
    setDebugDrawer(drawer: Drawer): void;
    debugDrawObject(transform: Native, shape: Native, color: Native): void;
}

interface ReadableBody extends NativeBody {
    getFriction?(): number;
    getRollingFriction?(): number;
    getRestitution?(): number;
}

/** Bullet's `DBG_DrawFrames`. The axes that it draws before each shape tell the children of a compound apart. */
const DRAW_FRAMES = 1 << 15;
/** A colour that no axis has. */
const INK = vector(2, 2, 2);
/** A little more than a heightfield of 513 by 513 points has. */
const MAX_TRIANGLES = 600000;
const MAX_HULL_POINTS = 256;
/** Bullet draws an endless plane as a cross, 200 m wide. This many times that is solid. */
const PLANE_FACTOR = 20;
/** Numbers for each line. */
const LINE = 6;
/** The values of a shape's type, which follows its virtual table, for a heightfield and a plane. */
const GAPLESS_TYPES = [24, 28];

const tracedParts = new WeakMap<NativeBody, ColliderPart[] | null>();
const tracedSolids = new WeakMap<NativeBody, Solid[]>();

/**
 * The shapes whose edges could hold a body, in their own body's space. A heightfield has no gap to pass through, and a
 * game may dig into it at any time, so it has none.
 */
export function traceSolids(memory: Memory, body: NativeBody): Solid[] {
    if (tracedSolids.has(body)) return tracedSolids.get(body)!;
    const native = body.getCollisionShape(), type = memory.ammo.HEAP32[memory.wordOf(native) + 1];
    const parts = GAPLESS_TYPES.includes(type) ? [] : traceShape(memory, native);
    const solids = (typeof parts === 'string' ? [] : parts).map(({ shape, position }) =>
        new Solid().setShape(shape, ONE).setPose(position, IDENTITY));
    tracedSolids.set(body, solids);
    return solids;
}

/** Null, with a warning, if the shape cannot be read. */
export function traceCollider(memory: Memory, native: NativeBody): ColliderDescription | null {
    const body = native as ReadableBody, known = tracedParts.get(body);
    // An entity's compound may have changed since.
    const parts = known === undefined || (known && body.entity) ? traceParts(memory, body) : known;
    tracedParts.set(body, parts);
    if (!parts) return null;
    return {
        parts,
        friction: body.getFriction?.() ?? 0.5,
        rollingFriction: body.getRollingFriction?.() ?? 0,
        restitution: body.getRestitution?.() ?? 0
    };
}

function traceParts(memory: Memory, body: ReadableBody): ColliderPart[] | null {
    const parts = traceShape(memory, body.getCollisionShape());
    if (typeof parts !== 'string') return parts;
    const name = (body.entity as { name?: string } | undefined)?.name;
    const subject = name ? `'${name}'` : 'a body that was made in Ammo';
    logWarning(`Instances on 'fast' and 'worker' will pass through ${subject}, because ${parts}. ` +
        'Give it a collision component with a loaded mesh, or use simulation \'shared\'.');
    return null;
}

/** A shape's parts, or why they cannot be read. */
function traceShape(memory: Memory, shape: Native): ColliderPart[] | string {
    const ammo = memory.ammo as AmmoModule & { DebugDrawer?: new () => Drawer };
    if (!ammo.DebugDrawer) return 'this build of Ammo cannot show its shape';
    // A world of its own leaves the game's debug drawer alone.
    const world = new ammo.btDiscreteDynamicsWorld(0, 0, 0, 0) as Native as DrawingWorld;
    const drawer = new ammo.DebugDrawer(), outlines: number[][] = [[]];
    let count = 0;
    drawer.getDebugMode = () => DRAW_FRAMES;
    drawer.drawLine = (from, to, color) => {
        const heap = ammo.HEAPF32, a = from >> 2, b = to >> 2;
        if (heap[color >> 2] !== INK.x) outlines.push([]);
        else if (++count <= MAX_TRIANGLES * 3) {
            outlines[outlines.length - 1].push(heap[a], heap[a + 1], heap[a + 2], heap[b], heap[b + 1], heap[b + 2]);
        }
    };
    world.setDebugDrawer(drawer);
    world.debugDrawObject(memory.pose(ZERO, IDENTITY), shape, memory.vector(INK));
    for (const object of [world, drawer]) ammo.destroy(object);
    if (count > MAX_TRIANGLES * 3) return `it has more than ${MAX_TRIANGLES} triangles`;
    return outlines.filter(lines => lines.length > 0).map(partOf);
}

function partOf(lines: number[]): ColliderPart {
    const corners = lines.length === LINE * 2 ? planeCorners(lines) : triangleCorners(lines);
    const positions = corners ?? Float32Array.from(lines), indices = new Uint32Array(corners ? corners.length / 3 : 0);
    for (let i = 0; i < indices.length; i++) indices[i] = i;
    // With no kind, a solid becomes the primitive that it resembles, or else a hull.
    const kind = corners ? ShapeKind.Mesh : null;
    const shape = fitShape({ positions, indices }, { kind, axis: null, offset: ZERO, maxHullPoints: MAX_HULL_POINTS });
    return { shape, scale: ONE, position: shape.center, rotation: IDENTITY };
}

/** The start of each line, if every three lines close a triangle. */
function triangleCorners(lines: number[]): Float32Array | null {
    if (lines.length % (LINE * 3) !== 0) return null;
    const corners = new Float32Array(lines.length / 2);
    for (let line = 0; line < lines.length / LINE; line++) {
        const next = line % 3 === 2 ? line - 2 : line + 1;
        for (let k = 0; k < 3; k++) {
            if (lines[line * LINE + 3 + k] !== lines[next * LINE + k]) return null;
            corners[line * 3 + k] = lines[line * LINE + k];
        }
    }
    return corners;
}

/** Two triangles between the ends of a cross. */
function planeCorners(cross: number[]): Float32Array {
    return Float32Array.from([0, 2, 1, 1, 3, 0].flatMap(end => [0, 1, 2].map((k) => {
        const middle = (cross[k] + cross[3 + k]) / 2;
        return middle + (cross[end * 3 + k] - middle) * PLANE_FACTOR;
    })));
}
