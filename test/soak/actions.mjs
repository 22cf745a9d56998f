import { range, v3 } from '../support/game.mjs';

/** Beyond this many instances, an actor is cleared before it spawns more. */
const MAX_PER_ACTOR = 60;

function spawn(level, count, place) {
    const { dice } = level, actor = level.any('actor');
    if (actor.instanceCount > MAX_PER_ACTOR) actor.clear();
    const each = make => range(count).flatMap(make);
    actor.spawnBatch({
        positions: each(() => place().toArray()),
        linearVelocities: each(() => dice.vector(3).toArray()),
        ...dice.pick([
            {}, { stored: true }, { lifetime: 1 },
            { scales: each(() => [dice.pick([1, -1, 1.5]), 1, 1]), colors: each(() => [dice.unit(), 1, 1, 1]) }
        ])
    });
}

function setSimulating(instances, id, simulates) {
    try {
        instances.setSimulating(id, simulates);
    } catch (error) {
        if (!error.message.includes('can only be static or kinematic')) throw error;
    }
}

function command({ dice, game: { instances } }, id) {
    dice.pick([
        () => instances.remove(id),
        () => instances.store(id),
        () => instances.freeze(id),
        () => instances.revive(id),
        () => instances.sleep(id),
        () => instances.teleport(id, dice.place()),
        () => setSimulating(instances, id, dice.chance(0.5)),
        () => instances.setGravity(id, dice.chance(0.8)),
        () => instances.setLifetime(id, dice.unit()),
        () => instances.setLinearVelocity(id, dice.vector(40)),
        () => instances.applyForce(id, dice.vector(500), { point: dice.place() })
    ])();
}

function blast({ dice, game: { sim } }, origin) {
    sim.instances.applyRadialImpulse(origin, 4, 7, { velocityChange: true });
    sim.destruction.applyRadialDamage(origin, 4, 250, { lineOfSight: dice.chance(0.5) });
}

const anyKind = ({ dice }) => dice.pick(['actor', 'prop', 'flock', 'sender', 'body']);

/** The things that a game does to a level, each as its weight in the random draw and its function. */
export const ACTIONS = {
    addActor: [2, level => level.addActor()],
    addProp: [5, level => level.addProp()],
    addFlock: [0.5, level => level.addFlock()],
    addSender: [3, level => level.addSender()],
    addBody: [2, level => level.addBody()],
    addSettings: [0.5, level => level.addSettings()],
    spawn: [5, level => spawn(level, 12, () => level.dice.place())],
    spawnAtOnePoint: [1, (level) => {
        const point = level.dice.place();
        spawn(level, 25, () => point);
    }],
    command: [4, (level) => {
        const near = level.game.queries.overlapSphere(level.dice.place(0), 6);
        for (const id of near.slice(0, 8)) command(level, id);
    }],
    damage: [3, (level) => {
        const prop = level.any('prop'), { dice } = level;
        prop.applyDamage(30, { point: dice.vector(0.5).add(prop.entity.getPosition()), impulse: dice.vector(90) });
    }],
    damageInstances: [2, ({ dice, game: { sim } }) => {
        const near = sim.queries.overlapSphere(dice.place(0), 4);
        for (const id of near.slice(0, 6)) sim.destruction.damageInstance(id, 60);
    }],
    break: [2, level => level.any('prop').break()],
    blast: [2, level => blast(level, level.dice.place(0.2))],
    reset: [3, level => level.any('prop').reset()],
    knockDown: [2, (level) => {
        const flock = level.any('flock'), { dice } = level;
        const [pool] = level.residents.actor[0].script.scripts;
        const options = dice.pick([{}, { settings: level.pickWorld() }, { pool }]);
        for (const id of flock.getAgents().slice(0, 3)) flock.knockDown(id, { lifetime: 3, ...options });
        if (flock.entity.enabled) range(3).forEach(() => flock.addAgent());
    }],
    spawnLoose: [1, (level) => {
        const { game, dice, rock, material } = level, settings = { maxHullVertices: 8, ...level.pickWorld() };
        game.instances.spawn({ mesh: rock, materials: [material], settings, position: dice.place(), lifetime: 2 });
    }],
    tune: [1, (level) => {
        const { dice } = level;
        level.any('actor').friction = dice.unit();
        level.any('flock').count = dice.integer(20, 120);
        level.any('prop').pieces = dice.integer(4, 8);
    }],
    move: [1, ({ dice, guests }) => {
        const entity = dice.pick(guests.body);
        entity?.setPosition(dice.place(1));
        entity?.rigidbody?.teleport(entity.getPosition());
        if (entity?.children.length) entity.children[0].enabled = !entity.children[0].enabled;
    }],
    toggle: [2, (level) => {
        const entity = level.dice.pick(level.all(anyKind(level)));
        if (entity) entity.enabled = !entity.enabled;
    }],
    clone: [1, (level) => {
        const kind = level.dice.pick(['actor', 'prop', 'flock']), clone = level.any(kind).entity.clone();
        clone.setPosition(level.dice.place(1));
        level.app.root.addChild(clone);
        level.admit(kind, clone);
    }],
    reparent: [1, ({ dice, app, guests, shelf }) => {
        dice.pick(guests.body)?.reparent(dice.pick([shelf, null, app.root]));
    }],
    saveAndLoad: [0.7, (level) => {
        const { game, dice, checkpoint } = level;
        level.checkpoint = game.sim.save(dice.pick([{}, { include: ['props'] }, { include: ['instances', 'debris'] }]));
        if (checkpoint) game.loading = game.sim.load(checkpoint);
    }],
    stallWorkers: [0.5, (level) => {
        level.stalledFrames = level.dice.integer(1, 12);
    }],
    showStates: [0.3, ({ dice, game }) => {
        game.sim.colorByState = game.sim.showStructures = dice.pick([true, false, false]);
    }],
    destroy: [1.5, level => level.dice.pick(level.guests[anyKind(level)])?.destroy()],
    changeTime: [0.5, ({ dice, game: { physics } }) => {
        physics.timeScale = dice.pick([1, 0, 1, 0.3, 1]);
        physics.gravity.y = dice.pick([-9.81, -4, -9.81]);
    }],
    query: [1, ({ dice, game: { queries, physics } }) => {
        const [start, end] = [dice.place(6), dice.place(-1)], hit = physics.raycastFirst(start, end);
        queries.sweepSphere(start, end, 0.5, { debug: 'detailed', debugDuration: 0.2 });
        if (hit) queries.identify(hit.entity, hit.point);
    }]
};

const TOTAL = Object.values(ACTIONS).reduce((sum, [share]) => sum + share, 0);

export function drawAction(dice) {
    let left = dice.between(0, TOTAL);
    return Object.keys(ACTIONS).find(name => (left -= ACTIONS[name][0]) <= 0);
}

/** Adds listeners that call the plugin from inside its own events. `getLevel` gives null between levels. */
export function listen({ sim, instances }, getLevel) {
    const sometimes = (chance, react) => (...args) => getLevel()?.dice.chance(chance) && react(getLevel(), ...args);
    instances.on('instance:impact', sometimes(0.02, command));
    instances.on('instance:postconvert', sometimes(0.02, command));
    sim.destruction.on('break', sometimes(0.2, (level, prop) => blast(level, v3().copy(prop.entity.getPosition()))));
    sim.destruction.on('loot', (prop, drops) => drops[0].entities.forEach(coin => getLevel().admit('body', coin)));
}
