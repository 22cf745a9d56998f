// A break never waits for a fracture, so one is computed ahead when a prop shows a hidden part or morphs.
import type { Entity, MeshInstance } from 'playcanvas';
import { isSelfEnabled } from '../../../engine/entities';
import type { MeshComponent } from '../../../engine/model-reader';
import { isShown, meshInstancesOf } from '../../../engine/model-reader';
import type { BreakableAssets } from '../../assets/breakable-assets';

/** Notices changes to which of a model's parts are shown and to their morph weights, which nothing announces. */
export class ModelWatch {
    /** The assets for the model as it last settled, if it has changed since the watch began. */
    spare: BreakableAssets | null = null;
    private readonly parts: { component: MeshComponent; source: MeshInstance }[];
    /** Hashes of the model's state: at the last look, and when assets were last read. */
    private seen: number;
    private settled: number;
    private lastFrame = -1;

    /** @param readAssets - Null if the model is not on show. */
    constructor(
        private readonly root: Entity, components: readonly MeshComponent[],
        private readonly readAssets: () => BreakableAssets | null
    ) {
        this.parts = components.flatMap(component =>
            meshInstancesOf([component]).map(source => ({ component, source })));
        this.seen = this.settled = this.hash();
    }

    /** A state counts once it has been seen in two frames, so that an animation starts no fractures. */
    look(frame: number): void {
        if (frame === this.lastFrame) return;
        this.lastFrame = frame;
        const { seen, spare } = this;
        this.seen = this.hash();
        const assets = this.seen === seen && seen !== this.settled && this.readAssets();
        if (!assets) return;
        this.settled = seen;
        this.spare = assets;
        spare?.release();
    }

    private hash(): number {
        let hash = 0;
        for (let i = 0; i < this.parts.length; i++) {
            const { component, source } = this.parts[i], { morphInstance } = source;
            hash = mix(hash, +(isEnabledWithin(this.root, component.entity) && isShown(component, source)));
            for (let k = 0; k < (morphInstance?.morph.targets.length ?? 0); k++) {
                hash = mix(hash, morphInstance!.getWeight(k));
            }
        }
        return hash;
    }
}

/** To a thousandth, and in a small integer, which takes no allocation. */
function mix(hash: number, value: number): number {
    return (Math.imul(hash, 31) + Math.round(value * 1000)) & 0x3fffffff;
}

function isEnabledWithin(root: Entity, entity: Entity | null): boolean {
    return entity === root || (!!entity && isSelfEnabled(entity) && isEnabledWithin(root, entity.parent as Entity));
}
