import type { AppBase, Asset, Entity, ParticleSystemComponent } from 'playcanvas';
import type { Vector } from '../../core/vector';
import type { PluginRoot } from '../../engine/plugin-root';
import { instantiate } from '../../engine/resources';

/** A template with particle systems in it, or an entity that serves as one. */
export type EffectTemplate = Asset | Entity;

/** The most copies of one template. Beyond that, the copy that has played longest is restarted. */
const MAX_COPIES = 16;
/** Seconds that a copy stays enabled, at least. */
const MIN_DURATION = 1;

interface EffectCopy {
    readonly entity: Entity;
    readonly systems: ParticleSystemComponent[];
    /** The simulation time at which the copy has finished playing. */
    endTime: number;
}

/** Plays a game's own particle effects, on copies of their templates that are used again and again. */
export class EffectPool {
    /** The copies of each template, least recently started first. */
    private readonly copies = new Map<EffectTemplate, EffectCopy[]>();
    private readonly playing = new Set<EffectCopy>();

    constructor(private readonly app: AppBase, private readonly pluginRoot: PluginRoot) {
        pluginRoot.onDestroyed(() => {
            this.copies.clear();
            this.playing.clear();
        });
    }

    /** Does nothing while the template is loading. */
    start(template: EffectTemplate, { x, y, z }: Vector, time: number): void {
        const copies = this.copies.get(template) ?? [];
        const isOldestFree = copies.length > 0 && !this.playing.has(copies[0]);
        const copy = isOldestFree || copies.length >= MAX_COPIES ? copies.shift() : this.createCopy(template);
        if (!copy) return;
        this.copies.set(template, copies);
        copies.push(copy);
        copy.entity.setPosition(x, y, z);
        copy.entity.enabled = true;
        for (const system of copy.systems) {
            system.reset();
            system.play();
        }
        copy.endTime = time + Math.max(...copy.systems.map(durationOf), MIN_DURATION);
        this.playing.add(copy);
    }

    /** Disables the copies that have finished. */
    update(time: number): void {
        if (this.playing.size === 0) return;
        for (const copy of this.playing) {
            if (copy.endTime <= time) {
                this.playing.delete(copy);
                copy.entity.enabled = false;
            }
        }
    }

    private createCopy(template: EffectTemplate): EffectCopy | undefined {
        const entity = instantiate(this.app, template);
        if (!entity) return undefined;
        entity.enabled = false;
        this.pluginRoot.entity.addChild(entity);
        return { entity, systems: entity.findComponents('particlesystem') as ParticleSystemComponent[], endTime: 0 };
    }
}

/** Seconds until a system's last particle has gone. The engine's rates are the seconds between two particles. */
function durationOf({ lifetime, numParticles, rate, rate2 }: ParticleSystemComponent): number {
    return lifetime + numParticles * Math.max(rate, rate2 ?? 0);
}
