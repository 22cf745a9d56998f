import type { Bounds } from '../../core/bounds';
import { quaternion, rotate, saveQuaternion, spin } from '../../core/quaternion';
import type { Lease } from '../../core/ref-cache';
import { AXES, addScaled, save, scale, subtract, vector } from '../../core/vector';
import { largestFactor } from '../../geometry/shape';
import { PiecePose } from '../../instances/data/kernel/layout';
import type { Pool } from '../../instances/data/pool';
import type { Cluster } from '../assets/cluster-tree';
import type { PieceSet } from '../assets/piece-set';
import { allParts } from '../structures/parts';
import type { Fallout, RigidPart, Structure } from '../structures/structure';
import type { PieceStyle } from '../view/piece-draws';
import { FIRST_JOINT_ID } from '../view/piece-feed';
import type { PieceSink, RigidPieces } from '../view/piece-page';
import type { BreakableWorld } from './breakable-world';
import { drawDebris } from './draw-debris';

/** The pose in which a part is drawn, and where that takes the axes of baked space. */
const origin = vector();
const rotation = quaternion();
const axes = [vector(), vector(), vector()];
/** What the rows of its pieces have in common. Their colour is white. */
const row = new Float32Array(PiecePose.Words).fill(1, PiecePose.Color);
const lever = vector();

/** Draws a holed structure as one broken copy: what stands, its islands and its debris, all in the same draws. */
export class StructureView implements RigidPieces {
    sink: PieceSink | null = null;
    /** Loose pieces that wait for their turn to become debris. Until then they are drawn where they stood. */
    readonly waiting: Fallout[] = [];
    isShown = false;
    private pool: Pool | null = null;
    private style: PieceStyle | null = null;
    private stopDrawing: (() => void) | null = null;

    constructor(
        private readonly breakables: BreakableWorld, readonly structure: Structure, readonly set: Lease<PieceSet>
    ) {}

    /** Shows the parts, or only the debris. It keeps its last style if it is given none. */
    show(isShown: boolean, style = this.style): void {
        this.isShown = isShown;
        this.style = style;
        this.redraw();
    }

    /** Draws the debris too, or no longer. */
    setPool(pool: Pool | null): void {
        this.pool = pool;
        this.redraw();
    }

    /** Call when a part has moved, or has other pieces. */
    markChanged(): void {
        if (this.isShown) this.sink?.moveAll();
    }

    writePoses(poses: Float32Array, first: number, rowFloats: number, bounds: Bounds): void {
        const { structure } = this, { leaves } = structure.tree, size = largestFactor(structure.transform.scale);
        const write = (part: RigidPart, clusters: Iterable<Cluster>): void => {
            this.takePose(part);
            for (const { pieces, center, shape } of clusters) {
                writeRows(poses, first, rowFloats, pieces, leaves);
                addScaled(lever, origin, axes[0], center.x);
                addScaled(lever, addScaled(lever, lever, axes[1], center.y), axes[2], center.z);
                bounds.addSphere(lever, shape!.outerRadius * size);
            }
        };
        for (const part of allParts(structure)) write(part, part.clusters);
        for (const { part, pieces } of this.waiting) write(part, pieces.map(piece => leaves[piece]));
    }

    private redraw(): void {
        const { pool, style, isShown } = this;
        this.stopDrawing?.();
        this.stopDrawing = style && (pool || isShown)
            ? drawDebris(this.breakables.app, this.set.value, style, pool, isShown ? this : null)
            : null;
    }

    /** As the engine does with its bodies, it draws an island a little behind, between two substeps. */
    private takePose(part: RigidPart): void {
        const { lag } = this.breakables.world.step, size = this.structure.transform.scale;
        rotate(lever, part.rotation, subtract(lever, part.position, part.pivot), -1);
        spin(Object.assign(rotation, part.rotation), part.spin, -lag);
        addScaled(origin, addScaled(origin, part.pivot, part.velocity, -lag), rotate(lever, rotation, lever), 1);
        [size.x, size.y, size.z].forEach((factor, k) => scale(axes[k], rotate(axes[k], rotation, AXES[k]), factor));
        row[PiecePose.Position + 3] = FIRST_JOINT_ID + part.id;
        saveQuaternion(row, PiecePose.Rotation, rotation);
        save(row, PiecePose.Scale, size);
    }
}

/** In the pose that was last taken. This runs for every piece whenever any moves, so it keeps to plain numbers. */
function writeRows(
    poses: Float32Array, first: number, rowFloats: number, pieces: readonly number[], leaves: readonly Cluster[]
): void {
    const u = axes[0], v = axes[1], w = axes[2];
    for (let i = 0; i < pieces.length; i++) {
        const { x, y, z } = leaves[pieces[i]].center, at = first + pieces[i] * rowFloats;
        for (let k = 0; k < row.length; k++) poses[at + k] = row[k];
        poses[at + PiecePose.Position] = origin.x + u.x * x + v.x * y + w.x * z;
        poses[at + PiecePose.Position + 1] = origin.y + u.y * x + v.y * y + w.y * z;
        poses[at + PiecePose.Position + 2] = origin.z + u.z * x + v.z * y + w.z * z;
    }
}
