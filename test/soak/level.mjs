import * as pc from 'playcanvas';
import {
    CollisionHitSender, DestructibleComponent, FlockManager, InstancedPhysicsActor, InstancedPhysicsSettings,
    MeleeHitSender, ProjectileHitSender
} from '../../dist/instanced-physics.mjs';
import { loadGlb, makeDeerFile } from '../support/animals.mjs';
import { addEntity, addScript, loadedAsset, tableMeshes } from '../support/destructibles.mjs';
import { STORE_WHEN_SLOW, range, v3 } from '../support/game.mjs';
import { addCamera, addFloor } from '../support/headless-app.mjs';
import { renderAsset, rockMesh } from '../support/meshes.mjs';

/** How many guests of each kind a level has at once. One more takes the place of the oldest. */
const ROOM = { actor: 4, prop: 7, flock: 2, sender: 3, body: 4, settings: 1 };

const PIECES = 7;
const AGENTS = 80;
/** Boxes along each side of a block that has more bodies and contacts than play ever brings. */
const RUSH_SIDE = 9;

const BRIEF = { enabled: true, time: 4, shrinkTime: 0.5 };
const SAFE = { limitHeight: true, killHeight: -10 };
const STRUCTURE = { breakage: 'partial', pieces: 24, strength: 0.02, maxHealth: 400 };
const BALL = { type: 'sphere', radius: 0.4 };

/** A scene with assets of its own. Residents are entities that last as long as the scene; guests come and go. */
export class Level {
    guests = Object.fromEntries(Object.keys(ROOM).map(kind => [kind, []]));
    /** Frames for which physics workers are still to be late. */
    stalledFrames = 0;
    checkpoint = null;

    static async load(game, dice) {
        return new Level(game, dice, await loadGlb(game.app, makeDeerFile()));
    }

    constructor(game, dice, deer) {
        const { app } = game;
        Object.assign(this, { game, app, dice, deer });
        addFloor(app, 40);
        addCamera(app);
        addEntity(app, { type: null, components: { light: { castShadows: true } } });
        this.shelf = addEntity(app, { type: null, components: { collision: BALL } });
        this.rock = rockMesh(app, 0.6);
        this.table = tableMeshes(app);
        this.material = new pc.StandardMaterial();
        this.coin = addEntity(app, { components: { collision: BALL, rigidbody: { type: 'dynamic' } } });
        this.coin.enabled = false;
        this.assets = {
            rock: renderAsset(app, [this.rock]),
            table: renderAsset(app, this.table),
            material: loadedAsset(app, 'material', 'material', this.material),
            profile: loadedAsset(app, 'profile', 'json', { version: 1, preset: 'wood', pieces: 6 })
        };
        this.residents = {
            actor: ['shared', 'fast', 'worker'].map(simulation => this.makeActor({ simulation })),
            prop: ['shared', 'fast', 'worker'].map((simulation, i) => this.makeProp({ simulation, persistent: i < 2 })),
            flock: [this.makeFlock({ workers: 1 })]
        };
    }

    /** The live entities of a kind. */
    all(kind) {
        return [...this.residents[kind] ?? [], ...this.guests[kind]];
    }

    /** The script of a random live entity of a kind, if there is one. */
    any(kind) {
        return this.dice.pick(this.all(kind))?.script?.scripts[0];
    }

    admit(kind, entity) {
        const guests = this.guests[kind];
        guests.push(entity);
        entity.once('destroy', () => guests.splice(guests.indexOf(entity), 1));
        if (guests.length > ROOM[kind]) guests[0].destroy();
        return entity;
    }

    addActor() {
        const { dice, assets } = this;
        const properties = dice.pick([
            { spawnMode: 'grid', grid: { rows: 3, columns: 3, layers: 2 } },
            { meshSource: 'primitive', primitive: 'sphere', rollingFriction: 0.1, lifetime: BRIEF },
            { meshSource: 'asset', renderAsset: assets.rock, materials: [assets.material], maxHullVertices: 12 },
            { meshSource: 'primitive', primitive: 'capsule', autoStop: { ...STORE_WHEN_SLOW, action: 'freeze' } },
            { meshSource: 'primitive', primitive: 'cylinder', autoStop: { ...STORE_WHEN_SLOW, action: 'disable' } },
            { meshSource: 'asset', renderAsset: assets.table, shape: 'triangleMesh', simulate: false, kinematic: true },
            { autoStop: { enabled: false }, lifetime: { ...BRIEF, action: 'store' }, ccd: { mode: 'all' } }
        ]);
        const entity = this.makeActor({ ...properties, ...this.pickWorld() });
        if (dice.chance(0.4)) addScript(entity, DestructibleComponent, { pieces: 5, fallDamage: { enabled: true } });
        return this.admit('actor', entity);
    }

    addProp() {
        const { dice, assets, rock } = this, materials = this.table.map(() => this.material);
        const [properties, options] = dice.pick([
            [{ profile: 'asset', profileAsset: assets.profile, damagedMaterial: assets.material }, {}],
            [{ mode: 'scatter', maxDebrisPieces: 6, loot: [{ id: 'coin', template: this.coin }] }, {}],
            [{ mode: 'scatter', maxDebrisPieces: 6, debrisMeshes: [assets.rock] }, { type: 'cylinder' }],
            [{ physics: 'simulated', fallDamage: { enabled: true } }, { position: dice.place(4).toArray() }],
            [{ persistent: true }, { meshes: this.table, materials, scale: Array(3).fill(dice.pick([1, 1.5, 0.7])) }],
            [{ physics: 'simulated', seed: dice.integer(1, 50) }, { meshes: [rock], materials, scale: [-2, 2, 2] }],
            [STRUCTURE, { position: dice.place(1).toArray(), scale: [4, 2, 0.4] }],
            [STRUCTURE, { meshes: this.table, materials, position: dice.place(0).toArray(), scale: [2, 2, 2] }],
            [{ pattern: 'splinter' }, { components: { collision: { type: 'box' }, rigidbody: { type: 'dynamic' } } }]
        ]);
        return this.admit('prop', this.makeProp({ ...properties, ...this.pickWorld() }, options));
    }

    addFlock() {
        const { renders, animations: [animation, frightAnimation] } = this.deer;
        const lods = [{ renderAsset: renders[1], distance: 10 }];
        return this.admit('flock', this.makeFlock(this.dice.pick([
            { preset: 'starlings', predators: this.all('body') },
            { preset: 'fish', creature: 'fish', workers: 2 },
            { renderAsset: this.assets.rock, materials: [this.assets.material], obstacles: [this.shelf] },
            { renderAsset: renders[0], animation, frightAnimation, lods, followGround: true },
            { preset: 'insects', boundsMode: 'wrap', workers: 1, targets: this.all('sender') }
        ])));
    }

    /** Adds a hit sender that is aimed at a prop. */
    addSender() {
        const { dice } = this, target = dice.pick(this.all('prop')).getPosition();
        const body = { collision: BALL, rigidbody: { type: 'dynamic', mass: 20 } };
        const [Type, distance, components] = dice.pick([
            [ProjectileHitSender, 6], [ProjectileHitSender, 6, body], [CollisionHitSender, 2, body], [MeleeHitSender, 1]
        ]);
        const from = v3(distance, distance / 4, 0).add(target);
        const entity = addEntity(this.app, { type: null, position: from.toArray(), components });
        entity.lookAt(target);
        addScript(entity, Type).beginSwing?.(0.5);
        if (Type === CollisionHitSender) entity.rigidbody.linearVelocity = entity.forward.clone().mulScalar(14);
        return this.admit('sender', entity);
    }

    /** Adds an ordinary entity with a collider. */
    addBody() {
        const { app, dice } = this;
        const [collision, rigidbody] = dice.pick([
            [BALL, { type: 'dynamic', mass: 50 }],
            [{ type: 'box', halfExtents: v3(1.5, 0.3, 1.5) }, { type: 'kinematic' }],
            [{ type: 'cone' }, { type: 'static' }],
            [{ type: 'compound' }, { type: dice.pick(['static', 'dynamic', 'kinematic']) }],
            [{ type: 'mesh', convexHull: true, renderAsset: this.assets.rock.id }, { type: 'static' }],
            [{ type: 'box', halfExtents: v3(3, 3, 3) }]
        ]);
        const components = rigidbody ? { collision, rigidbody } : { collision };
        const entity = addEntity(app, { type: null, position: dice.place(1).toArray(), components });
        for (const x of collision.type === 'compound' ? [-1, 1] : []) {
            addEntity(app, { type: null, parent: entity, position: [x, 0, 0], components: { collision: {} } });
        }
        entity.tags.add('solid');
        entity.collision.on('collisionstart', ({ other, contacts }) => this.onTouch(other, contacts[0].pointOther));
        entity.collision.on('triggerenter', other => this.onTouch(other, other.getPosition()));
        return this.admit('body', entity);
    }

    addSettings() {
        const entity = addEntity(this.app, { type: null }), tight = () => this.dice.integer(1, 40);
        addScript(entity, InstancedPhysicsSettings, {
            preset: 'custom',
            // A worker's budget would make the run depend on the machine's speed.
            workerBudgetMs: 0,
            ...this.dice.pick([
                { frameBudgetMs: 2 },
                { maxBodies: tight(), maxSolidBodies: tight(), maxTasksPerFrame: tight() },
                { maxActiveFractures: 1, maxSettledDebris: 1, maxDestructionEventsPerFrame: 1, maxBodyAddsPerFrame: 2 }
            ])
        });
        return this.admit('settings', entity);
    }

    /** Fills every solver, so that its memory and its lists have their full size from then on. */
    addRush() {
        const at = (i, axis) => Math.floor(i / RUSH_SIDE ** axis) % RUSH_SIDE * 0.5 + 0.25;
        const workers = [0, 1].map(workerGroup => ({ simulation: 'worker', workerGroup }));
        const positions = range(RUSH_SIDE ** 3).flatMap(i => [at(i, 0), at(i, 1), at(i, 2)]);
        for (const world of [{ simulation: 'fast' }, ...workers]) {
            this.admit('actor', this.makeActor(world)).script.scripts[0].spawnBatch({ positions });
        }
    }

    /** Kinematic bodies drive about, and swords turn. */
    animate(dt) {
        for (const entity of this.guests.body.filter(({ rigidbody }) => rigidbody?.type === 'kinematic')) {
            entity.translateLocal(0, 0, 3 * dt);
            entity.rotate(0, 60 * dt, 0);
        }
        for (const entity of this.guests.sender) entity.script.meleeHitSender?.entity.rotate(0, 400 * dt, 0);
    }

    /** Puts the level back to how it began, with the same residents. */
    tidy() {
        this.checkpoint = null;
        const { game: { instances, queries }, residents } = this;
        for (const entity of [...Object.values(this.guests).flat(), ...Object.values(residents).flat()]) {
            if (Object.values(residents).flat().includes(entity)) entity.enabled = true;
            else entity.destroy();
        }
        for (const { script: { destructibleComponent: prop } } of residents.prop) {
            prop.pieces = PIECES;
            prop.reset();
        }
        for (const { script } of residents.flock) script.flockManager.count = AGENTS;
        for (const id of queries.overlapSphere(v3(), 1e7)) instances.remove(id);
    }

    /** Destroys the entities, as the engine does on a change of scene, and then frees the assets, as a game would. */
    unload() {
        for (const child of [...this.app.root.children]) child.destroy();
        this.destroyStrays();
        for (const asset of this.app.assets.list()) {
            this.app.assets.remove(asset);
            asset.unload();
        }
    }

    /** Destroys the entities that were taken out of the scene, which a change of scene would miss. */
    destroyStrays() {
        for (const entity of this.guests.body.filter(({ parent }) => !parent)) entity.destroy();
    }

    pickWorld() {
        const simulation = this.dice.pick(['shared', 'fast', 'worker']);
        return simulation === 'worker' ? { simulation, workerGroup: this.dice.pick([0, 1]) } : { simulation };
    }

    makeActor(properties) {
        const entity = addEntity(this.app, { position: this.dice.place(1).toArray(), scale: [0.5, 0.5, 0.5] });
        addScript(entity, InstancedPhysicsActor, { autoStop: STORE_WHEN_SLOW, safety: SAFE, ...properties });
        return entity;
    }

    makeProp(properties, options) {
        const entity = addEntity(this.app, { position: this.dice.place(0.5).toArray(), ...options });
        addScript(entity, DestructibleComponent, {
            pieces: PIECES, maxHullVertices: 8, debrisLifetime: 3, ...properties
        });
        return entity;
    }

    makeFlock(properties) {
        const entity = addEntity(this.app, { type: null, position: this.dice.place(4).toArray() });
        addScript(entity, FlockManager, {
            count: AGENTS, workers: 0, obstacleTag: 'solid', startledByImpulses: true, ...properties
        });
        return entity;
    }

    /** Calls the plugin from inside Bullet's step, as a game's collision listener would. */
    onTouch(other, point) {
        const { dice, game: { sim, instances, queries } } = this, id = queries.identify(other, point);
        if (id) dice.pick([() => instances.remove(id), () => instances.teleport(id, dice.place())])();
        else sim.destruction.findProp(other)?.applyDamage(60, { point });
    }
}
