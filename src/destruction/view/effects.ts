import type { AppBase } from 'playcanvas';
import type { PluginRoot } from '../../engine/plugin-root';
import type { Renderer } from '../../render/renderer';
import type { ChipEnvironment } from './chips';
import { Chips } from './chips';
import { CrackMaterial } from './crack-material';
import { EffectPool } from './effect-pool';
import { SoundPlayer } from './sound-player';

/** What plays the sounds, particles and decals of all an app's hits and breaks. It knows nothing of budgets. */
export class Effects {
    readonly sounds: SoundPlayer;
    /** The game's own particle effects. */
    readonly templates: EffectPool;
    /** The built-in particles and the built-in decal. Each is null until it has been prepared. */
    chips: Chips | null = null;
    crack: CrackMaterial | null = null;
    /** Turns each decal by a different angle. */
    nextDecalSeed = 0;

    constructor(
        app: AppBase, private readonly renderer: Renderer, pluginRoot: PluginRoot,
        private readonly environment: ChipEnvironment
    ) {
        this.sounds = new SoundPlayer(app);
        this.templates = new EffectPool(app, pluginRoot);
    }

    prepareChips(): void {
        this.chips ??= new Chips(this.renderer, this.environment);
    }

    prepareCrack(): void {
        this.crack ??= new CrackMaterial(this.renderer.device);
    }

    /** Frees the chips' buffers, unless a chip is still in the air. */
    freeIdleChips(): void {
        if (!this.chips?.isIdle) return;
        this.chips.destroy();
        this.chips = null;
    }

    destroy(): void {
        this.chips?.destroy();
        this.sounds.destroy();
        this.crack?.destroy();
    }
}
