import type { Asset, Entity, Sound } from 'playcanvas';
import { packColor } from '../../core/color';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, clamp, length, limit, normalize, scale, subtract, vector } from '../../core/vector';
import type { Puff } from './chips';
import { Chips } from './chips';
import type { PropConfig } from '../profiles/config';
import type { DamageEvent } from '../breakables/damage';
import { EffectPool } from './effect-pool';
import { Marks } from '../hosts/entity/prop-decals';
import type { Prop } from '../hosts/entity/prop';
import type { Props } from '../breakables/props';
import { resourceOf } from '../../engine/resources';
import { Voices } from './sound-player';

/** Chips in a puff, their speeds in metres a second, and their size as a share of the prop's. */
const HIT = { count: 6, speed: 1.5, size: 0.035 };
const BREAK = { count: 16, speed: 2.5, size: 0.06 };

/** The sounds, particles and decals of hits and breaks, each within its budget. */
export class Effects {
    private chips: Chips | null = null;
    private readonly voices: Voices;
    private readonly templates: EffectPool;
    private readonly marks: Marks;

    constructor(private readonly props: Props) {
        this.voices = new Voices(props.app);
        this.templates = new EffectPool(props.app, props.host);
        this.marks = new Marks(props.renderer);
    }

    /** Makes ahead of time what a prop's first hit would otherwise wait for. */
    prepare({ particles, sound, maxDecals }: PropConfig): void {
        if (particles) this.chips ??= new Chips(this.props.renderer, this.props.world);
        if (maxDecals > 0) this.marks.prepare();
        this.voices.prepare(sound);
    }

    hit(prop: Prop, { point }: DamageEvent, leavesMark: boolean): void {
        const { config, box } = prop, outward = subtract(vector(), point, box.position);
        normalize(outward);
        this.play(config, config.hitSound, false, point);
        this.emit(prop, config.hitEffect, {
            ...HIT,
            center: point,
            spread: ZERO,
            velocity: scale(outward, outward, 2)
        });
        if (leavesMark && config.maxDecals > 0 && this.props.ledger.admit('decals')) this.marks.add(prop, point);
    }

    break(prop: Prop, push: Vector): void {
        const { config, box: { position: center, half } } = prop, extent = Math.min(half.x, half.y, half.z);
        const velocity = limit(addScaled(vector(), push, this.props.world.up, 1.5), 10);
        this.play(config, config.breakSound, true, center);
        this.emit(prop, config.breakEffect, { ...BREAK, center, spread: vector(extent, extent, extent), velocity });
    }

    /** Call once a frame. */
    update(): void {
        const { props } = this;
        this.templates.update(props.world.time);
        if (props.all.size > 0 || !this.chips?.isIdle) return;
        this.chips.destroy();
        this.chips = null;
    }

    destroy(): void {
        for (const part of [this.chips, this.voices, this.marks]) part?.destroy();
    }

    private play(config: PropConfig, given: Asset | Sound | null, isBreak: boolean, position: Vector): void {
        const { ledger } = this.props;
        if (config.volume === 0 || (!given && config.sound === 'none') || !ledger.admit('sounds')) return;
        const sound = given ? resourceOf<Sound>(given) : this.voices.builtIn(config.sound, isBreak);
        // Many at once would add up until they clip.
        if (sound) this.voices.play(sound, position, config.volume / Math.max(ledger.frame.soundsAdmitted, 1) ** 0.75);
    }

    private emit({ config, box }: Prop, template: Asset | Entity | null, puff: Omit<Puff, 'color'>): void {
        if (!config.particles || !this.props.ledger.admit('effects')) return;
        if (template) {
            this.templates.start(template, puff.center, this.props.world.time);
            return;
        }
        const { r, g, b } = config.effectColor, size = clamp(length(box.half) * puff.size, 0.005, 0.15);
        this.chips!.emit({ ...puff, size, color: packColor(r, g, b) });
    }
}
