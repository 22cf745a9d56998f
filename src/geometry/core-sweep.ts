import { Bounds } from '../core/bounds';
import type { Quaternion } from '../core/quaternion';
import { composeRotations, quaternion, rotate, setQuaternion, spinBetween } from '../core/quaternion';
import type { Vector } from '../core/vector';
import {
    ONE, ZERO, addScaled, copy, distance, dot, length, multiply, save, scale, set, subtract, vector
} from '../core/vector';
import { Motion } from './motion';
import { ShapeKind, primitiveShape } from './shape';
import { sharpEdgesOf } from './sharp-edges';
import { Solid } from './solid';

/** A body's skin is this share of its inner radius, up to a share of its outer radius, and up to some metres. */
const SKIN_SHARE = 0.5;
const SKIN_WIDTH_SHARE = 0.08;
const MAX_SKIN = 0.04;
/** A hull can only be scaled, so its skin is the same share of it in every direction: at most this. */
const HULL_SKIN_SHARE = 0.12;
/** The share of its skin that a stopped body leaves in the collider, so that the next step finds a contact. */
const OVERLAP = 0.2;
/** The share of the skin to within which an impact is found. */
const TOLERANCE = 0.05;

const DOWN = vector(0, -1, 0);

const motion = new Motion();
/** The hull of two points, which are overwritten for each edge of a mesh. */
const edge = new Solid().setShape({ ...primitiveShape(ShapeKind.Hull, ZERO), points: new Float32Array(6) }, ONE);
/** Where the body ends, in the collider's space. */
const end = vector();
const endRotation = quaternion();
const region = new Bounds();
const unscaled = new Bounds();
const scratch = vector();

/**
 * Sweeps a body's core, which is the body less a skin, against a collider. Contacts act on the skin, so they do not
 * count as hits; and while the core stays out, the body cannot pass a gap that is much narrower than it is.
 */
export class CoreSweep {
    /** Of the spheres about the body and inside it. */
    radius = 0;
    innerRadius = 0;
    private body!: Solid;
    /** The first hit so far, in the collider's space. */
    private fraction = 1;
    private readonly normal = vector();

    open(body: Solid, radius: number, innerRadius: number): void {
        this.body = body;
        this.innerRadius = innerRadius;
        this.radius = radius;
    }

    /**
     * The body goes between two poses while a collider goes between two others. Returns the fraction of the way at
     * which the core meets one of the collider's parts, or `limit`. It may pass into a flat face, but not an edge.
     */
    cast(from: Solid, to: Solid, parts: readonly Solid[], frameFrom: Solid, frameTo: Solid, limit: number): number {
        toSpaceOf(motion.start, frameFrom, from.position);
        toSpaceOf(end, frameTo, to.position);
        const range = this.radius + length(subtract(motion.path, end, motion.start));
        this.fraction = limit;
        for (let i = 0, isAimed = false; i < parts.length; i++) {
            const part = parts[i];
            if (!mayMeetEdge(part, end, range)) continue;
            if (!isAimed) {
                this.makeCore();
                turnToSpaceOf(motion.startRotation, frameFrom, from);
                spinBetween(motion.turn, motion.startRotation, turnToSpaceOf(endRotation, frameTo, to), 1);
                isAimed = true;
            }
            if (part.shape.kind === ShapeKind.Mesh) this.castAtMesh(part);
            else this.castAtConvex(part);
        }
        return this.fraction;
    }

    /** After a cast that has hit, writes the body's pose then, and the collider's normal, for a collider at `frame`. */
    readImpact(frame: Solid, pose: Solid, normal: Vector): void {
        const { position, rotation } = motion.moveTo(this.fraction);
        addScaled(pose.position, frame.position, rotate(scratch, frame.rotation, position), 1);
        composeRotations(pose.rotation, frame.rotation, rotation);
        rotate(normal, frame.rotation, this.normal);
    }

    /** Metres by which the body, as it is turned now, can leave a plane that its core touches and still overlap it. */
    roomAlong(normal: Vector): number {
        const { body } = this, core = motion.solid.setPose(body.position, body.rotation);
        scale(scratch, normal, -1);
        return (body.extent(scratch) - core.extent(scratch)) * (1 - OVERLAP);
    }

    private makeCore(): void {
        const core = motion.solid.copy(this.body), inner = this.innerRadius;
        let skin = Math.min(inner * SKIN_SHARE, this.radius * SKIN_WIDTH_SHARE, MAX_SKIN);
        if (core.shape.kind === ShapeKind.Hull) {
            skin = Math.min(skin, inner * HULL_SKIN_SHARE);
            core.shrink(1 - skin / inner);
        } else if (core.rounding > 0) {
            core.rounding -= skin;
        } else {
            addScaled(core.half, core.half, ONE, -skin);
        }
        motion.tolerance = skin * TOLERANCE;
    }

    private castAtMesh(mesh: Solid): void {
        const { x, y, z } = copy(edge.setPose(mesh.position, mesh.rotation).scale, mesh.scale);
        region.clear().addSphere(toSpaceOf(scratch, mesh, motion.start), this.radius);
        const { min, max } = region.addSphere(toSpaceOf(scratch, mesh, end), this.radius);
        // A core that lies on a floor is clear of all its seams and cracks, though they are within its sphere.
        const down = rotate(scratch, mesh.rotation, DOWN);
        min.y = dot(mesh.position, down) - motion.reachAlong(down);
        set(scratch, 1 / x, 1 / y, 1 / z);
        unscaled.clear().addSphere(multiply(min, min, scratch)).addSphere(multiply(max, max, scratch));
        sharpEdgesOf(mesh.shape).search(unscaled, this.castAtEdge);
    }

    private readonly castAtEdge = (from: Vector, to: Vector): void => {
        save(edge.shape.points, 0, from);
        save(edge.shape.points, 3, to);
        this.castAtConvex(edge);
    };

    private castAtConvex(obstacle: Solid): void {
        const fraction = motion.findImpact(obstacle, this.fraction, scratch);
        if (fraction >= this.fraction) return;
        this.fraction = fraction;
        copy(this.normal, scratch);
    }
}

/** Whether a sphere reaches a part's box, other than in the middle of a face of a part that is a box. */
function mayMeetEdge(part: Solid, center: Vector, radius: number): boolean {
    const reach = radius + part.rounding;
    if (distance(center, part.position) > reach + length(part.half) || part.isFlatWithin(center, radius)) return false;
    return distance(center, part.nearestInBox(scratch, center)) <= reach;
}

function toSpaceOf(out: Vector, frame: Solid, point: Vector): Vector {
    return rotate(out, frame.rotation, subtract(out, point, frame.position), -1);
}

function turnToSpaceOf(out: Quaternion, { rotation: { x, y, z, w } }: Solid, body: Solid): Quaternion {
    return composeRotations(out, setQuaternion(out, x, y, z, -w), body.rotation);
}
