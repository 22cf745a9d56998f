import type { AppBase, Asset, Entity, ParticleSystemComponent } from 'playcanvas';
import type { Vector } from '../../core/vector';
import type { SceneHost } from '../../engine/scene-host';
import { instantiate } from '../../engine/resources';

/** Copies of one template. Past this many, the one that has played longest starts again. */
const MAX_COPIES = 16;

interface Copy {
    readonly entity: Entity;
    readonly systems: ParticleSystemComponent[];
    end: number;
}

/** Plays a game's own effects: templates with particle systems in them, instantiated once and used again. */
export class EffectPool {
    /** For each template, least recently started first. */
    private readonly copies = new Map<Asset | Entity, Copy[]>();
    private readonly playing = new Set<Copy>();

    constructor(private readonly app: AppBase, private readonly host: SceneHost) {
        host.onGone(() => {
            this.copies.clear();
            this.playing.clear();
        });
    }

    start(template: Asset | Entity, { x, y, z }: Vector, time: number): void {
        const copies = this.copies.get(template) ?? [];
        const reuses = copies.length >= MAX_COPIES || (copies.length > 0 && !this.playing.has(copies[0]));
        const copy = reuses ? copies.shift() : this.make(template);
        if (!copy) return;
        this.copies.set(template, copies);
        copies.push(copy);
        copy.entity.setPosition(x, y, z);
        copy.entity.enabled = true;
        for (const system of copy.systems) {
            system.reset();
            system.play();
        }
        const durations = copy.systems.map(
            each => each.lifetime + each.numParticles * Math.max(each.rate, each.rate2 ?? 0)
        );
        copy.end = time + Math.max(...durations, 1);
        this.playing.add(copy);
    }

    update(time: number): void {
        if (this.playing.size === 0) return;
        for (const copy of this.playing) {
            if (copy.end <= time && this.playing.delete(copy)) copy.entity.enabled = false;
        }
    }

    private make(template: Asset | Entity): Copy | undefined {
        const entity = instantiate(this.app, template);
        if (!entity) return undefined;
        entity.enabled = false;
        this.host.entity.addChild(entity);
        return { entity, systems: entity.findComponents('particlesystem') as ParticleSystemComponent[], end: 0 };
    }
}
