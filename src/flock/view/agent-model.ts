import type { Quat } from 'playcanvas';
import { Mat4, Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { load } from '../../core/vector';
import { readTriangles } from '../../engine/meshes';
import type { Model } from '../../engine/model';
import { retainModel } from '../../engine/model';
import type { BakedClips } from '../animation/baked-clips';
import { unitSpaceOf } from '../animation/baked-clips';
import type { UnitSpace } from '../animation/pose-table';

/** What agents are drawn as at one level of detail. It owns the model's meshes and its clips. */
export class AgentModel {
    readonly bounds: Bounds;
    readonly space: UnitSpace;
    /** How far from its centre it is ever drawn, in unit space. */
    readonly reach: number;
    private readonly release: () => void;

    /** @param space - By default, that of its own bounds. */
    constructor(readonly model: Model, readonly clips: BakedClips | null, space?: UnitSpace) {
        this.bounds = clips?.bounds ?? boundsOf(model);
        this.space = space ?? unitSpaceOf(this.bounds);
        this.reach = clips?.reach ?? reachOf(this.bounds, this.space);
        this.release = retainModel(model);
    }

    /** To unit space, and then through a rotation. The poses of clips are in unit space already. */
    matrixFor(turn: Quat): Mat4 {
        const { center, length } = this.clips ? { center: Vec3.ZERO, length: 1 } : this.space;
        const offset = turn.transformVector(center).divScalar(-length);
        return new Mat4().setTRS(offset, turn, Vec3.ONE.clone().divScalar(length));
    }

    destroy(): void {
        this.clips?.destroy();
        this.release();
    }
}

function reachOf(bounds: Bounds, { center, length }: UnitSpace): number {
    return (bounds.getCenter(new Vec3()).distance(center) + bounds.getHalfExtents(new Vec3()).length()) / length;
}

function boundsOf({ meshes }: Model): Bounds {
    const { positions } = readTriangles(meshes), bounds = new Bounds(), point = new Vec3();
    for (let at = 0; at < positions.length; at += 3) bounds.addSphere(load(point, positions, at));
    return bounds;
}
