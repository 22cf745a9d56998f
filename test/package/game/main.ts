// A game that uses all three scripts, with no screen. It prints what became of them.
import * as pc from 'playcanvas';
import type { DamageResult, Handle, LootEntry, ScriptProperties } from 'playcanvas-instanced-physics';
import {
    DestructibleComponent, FlockManager, InstancedPhysicsActor, InstancedPhysicsSubsystem
} from 'playcanvas-instanced-physics';

function createApp(): pc.AppBase {
    const canvas = { id: 'canvas', width: 1, height: 1, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
    const options = new pc.AppOptions();
    options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
    options.componentSystems = [
        pc.RigidBodyComponentSystem, pc.CollisionComponentSystem, pc.RenderComponentSystem, pc.ScriptComponentSystem
    ];
    options.resourceHandlers = [];
    const app = new pc.AppBase(canvas as HTMLCanvasElement);
    app.init(options);
    Object.assign(app, { tick: () => {} });
    app.start();
    return app;
}

function addBox(x: number, y: number): pc.Entity {
    const entity = new pc.Entity();
    entity.setPosition(x, y, 0);
    entity.addComponent('render', { type: 'box' });
    app.root.addChild(entity);
    return entity;
}

/** The oldest engine's `create` does not say what it returns. */
function addScript<T extends pc.Script>(entity: pc.Entity, type: typeof pc.Script & { prototype: T }): T {
    entity.addComponent('script');
    return entity.script!.create(type) as unknown as T;
}

const app = createApp(), sim = InstancedPhysicsSubsystem.get(app);
const floor = addBox(0, -0.5);
floor.addComponent('collision', { halfExtents: new pc.Vec3(20, 0.5, 20) });
floor.addComponent('rigidbody');

const actors = (['shared', 'fast', 'worker'] as const).map((simulation) => {
    const actor: InstancedPhysicsActor = addScript(addBox(-5, 2), InstancedPhysicsActor);
    actor.simulation = simulation;
    actor.autoStop = { ...actor.autoStop, enabled: true, condition: 'velocity', action: 'store' };
    return actor;
});
const [actor] = actors;
const boxes: Handle[] = actors.map((each, i) => each.spawn({ position: new pc.Vec3(-10, 2, 10 + 3 * i) }));
const statesOfBoxes = (): (string | null)[] => boxes.map(box => sim.instances.getState(box));

const prop: DestructibleComponent = addScript(addBox(5, 0.5), DestructibleComponent);
prop.pieces = 8;
prop.persistent = true;
await prop.prepare();
const result: DamageResult = prop.applyDamage(100);

const flock: FlockManager = addScript(addBox(0, 10), FlockManager);
flock.count = 50;

for (let frame = 0; frame < 180; frame++) app.update(1 / 60);

// The worker's replies come only while this thread waits.
for (let frame = 0; frame < 3000 && statesOfBoxes().some(state => state !== 'stored'); frame++) {
    await new Promise(resolve => setTimeout(resolve, 5));
    app.update(1 / 60);
}

console.log(JSON.stringify({
    engine: pc.version,
    boxes: statesOfBoxes(),
    workers: sim.getStats().workers.map(({ state }) => state),
    presentation: result.presentation,
    pieces: prop.debris.length,
    agents: flock.agentCount,
    flying: flock.getVelocity(0)!.length() > 1
}));
app.destroy();

/** Never called. Ordinary code, which must need no cast. */
export function habits(loot: Partial<LootEntry>[]): ScriptProperties<DestructibleComponent> {
    actor.grid.spacing.x = actor.lifetime.time;
    const ids = actor.build().filter(id => sim.instances.isValid(id));
    if (ids.some(id => sim.instances.isValid(id))) for (const id of ids.subarray(1)) sim.instances.remove(id);
    return { loot, fallDamage: { enabled: true } };
}

/** Never called. Declarations that had decayed to `any` would let these through. */
export function mistakes(): void {
    // @ts-expect-error An agent's id is no handle.
    sim.instances.remove(flock.getAgents()[0]);
    // @ts-expect-error There is no such shape.
    actor.shape = 'cube';
    // @ts-expect-error There is no such simulation.
    actor.simulation = 'slow';
    // @ts-expect-error A group has only its own fields.
    Object.assign(actor, { lifetime: { seconds: 1 } } satisfies ScriptProperties<InstancedPhysicsActor>);
    // @ts-expect-error A point is a Vec3.
    prop.applyDamage(1, { point: [0, 0, 0] });
}
