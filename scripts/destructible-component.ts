import type { Asset, Entity, Material, Mesh, Sound } from 'playcanvas';
import { Color } from 'playcanvas';
import { PropControl } from '../src/app/destruction/prop-control';
import type { Handle } from '../src/core/handles';
import { checkNonNegative } from '../src/core/validate';
import type { DamageOptions, DamageResult } from '../src/destruction/breakables/damage';
import { BREAKABLE_EVENTS } from '../src/destruction/breakables/damage';
import type { PropState } from '../src/destruction/breakables/health';
import type { FracturePattern } from '../src/destruction/fracture/types';
import type { IntactPhysics, LootEntry, ProfileSource } from '../src/destruction/profiles/config';
import type {
    BreakMode, Breakage, BuiltInSound, DamageMultiplier, PieceDensity
} from '../src/destruction/profiles/profile';
import { FallDamageSettings } from '../src/destruction/profiles/profile';
import type { Simulation } from '../src/instances/data/choices';
import { PluginScript } from './plugin-script';

/**
 * Gives an entity health, and shatters its model when that runs out. Budgets change how a break looks,
 * and never the health, the state, the events or the loot.
 *
 * @example
 * const prop = entity.script.create(DestructibleComponent, { properties: { profile: 'ceramic' } });
 * prop.on('break', () => score++);
 * prop.applyDamage(40, { point: hit.point, impulse });
 */
export class DestructibleComponent extends PluginScript {
    static override scriptName = 'destructibleComponent';

    /** `(damage)`, for each hit that counts. */
    static readonly EVENT_DAMAGE = BREAKABLE_EVENTS.damage;
    /** `({ point, volume, isIsland })`, for each piece or island that leaves what stands of a partial prop. */
    static readonly EVENT_DETACH = BREAKABLE_EVENTS.detach;
    /** `(state, previous)` */
    static readonly EVENT_STATECHANGE = BREAKABLE_EVENTS.stateChange;
    /** `(result, damage)` */
    static readonly EVENT_BREAK = BREAKABLE_EVENTS.break;
    /** `(drops)`, after `break`, if anything was dropped. */
    static readonly EVENT_LOOT = BREAKABLE_EVENTS.loot;
    /** `()` */
    static readonly EVENT_RESET = BREAKABLE_EVENTS.reset;

    /**
     * What the prop is made of: a preset, or a JSON asset that many props share. At launch, it fills in the fields
     * that you have left at their defaults.
     * @attribute
     * @type {ProfileSource}
     */
    profile: ProfileSource = 'inspector';

    /**
     * The profile; whatever it sets overrides the attribute of that name.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource json
     * @visibleif {profile === 'asset'}
     */
    profileAsset: Asset | object | null = null;

    /**
     * The points of damage that it takes to break. Left at 100, it is the preset's: wood 60, stone 300, glass 10,
     * ceramic 20.
     * @attribute
     * @range [1, 10000]
     */
    maxHealth = 100;

    /**
     * How the intact prop collides; Auto follows its rigidbody, or is static until the props under it have gone.
     * @attribute
     * @type {IntactPhysics}
     */
    physics: IntactPhysics = 'auto';

    /**
     * What a break shows: fragments of the prop's own meshes, a handful of debris, or no pieces at all.
     * @attribute
     * @type {BreakMode}
     */
    mode: BreakMode = 'fracture';

    /**
     * Whole breaks once and entirely. Partial loses the pieces that are hit, and what they held up: give it more
     * pieces for finer holes, and more health for smaller ones.
     * @attribute
     * @type {Breakage}
     * @visibleif {breakage === 'partial' || (mode === 'fracture' && physics !== 'simulated')}
     */
    breakage: Breakage = 'whole';

    /**
     * The tension that its bonds bear, in megapascals; less lets overhangs give way sooner.
     * @attribute
     * @range [0.01, 10]
     * @visibleif {breakage === 'partial' && mode === 'fracture' && physics !== 'simulated'}
     */
    strength = 0.2;

    /**
     * What holds it up: the pieces that touch these entities. If empty, those that touch the static world.
     * @attribute
     * @type {import('playcanvas').Entity[]}
     * @visibleif {breakage === 'partial' && mode === 'fracture' && physics !== 'simulated'}
     */
    anchors: (Entity | null)[] = [];

    /**
     * The count of fragments. Left at 30, it is the preset's.
     * @attribute
     * @range [1, 1000]
     * @precision 0
     * @step 1
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    pieces = 30;

    /**
     * The shape of the fragments: even lumps, long splinters, or the shards of a pane.
     * @attribute
     * @type {FracturePattern}
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    pattern: FracturePattern = 'uniform';

    /**
     * Makes the prop hollow, with walls of this many metres; 0 is solid, and -1 leaves it to the preset.
     * @attribute
     * @precision 3
     * @step 0.005
     */
    thickness = -1;

    /**
     * The prop's mass in kilograms; 0 takes its dynamic rigidbody's, or else the density times its volume.
     * @attribute
     * @range [0, 10000]
     */
    mass = 0;

    /**
     * The density, in kilograms a cubic metre.
     * @attribute
     * @range [1, 20000]
     * @visibleif {mass === 0}
     */
    density = 600;

    /**
     * Damage from landing hard.
     * @attribute
     * @type {FallDamageSettings}
     * @visibleif {physics === 'auto' || physics === 'simulated'}
     */
    fallDamage: FallDamageSettings = new FallDamageSettings();

    /**
     * Keeps the debris until a reset, or until the budget for settled debris takes it.
     * @attribute
     * @visibleif {mode !== 'none'}
     */
    persistent = false;

    /**
     * How long the debris lasts, in seconds.
     * @attribute
     * @range [0, 600]
     * @visibleif {mode !== 'none' && !persistent}
     */
    debrisLifetime = 10;

    /**
     * What the prop may drop when it breaks.
     * @attribute
     * @type {LootEntry[]}
     */
    loot: Partial<LootEntry>[] = [];

    /**
     * The count of picks from the loot table.
     * @attribute
     * @range [0, 100]
     * @precision 0
     * @step 1
     * @visibleif {loot.length > 0 || profile === 'asset'}
     */
    lootRolls = 1;

    /**
     * The seed of the prop's loot; 0 gives each prop one of its own.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     * @visibleif {loot.length > 0 || profile === 'asset'}
     */
    lootSeed = 0;

    /**
     * Damage of fewer points than this, after its multiplier, is ignored.
     * @attribute
     * @range [0, 1000]
     */
    damageThreshold = 0;

    /**
     * How much each type of damage counts; a type that is not listed counts in full.
     * @attribute
     * @type {DamageMultiplier[]}
     */
    multipliers: Partial<DamageMultiplier>[] = [];

    /**
     * The fraction of its health below which the prop is damaged.
     * @attribute
     * @range [0, 1]
     */
    damagedBelow = 1;

    /**
     * Replaces the prop's materials while it is damaged.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     * @visibleif {damagedBelow > 0}
     */
    damagedMaterial: Asset | Material | null = null;

    /**
     * Shown in place of the prop's model while it is damaged, and disabled otherwise.
     * @attribute
     * @type {import('playcanvas').Entity}
     * @visibleif {damagedBelow > 0}
     */
    damagedEntity: Entity | null = null;

    /**
     * A model that is in pieces already, each an entity with a mesh, to use in place of computed fragments.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource template
     * @visibleif {mode === 'fracture'}
     */
    fracturedModel: Asset | Entity | null = null;

    /**
     * The material of cut faces; by default a matt one in the colour of the outside.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    innerMaterial: Asset | Material | null = null;

    /**
     * Halves the count of fragments, keeps it, or doubles it.
     * @attribute
     * @type {PieceDensity}
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    pieceDensity: PieceDensity = 'medium';

    /**
     * A fragment smaller than this, in metres, joins a neighbour; 0 merges only slivers.
     * @attribute
     * @range [0, 10]
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    minFragmentSize = 0;

    /**
     * The seed of the fracture; props with the same model and seed share one.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     * @visibleif {mode === 'fracture' && !fracturedModel}
     */
    seed = 1;

    /**
     * The greatest count of vertices in a piece's convex hull; fewer are faster and coarser.
     * @attribute
     * @range [4, 256]
     * @precision 0
     * @step 1
     * @visibleif {mode !== 'none'}
     */
    maxHullVertices = 16;

    /**
     * Scatters when it cannot fracture; if off, it then shows no pieces.
     * @attribute
     * @visibleif {mode === 'fracture'}
     */
    fallback = true;

    /**
     * The count of pieces that a scatter throws.
     * @attribute
     * @range [0, 1000]
     * @precision 0
     * @step 1
     * @visibleif {mode === 'scatter' || (mode === 'fracture' && fallback)}
     */
    maxDebrisPieces = 12;

    /**
     * The meshes to scatter, at the prop's scale; if empty, generic chunks.
     * @attribute
     * @type {import('playcanvas').Asset[]}
     * @resource render
     * @visibleif {mode === 'scatter' || (mode === 'fracture' && fallback)}
     */
    debrisMeshes: (Asset | Mesh | null)[] = [];

    /**
     * The material of scattered pieces; by default the prop's.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     * @visibleif {mode === 'scatter' || (mode === 'fracture' && fallback)}
     */
    debrisMaterial: Asset | Material | null = null;

    /**
     * How fast the outermost pieces leave the middle, in metres a second, whatever hit the prop.
     * @attribute
     * @range [0, 20]
     * @visibleif {mode !== 'none'}
     */
    burstSpeed = 0.4;

    /**
     * The coefficient of friction of its debris, and of a rigidbody that is made for it.
     * @attribute
     * @range [0, 2]
     */
    friction = 0.5;

    /**
     * The fraction of its speed that a bounce keeps, for the same two.
     * @attribute
     * @range [0, 1]
     */
    restitution = 0;

    /**
     * Where debris is simulated. In the game's physics world, the game feels it. Fast and Worker cost far
     * less: the game's bodies push it, and feel only what is at rest.
     * @attribute
     * @type {Simulation}
     * @visibleif {mode !== 'none'}
     */
    simulation: Simulation = 'fast';

    /**
     * The number of the worker; each has a thread of its own, and none collides with another.
     * @attribute
     * @range [0, 15]
     * @precision 0
     * @step 1
     * @visibleif {mode !== 'none' && simulation === 'worker'}
     */
    workerGroup = 0;

    /**
     * The collision groups that debris is in, as bits; simulated props do not collide with group 8.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     * @visibleif {mode !== 'none'}
     */
    debrisGroup = 8;

    /**
     * The collision groups that debris collides with, as bits.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     * @visibleif {mode !== 'none'}
     */
    debrisMask = 65535;

    /**
     * The fraction of full volume at which its sounds play.
     * @attribute
     * @range [0, 1]
     */
    volume = 1;

    /**
     * The built-in sounds of its hits and of its break. Left at Wood, they are the preset's.
     * @attribute
     * @type {BuiltInSound}
     * @visibleif {volume > 0 && !(hitSound && breakSound)}
     */
    sound: BuiltInSound = 'wood';

    /**
     * Replaces the built-in sound of a hit.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource audio
     * @visibleif {volume > 0}
     */
    hitSound: Asset | Sound | null = null;

    /**
     * Replaces the built-in sound of the break.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource audio
     * @visibleif {volume > 0}
     */
    breakSound: Asset | Sound | null = null;

    /**
     * Hits and the break throw particles.
     * @attribute
     */
    particles = true;

    /**
     * The colour of the built-in particles.
     * @attribute
     * @visibleif {particles && !(hitEffect && breakEffect)}
     */
    effectColor = new Color(0.6, 0.55, 0.5, 1);

    /**
     * A template with particle systems, to replace the built-in effect of a hit.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource template
     * @visibleif {particles}
     */
    hitEffect: Asset | Entity | null = null;

    /**
     * A template with particle systems, to replace the built-in effect of the break.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource template
     * @visibleif {particles}
     */
    breakEffect: Asset | Entity | null = null;

    /**
     * The count of impact decals that the prop keeps; the oldest goes first.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     */
    maxDecals = 8;

    /**
     * The width of a decal, in metres.
     * @attribute
     * @range [0.01, 10]
     * @visibleif {maxDecals > 0}
     */
    decalSize = 0.25;

    /**
     * Replaces the built-in crack.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource material
     * @visibleif {maxDecals > 0}
     */
    decalMaterial: Asset | Material | null = null;

    /**
     * Names it in saves. If empty, it goes by its entity's path and by where it started.
     * @attribute
     */
    saveId = '';

    #control: PropControl = new PropControl(this);

    /** The points that are left. */
    get health(): number {
        return this.#control.health;
    }

    /** From 0 to 1, for a health bar. `maxHealth` does not tell the whole, which a profile may override. */
    get healthFraction(): number {
        return this.#control.start()?.health.fraction ?? 0;
    }

    get state(): PropState {
        return this.#control.running?.health.state ?? 'intact';
    }

    /** A new list of the handles of its pieces. They are ordinary instances. */
    get debris(): Handle[] {
        return this.#control.debrisHandles;
    }

    /**
     * Resolves once the prop's assets have loaded and its fracture is cached: to false, with a warning that says
     * why, if it cannot be fractured. Calling it is optional, since the work starts when the prop loads.
     */
    prepare(): Promise<boolean> {
        return this.#control.prepare();
    }

    /** Does nothing to a prop that is destroyed, disabled, or not in the scene. */
    applyDamage(amount: number, options: DamageOptions = {}): DamageResult {
        checkNonNegative('amount', amount);
        return this.#control.damage(amount, options);
    }

    /** Destroys it outright, whatever its multipliers and its threshold. */
    break(options: DamageOptions = {}): DamageResult {
        return this.#control.damage(Infinity, options);
    }

    /**
     * Makes it whole again, and removes its debris and its decals. A simulated prop goes back to where it
     * started, unless the game has moved it since it broke.
     */
    reset(): void {
        this.#control.reset();
    }

    /** @internal */
    initialize(): void {
        this.#control.start();
    }

    /** @internal */
    swap(old: DestructibleComponent): void {
        this.#control = this.#control.takeOver(old, Object.values(BREAKABLE_EVENTS));
    }
}
