import type { AppBase } from 'playcanvas';
import { Entity, Mat4, MeshInstance, Quat, Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { copy, distance, vector } from '../../../core/vector';
import type { Model } from '../../../engine/model';
import { retainModel } from '../../../engine/model';
import type { Shadows } from '../../../engine/model-reader';
import { largestFactor } from '../../../geometry/shape';
import { BakedTransform } from '../../assets/baked-transform';
import { BreakableAssets } from '../../assets/breakable-assets';
import type { FractureCache } from '../../assets/fracture-cache';
import type { PropConfig } from '../../profiles/config';

/** The assets for instances of about one scale. */
interface SizeClass {
    /** See `classify`. */
    readonly place: Vector;
    readonly isMirrored: boolean;
    /** It has the bake that the assets were read with. */
    readonly transform: BakedTransform;
    readonly assets: BreakableAssets;
}

/** The most fractures that one actor computes. Further scales take the nearest, stretched. */
const MAX_CLASSES = 8;

const place = vector();

/** The models and fractures of an actor's instances, which may each have a scale of their own. */
export class SizedAssets {
    readonly classes: SizeClass[] = [];
    /** Outside the scene. It holds the actor's model in the form that props are read from. */
    private readonly template: Entity;
    private readonly releaseModel: () => void;
    /** A factor on each scale's logarithm: whether size matters, and not only proportions. */
    private readonly sizeWeight: number;

    constructor(
        private readonly app: AppBase, private readonly cache: FractureCache, model: Model,
        private readonly config: PropConfig, shadows: readonly Shadows[]
    ) {
        this.releaseModel = retainModel(model);
        this.template = templateOf(app, model, shadows);
        this.sizeWeight = config.thickness > 0 || config.minFragmentSize > 0 ? 1 : 0;
    }

    /** The class of a scale. A new one starts its fracture. */
    classOf(scale: Vector): SizeClass {
        const { classes } = this, isMirrored = scale.x * scale.y * scale.z < 0;
        this.classify(scale);
        let nearest: SizeClass | null = null, least = Infinity;
        for (let i = 0; i < classes.length && least > 0; i++) {
            const gap = classes[i].isMirrored === isMirrored ? distance(classes[i].place, place) : Infinity;
            if (gap < least) [nearest, least] = [classes[i], gap];
        }
        return nearest && (least === 0 || classes.length >= MAX_CLASSES) ? nearest : this.addClass(scale, isMirrored);
    }

    release(): void {
        for (const { assets } of this.classes) assets.release();
        this.template.destroy();
        this.releaseModel();
    }

    /** Sets `place` to a scale's logarithms, rounded: proportions to powers of two, and size to their square roots. */
    private classify(scale: Vector): void {
        const largest = largestFactor(scale), size = Math.round(Math.log2(largest) * 2) / 2 * this.sizeWeight;
        place.x = Math.round(Math.log2(Math.abs(scale.x) / largest)) + size;
        place.y = Math.round(Math.log2(Math.abs(scale.y) / largest)) + size;
        place.z = Math.round(Math.log2(Math.abs(scale.z) / largest)) + size;
    }

    private addClass(scale: Vector, isMirrored: boolean): SizeClass {
        const transform = new BakedTransform();
        // A fracture must not depend on which instance came first, or a save's debris would not fit it.
        const size = this.sizeWeight ? vector(2 ** place.x * (isMirrored ? -1 : 1), 2 ** place.y, 2 ** place.z) : scale;
        transform.rebake(new Mat4().setTRS(Vec3.ZERO, Quat.IDENTITY, size as Vec3));
        const assets = new BreakableAssets(this.app, this.cache, [this.template], this.config, transform);
        const added = { place: copy(vector(), place), isMirrored, transform, assets };
        this.classes.push(added);
        return added;
    }
}

function templateOf(app: AppBase, model: Model, shadows: readonly Shadows[]): Entity {
    const { meshes, materials, parameters, layers } = model, entity = new Entity('model', app);
    const meshInstances = meshes.map((mesh, i) => new MeshInstance(mesh, materials[i]));
    entity.addComponent('render', {
        meshInstances,
        layers: [...layers],
        castShadows: shadows.some(each => each.castShadows),
        receiveShadows: shadows.some(each => each.receiveShadows)
    });
    parameters.forEach((set, i) => set.attach(meshInstances[i]));
    entity.once('destroy', () => parameters.forEach((set, i) => set.detach(meshInstances[i])));
    return entity;
}
